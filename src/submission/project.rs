//! The folders that make up the project of a main file.

use std::path::{Path, PathBuf};

use crate::config::Workspace;

/// How far above a main file a `src` folder marks the top of its project.
const PROJECT_DEPTH: usize = 6;

pub struct Project {
    /// The main file's folder, or a `src` folder above it.
    pub top: PathBuf,
    /// The `include` folder beside a `src`.
    pub include: Option<PathBuf>,
}

impl Project {
    pub fn in_folder(top: &Path) -> Self {
        Self { top: top.to_owned(), include: None }
    }

    /// It never reaches out of a person's folder, or up to the workspace's root.
    pub fn around(main: &Path, person_dir: Option<&Path>, workspace: &Workspace) -> Self {
        let dir = main.parent().unwrap_or(main);
        let is_own = |folder: &Path| person_dir.is_none_or(|own| folder.starts_with(own));
        let top = dir
            .ancestors()
            .take(PROJECT_DEPTH)
            .take_while(|folder| is_own(folder) && !workspace.root.starts_with(folder))
            .find(|folder| folder.ends_with("src"))
            .unwrap_or(dir);
        let include = top.with_file_name("include");
        let has_include = top.ends_with("src") && is_own(&include) && !include.is_symlink();
        Self { top: top.to_owned(), include: has_include.then_some(include) }
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.top).chain(&self.include)
    }
}
