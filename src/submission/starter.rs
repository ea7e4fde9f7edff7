//! The files that the teacher gave everyone, which are nobody's work.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::discover::{Found, Search};
use super::read_source;
use crate::error::{Error, Result};
use crate::files;

#[derive(Default)]
pub struct Starter {
    /// Copies of the starter. A file is the starter's for as long as it is unchanged.
    pub folders: Vec<PathBuf>,
    /// A file that one of these names is the starter's, whatever it holds.
    patterns: GlobSet,
}

impl Starter {
    /// Each entry is a folder, from the path beside it, or else a pattern as in .gitignore.
    pub fn new<'e>(entries: impl Iterator<Item = (&'e Path, &'e String)>) -> Result<Self> {
        let (mut folders, mut patterns) = (Vec::new(), GlobSetBuilder::new());
        for (base, entry) in entries {
            let folder = files::absolute(&base.join(entry));
            if folder.is_dir() {
                folders.push(folder);
                continue;
            }
            let name = entry.trim_start_matches("./").trim_end_matches('/');
            let above = if name.contains('/') { "" } else { "**/" };
            for below in ["", "/**"] {
                let pattern = format!("{above}{}{below}", name.trim_start_matches('/'));
                let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
                patterns.add(glob.map_err(|error| {
                    Error::new(format!("the starter `{entry}` is no pattern: {}", error.kind()))
                        .help("give a folder with the starter's files, or a name such as run_*.sh")
                })?);
            }
        }
        Ok(Self { folders, patterns: patterns.build()? })
    }

    pub fn is_empty(&self) -> bool {
        self.folders.is_empty() && self.patterns.is_empty()
    }

    /// `own` is where it lies in its owner's folder, perhaps inside folders that only wrap it.
    fn has_copy_of(&self, file: &Path, own: &Path) -> bool {
        let depths = 0..own.iter().count();
        let places = depths.map(|depth| PathBuf::from_iter(own.iter().skip(depth)));
        let mut copies =
            places.flat_map(|place| self.folders.iter().map(move |it| it.join(&place)));
        // As text, since git changes line ends.
        copies.any(|copy| {
            copy != file && read_source(&copy).is_ok_and(|text| read_source(file) == Ok(text))
        })
    }
}

impl Search<'_> {
    /// Removes the starter's files from what was found, and returns the paths of its programs. Its
    /// `main` stays if it runs someone's work.
    pub(super) fn take_starters(&mut self, searched: &[PathBuf]) -> Vec<PathBuf> {
        if self.starter.is_empty() {
            return Vec::new();
        }
        let (starter, classes) = (self.starter, self.classes);
        let own_path = |file: &Path| {
            let top = classes.person_dir_of(file);
            let mut tops = top.iter().chain(searched);
            let own = tops.find_map(|top| file.strip_prefix(top).ok());
            own.or(file.file_name().map(Path::new)).unwrap_or(file).to_owned()
        };
        let is_named = |file: &Path| starter.patterns.is_match(own_path(file));
        let is_given = |file: &Path| is_named(file) || starter.has_copy_of(file, &own_path(file));
        let is_starters = |file: &mut Found| {
            let runs_work = || file.not_submissions.iter().any(|part| !is_given(part));
            !file.on_command_line
                && (is_named(&file.path) || (is_given(&file.path) && !runs_work()))
        };
        let programs = self.result.found.extract_if(.., is_starters).map(|file| file.path);
        let programs: Vec<_> = programs.collect();
        self.others.retain(|other| !is_given(other.path()));
        programs
    }
}
