//! Canvas and Moodle put a whole class in one folder, and each person's name and id in the file's.

use std::path::{Path, PathBuf};

use crate::files;

pub fn is_from_download(path: &Path) -> bool {
    let name = files::name_of(path);
    let fields: Vec<_> = name.split('_').collect();
    fields.windows(4).any(|run| is_id(run[1]) && is_id(run[2]))
        || fields.contains(&"assignsubmission")
}

/// For a file of a download, a path that stands for its owner as a folder would.
pub fn sender_of(path: &Path) -> Option<PathBuf> {
    let name = files::name_of(path);
    let (person, rest) = name.split_once('_')?;
    let id = rest.split('_').find(|field| is_id(field))?;
    is_from_download(path).then(|| path.with_file_name(format!("{person}_{id}")))
}

fn is_id(field: &str) -> bool {
    field.parse::<u64>().is_ok()
}
