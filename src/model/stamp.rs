//! How to tell that a file is still the one that was read.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Differs after any write to a file, even one that is undone or backdated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// Since 1970.
    pub modified: Duration,
    /// The inode's number and the time of its last change, which no program can set. Unix only.
    pub inode: (u64, i64, i64),
}

/// A file that remembers whether it was the same each time that it was used.
#[derive(Debug, Default)]
pub struct TrackedFile {
    pub path: PathBuf,
    pub first_seen: OnceLock<Option<Stamp>>,
    pub has_differed: AtomicBool,
}

impl TrackedFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }
}
