//! Folders of answers, which some problems take in the place of a program.

use std::path::{Path, PathBuf};

use super::discover::{Found, Search};
use super::hand_ins::Other;
use crate::model::Source;
use crate::{files, text};

impl Search<'_> {
    /// Makes a submission of each such folder. A program in one only made the answers.
    pub(super) fn take_answers(&mut self) {
        let folder_of = |other: &Other| match other {
            Other::Data(path) => (self.folder_of_answer)(path),
            _ => None,
        };
        let mut folders: Vec<_> = self.others.iter().filter_map(folder_of).collect();
        if folders.is_empty() {
            return;
        }
        folders.sort();
        folders.dedup();
        let is_inside = |path: &Path| folders.iter().any(|dir| path.parent() == Some(dir));
        self.others.retain(|other| folder_of(other).is_none());
        let programs =
            self.result.found.extract_if(.., |it| !it.on_command_line && is_inside(&it.path));
        let programs: Vec<_> = programs.map(|program| program.path).collect();
        self.leave_out("left out, as the answers beside it are graded:", &programs);

        for dir in folders {
            self.result.found.push(self.answers_in(dir));
        }
        self.result.found.sort_by(|a, b| {
            text::natural_order(&files::slashed(&a.path), &files::slashed(&b.path))
        });
    }

    fn answers_in(&self, dir: PathBuf) -> Found {
        Found {
            person: self.person_of(&dir.join("_")),
            named_as: self.naming_path(&dir.join("_")),
            source: Ok(Source::Answers(dir.clone())),
            path: dir,
            on_command_line: false,
            is_wrapped: false,
            not_submissions: Vec::new(),
        }
    }
}
