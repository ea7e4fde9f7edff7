//! The code that a search leaves out, as no program of its own. None of it goes without a word.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::discover::{Found, Search};
use super::reach::is_named_main;
use super::unit_test::is_unit_test;
use super::{Strings, blank, identifiers, read_source};
use crate::config::Language;
use crate::files;
use crate::model::{LeftOut, Source};

impl Search<'_> {
    pub(super) fn leave_out(&mut self, reason: &str, paths: &[PathBuf]) {
        let left_out =
            |path: &PathBuf| LeftOut { path: files::shown(path), reason: reason.to_owned() };
        self.result.left_out.extend(paths.iter().map(left_out));
    }

    /// Removes from what was found the `parts` of programs, and what was found twice.
    pub(super) fn take_parts(&mut self, parts: &HashSet<PathBuf>) {
        let mut seen = HashSet::new();
        self.result.found.retain(|file| seen.insert(file.path.clone()));
        let taken = self.result.found.extract_if(.., |file| parts.contains(&file.path));
        let unsure: Vec<_> =
            taken.map(|file| file.path).filter(|path| !self.surely_used.contains(path)).collect();
        self.leave_out("left out, as a program may use it:", &unsure);
    }

    /// Removes the unit tests from what was found, and returns their paths.
    pub(super) fn take_unit_tests(&mut self) -> Vec<PathBuf> {
        let (tests, others): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.result.found).into_iter().partition(|file| {
                let Some(language) = self.language_if_searched(file) else { return false };
                is_unit_test(&file.path, language, &self.index.functions)
                    && !self.is_unmatched(&file.path)
            });
        self.result.found = others;
        tests.into_iter().map(|test| test.path).collect()
    }

    /// Leaves out code with no `main`, in a project whose main file does not use it.
    pub(super) fn leave_out_unused_code(&mut self) {
        let mut without_main = Vec::new();
        for file in &self.result.found {
            // Only where a program needs a `main` can it be told that a file was never meant as one.
            if let Some(language) = self.language_if_searched(file)
                && language.needs_main()
                && let Some(project) = self.project_of(&file.path)
                && self.is_helper_code(&file.path, language)
            {
                without_main.push((project, &file.path));
            }
        }
        if without_main.is_empty() {
            return;
        }
        let with_main = self.folders_with_a_main_file();
        without_main.retain(|(project, path)| with_main.contains(&(*project, path.extension())));
        let unused: Vec<_> = without_main.into_iter().map(|(_, path)| path.clone()).collect();

        self.leave_out("left out, having no main and no use that could be seen:", &unused);
        let unused: HashSet<_> = unused.into_iter().collect();
        self.result.found.retain(|file| !unused.contains(&file.path));
    }

    /// A file that was named on the command line is never left out, so it gives `None`.
    fn language_if_searched(&self, file: &Found) -> Option<&Language> {
        match &file.source {
            Ok(Source::Code(code)) if !file.on_command_line => {
                self.workspace.languages().named(&code.language).ok()
            }
            _ => None,
        }
    }

    /// Each folder above a main file, with that file's extension.
    fn folders_with_a_main_file(&self) -> HashSet<(&Path, Option<&OsStr>)> {
        let mut folders = HashSet::new();
        for Found { path, .. } in &self.result.found {
            if self.is_plainly_main(path) {
                folders.extend(path.ancestors().map(|folder| (folder, path.extension())));
            }
        }
        folders
    }

    fn is_plainly_main(&self, path: &Path) -> bool {
        is_named_main(path) || self.is_named_for_problem(path)
    }

    /// The folder that names the problem, for a file whose own name claims nothing.
    fn project_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        if self.is_plainly_main(path) {
            return None;
        }
        let inside = self.workspace.relative(&self.naming_path(path));
        let steps = inside.ancestors().position(|folder| self.is_named_for_problem(folder))?;
        // A download that is named for a problem holds a project of each person's.
        let own = self.classes.person_dir_of(path).filter(|_| self.classes.is_in_download(path));
        path.ancestors()
            .take(steps + 1)
            .take_while(|dir| own.iter().all(|it| dir.starts_with(it)))
            .last()
    }

    /// It defines something, or only includes, and never mentions a `main` even wrongly.
    fn is_helper_code(&self, path: &Path, language: &Language) -> bool {
        let Ok(source) = read_source(path) else { return false };
        let code = blank(language, &source, Strings::Blank);
        let is_directive = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        let is_entry =
            |word| word == "main" || self.index.functions.iter().any(|name| name == word);
        !identifiers(&code).any(is_entry)
            && (language.defines.is_match(&code) || code.lines().all(is_directive))
    }
}
