//! Whose the programs of a search are, and who has none.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::classes::{ClassKind, name_of};
use super::discover::{Found, Search};
use super::reach::is_named_main;
use crate::files;
use crate::model::SkipReason;

impl Search<'_> {
    /// What `Sender::key` gives for the file's owner.
    pub(super) fn person_of(&self, file: &Path) -> Option<String> {
        if let Some(dir) = self.classes.person_dir_of(file) {
            return Some(self.classes.sender_in(&dir).key());
        }
        // Among people's folders, `ann.zip` or `ann.py` is someone's too.
        let is_among_people = matches!(self.classes.around(file)?.kind, ClassKind::People);
        let is_called_for_owner = !self.is_named_for_problem(file) && !is_named_main(file);
        (is_among_people && is_called_for_owner).then(|| name_of(&files::without_extensions(file)))
    }

    /// Lists the folders of people, and accounts for each that has no program.
    pub(super) fn list_people(&mut self, parts: &HashSet<PathBuf>, starters: &[PathBuf]) {
        let classes = self.classes;
        // A person's folder may itself be a folder of answers.
        let found = self.result.found.iter().map(|file| file.path.join("_"));
        let mut people: BTreeSet<_> =
            found.filter_map(|path| classes.person_dir_of(&path)).collect();
        people.retain(|dir| dir.is_dir());
        // A folder of headers that programs use is a library, and nobody's.
        let libraries: HashSet<_> =
            parts.iter().filter_map(|it| classes.person_dir_of(it)).collect();

        let mut without_work = Vec::new();
        for dir in std::mem::take(&mut self.person_dirs) {
            if libraries.contains(&dir) || !people.insert(dir.clone()) {
                continue;
            }
            // Whatever is in a download was meant as work, unless it is the starter.
            let has_files =
                classes.is_in_download(&dir) && !classes.sender_in(&dir).own_names.is_empty();
            if has_files && !starters.iter().any(|file| file.starts_with(&dir)) {
                let person = self.person_of(&dir.join("_"));
                let named_as = self.naming_path(&dir.join("_"));
                self.result.left_out.retain(|file| file.path != files::shown(&dir));
                let hand_in = self.hand_in(dir, SkipReason::HoldsNoProgram);
                self.result.found.push(Found { person, named_as, ..hand_in });
            } else {
                without_work.push(dir);
            }
        }
        self.leave_out("no program was found in", &without_work);
        self.result.person_dirs = Vec::from_iter(people);
    }
}
