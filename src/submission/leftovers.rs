//! What a search finds beside the programs: files that only look like one, work that was handed in
//! wrapped up, and people with nothing to grade.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::bundle::is_named_main;
use super::discover::{Found, Search};
use super::kind::wrapping;
use super::unit_test::is_unit_test;
use super::{Strings, blank, identifiers, read_source};
use crate::config::Language;
use crate::model::Source;
use crate::{files, text};

/// What was passed over on the way.
#[derive(Default)]
pub struct Seen {
    pub data: Vec<PathBuf>,
    /// The folders of people.
    pub owners: Vec<PathBuf>,
}

impl Search<'_> {
    /// Done before parts are assigned, or a test would take the solution that it imports with it.
    pub(super) fn take_unit_tests(&self, found: &mut Vec<Found>) -> Vec<PathBuf> {
        let is_test = |file: &mut Found| {
            let language = self.language_of(file).filter(|_| !file.named);
            language.is_some_and(|it| is_unit_test(&file.path, it, &self.bundler.functions))
                && !self.is_unmatched(&file.path)
        };
        found.extract_if(.., is_test).map(|it| it.path).collect()
    }

    /// Corrects `found`, and returns the notes that keep this from happening in silence.
    pub(super) fn sift(
        &self,
        found: &mut Vec<Found>,
        seen: Seen,
        unit_tests: Vec<PathBuf>,
    ) -> Vec<String> {
        let unused: Vec<_> =
            found.iter().filter(|it| self.is_unused(it, found)).map(|it| it.path.clone()).collect();
        found.retain(|it| !unused.contains(&it.path));
        let wrapped = self.wrapped_work(found, seen.data);
        found.extend(wrapped);

        let programs = found.iter().filter(|it| it.certain);
        let active: HashSet<_> = programs.filter_map(|it| self.owner_of(&it.path)).collect();
        let idle: Vec<_> = seen.owners.into_iter().filter(|it| !active.contains(it)).collect();
        let notes = [
            ("left out as unit tests:", unit_tests),
            ("left out, having no main and no use that could be seen:", unused),
            ("no program was found in", idle),
        ];
        let note = |(words, paths): (&str, Vec<PathBuf>)| {
            format!("{words} {}", text::some_of(paths.iter().map(|path| files::shown(path))))
        };
        notes.into_iter().filter(|(_, paths)| !paths.is_empty()).map(note).collect()
    }

    fn is_unused(&self, file: &Found, all: &[Found]) -> bool {
        // Only where a program needs a `main` can it be told that a file was never meant to be one.
        let language = self.language_of(file).filter(|it| !file.named && it.needs_main());
        let Some(language) = language else { return false };
        let Some(project) = self.project_of(&file.path) else { return false };
        let is_its_main = |other: &Found| {
            other.path.starts_with(project)
                && other.path.extension() == file.path.extension()
                && self.is_plainly_main(&other.path)
        };
        self.is_library(&file.path, language) && all.iter().any(is_its_main)
    }

    fn language_of(&self, file: &Found) -> Option<&Language> {
        let Ok(Source::Code { language, .. }) = &file.source else { return None };
        self.workspace.languages().named(language).ok()
    }

    fn is_plainly_main(&self, path: &Path) -> bool {
        is_named_main(path) || self.is_named_for_problem(path)
    }

    /// The folder that names the problem, for a file whose own name claims nothing.
    fn project_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let inside = self.workspace.relative(path);
        let steps = inside.ancestors().position(|it| self.is_named_for_problem(it))?;
        path.ancestors().nth(steps).filter(|_| !self.is_plainly_main(path))
    }

    fn is_library(&self, path: &Path, language: &Language) -> bool {
        let Ok(source) = read_source(path) else { return false };
        let code = blank(language, &source, Strings::Blank);
        let is_directive = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        let is_entry = |word| word == "main" || self.bundler.functions.iter().any(|it| it == word);
        !identifiers(&code).any(is_entry)
            && (language.defines.is_match(&code) || code.lines().all(is_directive))
    }

    /// Archives and the like that are all that their owner has for the problem in their path.
    fn wrapped_work(&self, found: &[Found], data: Vec<PathBuf>) -> Vec<Found> {
        let task = |path: &Path| (self.owner_of(path), self.problems_of(path));
        let solved: LazyCell<HashSet<_>, _> = LazyCell::new(|| {
            found.iter().filter(|it| it.certain).map(|it| task(&it.path)).collect()
        });
        let as_found = |path: PathBuf| {
            let reason = wrapping(&path, self.workspace.languages())?;
            let (owner, problems) = task(&path);
            // With `--problem`, a program need not name its problem.
            let is_given = !self.name_is_needed && solved.contains(&(owner.clone(), Vec::new()));
            let is_only_copy = !is_given && !solved.contains(&(owner, problems));
            is_only_copy.then_some(Found {
                path,
                source: Err(reason),
                named: false,
                certain: true,
                person: None,
            })
        };
        let named = data.into_iter().filter(|it| !self.problems_of(it).is_empty());
        named.filter_map(as_found).collect()
    }

    /// By its own name, whatever folder it lies in.
    fn is_named_for_problem(&self, path: &Path) -> bool {
        !(self.problems_in)(path.file_name().unwrap_or_default().as_ref()).is_empty()
    }
}
