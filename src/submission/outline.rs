//! What a source file offers to others and asks of them, read once for each file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::WalkDir;

use super::mentions::Mention;
use super::syntax::{Strings, blank, class_names, identifiers};
use super::{is_build_folder, read_source};
use crate::config::{Language, Pattern};
use crate::files;

/// A folder with more sources than this is a collection of solutions, and is not read through.
const LARGEST_HOME: usize = 500;
/// Only one file that defines a name is taken, and the others only stand by in case it clashes.
const MOST_DEFINERS: usize = 32;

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
    /// Names of other files that it adds to, as a method does to its type.
    pub extends: HashSet<String>,
    /// Its strings that could be the relative path of a file.
    pub quoted_paths: Vec<String>,
}

/// The sources of one folder, by the names that other files may want of them.
#[derive(Default)]
pub struct Definers {
    /// For each name, the first sources with no `main` that define it.
    pub by_name: HashMap<String, Vec<PathBuf>>,
    pub by_stem: HashMap<String, PathBuf>,
    /// For each name, the sources with no `main` that add to it.
    pub by_extended: HashMap<String, Vec<PathBuf>>,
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
    /// By folder and language.
    definers: HashMap<(PathBuf, String), Rc<Definers>>,
    /// By folder, and by the name that they hold.
    holders: HashMap<(PathBuf, PathBuf), Rc<[PathBuf]>>,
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
        let outline = if language.is_only_included(path) {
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

    /// Read once for each folder, so that a search takes no longer than reading its files.
    pub fn definers(&mut self, dir: &Path, language: &Language) -> Rc<Definers> {
        let key = (dir.to_owned(), language.name.clone());
        if let Some(known) = self.definers.get(&key) {
            return Rc::clone(known);
        }
        let mut definers = Definers::default();
        for source in self.listing(dir).iter().filter(|path| language.is_source(path)) {
            definers.by_stem.insert(files::stem_of(source), source.clone());
            if self.outline(source, language).has_entry {
                continue;
            }
            let symbols = self.symbols(source, language);
            for name in &symbols.extends {
                definers.by_extended.entry(name.clone()).or_default().push(source.clone());
            }
            for name in &symbols.defines {
                let sources = definers.by_name.entry(name.clone()).or_default();
                sources.extend((sources.len() < MOST_DEFINERS).then(|| source.clone()));
            }
        }
        Rc::clone(self.definers.entry(key).or_insert(definers.into()))
    }

    /// The folders in `dir` that have a folder called `name`.
    pub fn holders(&mut self, dir: &Path, name: &Path) -> Rc<[PathBuf]> {
        let listing = self.listing(dir);
        let is_holder = |path: &&PathBuf| !files::is_data(path) && path.join(name).is_dir();
        let find = || listing.iter().filter(is_holder).take(MOST_DEFINERS).cloned().collect();
        Rc::clone(self.holders.entry((dir.to_owned(), name.to_owned())).or_insert_with(find))
    }

    /// The files at any depth under `dir` that are not data; none if they are too many.
    pub fn tree(&mut self, dir: &Path) -> Rc<[PathBuf]> {
        Rc::clone(self.trees.entry(dir.to_owned()).or_insert_with(|| {
            let is_passed_over = |entry: &walkdir::DirEntry| {
                entry.depth() > 0
                    && entry.file_type().is_dir()
                    && (files::is_litter(&entry.file_name().to_string_lossy())
                        || is_build_folder(entry.path()))
            };
            let entries = WalkDir::new(dir).sort_by_file_name().into_iter();
            let paths: Vec<_> = entries
                .filter_entry(|entry| !is_passed_over(entry))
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
        let quoted_paths = quoted_paths(&with_strings);
        if language.defines.is_empty() {
            return Self { mentions, quoted_paths, ..Self::default() };
        }

        let code = blank(language, text, Strings::Blank);
        let mut uses: Vec<_> = if language.classes {
            class_names(&code)
        } else if language.uses.is_empty() {
            identifiers(&code).collect()
        } else {
            language.uses.groups(&code).flatten().collect()
        };
        // An imported class of the standard library beats a neighbour of that name.
        let standard = mentions.iter().filter_map(|(_, name)| {
            name.rsplit('.').next().filter(|_| {
                language.classes && (name.starts_with("java.") || name.starts_with("javax."))
            })
        });
        let standard: BTreeSet<_> = standard.map(str::to_owned).collect();
        uses.retain(|name| !standard.contains(*name));
        mentions.extend(standard.into_iter().map(|class| (Mention::Perhaps, class)));
        Self {
            mentions,
            quoted_paths,
            defines: language.defines.groups(&code).flatten().flat_map(declared).collect(),
            extends: language.extends.groups(&code).flatten().map(str::to_owned).collect(),
            uses: uses.into_iter().map(str::to_owned).collect(),
        }
    }
}

/// The names in a declaration: one name, a list, or a block with a list at the start of each line.
fn declared(text: &str) -> Vec<String> {
    let indent = |line: &&str| line.len() - line.trim_start().len();
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let outermost = lines().map(|line| indent(&line)).min();
    let lists = lines().filter(|line| Some(indent(line)) == outermost);
    lists
        .flat_map(|line| {
            line.split(['=', '(', '{', '}', ')']).next().unwrap_or_default().split(',')
        })
        .filter_map(|item| item.split_whitespace().next())
        .filter(|name| *name != "_")
        .map(str::to_owned)
        .collect()
}

fn quoted_paths(code: &str) -> Vec<String> {
    let is_path = |text: &&str| {
        text.trim_start_matches("./").contains('.')
            && text.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c))
    };
    code.split(['"', '\'']).filter(is_path).map(str::to_owned).collect()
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
