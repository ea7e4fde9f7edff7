//! Removes what has gone unused, so that the cache does not grow for ever.
//!
//! JUDGE_CACHE_DIR can name a folder that holds other things, so only names that the cache gives
//! are removed. A failure here only costs space or a rebuild, and is passed over.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{DRAFT, Key, MANIFEST};
use crate::files;

const DAY: Duration = Duration::from_secs(24 * 3600);
const KEPT_UNUSED: Duration = DAY.saturating_mul(30);
const LAST_SWEEP: &str = ".judge-swept";

/// Marks an entry's file as in use, with at most one write a day.
pub fn keep(path: &Path) {
    if is_older(path, DAY) {
        let _ = files::open(path).map(|file| file.set_modified(SystemTime::now()));
    }
}

/// Sweeps the entries in `dir`, unless that was done within a day.
pub fn when_due(dir: &Path) {
    let mark = dir.join(LAST_SWEEP);
    if (mark.exists() && !is_older(&mark, DAY)) || File::create(mark).is_err() {
        return;
    }
    for path in fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = files::name_of(&path);
        let _ = match path.is_dir() {
            // No build takes a day, so such a draft belongs to a run that was killed.
            true if name.starts_with(DRAFT) && is_older(&path, DAY) => fs::remove_dir_all(path),
            _ if !Key::fits(&name) => continue,
            true if is_older(&path.join(MANIFEST), KEPT_UNUSED) => fs::remove_dir_all(path),
            false if is_older(&path, KEPT_UNUSED) => fs::remove_file(path),
            _ => continue,
        };
    }
}

fn is_older(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed > age))
}
