//! Keeps unpacked zips and laid-out downloads in the cache, by their content.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::layout::{Folder, Layout};
use crate::cache::{Cache, Key};
use crate::error::{Context, Error, Result};
use crate::files::{self, ZipLimits};
use crate::model::Cancel;
use crate::model::units::{GIB, MIB};

const ZIPS: &str = "zips";
const DOWNLOADS: &str = "downloads";
/// The folder of an entry that has the files.
const FILES: &str = "files";
/// The file of an entry that says why some zips were not opened.
const UNOPENED: &str = "unopened.json";

const WHOLE_ZIP: ZipLimits = ZipLimits { bytes: 4 * GIB, entries: 100_000 };
/// For all the zips of one person, and of the whole class.
const PERSONS_ZIPS: ZipLimits = ZipLimits { bytes: 100 * MIB, entries: 5_000 };
const EVERYONES_ZIPS: ZipLimits = ZipLimits { bytes: 8 * GIB, entries: 500_000 };

pub struct Stored {
    pub dir: PathBuf,
    pub unopened: Vec<(PathBuf, Error)>,
}

/// The cause, and the ways to fix it.
type Fault = (String, Vec<String>);

pub fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf> {
    let fill = |draft: &Path| {
        let unpacked = files::unpack(zip, &draft.join(FILES), WHOLE_ZIP);
        unpacked.map(drop).context(format!("cannot unpack {}", files::shown(zip)))
    };
    let dir = cache.folder_or_fill(ZIPS, &Key::new().file(zip)?, fill)?.dir.join(FILES);
    // An empty zip makes none.
    files::create_dir(&dir)?;
    files::show_as(&dir, zip);
    Ok(dir)
}

pub fn lay_out(layout: &Layout, cache: &Cache, cancel: &Cancel) -> Result<Stored> {
    let mut key = Key::new();
    for Folder { name, files, .. } in &layout.folders {
        for file in files {
            cancel.check()?;
            key = key.value((name, &file.name, files::shown(&file.source))).tree(&file.source, 0);
        }
        key = key.value(name);
    }
    let fill = |draft: &Path| {
        let mut filling =
            Filling { dir: draft.join(FILES), room: EVERYONES_ZIPS, faults: [].into() };
        for folder in &layout.folders {
            cancel.check()?;
            filling.add(folder)?;
        }
        files::replace(&draft.join(UNOPENED), &serde_json::to_vec(&filling.faults)?)
    };
    let entry = cache.folder_or_fill(DOWNLOADS, &key, fill)?;
    let dir = entry.dir.join(FILES);
    for folder in &layout.folders {
        let own = dir.join(&folder.name);
        files::create_dir(&own)?;
        files::show_as(&own, &folder.entry);
        for file in &folder.files {
            for name in [&file.name].into_iter().chain(&file.opens_into) {
                files::show_as(&own.join(name), &file.source);
            }
        }
    }
    files::show_as(&dir, layout.folders[0].entry.parent().unwrap_or(&dir));

    let faults: BTreeMap<PathBuf, Fault> =
        serde_json::from_slice(&files::read(&entry.dir.join(UNOPENED), GIB)?)?;
    let unopened = faults.into_iter().map(|(place, (cause, help))| {
        (dir.join(place), help.into_iter().fold(Error::new(cause), Error::help))
    });
    Ok(Stored { unopened: unopened.collect(), dir })
}

struct Filling {
    dir: PathBuf,
    /// What is left for everyone's zips.
    room: ZipLimits,
    faults: BTreeMap<PathBuf, Fault>,
}

impl Filling {
    /// One person's bad file must not stop the others, so an empty file stands in for it.
    fn add(&mut self, folder: &Folder) -> Result<()> {
        let (dir, mut own_room) = (self.dir.join(&folder.name), PERSONS_ZIPS);
        for file in &folder.files {
            let path = dir.join(&file.name);
            files::create_dir(path.parent().unwrap_or(&dir))?;
            let added = match (require_plain(&file.source), &file.opens_into) {
                (Err(error), _) => Err(error),
                (Ok(()), Some(name)) => self.open(&file.source, &dir.join(name), &mut own_room),
                (Ok(()), None) => Ok(copy(&file.source, &path)?),
            };
            if let Err(Error { cause, help, .. }) = added {
                files::spool(&mut std::io::empty(), &path)?;
                self.faults.insert(folder.name.join(&file.name), (cause, help));
            }
        }
        Ok(())
    }

    fn open(&mut self, zip: &Path, dir: &Path, own_room: &mut ZipLimits) -> Result<()> {
        let used = files::unpack(zip, dir, own_room.at_most(self.room)).context("cannot unpack it");
        let used = used.inspect_err(|_| drop(fs::remove_dir_all(dir)))?;
        (*own_room, self.room) = (own_room.less(used), self.room.less(used));
        files::create_dir(dir)
    }
}

/// A link could hand in the reference.
fn require_plain(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Error::new("it is a symbolic link").help("put the file itself in its place"));
    }
    files::open(path).map(drop)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    files::spool(&mut files::open(from)?, to)?;
    // A learning system does not keep which files are programs. Their content says.
    files::set_mode(to, 0o755).map_err(|error| files::failed("write", to, error))
}
