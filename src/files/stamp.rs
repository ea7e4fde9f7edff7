//! Reads stamps, and notices when a tracked file's has changed.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::UNIX_EPOCH;

use crate::error::Result;
use crate::model::{Stamp, TrackedFile};

/// `None` if there is no such file.
pub fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().as_ref().map(stamp_of)
}

pub fn stamp_of(metadata: &Metadata) -> Stamp {
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let inode = (0, 0, 0);
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Stamp { size: metadata.len(), modified: modified.unwrap_or_default(), inode }
}

impl TrackedFile {
    /// The open file itself is looked at, so that a folder which is swapped and put back shows.
    pub fn open(&self) -> Result<File> {
        let file = super::open(&self.path)?;
        self.record(file.metadata().ok().as_ref().map(stamp_of));
        Ok(file)
    }

    /// For a use that does not go through `open`.
    pub fn look(&self) {
        self.record(stamp(&self.path));
    }

    /// Whether it has been the same at every use, and still is.
    pub fn is_unchanged(&self) -> bool {
        self.look();
        !self.has_differed.load(Ordering::SeqCst)
    }

    fn record(&self, now: Option<Stamp>) {
        if *self.first_seen.get_or_init(|| now) != now {
            self.has_differed.store(true, Ordering::SeqCst);
        }
    }
}
