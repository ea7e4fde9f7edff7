//! The clone of one URL, in the cache.
//!
//! ```text
//! libraries/<name>-<digest of the URL>/
//!     git/              the bare repository
//!     <commit>/         a checkout, which never changes
//!     rev-<digest>      the commit that a `rev`, or the lack of one, stands for
//! ```
//!
//! Each appears by a rename, and in this order. So a reader needs neither git nor the lock, an
//! interrupted writer leaves only a draft, and an update does not disturb a run.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::git::{Git, without_password};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files;
use crate::model::Event;

const DRAFT: &str = "draft-";
const REV: &str = "rev-";
const COMMIT_DIGITS: usize = 12;
const LOOK_AGAIN: Duration = Duration::from_millis(50);
/// A checkout that an update replaced may be in use by a run for this long.
const KEPT_REPLACED: Duration = Duration::from_secs(2 * 24 * 3600);

pub struct Store<'a> {
    dir: PathBuf,
    url: &'a str,
    git: Git<'a>,
}

pub struct Checkout {
    pub dir: PathBuf,
    /// Its first digits.
    pub commit: String,
}

impl<'a> Store<'a> {
    pub fn new(cache: &Cache, url: &'a str, git: Git<'a>) -> Self {
        let address = without_password(url);
        let address = address.trim_end_matches(".git");
        let last = address.rsplit(['/', ':']).next().unwrap_or_default().chars();
        let name: String =
            last.filter(|c| c.is_ascii_alphanumeric() || *c == '-').take(40).collect();
        let dir = cache.root().join("libraries").join(format!("{name}-{}", digest(address)));
        Self { dir, url, git }
    }

    /// Clones if need be. Without `update`, a `rev` stays at the commit that it first stood for.
    pub fn check_out(
        &self,
        rev: Option<&str>,
        update: bool,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Checkout> {
        let rev = rev.unwrap_or("HEAD");
        let record = self.dir.join(format!("{REV}{}", digest(rev)));
        if let Some(checkout) = self.recorded(&record).filter(|_| !update) {
            return Ok(checkout);
        }
        let _lock = self.lock(emit)?;
        let before = self.recorded(&record);
        if let Some(checkout) = self.recorded(&record).filter(|_| !update) {
            return Ok(checkout);
        }

        let commit = self.find(rev, update, emit)?;
        let checkout = self.write(&commit).map_err(|error| self.failed("check out", error))?;
        files::replace(&record, checkout.commit.as_bytes())?;
        if let Some(before) = before {
            let _ = File::open(before.dir).and_then(|dir| dir.set_modified(SystemTime::now()));
        }
        self.remove_unused();
        Ok(checkout)
    }

    fn recorded(&self, record: &Path) -> Option<Checkout> {
        let commit = fs::read_to_string(record).ok().filter(|commit| is_commit(commit))?;
        let dir = self.dir.join(&commit);
        dir.is_dir().then_some(Checkout { dir, commit })
    }

    fn lock(&self, emit: &mut dyn FnMut(Event)) -> Result<File> {
        files::create_dir(&self.dir)?;
        let path = self.dir.join("lock");
        let file = File::create(&path).map_err(|error| files::failed("write", &path, error))?;
        // A file system that has no locks gives another error. The renames are safe without one.
        let is_taken = || matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            emit(Event::ConsoleNote(format!("waiting for another judge to fetch {}", self.name())));
            while is_taken() {
                self.git.cancel.check()?;
                std::thread::sleep(LOOK_AGAIN);
            }
        }
        Ok(file)
    }

    /// The commit of `rev`. The network is used only if the clone lacks it, or for an update.
    fn find(&self, rev: &str, update: bool, emit: &mut dyn FnMut(Event)) -> Result<String> {
        let (repository, name) = (self.repository(), self.name());
        if !repository.is_dir() {
            emit(Event::ConsoleNote(format!("cloning {name}; later runs need no network")));
            let cloned = self.publish(&repository, |to, _| self.git.clone_bare(self.url, to));
            cloned.map_err(|error| {
                self.failed("clone", error).help("check the URL and the network")
            })?;
        } else if update || self.git.commit_of(rev, &repository)?.is_none() {
            emit(Event::ConsoleNote(format!("fetching {name}")));
            self.git.fetch(self.url, &repository).map_err(|error| {
                let dir = files::shown(&self.dir);
                self.failed(&format!("fetch `{rev}` of"), error)
                    .help(format!("check the network; to clone it afresh, delete {dir}"))
            })?;
        }
        self.git.commit_of(rev, &repository)?.ok_or_else(|| {
            Error::new(format!("the library {name} has no revision `{rev}`"))
                .help("give a commit, a tag or a branch that it has")
        })
    }

    fn write(&self, whole_commit: &str) -> Result<Checkout> {
        let commit: String = whole_commit.chars().take(COMMIT_DIGITS).collect();
        let dir = self.dir.join(&commit);
        if !dir.is_dir() {
            self.publish(&dir, |to, draft| {
                files::create_dir(to)?;
                self.git.write_tree(
                    whole_commit,
                    &self.repository(),
                    to,
                    &draft.path().join("index"),
                )
            })?;
        }
        Ok(Checkout { dir, commit })
    }

    /// Has `make` fill a folder in a draft, and moves that to `place`.
    fn publish(
        &self,
        place: &Path,
        make: impl FnOnce(&Path, &TempDir) -> Result<()>,
    ) -> Result<()> {
        let draft = self.draft()?;
        let made = draft.path().join("made");
        make(&made, &draft)?;
        match fs::rename(made, place) {
            Err(error) if !place.is_dir() => Err(files::failed("create", place, error)),
            _ => Ok(()),
        }
    }

    fn draft(&self) -> Result<TempDir> {
        let draft =
            tempfile::Builder::new().prefix(&files::own_prefix(DRAFT)).tempdir_in(&self.dir);
        draft.map_err(|error| files::failed("write in", &self.dir, error))
    }

    /// Removes the drafts of killed runs, and old checkouts. A failure here only costs space.
    fn remove_unused(&self) {
        let paths = files::list(&self.dir).unwrap_or_default();
        let records = paths.iter().filter(|path| files::name_of(path).starts_with(REV));
        let in_use: Vec<_> = records.filter_map(|record| self.recorded(record)).collect();
        let is_old = |path: &Path| {
            let modified = path.metadata().and_then(|dir| dir.modified());
            modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_REPLACED))
        };
        for path in &paths {
            let name = files::name_of(path);
            let is_replaced = is_commit(&name) && in_use.iter().all(|it| it.dir != *path);
            if (files::is_abandoned(&name, DRAFT) || (is_replaced && is_old(path)))
                && let Ok(draft) = self.draft()
            {
                // A checkout that was half removed would pass for a whole one.
                let _ = fs::rename(path, draft.path().join("unused"));
            }
        }
    }

    fn repository(&self) -> PathBuf {
        self.dir.join("git")
    }

    fn name(&self) -> String {
        without_password(self.url)
    }

    fn failed(&self, verb: &str, mut error: Error) -> Error {
        error.cause = error.cause.replace(self.url, &self.name());
        error.context(format!("cannot {verb} the library {}", self.name()))
    }
}

/// Unlike a key of the cache, it is the same for every version of the judge.
fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].to_owned()
}

fn is_commit(name: &str) -> bool {
    name.len() == COMMIT_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
