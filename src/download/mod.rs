//! Opens the zips and the downloads of learning systems among the paths of a command.
//!
//! A download is laid out in the cache as submissions/ is, with a folder for each person and every
//! file under its own name. Its files are still shown, and can be named, as they lie in it.

mod layout;
mod recognise;
mod store;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::error::Result;
use crate::files;
use crate::model::Cancel;
use crate::submission::{ClassFolder, ClassKind, Classes};
use layout::Layout;
use recognise::{Download, Evidence};

pub struct Opener<'a> {
    cache: &'a Cache,
    cancel: &'a Cancel,
    /// The names of the problems that a path names.
    problems_in: &'a dyn Fn(&Path) -> Vec<String>,
    /// Whether the command says that its paths hold a class.
    is_class: bool,
    classes: &'a mut Classes,
    unpacked: HashMap<PathBuf, PathBuf>,
    /// A shell may name every file of one folder.
    looked_at: HashSet<PathBuf>,
    laid_out: HashMap<PathBuf, (PathBuf, Layout)>,
}

/// What to search for one path.
pub struct Opened {
    /// The path itself, or where it was unpacked. `None` if it has no program outside a download.
    pub rest: Option<PathBuf>,
    pub in_downloads: Vec<PathBuf>,
    pub is_whole_zip: bool,
}

impl<'a> Opener<'a> {
    pub fn new(
        cache: &'a Cache,
        cancel: &'a Cancel,
        problems_in: &'a dyn Fn(&Path) -> Vec<String>,
        is_class: bool,
        classes: &'a mut Classes,
    ) -> Self {
        let (unpacked, looked_at, laid_out) = Default::default();
        Self { cache, cancel, problems_in, is_class, classes, unpacked, looked_at, laid_out }
    }

    pub fn open(&mut self, path: &Path) -> Result<Opened> {
        let is_zip = |path: &&Path| files::extension_of(path) == "zip" && path.is_file();
        let zip = path.ancestors().find(is_zip);
        let evidence =
            if zip.is_some() || self.is_class { Evidence::Said } else { Evidence::Names };
        if let Some(opened) = self.open_in_download(path, evidence)? {
            return Ok(opened);
        }
        let Some(zip) = zip else { return self.open_folder(path, evidence) };
        let dir = self.unpack(zip)?;
        if zip == path {
            return Ok(Opened {
                is_whole_zip: true,
                ..self.open_folder(&unwrapped(dir)?, evidence)?
            });
        }
        let inside = dir.join(path.strip_prefix(zip)?);
        match self.open_in_download(&inside, evidence)? {
            Some(opened) => Ok(opened),
            None => self.open_folder(&inside, evidence),
        }
    }

    /// For a path that leads to or into one person's work in a download.
    fn open_in_download(&mut self, path: &Path, evidence: Evidence) -> Result<Option<Opened>> {
        let entries: Vec<_> = path.ancestors().filter(|path| recognise::is_entry(path)).collect();
        for folder in entries.iter().rev().filter_map(|entry| entry.parent()) {
            if self.looked_at.insert(folder.to_owned())
                && let Some(download) = Download::at(folder, evidence, self.problems_in)
            {
                self.lay_out(download)?;
            }
            if let Some((dir, layout)) = self.laid_out.get(folder)
                && let Some(place) = layout.place_of(path)
            {
                let in_downloads = vec![dir.join(place)];
                return Ok(Some(Opened { rest: None, in_downloads, is_whole_zip: false }));
            }
        }
        Ok(None)
    }

    /// Finds a download that is this folder, or one of its own folders.
    fn open_folder(&mut self, path: &Path, evidence: Evidence) -> Result<Opened> {
        let (mut rest, mut in_downloads) = (Some(path.to_owned()), Vec::new());
        for download in Download::at_or_in(path, evidence, self.problems_in) {
            if download.dir == path && download.is_whole_folder {
                rest = None;
            }
            in_downloads.push(self.lay_out(download)?.0.clone());
        }
        Ok(Opened { rest, in_downloads, is_whole_zip: false })
    }

    fn unpack(&mut self, zip: &Path) -> Result<PathBuf> {
        if !self.unpacked.contains_key(zip) {
            self.unpacked.insert(zip.to_owned(), store::unpack(zip, self.cache)?);
        }
        Ok(self.unpacked[zip].clone())
    }

    fn lay_out(&mut self, download: Download) -> Result<&(PathBuf, Layout)> {
        if !self.laid_out.contains_key(&download.dir) {
            let layout = Layout::of(&download, self.problems_in)?;
            let stored = store::lay_out(&layout, self.cache, self.cancel)?;
            let classes = &mut *self.classes;
            classes.passed_over.extend(download.entries.iter().map(|(path, _)| path.clone()));
            classes.passed_over.extend(download.is_whole_folder.then(|| download.dir.clone()));
            classes.unopened.extend(stored.unopened);
            let senders = layout.senders_in(&stored.dir);
            let kind = ClassKind::Download { named_as: download.named_as(), senders };
            classes.folders.push(ClassFolder { dir: stored.dir.clone(), kind });
            self.laid_out.insert(download.dir.clone(), (stored.dir, layout));
        }
        Ok(&self.laid_out[&download.dir])
    }
}

/// Goes past a folder that only wraps a class, as one does that was packed again by hand.
fn unwrapped(mut dir: PathBuf) -> Result<PathBuf> {
    while let [only] = &files::list(&dir)?[..]
        && only.is_dir()
        && !recognise::is_entry(only)
    {
        let inside = files::list(only)?;
        let holds_class = inside.iter().filter(|path| path.is_dir()).count() > 1
            || inside.iter().any(|path| recognise::is_entry(path))
            || only.ends_with("submissions");
        if !holds_class {
            break;
        }
        dir.clone_from(only);
    }
    Ok(dir)
}
