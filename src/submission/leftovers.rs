//! What a search finds beside the programs: files that only look like one, work that was handed in
//! wrapped up, and people with nothing to grade.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::bundle::is_named_main;
use super::discover::{Found, Search};
use super::kind::wrapping;
use super::{Strings, blank, identifiers, read_source};
use crate::config::Language;
use crate::model::Source;
use crate::{files, text};

const TEST_FRAMEWORKS: [&str; 10] = [
    "unittest",
    "pytest",
    "def test_",
    "junit",
    "org.testng",
    "kotlin.test",
    "gtest",
    "catch2",
    "node:test",
    "expect(",
];

/// What was passed over on the way.
#[derive(Default)]
pub struct Seen {
    pub data: Vec<PathBuf>,
    /// The folders of people.
    pub owners: Vec<PathBuf>,
}

impl Search<'_> {
    /// Corrects `found`, and returns the notes that keep this from happening in silence.
    pub(super) fn sift(&self, found: &mut Vec<Found>, seen: Seen) -> Vec<String> {
        let accessories: Vec<_> = (found.iter().filter(|it| self.is_accessory(it, found)))
            .map(|it| it.path.clone())
            .collect();
        found.retain(|it| !accessories.contains(&it.path));
        let wrapped = self.wrapped_work(found, seen.data);
        found.extend(wrapped);

        let programs = found.iter().filter(|it| it.certain);
        let active: HashSet<_> = programs.filter_map(|it| self.owner_of(&it.path)).collect();
        let idle: Vec<_> = seen.owners.into_iter().filter(|it| !active.contains(it)).collect();
        let note = |words: &str, paths: &[PathBuf]| {
            let paths = paths.iter().map(|path| files::shown(path));
            (paths.len() > 0).then(|| format!("{words} {}", text::some_of(paths)))
        };
        let tests = note("left out as unit tests or as code that no program uses:", &accessories);
        tests.into_iter().chain(note("no program was found in", &idle)).collect()
    }

    fn is_accessory(&self, file: &Found, all: &[Found]) -> bool {
        let Some(language) = self.language_of(file).filter(|_| !file.named) else { return false };
        is_unit_test(&file.path, language)
            || self.project_of(&file.path).is_some_and(|project| {
                self.is_library(&file.path, language)
                    && all.iter().any(|it| {
                        it.path.starts_with(project)
                            && it.path.extension() == file.path.extension()
                            && self.is_plainly_main(&it.path)
                    })
            })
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

    /// Only where a program needs a `main` can it be told that a file was never meant to be one.
    fn is_library(&self, path: &Path, language: &Language) -> bool {
        let Ok(source) = read_source(path) else { return false };
        let code = blank(language, &source, Strings::Blank);
        let is_directive = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        let is_entry = |word| word == "main" || self.bundler.functions.iter().any(|it| it == word);
        !language.defines.is_empty()
            && !identifiers(&code).any(is_entry)
            && (language.defines.is_match(&code) || code.lines().all(is_directive))
    }

    /// Archives and the like that are named for a problem, and are all that their owner has for it.
    fn wrapped_work(&self, found: &[Found], data: Vec<PathBuf>) -> Vec<Found> {
        let is_solved = |path: &Path| {
            let (owner, problems) = (self.owner_of(path), self.problems_of(path));
            let mut own =
                found.iter().filter(|it| owner.iter().all(|dir| it.path.starts_with(dir)));
            own.any(|it| it.certain && self.problems_of(&it.path) == problems)
        };
        let as_found = |path: PathBuf| {
            let reason =
                wrapping(&path, self.workspace.languages()).filter(|_| !is_solved(&path))?;
            Some(Found { path, source: Err(reason), named: false, certain: true, person: None })
        };
        data.into_iter().filter(|it| self.is_named_for_problem(it)).filter_map(as_found).collect()
    }

    /// By its own name, whatever folder it lies in.
    fn is_named_for_problem(&self, path: &Path) -> bool {
        !(self.problems_in)(path.file_name().unwrap_or_default().as_ref()).is_empty()
    }
}

/// A name alone says little: `Test.java` and `sw_test_19236.py` are usually solutions.
fn is_unit_test(path: &Path, language: &Language) -> bool {
    let stem = files::stem_of(path).to_lowercase();
    let uses_framework = |source: String| {
        let code = blank(language, &source, Strings::Keep).replace(".expect(", "");
        TEST_FRAMEWORKS.iter().any(|sign| code.contains(sign))
    };
    (stem.contains("test") || stem.ends_with(".spec"))
        && read_source(path).is_ok_and(uses_framework)
}
