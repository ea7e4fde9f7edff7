//! A private temporary folder that can be measured and emptied, whatever was done in it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::Result;
use crate::files;

/// What an empty file or folder counts for, so that the limit bounds their number too.
const ENTRY_COST: u64 = 4096;
const PREFIX: &str = "judge-scratch-";

pub struct Scratch {
    path: PathBuf,
    known_empty: bool,
    is_lost: bool,
    /// Tells a sweep in another container that the folder is in use.
    _lock: Option<File>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        // Unlike `tempdir_in`, this hands back the system's own error.
        let made = tempfile::Builder::new()
            .prefix(&files::own_prefix(PREFIX))
            .rand_bytes(10)
            .disable_cleanup(true)
            .make_in(&parent, |path| private.create(path));
        match made {
            Ok(dir) => {
                let path = dir.path().to_owned();
                let lock = File::open(&path).ok().filter(|dir| dir.try_lock_shared().is_ok());
                Ok(Self { path, known_empty: true, is_lost: false, _lock: lock })
            }
            Err(error) => Err(files::failed("create a scratch folder in", &parent, error)
                .help("TMPDIR chooses another place")),
        }
    }

    pub fn is_name_of_one(name: &str) -> bool {
        name.starts_with(PREFIX)
    }

    /// Removes the folders that a killed `judge` left behind.
    pub fn sweep() {
        for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
            if files::is_abandoned(&entry.file_name().to_string_lossy(), PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && File::open(entry.path()).is_ok_and(|dir| dir.try_lock().is_ok())
            {
                // Unlike `remove`, this follows no link that another user slips in meanwhile.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    /// Whether it was gone at the end of a run. The sandbox would not open one made in its place.
    pub(super) fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Empties it for a new user.
    pub fn begin(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.known_empty) {
            empty(&self.path).map_err(|error| files::failed("empty", &self.path, error))?;
        }
        Ok(())
    }

    /// The size of what was left in it, counted no further than just past `limit`.
    pub(super) fn end(&mut self, limit: u64) -> u64 {
        let entries = fs::read_dir(&self.path);
        self.is_lost = entries.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        self.known_empty = entries.is_ok_and(|mut entries| entries.next().is_none());
        if self.known_empty { 0 } else { size(&self.path, limit) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

pub(super) fn remove(dir: &Path) {
    if fs::remove_dir(dir).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
        let _ = empty(dir).and_then(|()| fs::remove_dir(dir));
    }
}

pub(super) fn size(dir: &Path, limit: u64) -> u64 {
    let mut total = 0;
    for entry in WalkDir::new(dir).min_depth(1) {
        total += match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata.len().max(ENTRY_COST),
            // Windows denies access to a file while it is being deleted.
            Err(error) if cfg!(unix) && could_hide_files(&error) => limit + 1,
            Err(_) => 0,
        };
        if total > limit {
            break;
        }
    }
    total
}

/// A path too deep to name, or a folder that can be written and not listed.
fn could_hide_files(error: &walkdir::Error) -> bool {
    let is_writable =
        |path: &Path| fs::metadata(path).is_ok_and(|folder| !folder.permissions().readonly());
    match error.io_error().map(io::Error::kind) {
        Some(io::ErrorKind::InvalidFilename) => true,
        Some(io::ErrorKind::PermissionDenied) => error.path().is_some_and(is_writable),
        _ => false,
    }
}

/// Moves nested folders up instead of descending, so that no depth is too great.
fn empty(root: &Path) -> io::Result<()> {
    fs::create_dir_all(root)?;
    let mut pending = vec![root.to_owned()];
    let mut lifted = 0u64;
    while let Some(dir) = pending.pop() {
        // A supervisor may not change modes, and most folders need no change.
        let _ = files::set_mode(&dir, 0o700);
        for entry in fs::read_dir(&dir)? {
            let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))?;
            if !kind.is_dir() {
                fs::remove_file(path)?;
            } else if dir == root {
                pending.push(path);
            } else {
                while root.join(lifted.to_string()).exists() {
                    lifted += 1;
                }
                let place = root.join(lifted.to_string());
                let _ = files::set_mode(&path, 0o700);
                fs::rename(path, &place)?;
                pending.push(place);
            }
        }
        if dir != root {
            fs::remove_dir(dir)?;
        }
    }
    Ok(())
}
