//! How the cache tells that something is unchanged.

use std::fmt::{self, Debug};
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::Result;

use crate::files;

const DIGITS: usize = 32;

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
