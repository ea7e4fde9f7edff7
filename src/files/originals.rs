//! A copy in the cache is shown as what it was copied from, which is what the user knows.
//!
//! Like the current folder, this holds for the whole process: any module may have to name a file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, RwLock};

static ORIGINALS: LazyLock<RwLock<HashMap<PathBuf, PathBuf>>> = LazyLock::new(RwLock::default);

/// From now on `copy`, and all that is in it, stands for `source`.
pub fn show_as(copy: &Path, source: &Path) {
    let source = original(source);
    ORIGINALS.write().expect("no holder of the lock panics").insert(copy.to_owned(), source);
}

/// What `path` stands for, which may lie inside a zip.
pub fn original(path: &Path) -> PathBuf {
    let originals = ORIGINALS.read().expect("no holder of the lock panics");
    let nearest = path
        .ancestors()
        .find_map(|copy| Some(super::join(originals.get(copy)?, path.strip_prefix(copy).ok()?)));
    nearest.unwrap_or_else(|| path.to_owned())
}
