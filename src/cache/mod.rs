//! A store keyed by content, which any number of `judge` processes can share.
//!
//! Entries appear by a rename, so a reader sees a whole one or none. A damaged entry reads as
//! missing, and is made again.

mod key;
mod sweep;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::files;
use crate::model::Stamp;
pub use key::{Key, Snapshot, digest_file};

const MANIFEST: &str = ".judge-manifest";
const DRAFT: &str = "judge-draft-";
const DRAFT_LETTERS: usize = 12;

/// One file in the manifest of a stored folder.
#[derive(Serialize, Deserialize)]
struct Listed {
    path: PathBuf,
    stamp: Option<Stamp>,
    executable: bool,
    digest: String,
}

/// A stored folder, as it was when it was found.
#[derive(Clone, Debug)]
pub struct Entry {
    pub dir: PathBuf,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

impl Entry {
    /// What fails after its files were removed, or removed and made again, is not to blame.
    pub fn require_intact(&self) -> Result<()> {
        if self.stamps.iter().all(|(path, stamp)| files::stamp(path) == *stamp) {
            return Ok(());
        }
        Err(disturbed(&self.dir))
    }
}

/// The error for an entry or a draft that was removed while it was in use.
pub fn disturbed(dir: &Path) -> Error {
    let root = dir.ancestors().nth(2).unwrap_or(dir);
    Error::new(format!("the cache {} was deleted or changed during the run", files::shown(root)))
        .help("run the command again")
}

/// A program's debug information names the draft that it was built in. This names `entry` instead.
pub fn as_if_built_in<'t>(entry: &Path, text: &'t str) -> Cow<'t, str> {
    let Some(root) = entry.ancestors().nth(2).filter(|_| text.contains(DRAFT)) else {
        return text.into();
    };
    let draft = files::slashed(&files::real(root).join("drafts").join(DRAFT));
    let mut pieces = text.split(&draft);
    let mut renamed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        renamed.extend([&files::slashed(entry), piece.get(DRAFT_LETTERS..).unwrap_or_default()]);
    }
    renamed.into()
}

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    /// The user's cache. Nothing is created until something is stored.
    pub fn locate() -> Result<Self> {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let under_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let shared = || {
            (variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA")))
                .or_else(|| Some(std::env::home_dir()?.join(under_home)))
                .map(|dir| dir.join("judge"))
        };
        let root = variable("JUDGE_CACHE_DIR").or_else(shared).ok_or_else(|| {
            Error::new("there is no home folder to keep a cache in").help("set JUDGE_CACHE_DIR")
        })?;
        Ok(Self { root: files::absolute(&root) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn load<T: DeserializeOwned>(&self, kind: &str, key: &Key) -> Option<T> {
        read_sealed(&self.root.join(kind).join(key.to_string()))
    }

    pub fn store<T: Serialize>(&self, kind: &str, key: &Key, value: &T) -> Result<()> {
        write_sealed(&self.folder_for(kind)?.join(key.to_string()), value)
    }

    /// The folder stored under `key`, if every file in it is intact.
    pub fn folder(&self, kind: &str, key: &Key) -> Option<Entry> {
        let dir = self.root.join(kind).join(key.to_string());
        let mut stamps = Vec::new();
        for listed in read_sealed::<Vec<Listed>>(&dir.join(MANIFEST))? {
            let path = dir.join(&listed.path);
            let stamp = files::stamp(&path);
            // A cache that CI restored has new stamps and the same content.
            let is_same = stamp == listed.stamp
                || digest_file(&path).is_ok_and(|digest| digest == listed.digest);
            if !is_same || files::is_executable(&path) != listed.executable {
                return None;
            }
            stamps.push((path, stamp));
        }
        Some(Entry { dir, stamps })
    }

    /// The same, or else a new one that `fill` makes of an empty folder.
    pub fn folder_or_fill(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        if let Some(entry) = self.folder(kind, key) {
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(draft.path())?;
        self.publish(kind, key, draft)
    }

    /// A folder that holds these texts, by their names.
    pub fn folder_of(&self, texts: &BTreeMap<PathBuf, String>) -> Result<Entry> {
        self.folder_or_fill("files", &Key::new().value(texts), |draft| write_into(draft, texts))
    }

    /// A draft that holds `contents`.
    pub fn draft_with<'c>(
        &self,
        contents: impl IntoIterator<Item = (&'c PathBuf, impl AsRef<[u8]>)>,
    ) -> Result<TempDir> {
        let draft = self.draft()?;
        write_into(draft.path(), contents)?;
        Ok(draft)
    }

    /// An empty folder to fill and then `publish`.
    pub fn draft(&self) -> Result<TempDir> {
        let drafts = self.folder_for("drafts")?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT).rand_bytes(DRAFT_LETTERS);
        // A build holds a copy of someone's source, which other users have no business reading.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder
            .tempdir_in(&drafts)
            .map_err(|error| unwritable(files::failed("write in", &drafts, error)))
    }

    pub fn publish(&self, kind: &str, key: &Key, mut draft: TempDir) -> Result<Entry> {
        let mut manifest = Vec::new();
        for entry in WalkDir::new(draft.path()) {
            let entry = entry.map_err(files::walk_failed)?;
            if entry.file_type().is_file() && entry.file_name() != MANIFEST {
                manifest.push(Listed {
                    path: entry.path().strip_prefix(draft.path())?.to_owned(),
                    stamp: files::stamp(entry.path()),
                    executable: files::is_executable(entry.path()),
                    digest: digest_file(entry.path())?,
                });
            }
        }
        write_sealed(&draft.path().join(MANIFEST), &manifest)?;

        let parent = self.folder_for(kind)?;
        let dir = parent.join(key.to_string());
        if fs::rename(draft.path(), &dir).is_err() {
            // The place is taken, by a damaged entry or by a quicker process. The lock keeps two
            // repairs from removing each other's work; not every file system offers one.
            let _lock = fs::File::create(parent.join(".lock")).inspect(|file| drop(file.lock()));
            if let Some(theirs) = self.folder(kind, key) {
                return Ok(theirs);
            }
            let _ = fs::rename(&dir, self.draft()?.path().join("damaged"));
            if let Err(error) = fs::rename(draft.path(), &dir) {
                return self.folder(kind, key).ok_or_else(|| files::failed("create", &dir, error));
            }
        }
        draft.disable_cleanup(true);
        self.folder(kind, key).ok_or_else(|| disturbed(&dir))
    }

    /// Makes room for another folder under `key`.
    pub fn discard(&self, kind: &str, key: &Key) -> Result<()> {
        let _ = fs::rename(
            self.root.join(kind).join(key.to_string()),
            self.draft()?.path().join("old"),
        );
        Ok(())
    }

    /// The folder that holds the entries of one kind.
    fn folder_for(&self, kind: &str) -> Result<PathBuf> {
        let dir = self.root.join(kind);
        files::create_dir(&dir).map_err(unwritable)?;
        sweep::when_due(&dir);
        Ok(dir)
    }
}

fn write_into<'c>(
    dir: &Path,
    contents: impl IntoIterator<Item = (&'c PathBuf, impl AsRef<[u8]>)>,
) -> Result<()> {
    for (name, bytes) in contents {
        let path = dir.join(name);
        files::create_dir(path.parent().unwrap_or(dir))?;
        fs::write(&path, bytes).map_err(|error| files::failed("write", &path, error))?;
    }
    Ok(())
}

fn unwritable(error: Error) -> Error {
    error.help("JUDGE_CACHE_DIR moves the cache to another folder")
}

/// JSON behind its own digest, so that damage which still parses is noticed too.
fn write_sealed<T: Serialize>(path: &Path, value: &T) -> Result<()> {
    let json = serde_json::to_vec(value)?;
    files::replace(path, &[blake3::hash(&json).to_hex().as_bytes(), b"\n", &json].concat())
}

fn read_sealed<T: DeserializeOwned>(path: &Path) -> Option<T> {
    sweep::keep(path);
    let bytes = files::read(path, crate::model::units::GIB).ok()?;
    let (digest, json) = (bytes.get(..64)?, bytes.get(65..)?);
    if digest != blake3::hash(json).to_hex().as_bytes() {
        return None;
    }
    serde_json::from_slice(json).ok()
}
