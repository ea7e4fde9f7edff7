//! Where each file of a download goes, and what it is called there.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::recognise::Download;
use crate::error::Result;
use crate::model::units::MIB;
use crate::model::{Sender, System};
use crate::{files, submission, text};

pub struct Layout {
    pub folders: Vec<Folder>,
}

/// One sender's.
pub struct Folder {
    /// A number, since two names may differ in ways that a file system does not keep.
    pub name: PathBuf,
    pub sender: Sender,
    /// The first of their entries in the download, which stands for them all.
    pub entry: PathBuf,
    pub files: Vec<OwnFile>,
}

pub struct OwnFile {
    /// Where it lies in the download.
    pub source: PathBuf,
    /// Its path in its sender's folder.
    pub name: PathBuf,
    /// For a zip, the folder beside it into which it is opened.
    pub opens_into: Option<PathBuf>,
}

impl Layout {
    pub fn of(download: &Download, problems_in: &dyn Fn(&Path) -> Vec<String>) -> Result<Self> {
        let mut by_sender: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry @ (_, name) in &download.entries {
            by_sender.entry(name.sender.key()).or_default().push(entry);
        }
        let mut senders = Vec::from_iter(by_sender);
        senders.sort_by(|(a, _), (b, _)| text::natural_order(a, b));

        let mut folders = Vec::new();
        for (number, (_, mut entries)) in senders.into_iter().enumerate() {
            // Of two files of one name, the newer keeps it.
            entries.sort_by_key(|(_, name)| std::cmp::Reverse(name.file_id));
            let mut own = Vec::new();
            for (path, name) in &entries {
                own.extend(files_in(path, &name.own_name)?);
            }
            let (entry, first) = entries[0];
            if first.sender.system == Some(System::Canvas) {
                drop_copy_numbers(&mut own, problems_in);
            }
            make_names_unique(&mut own);
            let own_name =
                |file: &OwnFile| (files::shown(&file.source), files::slashed(&file.name));
            let sender = Sender {
                late: entries.iter().any(|(_, name)| name.sender.late),
                own_names: own.iter().map(own_name).collect(),
                ..first.sender.clone()
            };
            let name = number.to_string().into();
            folders.push(Folder { name, sender, entry: entry.clone(), files: own });
        }
        Ok(Self { folders })
    }

    pub fn senders_in(&self, dir: &Path) -> BTreeMap<PathBuf, Sender> {
        self.folders.iter().map(|folder| (dir.join(&folder.name), folder.sender.clone())).collect()
    }

    /// Where a path in the download has gone: a file, something in a zip, or a folder of Moodle's.
    pub fn place_of(&self, path: &Path) -> Option<PathBuf> {
        let place = |file: &OwnFile| match (path.strip_prefix(&file.source), &file.opens_into) {
            (Ok(inside), Some(opened)) => Some(files::join(opened, inside)),
            (Ok(_), None) => Some(file.name.clone()),
            (Err(_), _) => {
                let depth = file.source.strip_prefix(path).ok()?.iter().count();
                file.name.ancestors().nth(depth).map(Path::to_owned)
            }
        };
        self.folders.iter().find_map(|folder| {
            folder.files.iter().find_map(place).map(|place| files::join(&folder.name, &place))
        })
    }
}

/// The file at `path`, which is called `own_name`, or those in the folder there.
fn files_in(path: &Path, own_name: &str) -> Result<Vec<OwnFile>> {
    let is_kept = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !files::is_litter(&entry.file_name().to_string_lossy())
    };
    // A name such as `..` must not lead anywhere.
    let top = Path::new(own_name).file_name().map(PathBuf::from).unwrap_or_default();
    let mut own = Vec::new();
    let entries = WalkDir::new(path).follow_root_links(false).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(is_kept) {
        let entry = entry.map_err(files::walk_failed)?;
        if !entry.file_type().is_dir() {
            let below = entry.path().strip_prefix(path)?.iter();
            let below = PathBuf::from_iter(below.map(|name| submission::name_of(name.as_ref())));
            let name = Some(files::join(&top, &below)).filter(|name| name.file_name().is_some());
            let name = name.unwrap_or_else(|| "unnamed".into());
            own.push(OwnFile { source: entry.into_path(), name, opens_into: None });
        }
    }
    Ok(own)
}

/// Canvas calls a second `sum.py` of one user `sum-1.py`. The number stays if it is a part of a
/// problem's name, tells two of the files apart, or is in the name by which another file uses it.
fn drop_copy_numbers(own: &mut [OwnFile], problems_in: &dyn Fn(&Path) -> Vec<String>) {
    let plain: Vec<_> = own.iter().map(|file| without_copy_number(&file.name)).collect();
    for (index, name) in plain.iter().enumerate() {
        let numbered = &own[index].name;
        if name == numbered || plain.iter().filter(|other| *other == name).count() > 1 {
            continue;
        }
        let problems = problems_in(numbered);
        let is_problems = problems.len() == 1 && problems != problems_in(name);
        let is_used_by = |other: &OwnFile| {
            let text = text::decode(&files::read_start(&other.source, MIB).unwrap_or_default());
            other.name != *numbered && text.contains(&files::stem_of(numbered))
        };
        if !is_problems && !own.iter().any(is_used_by) {
            own[index].name.clone_from(name);
        }
    }
}

fn without_copy_number(name: &Path) -> PathBuf {
    let stem = files::stem_of(name);
    match stem.rsplit_once('-') {
        Some((plain, number))
            if !plain.is_empty() && number.len() <= 2 && number.parse::<u8>().is_ok() =>
        {
            Path::new(plain).with_added_extension(name.extension().unwrap_or_default())
        }
        _ => name.to_owned(),
    }
}

/// Some file systems take names that differ in letter case for one.
fn make_names_unique(own: &mut [OwnFile]) {
    let key = |name: &Path| files::slashed(name).to_lowercase();
    let folders = own.iter().flat_map(|file| file.name.ancestors().skip(1));
    let mut taken: HashSet<_> = folders.map(key).collect();
    let mut unique = |mut name: PathBuf| {
        while !taken.insert(key(&name)) {
            name = Path::new("another copy").join(name);
        }
        name
    };
    for file in own.iter_mut() {
        file.name = unique(std::mem::take(&mut file.name));
    }
    for zip in own.iter_mut().filter(|file| files::extension_of(&file.name) == "zip") {
        let stem = files::stem_of(&zip.name).replace('.', " ");
        zip.opens_into = Some(unique(zip.name.with_file_name(stem)));
    }
}
