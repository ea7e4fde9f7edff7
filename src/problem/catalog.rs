//! The problems of a workspace, by name, without their cases.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::matching::{Index, Named};
use crate::config::{self, ProblemSettings, Workspace};
use crate::files;
use crate::model::{advice, closest};

const MOST_NAMES_SHOWN: usize = 20;

pub struct Entry {
    pub name: String,
    pub dir: PathBuf,
    settings: OnceLock<Result<ProblemSettings, String>>,
}

impl Entry {
    /// A problem's folder of cases stands for the problem, whose settings must not be lost.
    pub fn at(mut dir: PathBuf) -> Self {
        if dir.ends_with("cases") && dir.with_file_name("problem.toml").exists() {
            dir.pop();
        }
        Self { name: files::name_of(&dir), dir, settings: OnceLock::new() }
    }

    /// Its folder, and the folders and data files that links in it lead to.
    pub fn places(&self) -> impl Iterator<Item = PathBuf> {
        let entries = walkdir::WalkDir::new(&self.dir).follow_links(true).into_iter().flatten();
        let holds_data = |it: &walkdir::DirEntry| {
            it.file_type().is_dir()
                || ["in", "out", "ans", "txt"].contains(&files::extension_of(it.path()).as_str())
        };
        entries
            .filter(move |it| it.depth() == 0 || (it.path_is_symlink() && holds_data(it)))
            .map(walkdir::DirEntry::into_path)
    }

    pub fn settings_file(&self) -> PathBuf {
        self.dir.join("problem.toml")
    }

    pub fn settings(&self) -> Result<&ProblemSettings> {
        let read = || match self.settings_file() {
            file if file.symlink_metadata().is_ok() => {
                config::read_toml(&file).map_err(|error| format!("{error:#}"))
            }
            _ => Ok(ProblemSettings::default()),
        };
        self.settings.get_or_init(read).as_ref().map_err(|message| anyhow!("{message}"))
    }
}

/// Reads no more than it is asked for, so that one problem among a thousand is found at once.
pub struct Catalog {
    dir: PathBuf,
    entries: OnceLock<Result<Vec<Entry>, String>>,
    index: OnceLock<Index>,
}

impl Catalog {
    pub fn of(workspace: &Workspace) -> Self {
        Self { dir: workspace.problems_dir(), entries: OnceLock::new(), index: OnceLock::new() }
    }

    pub fn entries(&self) -> Result<&[Entry]> {
        let list = || match files::list(&self.dir) {
            Ok(paths) => {
                Ok(paths.into_iter().filter(|path| path.is_dir()).map(Entry::at).collect())
            }
            Err(error) => Err(format!("{error:#}")),
        };
        self.entries.get_or_init(list).as_deref().map_err(|message| anyhow!("{message}"))
    }

    /// Which problem a path names, by its index among the entries.
    pub fn named_in(&self, path: &Path) -> Result<Named> {
        Ok(self.index()?.named_in(path))
    }

    /// By name, alias or the path of a folder.
    pub fn find(&self, wanted: &str) -> Result<Entry> {
        let (own, given) = (self.dir.join(wanted), files::absolute(Path::new(wanted)));
        if wanted.is_empty() {
            return Err(advice("the problem's name is empty", self.choices()?));
        }
        let is_name = !wanted.starts_with('.') && !wanted.contains(std::path::is_separator);
        if is_name && own.is_dir() {
            return Ok(Entry::at(own));
        }
        if !is_name && given.is_dir() {
            return Ok(Entry::at(given));
        }
        match self.index()?.exactly(wanted) {
            Named::One(index) => Ok(Entry::at(self.entries()?[index].dir.clone())),
            Named::Several(several) => Err(advice(
                format!("`{wanted}` fits {}", self.names(&several)),
                "use the problem's own name",
            )),
            Named::None if given.is_dir() => Ok(Entry::at(given)),
            Named::None => {
                let entries = self.entries()?;
                entries.iter().try_for_each(|entry| entry.settings().map(drop))?;
                let fix = match closest(wanted, entries.iter().map(|entry| entry.name.as_str())) {
                    Some(likely) => format!("did you mean {likely}?"),
                    None => self.choices()?,
                };
                Err(advice(format!("there is no problem or folder `{wanted}`"), fix))
            }
        }
    }

    /// The named problems, or all of them.
    pub fn select(&self, wanted: &[String]) -> Result<Vec<Entry>> {
        if !wanted.is_empty() {
            return wanted.iter().map(|name| self.find(name)).collect();
        }
        match self.entries()? {
            [] => Err(advice(
                format!("there are no problems in {}", files::shown(&self.dir)),
                "start a workspace with `judge init`, or a problem with `judge new NAME`",
            )),
            entries => Ok(entries.iter().map(|entry| Entry::at(entry.dir.clone())).collect()),
        }
    }

    pub fn names(&self, indices: &[usize]) -> String {
        let entries = self.entries().unwrap_or_default();
        indices.iter().map(|&index| entries[index].name.as_str()).collect::<Vec<_>>().join(" and ")
    }

    /// What the user can give to `--problem`.
    pub fn choices(&self) -> Result<String> {
        let names: Vec<_> = self.entries()?.iter().map(|entry| entry.name.as_str()).collect();
        Ok(match names.len() {
            0 => "give --problem a folder of cases, or start a workspace with `judge init`"
                .to_owned(),
            1..=MOST_NAMES_SHOWN => format!("choose with --problem: {}", names.join(", ")),
            _ => format!(
                "choose with --problem: {}, … (`judge list` has them all)",
                names[..MOST_NAMES_SHOWN].join(", ")
            ),
        })
    }

    fn index(&self) -> Result<&Index> {
        let entries = self.entries()?;
        // A problem whose settings are broken still answers to its name, and says so when loaded.
        let aliases = |entry| Entry::settings(entry).map_or(&[][..], |settings| &settings.aliases);
        Ok(self.index.get_or_init(|| {
            Index::new(entries.iter().map(|entry| (entry.name.as_str(), aliases(entry))))
        }))
    }
}
