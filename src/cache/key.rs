//! How the cache tells that something is unchanged.

use std::fmt::{self, Debug};
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

use crate::error::Result;
use crate::files;
use crate::model::units::MIB;

const DIGITS: usize = 32;
/// A tree is hashed on every run, and may hold gigabytes of data.
const LARGEST_HASHED: u64 = MIB;

/// A digest of everything that an entry depends on.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        Self(blake3::Hasher::new())
            .bytes(env!("CARGO_PKG_VERSION"))
            .bytes(env!("JUDGE_SOURCE_DIGEST"))
    }

    pub fn bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    /// `Debug` covers every field, so a setting added later cannot be left out of a key.
    pub fn value(self, value: impl Debug) -> Self {
        self.bytes(format!("{value:?}"))
    }

    pub fn file(self, path: &Path) -> Result<Self> {
        Ok(self.bytes(digest_file(path)?))
    }

    /// Everything at or under `path`. A file that is large, or cannot be read, counts by its stamp.
    pub fn tree(mut self, path: &Path) -> Self {
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
            let file = entry.path();
            self = self.value(file.strip_prefix(path));
            if entry.file_type().is_file() {
                let stamp = stamp(file);
                let is_small = stamp.is_some_and(|(size, _)| size <= LARGEST_HASHED);
                self = match is_small.then(|| digest_file(file)) {
                    Some(Ok(digest)) => self.bytes(digest),
                    _ => self.value(stamp),
                };
            }
        }
        self
    }

    /// Whether a key could be written as `name`.
    pub(super) fn fits(name: &str) -> bool {
        name.len() == DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.finalize().to_hex()[..DIGITS])
    }
}

pub fn digest_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(files::open(path)?).map_err(|error| files::failed("read", path, error))?;
    Ok(hasher.finalize().to_hex().to_string())
}

/// The size and modification time of a file: a cheap sign that it is unchanged.
pub fn stamp(path: &Path) -> Option<(u64, u128)> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some((metadata.len(), modified.as_nanos()))
}
