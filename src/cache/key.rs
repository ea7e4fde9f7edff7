//! How the cache tells that something is unchanged.

use std::fmt::{self, Debug};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::Result;
use crate::files;
use crate::model::Stamp;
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

    /// Everything at or under `path`, down to `depth`. A file that is large, or cannot be read,
    /// counts by its stamp.
    pub fn tree(mut self, path: &Path, depth: usize) -> Self {
        for entry in WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter().flatten() {
            let file = entry.path();
            self = self.value(file.strip_prefix(path));
            if entry.path_is_symlink() {
                self = self.value(fs::read_link(file).ok());
            } else if entry.file_type().is_file() {
                let stamp = files::stamp(file);
                let is_small = stamp.is_some_and(|stamp| stamp.size <= LARGEST_HASHED);
                self = match is_small.then(|| digest_file(file)) {
                    Some(Ok(digest)) => self.bytes(digest),
                    _ => self.value(stamp),
                };
            }
        }
        self
    }

    /// The files of installed software under `dir`, which are too many to read. Their sizes and
    /// dates are the same on every machine that was set up from one image.
    pub fn installed(mut self, dir: &Path, depth: usize) -> Self {
        let entries = WalkDir::new(dir).max_depth(depth).sort_by_file_name().into_iter();
        let is_wanted = |entry: &DirEntry| entry.file_name() != "__pycache__";
        for entry in entries.filter_entry(is_wanted).flatten() {
            self = self.bytes(entry.file_name().as_encoded_bytes());
            if let Ok(metadata) = entry.metadata()
                && !metadata.is_dir()
            {
                let Stamp { size, modified, .. } = files::stamp_of(&metadata);
                self = self.bytes(size.to_le_bytes()).bytes(modified.as_nanos().to_le_bytes());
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

/// The stamps of everything at or under a path, to tell later whether any of it was touched.
#[derive(Clone, Debug)]
pub struct Snapshot {
    path: PathBuf,
    depth: usize,
    stamps: String,
}

impl Snapshot {
    pub fn take(path: &Path, depth: usize) -> Self {
        let entries = WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter().flatten();
        let stamps = entries.map(|entry| entry.metadata().ok().as_ref().map(files::stamp_of));
        let stamps = stamps.fold(Key::new(), Key::value).to_string();
        Self { path: path.to_owned(), depth, stamps }
    }

    pub fn is_current(&self) -> bool {
        Self::take(&self.path, self.depth).stamps == self.stamps
    }
}
