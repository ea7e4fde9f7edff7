//! What a source file offers to others and asks of them, read once for each file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::WalkDir;

use super::kind::is_passed_over;
use super::mentions::Mention;
use super::read_source;
use super::syntax::{Strings, blank, class_names, identifiers};
use crate::config::{Language, Pattern};
use crate::files;

/// A folder with more sources than this is a collection of solutions, and is not read through.
const LARGEST_HOME: usize = 500;

#[derive(Default)]
pub struct Outline {
    /// It has a `main`, or statements that run when it is loaded.
    pub has_entry: bool,
    /// It defines the function of a function problem.
    pub has_function: bool,
    /// It could be graded by itself.
    pub is_solution: bool,
    /// It runs its program only when it is not imported, so it is meant as a module too.
    pub is_guarded: bool,
}

/// Only read for the files that a program uses, as it takes far longer than an outline.
#[derive(Default)]
pub struct Symbols {
    /// The other files that it names.
    pub mentions: Vec<(Mention, String)>,
    /// Names that other files can use without naming this one.
    pub defines: HashSet<String>,
    pub uses: HashSet<String>,
}

/// The files and folders that have been read so far. One that cannot be read counts as empty; if
/// a build needs it, the build says why.
#[derive(Default)]
pub struct SourceIndex {
    /// The names by which problems call a solution's function.
    pub functions: Vec<String>,
    /// For each language, what a definition of one of them looks like.
    definitions: HashMap<String, Pattern>,
    outlines: HashMap<PathBuf, Rc<Outline>>,
    symbols: HashMap<PathBuf, Rc<Symbols>>,
    listings: HashMap<PathBuf, Rc<[PathBuf]>>,
    trees: HashMap<PathBuf, Rc<[PathBuf]>>,
}

impl SourceIndex {
    pub fn new(functions: Vec<String>) -> Self {
        Self { functions, ..Self::default() }
    }

    pub fn outline(&mut self, path: &Path, language: &Language) -> Rc<Outline> {
        if let Some(known) = self.outlines.get(path) {
            return Rc::clone(known);
        }
        let definition = self.definitions.entry(language.name.clone()).or_insert_with(|| {
            if self.functions.is_empty() {
                return Pattern::default();
            }
            language.definition_of(&format!("(?:{})", self.functions.join("|")))
        });
        let outline = if language.is_header(path) {
            Outline::default()
        } else {
            Outline::of(&read_source(path).unwrap_or_default(), language, definition)
        };
        Rc::clone(self.outlines.entry(path.to_owned()).or_insert(outline.into()))
    }

    pub fn symbols(&mut self, path: &Path, language: &Language) -> Rc<Symbols> {
        let read = || Symbols::of(&read_source(path).unwrap_or_default(), language).into();
        Rc::clone(self.symbols.entry(path.to_owned()).or_insert_with(read))
    }

    pub fn listing(&mut self, dir: &Path) -> Rc<[PathBuf]> {
        let list = || files::list(dir).unwrap_or_default().into();
        Rc::clone(self.listings.entry(dir.to_owned()).or_insert_with(list))
    }

    /// The files at any depth under `dir` that are not data; none if they are too many.
    pub fn tree(&mut self, dir: &Path) -> Rc<[PathBuf]> {
        Rc::clone(self.trees.entry(dir.to_owned()).or_insert_with(|| {
            let is_build_folder = |entry: &walkdir::DirEntry| {
                entry.depth() > 0
                    && entry.file_type().is_dir()
                    && is_passed_over(&entry.file_name().to_string_lossy(), true)
            };
            let entries = WalkDir::new(dir).sort_by_file_name().into_iter();
            let paths: Vec<_> = entries
                .filter_entry(|entry| !is_build_folder(entry))
                .flatten()
                .filter(|entry| !entry.file_type().is_dir() && !files::is_data(entry.path()))
                .map(walkdir::DirEntry::into_path)
                .take(LARGEST_HOME + 1)
                .collect();
            if paths.len() > LARGEST_HOME { Rc::default() } else { paths.into() }
        }))
    }
}

impl Outline {
    fn of(text: &str, language: &Language, definition: &Pattern) -> Self {
        let code = blank(language, text, Strings::Blank);
        let has_entry = language.entry.is_match(&code);
        let has_function = definition.is_match(&code);
        // A script's top-level call may just fill a table. A solution also reads or prints.
        let input_or_output = language.function.as_ref().map(|support| &support.whole_program);
        let is_program = has_entry
            && input_or_output.is_none_or(|pattern| pattern.is_empty() || pattern.is_match(&code));
        Self {
            has_entry,
            has_function,
            is_solution: is_program || has_function,
            is_guarded: code.contains("if __name__") || code.contains("require.main"),
        }
    }
}

impl Symbols {
    fn of(text: &str, language: &Language) -> Self {
        let with_strings = blank(language, text, Strings::Keep);
        let mut mentions = Vec::new();
        for name in language.includes.groups(&with_strings).flatten() {
            mentions.push((Mention::Text, name.to_owned()));
        }
        for groups in language.imports.groups(&with_strings) {
            mentions.extend(imported(&groups).into_iter().map(|name| (Mention::Module, name)));
        }
        if language.defines.is_empty() {
            return Self { mentions, ..Self::default() };
        }

        let code = blank(language, text, Strings::Blank);
        let uses: Vec<_> = if language.classes {
            class_names(&code)
        } else if language.uses.is_empty() {
            identifiers(&code).collect()
        } else {
            language.uses.groups(&code).flatten().collect()
        };
        Self {
            mentions,
            defines: language.defines.groups(&code).flatten().map(str::to_owned).collect(),
            uses: uses.into_iter().map(str::to_owned).collect(),
        }
    }
}

/// The modules that one import names. `from a import b, c` may mean the modules a.b and a.c.
fn imported(groups: &[&str]) -> Vec<String> {
    let Some((list, before)) = groups.split_last() else { return Vec::new() };
    let names = list.split(',').filter_map(|item| item.split_whitespace().next());
    names
        .map(|name| match before.first() {
            None => name.to_owned(),
            Some(package) if name == "*" => (*package).to_owned(),
            Some(package) => format!("{package}.{name}"),
        })
        .collect()
}
