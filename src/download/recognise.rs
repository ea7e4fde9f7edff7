//! Tells a download from a folder of solutions, where `boj_1000_2_dp.py` has the same form.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::System;
use crate::submission::DownloadName;
use crate::{files, problem};

/// No Canvas is so new that its files have smaller ids, and people number their versions from 1.
const SMALLEST_FILE_ID: u64 = 100;

/// What a teacher keeps beside a download.
const TEACHERS_FILES: &str = "csv tsv xls xlsx md json";

type ProblemsIn<'a> = &'a dyn Fn(&Path) -> Vec<String>;

/// What there is to go by.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// It is in a zip, or the command is about a class.
    Said,
    Names,
}

pub struct Download {
    pub dir: PathBuf,
    pub entries: Vec<(PathBuf, DownloadName)>,
    /// Whether nothing beside its entries could be someone's work.
    pub is_whole_folder: bool,
}

impl Download {
    /// What cannot be read is left for the search to name.
    pub fn at_or_in(dir: &Path, evidence: Evidence, problems_in: ProblemsIn) -> Vec<Self> {
        let listing = files::list(dir).unwrap_or_default();
        let mut downloads = Vec::from_iter(Self::among(dir, &listing, evidence, problems_in));
        let is_own_folder = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|it| it.is_dir());
        let entries = downloads.iter().flat_map(|download| &download.entries);
        let entries: HashSet<_> = entries.map(|(path, _)| path.clone()).collect();
        for folder in listing.iter().filter(|path| !entries.contains(*path)).filter(is_own_folder) {
            let listing = files::list(folder).unwrap_or_default();
            // It is likely a person's, who must not be able to hand in for others beside their own work.
            let download = Self::among(folder, &listing, Evidence::Names, problems_in);
            downloads.extend(download.filter(|it| {
                it.is_whole_folder && (it.senders() > 1 || it.is_from(System::Moodle))
            }));
        }
        downloads
    }

    pub fn at(dir: &Path, evidence: Evidence, problems_in: ProblemsIn) -> Option<Self> {
        Self::among(dir, &files::list(dir).ok()?, evidence, problems_in)
    }

    fn among(
        dir: &Path,
        listing: &[PathBuf],
        evidence: Evidence,
        problems_in: ProblemsIn,
    ) -> Option<Self> {
        let (mut entries, mut others) = (Vec::new(), Vec::new());
        for path in listing {
            match DownloadName::of(path).filter(|name| is_likely(name, evidence)) {
                Some(name) => entries.push((path.clone(), name)),
                None => others.push(path),
            }
        }
        let is_whole_folder =
            others.iter().all(|path| files::has_extension_in(TEACHERS_FILES, path));
        // Canvas makes no folders, but a student's zip may have been unpacked where it lay.
        let is_folder = |(path, name): &(PathBuf, DownloadName)| {
            name.sender.system == Some(System::Canvas) && path.is_dir()
        };
        if !is_whole_folder || entries.iter().all(is_folder) {
            entries.retain(|entry| !is_folder(entry));
        }
        if entries.is_empty() {
            return None;
        }
        let download = Self { dir: dir.to_owned(), entries, is_whole_folder };
        (download.is_from(System::Moodle) || download.has_people(problems_in)).then_some(download)
    }

    /// Whether its names are those of people, and not one prefix before many problems' numbers.
    fn has_people(&self, problems_in: ProblemsIn) -> bool {
        let names: HashSet<_> =
            self.entries.iter().map(|(_, it)| it.sender.name.as_str()).collect();
        let is_persons = |name: &&&str| {
            !problem::is_word_of_problems(name) && problems_in(Path::new(name)).is_empty()
        };
        let people = names.iter().filter(is_persons).count();
        let is_varied = 2 * people >= self.senders() || names.contains("anon");
        is_varied && (self.is_whole_folder || people > 1)
    }

    fn senders(&self) -> usize {
        self.entries.iter().map(|(_, name)| name.sender.key()).collect::<HashSet<_>>().len()
    }

    fn is_from(&self, system: System) -> bool {
        self.entries.iter().any(|(_, name)| name.sender.system == Some(system))
    }

    /// Its path, for a problem's name to be found in. Moodle ends its zip's name with an id.
    pub fn named_as(&self) -> PathBuf {
        let tidy = |name: &std::ffi::OsStr| {
            let name = name.to_string_lossy();
            let name = name.strip_suffix(".zip").unwrap_or(&name);
            match name.rsplit_once('-') {
                Some((title, id))
                    if self.is_from(System::Moodle)
                        && title.contains('-')
                        && id.parse::<u64>().is_ok() =>
                {
                    title.to_owned()
                }
                _ => name.to_owned(),
            }
        };
        let path = files::original(&self.dir);
        let known = path.ancestors().find(|it| files::current_dir().starts_with(it));
        let (above, below) = known.map_or((Path::new(""), &*path), |above| {
            (above, path.strip_prefix(above).unwrap_or(&path))
        });
        above.join(PathBuf::from_iter(below.iter().map(tidy)))
    }
}

pub fn is_entry(path: &Path) -> bool {
    DownloadName::of(path).is_some()
}

fn is_likely(name: &DownloadName, evidence: Evidence) -> bool {
    if name.sender.system == Some(System::Moodle) {
        return true;
    }
    let is_as_canvas_writes = !name.sender.name.contains(char::is_uppercase)
        && name.file_id.is_none_or(|id| id >= SMALLEST_FILE_ID);
    evidence == Evidence::Said || is_as_canvas_writes
}
