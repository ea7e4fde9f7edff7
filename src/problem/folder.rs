//! A problem that has been found, and not yet loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use super::library::guard;
use super::{kattis, packed, sites, testcase_ac};
use crate::config::{self, ProblemSettings};
use crate::error::{Error, Result};
use crate::files;
use crate::model::Example;

#[derive(Clone)]
pub struct ProblemFolder {
    pub name: String,
    pub dir: PathBuf,
    /// The root of the library that it lies in.
    pub library: Option<Arc<Path>>,
    /// The site among whose problems a library files it.
    filed_under: Option<String>,
    pub(super) beside: Option<Beside>,
    settings: OnceLock<Result<ProblemSettings>>,
}

/// For a problem that lies beside a solution, and so may be that solution's author's own work.
#[derive(Clone)]
pub(super) struct Beside {
    solution: PathBuf,
    /// Without a folder of cases, `dir` is where one would be.
    pub is_on_disk: bool,
    pub examples: Vec<Example>,
    pub notes: Vec<String>,
}

impl ProblemFolder {
    /// A problem's folder of cases stands for the problem, whose settings must not be lost.
    pub fn at(mut dir: PathBuf) -> Self {
        if dir.ends_with("cases") && dir.with_file_name("problem.toml").exists() {
            dir.pop();
        }
        let is_packed = files::is_archive(&dir) && dir.is_file();
        let name = if is_packed { packed::name_of(&dir) } else { files::name_of(&dir) };
        Self {
            name,
            dir,
            library: None,
            filed_under: None,
            beside: None,
            settings: OnceLock::new(),
        }
    }

    pub(super) fn is_zip(&self) -> bool {
        files::is_zip(&self.dir) && self.dir.is_file() && self.is_on_disk()
    }

    /// The same problem where its zip is unpacked.
    pub(super) fn unpacked(&self) -> Result<Self> {
        let dir = packed::unpacked(&self.dir, &self.name)?;
        Ok(Self { dir, settings: OnceLock::new(), ..self.clone() })
    }

    /// Whether it could be a submit-answer problem. Only loading it tells.
    pub fn may_take_answers(&self) -> bool {
        self.is_zip() || kattis::is_package(&self.dir)
    }

    pub(super) fn in_library(root: &Arc<Path>, dir: PathBuf, name: String) -> Self {
        // The library may itself be the folder of one site.
        let whole = Some(files::name_of(root)).filter(|name| sites::is_known(name));
        let shelf = name.split_once('/').map(|(site, _)| site).or(whole.as_deref());
        let filed_under = shelf.map(sites::canonical);
        let library = Some(Arc::clone(root));
        Self { name, dir, library, filed_under, beside: None, settings: OnceLock::new() }
    }

    pub fn beside(solution: &Path, dir: PathBuf, is_on_disk: bool) -> Self {
        let solution = solution.to_owned();
        let beside = Beside { solution, is_on_disk, examples: Vec::new(), notes: Vec::new() };
        Self { beside: Some(beside), ..Self::at(dir) }
    }

    /// Has the workspace's settings, and nothing else.
    pub fn empty_for(solution: &Path) -> Self {
        Self::beside(solution, solution.to_owned(), false)
    }

    pub fn with_examples(
        self,
        name: String,
        settings: ProblemSettings,
        examples: Vec<Example>,
    ) -> Self {
        let beside = self.beside.map(|beside| Beside { examples, ..beside });
        Self { name, beside, settings: Ok(settings).into(), ..self }
    }

    pub fn with_note(mut self, note: String) -> Self {
        self.beside.iter_mut().for_each(|beside| beside.notes.push(note.clone()));
        self
    }

    /// What tells it from every other. Solutions that share a folder can each have their own examples.
    pub fn key(&self) -> &Path {
        match &self.beside {
            Some(beside) if !beside.examples.is_empty() => &beside.solution,
            _ => &self.dir,
        }
    }

    pub fn is_beside_solution(&self) -> bool {
        self.beside.is_some()
    }

    pub(super) fn is_on_disk(&self) -> bool {
        self.beside.as_ref().is_none_or(|beside| beside.is_on_disk)
    }

    /// Its name, less the site that a library files it under.
    pub fn id(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(_, id)| id)
    }

    pub fn site(&self) -> Option<String> {
        let stated = self.settings().ok().and_then(|settings| settings.site.as_deref());
        stated.map(sites::canonical).or_else(|| self.filed_under.clone())
    }

    /// With broken settings it still answers to its name, and says so when it is loaded.
    pub fn aliases(&self) -> &[String] {
        self.settings().map_or(&[], |settings| &settings.aliases)
    }

    pub fn title(&self) -> Option<String> {
        let stated = self.settings().ok().and_then(|settings| settings.title.clone());
        stated.or_else(|| testcase_ac::title_of(self))
    }

    /// Fails if `path` leads out of the library that it lies in.
    pub(super) fn require_inside(&self, path: &Path) -> Result<()> {
        self.library.iter().try_for_each(|root| guard::require_inside(path, root))
    }

    /// What a submission must not read: the folder, and the folders and data that it links to.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        if let Some(root) = &self.library {
            return vec![root.to_path_buf()];
        }
        if !self.is_on_disk() {
            return Vec::new();
        }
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
                self.require_inside(&file)?;
                config::read_toml(&file)
            } else {
                Ok(ProblemSettings::default())
            }
        });
        settings.as_ref().map_err(Error::clone)
    }
}
