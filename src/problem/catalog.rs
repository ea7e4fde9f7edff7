//! The problems that a command can use, by name, without their cases: the workspace's own, and
//! then those of each library.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::library::Shelves;
use super::matching::{Doubt, Index, Label, LabelKind};
use super::words::names_in;
use super::{ProblemFolder, foreign, numbers, sites};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::Library;
use crate::{files, text};

const MOST_NAMES_SHOWN: usize = 20;

/// Reads no more than it is asked for, so that one problem among thousands is found at once.
pub struct Catalog<'a> {
    workspace: &'a Workspace,
    own: OnceLock<Result<Vec<ProblemFolder>>>,
    index: OnceLock<(Index, BTreeSet<String>)>,
    libraries: Vec<Shelves<'a>>,
}

impl<'a> Catalog<'a> {
    pub fn new(workspace: &'a Workspace, libraries: &'a [Library]) -> Result<Self> {
        let libraries = libraries.iter().map(Shelves::of).collect::<Result<_>>()?;
        Ok(Self { workspace, own: OnceLock::new(), index: OnceLock::new(), libraries })
    }

    /// The workspace's problems.
    pub fn own(&self) -> Result<&[ProblemFolder]> {
        let folders = self.own.get_or_init(|| {
            let paths = files::list(&self.workspace.problems_dir())?.into_iter();
            // Any archive is listed, so that one which is no zip is refused and not just missed.
            let is_packed =
                |path: &Path| files::is_archive(path) && !files::without_extensions(path).is_dir();
            Ok(paths
                .filter(|path| path.is_dir() || is_packed(path))
                .map(ProblemFolder::at)
                .collect())
        });
        folders.as_deref().map_err(Error::clone)
    }

    pub fn libraries(&self) -> &[Shelves<'a>] {
        &self.libraries
    }

    /// The problems that a path names: none, one, or several if it is ambiguous. A relative path is
    /// taken to be all that there is to it.
    pub fn named_in(&self, path: &Path) -> Result<Vec<ProblemFolder>> {
        self.look_up(path, Doubt::Counts)
    }

    /// Their names. What is wrong with a library is for `named_in` to say.
    pub fn names_in(&self, path: &Path) -> Vec<String> {
        self.named_in(path).unwrap_or_default().into_iter().map(|folder| folder.name).collect()
    }

    pub fn has_own_called(&self, name: &str) -> bool {
        self.own_called(name).is_ok_and(|folders| !folders.is_empty())
    }

    /// As `named_in`, less what could as well be a part of a person's name.
    pub fn surely_named_in(&self, path: &Path) -> Result<Vec<ProblemFolder>> {
        self.look_up(path, Doubt::DoesNotCount)
    }

    /// The workspace's problems that a program could be for, if its path names none of them.
    pub fn possible_for(&self, path: &Path) -> Result<Vec<&ProblemFolder>> {
        let names = names_in(&self.inside(path));
        let site = self.site_of(&names)?.filter(|_| numbers::has_usual_number(&names));
        Ok(self.own()?.iter().filter(|folder| suits(folder, site.as_deref())).collect())
    }

    fn look_up(&self, path: &Path, doubt: Doubt) -> Result<Vec<ProblemFolder>> {
        let (own, inside) = (self.own()?, self.inside(path));
        let site = self.site_of(&names_in(&inside))?;
        let admits = |label: &Label| {
            label.kind == LabelKind::Name || suits(&own[label.problem], site.as_deref())
        };
        let mut named =
            self.folders_at(self.index()?.0.named_in(&inside, doubt, &admits).indices())?;
        for library in &self.libraries {
            if named.is_empty() {
                named = library.named_in(path, &inside, doubt)?;
            }
        }
        Ok(named)
    }

    fn inside(&self, path: &Path) -> PathBuf {
        if path.is_absolute() { self.workspace.relative(path) } else { path.to_owned() }
    }

    fn site_of(&self, names: &[String]) -> Result<Option<String>> {
        let stated = &self.index()?.1;
        Ok((!stated.is_empty()).then(|| sites::nearest(names, stated)).flatten().map(|it| it.1))
    }

    /// By name, alias, `<site>/<number>` or the path of a folder.
    pub fn find(&self, wanted: &str) -> Result<ProblemFolder> {
        if wanted.is_empty() {
            return Err(Error::new("the problem's name is empty").help(self.choices()?));
        }
        let is_name = !wanted.starts_with('.') && !wanted.contains(std::path::is_separator);
        let as_path = files::absolute(Path::new(wanted));
        let exact =
            if is_name { self.workspace.problems_dir().join(wanted) } else { as_path.clone() };
        // A repository of solutions may well have a folder `boj/1000` too.
        if exact.is_dir() && (is_name || self.libraries.is_empty()) {
            return Ok(ProblemFolder::at(exact));
        }
        if let Some(folder) = only(wanted, self.own_called(wanted)?)? {
            return Ok(folder);
        }
        match self.find_in_libraries(wanted)? {
            Some(folder) => Ok(folder),
            None if as_path.is_dir() => Ok(self.folder_at(&as_path)),
            None if as_path.is_file() && files::is_zip(&as_path) => Ok(ProblemFolder::at(as_path)),
            None if exact.is_file() && files::is_zip(&exact) => Ok(ProblemFolder::at(exact)),
            None if as_path.is_file() => Err(foreign::not_a_folder(&as_path)),
            None if exact.is_file() => Err(foreign::not_a_folder(&exact)),
            None => Err(self.not_found(wanted)?),
        }
    }

    pub fn find_in_libraries(&self, wanted: &str) -> Result<Option<ProblemFolder>> {
        let mut found: Vec<ProblemFolder> = Vec::new();
        for library in &self.libraries {
            let mut more = library.called(wanted)?;
            more.retain(|folder| found.iter().all(|earlier| earlier.site() != folder.site()));
            found.extend(more);
        }
        only(wanted, found)
    }

    /// A library's problem is one under any path.
    fn folder_at(&self, dir: &Path) -> ProblemFolder {
        let in_library = self.libraries.iter().find_map(|library| library.folder_at(dir));
        in_library.unwrap_or_else(|| ProblemFolder::at(dir.to_owned()))
    }

    fn own_called(&self, wanted: &str) -> Result<Vec<ProblemFolder>> {
        if let Some((site, id)) = wanted.split_once('/') {
            let mut folders = self.folders_at(self.index()?.0.exactly(id).indices())?;
            folders.retain(|folder| folder.site() == Some(sites::canonical(site)));
            if !folders.is_empty() || files::absolute(wanted.as_ref()).is_dir() {
                return Ok(folders);
            }
        }
        self.folders_at(self.index()?.0.exactly(wanted).indices())
    }

    /// The named problems; or else the workspace's, and those of the libraries that flags name.
    pub fn select(&self, wanted: &[String]) -> Result<Vec<ProblemFolder>> {
        if !wanted.is_empty() {
            return wanted.iter().map(|name| self.find(name)).collect();
        }
        let mut all = self.own()?.to_vec();
        for shelves in self.libraries.iter().filter(|it| it.library.on_command_line) {
            all.extend_from_slice(shelves.all()?);
        }
        self.require_some(all)
    }

    /// The problems of the workspace and of every library.
    pub fn all(&self) -> Result<Vec<ProblemFolder>> {
        let mut all = self.own()?.to_vec();
        for library in &self.libraries {
            all.extend_from_slice(library.all()?);
        }
        self.require_some(all)
    }

    fn require_some(&self, folders: Vec<ProblemFolder>) -> Result<Vec<ProblemFolder>> {
        if !folders.is_empty() {
            return Ok(folders);
        }
        let dir = files::shown(&self.workspace.problems_dir());
        Err(Error::new(format!("there are no problems in {dir}")).help(
            if self.workspace.libraries.is_empty() {
                "start a workspace with `judge init`, or a problem with `judge new NAME`"
            } else {
                "name one of a library's problems, or start one with `judge new NAME`"
            },
        ))
    }

    /// What the user can give to `--problem`.
    pub fn choices(&self) -> Result<String> {
        let names: Vec<_> = self.own()?.iter().map(|folder| folder.name.as_str()).collect();
        Ok(match names.len() {
            _ if !self.libraries.is_empty() => {
                "choose with --problem; `judge list WORD` shows whether a library has it, by number or title"
                    .to_owned()
            }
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
        Ok(self.own()?.iter().filter_map(|folder| folder.settings().err()).collect())
    }

    pub fn not_found(&self, wanted: &str) -> Result<Error> {
        if let Some(error) = self.settings_errors()?.into_iter().next() {
            return Ok(error);
        }
        if self.libraries.iter().any(|library| library.excludes(wanted)) {
            return Ok(Error::new(format!("`{wanted}` is excluded from its library"))
                .help("remove it from `exclude` in judge.toml"));
        }
        let names = self.own()?.iter().map(|folder| folder.name.as_str());
        let fix = match text::closest(wanted, names) {
            Some(likely) => format!("did you mean {likely}?"),
            None => self.choices()?,
        };
        Ok(Error::new(format!("there is no problem or folder `{wanted}`")).help(fix))
    }

    fn folders_at(&self, indices: Vec<usize>) -> Result<Vec<ProblemFolder>> {
        let own = self.own()?;
        Ok(indices.into_iter().map(|index| own[index].clone()).collect())
    }

    /// The labels of the workspace's problems, and the sites that they state.
    fn index(&self) -> Result<&(Index, BTreeSet<String>)> {
        let own = self.own()?;
        Ok(self.index.get_or_init(|| {
            let index = Index::new(own.iter().map(|folder| (folder.id(), folder.aliases())));
            (index, own.iter().filter_map(ProblemFolder::site).collect())
        }))
    }
}

/// Whether a path that is about `site` could be for this problem.
pub(super) fn suits(folder: &ProblemFolder, site: Option<&str>) -> bool {
    site.is_none_or(|site| folder.site().is_none_or(|its| its == site))
}

fn only(wanted: &str, mut folders: Vec<ProblemFolder>) -> Result<Option<ProblemFolder>> {
    if folders.len() < 2 {
        return Ok(folders.pop());
    }
    let names: Vec<_> = folders.iter().map(|folder| folder.name.as_str()).collect();
    let cause = format!("`{wanted}` fits {}", names.join(" and "));
    Err(Error::new(cause).help("use the problem's own name"))
}
