//! The rule for when a solution is graded on what lies beside it.
//!
//! Whoever wrote the solution may have written that too, so it must never pass a gate unasked.

use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::error::Result;
use crate::examples::{self, Examples, Readmes, TEST_FOLDERS};
use crate::files;
use crate::problem::{self, ProblemFolder};
use crate::submission::Found;

pub struct Beside<'a> {
    workspace: &'a Workspace,
    /// `--examples`.
    is_asked_for: bool,
    readmes: Readmes,
    /// The first file with examples that were passed over.
    passed_over: Option<PathBuf>,
}

impl<'a> Beside<'a> {
    pub fn new(workspace: &'a Workspace, is_asked_for: bool) -> Self {
        Self { workspace, is_asked_for, readmes: Readmes::default(), passed_over: None }
    }

    /// For a file whose path names no problem.
    pub fn problem_of(&mut self, file: &Found) -> Result<Option<ProblemFolder>> {
        let is_allowed =
            self.is_asked_for || (file.on_command_line && !self.is_submitted(&file.path));
        // Where `oj` keeps the cases of a solution. With no problems there is no gate to protect.
        let test_dir = file.path.with_file_name("test");
        let stands_alone = !self.workspace.problems_dir().exists()
            && test_dir.is_dir()
            && !self.is_asked_for
            && (!is_allowed || problem::holds_cases(&test_dir));

        if let Ok(source) = &file.source {
            let languages = self.workspace.languages();
            if is_allowed && !stands_alone {
                if let Some(folder) = examples::problem_beside(source, &self.readmes, languages)? {
                    return Ok(Some(folder));
                }
            } else if self.passed_over.is_none() {
                let has_folder = !stands_alone
                    && examples::test_folder_beside(&file.path).is_ok_and(|it| it.is_some());
                let has_more = has_folder
                    || Examples::beside(source, &self.readmes, languages)
                        .is_some_and(|it| it.is_ok());
                self.passed_over = has_more.then(|| file.path.clone());
            }
        }
        if self.workspace.problems_dir().exists() || !test_dir.is_dir() {
            return Ok(None);
        }
        examples::test_folder_beside(&file.path)?;
        Ok(Some(ProblemFolder::beside(&file.path, test_dir, true)))
    }

    /// By any way to it, through `..` or a link.
    fn is_submitted(&self, path: &Path) -> bool {
        let submissions = self.workspace.submissions_dir();
        let real = files::real(&submissions);
        path.starts_with(submissions)
            || path.ancestors().any(|above| files::real(above).starts_with(&real))
    }

    pub fn note(&self) -> Option<String> {
        let path = files::shown(self.passed_over.as_ref()?);
        Some(format!("{path} has examples beside it, which only --examples uses"))
    }
}

/// Such as the generator that lies among the cases of a solution.
pub fn is_in_test_folder(file: &Found) -> bool {
    !file.on_command_line
        && problem::is_named_for_role(&file.path)
        && file.path.parent().is_some_and(|dir| TEST_FOLDERS.iter().any(|it| dir.ends_with(it)))
}
