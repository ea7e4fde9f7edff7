//! Paths: made absolute, taken apart, and shown.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

/// The current folder, read once: it is set before any work starts.
pub fn current_dir() -> &'static Path {
    static CURRENT: OnceLock<PathBuf> = OnceLock::new();
    CURRENT.get_or_init(|| std::env::current_dir().unwrap_or_else(|_| PathBuf::from(".")))
}

/// `path` from the root, without `.` and `..`, and with its symbolic links left alone.
pub fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in current_dir().join(path).components() {
        if component == Component::ParentDir {
            // The parent of a link is the parent of its target.
            whole = if whole.is_symlink() { real(&whole) } else { whole };
            whole.pop();
        } else {
            whole.push(component);
        }
    }
    whole
}

/// `dir.join(below)`, without the final slash that an empty `below` would give it.
pub fn join(dir: &Path, below: &Path) -> PathBuf {
    dir.iter().chain(below).collect()
}

/// `path` with its symbolic links resolved, where it exists. Few Windows programs take a `\\?\` path.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// `path` as the user would type it here.
pub fn shown(path: &Path) -> String {
    let path = &super::original(path);
    match path.strip_prefix(current_dir()) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => slashed(inside),
        Err(_) => slashed(path),
    }
}

pub fn slashed(path: &Path) -> String {
    let text = crate::text::escape_invalid(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name as its author saw it, in whatever encoding it was saved.
pub fn decoded_name(path: &Path) -> String {
    crate::text::decode(path.file_name().unwrap_or_default().as_encoded_bytes())
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `sum` for `sum.py` and for `sum.tar.gz`.
pub fn without_extensions(path: &Path) -> PathBuf {
    let bare = path.with_extension("");
    if extension_of(&bare) == "tar" { bare.with_extension("") } else { bare }
}
