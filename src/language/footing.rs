//! The files that a program stands on, which others can change or delete while it is graded.

use std::sync::Arc;

use super::Toolchain;
use crate::cache::Entry;
use crate::error::{Error, Result};
use crate::files;
use crate::model::TrackedFile;

#[derive(Clone, Debug, Default)]
pub struct Footing {
    pub(super) toolchain: Arc<Toolchain>,
    /// The user's own file, for a program that runs where it lies.
    pub(super) in_place: Option<Arc<TrackedFile>>,
    pub(super) build: Option<Entry>,
}

impl Footing {
    pub fn runs_in_place(&self) -> bool {
        self.in_place.is_some()
    }

    /// Changes with the installed packages that it could import.
    pub fn packages(&self) -> &str {
        self.toolchain.packages()
    }

    /// To be called before each run.
    pub fn look(&self) {
        if let Some(file) = &self.in_place {
            file.look();
        }
    }

    /// Whether every run so far was of the program that its key stands for.
    pub fn is_unchanged(&self) -> bool {
        self.toolchain.is_unchanged() && self.require_intact().is_ok()
    }

    /// For a run that is about to be blamed: fails if the program was disturbed.
    pub fn require_intact(&self) -> Result<()> {
        self.build.iter().chain(&self.toolchain.cached).try_for_each(Entry::require_intact)?;
        let changed = match &self.in_place {
            Some(file) if !file.is_unchanged() => &file.path,
            _ if files::stamp(&self.toolchain.program) != self.toolchain.stamp => {
                &self.toolchain.program
            }
            _ => return Ok(()),
        };
        Err(Error::new(format!("{} was changed during the run", files::shown(changed)))
            .help("run the command again"))
    }
}
