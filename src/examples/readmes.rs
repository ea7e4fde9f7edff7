//! Finds the pages beside a solution that may be its statement.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::files;

/// Lists each folder once, since one may hold thousands of solutions.
#[derive(Default)]
pub struct Readmes {
    pages_by_folder: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Readmes {
    /// The one that is named for the solution comes first.
    pub(super) fn beside(&self, solution: &Path) -> Vec<PathBuf> {
        let (dir, own) = (solution.parent().unwrap_or(solution), files::stem_of(solution));
        let mut by_folder = self.pages_by_folder.borrow_mut();
        let pages = by_folder.entry(dir.to_owned()).or_insert_with(|| {
            files::list(dir).unwrap_or_default().into_iter().filter(|it| is_page(it)).collect()
        });
        let is_readme = |path: &&PathBuf| {
            let stem = files::stem_of(path);
            stem == own || stem.to_lowercase().starts_with("readme")
        };
        let mut readmes: Vec<_> = pages.iter().filter(is_readme).cloned().collect();
        readmes.sort_by_key(|path| files::stem_of(path) != own);
        readmes
    }
}

pub fn is_page(path: &Path) -> bool {
    files::has_extension_in("md markdown html htm", path)
}
