//! Writes that are all or nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{create_dir, failed, is_abandoned, own_prefix, shown};
use crate::error::{Error, Result};

/// Files with this prefix are unfinished writes, and are safe to delete.
const UNFINISHED: &str = ".judge-tmp-";

/// A file beside `path` that can later take its place in one step.
fn draft(path: &Path) -> Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
    let draft = tempfile::Builder::new().prefix(&own_prefix(UNFINISHED)).make_in(dir, create);
    draft.map_err(|error| failed("write", path, error))
}

/// Fails now if `replace` would fail later. A missing folder is an error, as it may be a slip.
pub fn check_writable(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::new(format!("cannot write {}: it is not a regular file", shown(path))));
    }
    draft(path).map(drop)
}

/// Replaces the file at `path` with what `fill` writes: a reader sees the old or the new.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let draft = draft(path)?;
    let mut writer = BufWriter::new(draft.as_file());
    let written = fill(&mut writer).and_then(|()| writer.flush());
    drop(writer);
    if let Ok(old) = fs::metadata(path) {
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    let placed = written.and_then(|()| Ok(draft.persist(path).map(drop)?));
    placed.map_err(|error| failed("write", path, error))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// Writes a file and its folders, unless it exists. Returns whether it was written.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    create_dir(path.parent().unwrap_or(Path::new(".")))?;
    let mut draft = draft(path)?;
    let written = draft.as_file_mut().write_all(bytes);
    match written.and_then(|()| Ok(draft.persist_noclobber(path)?)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).map_err(|error| failed("write", path, error)),
    }
}

/// Deletes the drafts that a killed run left under `dir`, down to `depth`.
pub fn sweep_drafts(dir: &Path, depth: usize) {
    for entry in walkdir::WalkDir::new(dir).max_depth(depth).into_iter().flatten() {
        if is_abandoned(&entry.file_name().to_string_lossy(), UNFINISHED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
