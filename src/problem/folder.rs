//! A problem that has been found, and not yet loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use super::library::guard;
use super::{sites, testcase_ac};
use crate::config::{self, ProblemSettings};
use crate::error::{Error, Result};
use crate::files;

#[derive(Clone)]
pub struct ProblemFolder {
    pub name: String,
    pub dir: PathBuf,
    /// The root of the library that it lies in.
    pub library: Option<Arc<Path>>,
    /// The site among whose problems a library files it.
    filed_under: Option<String>,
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
        Self { name, dir, library: None, filed_under: None, settings: OnceLock::new() }
    }

    pub(super) fn in_library(root: &Arc<Path>, dir: PathBuf, name: String) -> Self {
        // The library may itself be the folder of one site.
        let whole = Some(files::name_of(root)).filter(|name| sites::is_known(name));
        let shelf = name.split_once('/').map(|(site, _)| site).or(whole.as_deref());
        let filed_under = shelf.map(sites::canonical);
        let library = Some(Arc::clone(root));
        Self { name, dir, library, filed_under, settings: OnceLock::new() }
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
