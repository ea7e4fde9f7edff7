//! The problems of a workspace, by name, without their cases.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::foreign;
use super::matching::{Doubt, Index, Named};
use crate::config::{self, ProblemSettings, Workspace};
use crate::error::{Error, Result};
use crate::{files, text};

const MOST_NAMES_SHOWN: usize = 20;

/// A problem that has been found, and not yet loaded.
#[derive(Clone)]
pub struct ProblemFolder {
    pub name: String,
    pub dir: PathBuf,
    settings: OnceLock<Result<ProblemSettings>>,
}

impl ProblemFolder {
    /// A problem's folder of cases stands for the problem, whose settings must not be lost.
    pub fn at(mut dir: PathBuf) -> Self {
        if dir.ends_with("cases") && dir.with_file_name("problem.toml").exists() {
            dir.pop();
        }
        let is_packed = files::is_archive(&dir) && dir.is_file();
        let name =
            files::name_of(&if is_packed { files::without_extensions(&dir) } else { dir.clone() });
        Self { name, dir, settings: OnceLock::new() }
    }

    /// What a submission must not read: the folder, and the folders and data that it links to.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.dir.clone()];
        for entry in WalkDir::new(&self.dir).follow_links(true).into_iter().flatten() {
            if entry.path_is_symlink()
                && (entry.file_type().is_dir()
                    || ["in", "out", "ans", "txt"].contains(&&*files::extension_of(entry.path())))
            {
                paths.push(entry.into_path());
            }
        }
        paths
    }

    pub fn settings_file(&self) -> PathBuf {
        self.dir.join("problem.toml")
    }

    pub fn settings(&self) -> Result<&ProblemSettings> {
        let settings = self.settings.get_or_init(|| {
            let file = self.settings_file();
            if file.symlink_metadata().is_ok() {
                config::read_toml(&file)
            } else {
                Ok(ProblemSettings::default())
            }
        });
        settings.as_ref().map_err(Error::clone)
    }
}

/// Reads no more than it is asked for, so that one problem among a thousand is found at once.
pub struct Catalog {
    dir: PathBuf,
    folders: OnceLock<Result<Vec<ProblemFolder>>>,
    index: OnceLock<Index>,
}

impl Catalog {
    pub fn of(workspace: &Workspace) -> Self {
        Self { dir: workspace.problems_dir(), folders: OnceLock::new(), index: OnceLock::new() }
    }

    pub fn all(&self) -> Result<&[ProblemFolder]> {
        let folders = self.folders.get_or_init(|| {
            let paths = files::list(&self.dir)?.into_iter();
            // A packed problem is listed, so that it is refused and not just missed.
            let is_packed =
                |path: &Path| files::is_archive(path) && !files::without_extensions(path).is_dir();
            Ok(paths
                .filter(|path| path.is_dir() || is_packed(path))
                .map(ProblemFolder::at)
                .collect())
        });
        folders.as_deref().map_err(Error::clone)
    }

    /// The problems that a path names: none, one, or several if it is ambiguous.
    pub fn named_in(&self, path: &Path) -> Result<Vec<&ProblemFolder>> {
        self.folders_of(self.index()?.named_in(path, Doubt::Counts))
    }

    /// The same, less what could as well be a part of a person's name.
    pub fn surely_named_in(&self, path: &Path) -> Result<Vec<&ProblemFolder>> {
        self.folders_of(self.index()?.named_in(path, Doubt::DoesNotCount))
    }

    /// By name, alias or the path of a folder.
    pub fn find(&self, wanted: &str) -> Result<ProblemFolder> {
        if wanted.is_empty() {
            return Err(Error::new("the problem's name is empty").help(self.choices()?));
        }
        let is_name = !wanted.starts_with('.') && !wanted.contains(std::path::is_separator);
        let as_path = files::absolute(Path::new(wanted));
        let exact = if is_name { self.dir.join(wanted) } else { as_path.clone() };
        if exact.is_dir() {
            return Ok(ProblemFolder::at(exact));
        }
        match self.folders_of(self.index()?.exactly(wanted))?[..] {
            [folder] => Ok(folder.clone()),
            [] if as_path.is_dir() => Ok(ProblemFolder::at(as_path)),
            [] if as_path.is_file() => Err(foreign::not_a_folder(&as_path)),
            [] if exact.is_file() => Err(foreign::not_a_folder(&exact)),
            [] => Err(self.not_found(wanted)?),
            ref several => {
                let names: Vec<_> = several.iter().map(|folder| folder.name.as_str()).collect();
                let cause = format!("`{wanted}` fits {}", names.join(" and "));
                Err(Error::new(cause).help("use the problem's own name"))
            }
        }
    }

    /// The named problems, or all of them.
    pub fn select(&self, wanted: &[String]) -> Result<Vec<ProblemFolder>> {
        if !wanted.is_empty() {
            return wanted.iter().map(|name| self.find(name)).collect();
        }
        if self.all()?.is_empty() {
            let cause = format!("there are no problems in {}", files::shown(&self.dir));
            let fix = "start a workspace with `judge init`, or a problem with `judge new NAME`";
            return Err(Error::new(cause).help(fix));
        }
        Ok(self.all()?.to_vec())
    }

    /// What the user can give to `--problem`.
    pub fn choices(&self) -> Result<String> {
        let names: Vec<_> = self.all()?.iter().map(|folder| folder.name.as_str()).collect();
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

    /// A name that fits nothing could be an alias in one of these broken settings files.
    pub fn settings_errors(&self) -> Result<Vec<Error>> {
        Ok(self.all()?.iter().filter_map(|folder| folder.settings().err()).collect())
    }

    fn not_found(&self, wanted: &str) -> Result<Error> {
        if let Some(error) = self.settings_errors()?.into_iter().next() {
            return Ok(error);
        }
        let names = self.all()?.iter().map(|folder| folder.name.as_str());
        let fix = match text::closest(wanted, names) {
            Some(likely) => format!("did you mean {likely}?"),
            None => self.choices()?,
        };
        Ok(Error::new(format!("there is no problem or folder `{wanted}`")).help(fix))
    }

    fn folders_of(&self, named: Named) -> Result<Vec<&ProblemFolder>> {
        let all = self.all()?;
        Ok(match named {
            Named::None => Vec::new(),
            Named::One(index) => vec![&all[index]],
            Named::Several(indices) => indices.into_iter().map(|index| &all[index]).collect(),
        })
    }

    fn index(&self) -> Result<&Index> {
        let folders = self.all()?;
        Ok(self.index.get_or_init(|| {
            Index::new(folders.iter().map(|folder| {
                // With broken settings it still answers to its name, and says so when loaded.
                let aliases = folder.settings().map_or(&[][..], |settings| &settings.aliases);
                (folder.name.as_str(), aliases)
            }))
        }))
    }
}
