//! Suggests the files that a source mentions. `reach` decides which of them it may have.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::outline::SourceIndex;
use super::reach::Reach;
use crate::{files, text};

/// How one file takes in another.
#[derive(Clone, Copy, PartialEq)]
pub enum Mention {
    /// It is included or linked, so that a second `main` would clash.
    Text,
    /// It is imported, and keeps its own names.
    Module,
    /// It has the name of something that the program uses, which may well be another thing of that
    /// name: an installed package, or a class of the standard library.
    Perhaps,
}

pub struct Resolver<'a> {
    pub reach: &'a Reach<'a>,
    pub index: &'a mut SourceIndex,
    spares: &'a [PathBuf],
    /// The files that the program has so far, and the names that they define.
    members: HashSet<PathBuf>,
    defined: HashSet<String>,
    /// For each included file, the folder from which its name leads to it.
    pub found_from: HashMap<PathBuf, PathBuf>,
}

impl<'a> Resolver<'a> {
    pub fn new(reach: &'a Reach<'a>, index: &'a mut SourceIndex, spares: &'a [PathBuf]) -> Self {
        let (members, defined, found_from) = Default::default();
        let mut resolver = Self { reach, index, spares, members, defined, found_from };
        resolver.add(reach.main);
        resolver
    }

    pub fn has(&self, file: &Path) -> bool {
        self.members.contains(file)
    }

    pub fn add(&mut self, file: &Path) {
        self.members.insert(file.to_owned());
        self.defined.extend(self.index.symbols(file, self.reach.language).defines.iter().cloned());
    }

    pub fn mentioned_by(&mut self, file: &Path) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let mut found = Vec::new();
        for (mention, name) in &self.index.symbols(file, language).mentions {
            found.extend(match mention {
                Mention::Text if language.has_preprocessor() => {
                    self.resolve_include(name.as_ref(), file)
                }
                _ => self.resolve(*mention, name, file),
            });
        }
        let folders = self.folders_of_definitions(file);
        if language.is_header(file) {
            found.extend(self.sources_of_header(file, &folders));
        }
        if !language.defines.is_empty() {
            found.extend(self.defining_what_it_uses(file, &folders));
        }
        if !language.extends.is_empty() {
            found.extend(self.extending_what_it_defines(file));
        }
        found
    }

    /// Nothing names such a file, so it is taken only where it cannot be someone else's.
    fn extending_what_it_defines(&mut self, file: &Path) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let definers = self.index.definers(file.parent().unwrap_or(file), language);
        let symbols = self.index.symbols(file, language);
        let extending = symbols.defines.iter().filter_map(|name| definers.by_extended.get(name));
        let mut neighbours: BTreeSet<_> = extending.flatten().collect();
        if neighbours.is_empty() || !self.reach.has_own_folder(true, self.index) {
            return Vec::new();
        }
        neighbours
            .retain(|path| self.index.symbols(path, language).defines.is_disjoint(&self.defined));
        neighbours.into_iter().map(|path| (Mention::Text, path.clone())).collect()
    }

    /// The file of just that name: on the search path, or for a name such as `atcoder/all` in any
    /// folder of the project or of the spares.
    fn resolve_include(&mut self, name: &Path, from: &Path) -> Vec<(Mention, PathBuf)> {
        let mut folders = self.search_path(from);
        let package = name
            .iter()
            .next()
            .filter(|first| *first != name && !first.as_encoded_bytes().starts_with(b"."));
        if let Some(package) = package.filter(|_| name.is_relative()) {
            folders
                .extend_from_slice(&self.index.holders(&self.reach.project.top, package.as_ref()));
            let in_spares = self.spares.iter().filter(|file| file.ends_with(name));
            let depth = name.iter().count();
            folders
                .extend(in_spares.filter_map(|file| Some(file.ancestors().nth(depth)?.to_owned())));
        }
        for folder in folders {
            let file = files::absolute(&folder.join(name));
            if file.is_file() {
                self.found_from.insert(file.clone(), folder);
                return vec![(Mention::Text, file)];
            }
        }
        Vec::new()
    }

    /// The files that `name` could mean, from the first folder of the search path that has any, or
    /// else from the spares.
    fn resolve(&mut self, mention: Mention, name: &str, from: &Path) -> Vec<(Mention, PathBuf)> {
        let mut stems = vec![PathBuf::from(name)];
        let as_path = name.trim_start_matches('.').replace('.', "/");
        if mention == Mention::Module && !name.contains('/') {
            // `import a.b.c` also needs the packages that lead to it.
            let packages = Path::new(&as_path).ancestors().map(Path::to_owned);
            stems.extend(packages.filter(|package| !package.as_os_str().is_empty()));
        }
        for folder in self.search_path(from) {
            let mut found = Vec::new();
            if let Some(package) = as_path.strip_suffix("/*") {
                found.extend_from_slice(&self.index.listing(&folder.join(package)));
            }
            for stem in &stems {
                found.extend(self.spellings(&files::absolute(&folder.join(stem)), from));
            }
            found.retain(|path| path.is_file());
            if !found.is_empty() {
                return found.into_iter().map(|path| (mention, path)).collect();
            }
        }
        let is_meant =
            |file: &&PathBuf| stems.iter().any(|stem| file.with_extension("").ends_with(stem));
        self.spares.iter().filter(is_meant).map(|path| (Mention::Perhaps, path.clone())).collect()
    }

    fn search_path(&self, from: &Path) -> Vec<PathBuf> {
        let project = &self.reach.project;
        let dir = from.parent().unwrap_or(&project.top);
        let above = dir.ancestors().skip(1).take_while(|folder| folder.starts_with(&project.top));
        let mut folders = vec![dir.to_owned()];
        folders.extend(above.map(Path::to_owned));
        // Rust keeps the modules of `a.rs` in `a/`.
        folders.push(from.with_extension(""));
        if !self.reach.language.headers.is_empty() {
            // Build systems put these on the compiler's search path.
            folders.push(project.top.join("include"));
            folders.extend(project.include.clone());
            folders.push(project.top.clone());
        }
        folders
    }

    /// The paths that `stem` may stand for: a source, a package's own file, or itself.
    fn spellings(&self, stem: &Path, from: &Path) -> Vec<PathBuf> {
        let mut extensions = self.reach.language.extensions.clone();
        extensions.push(files::extension_of(from));
        let is_package = stem.is_dir();
        let mut paths = Vec::new();
        for extension in &extensions {
            paths.push(stem.with_added_extension(extension));
            if is_package {
                paths.extend(
                    ["mod", "__init__", "index"]
                        .map(|name| stem.join(name).with_extension(extension)),
                );
            }
        }
        paths.push(stem.to_owned());
        paths
    }

    /// Where what `file` declares may be defined: beside it, or for `include`, in `src` or with main.
    fn folders_of_definitions(&self, file: &Path) -> Vec<PathBuf> {
        let main = self.reach.main;
        let dir = file.parent().unwrap_or(&self.reach.project.top);
        let mut folders = vec![dir.to_owned()];
        let mut apart_from_main = dir.ancestors().take_while(|folder| !main.starts_with(folder));
        if let Some(include) = apart_from_main.find(|folder| folder.ends_with("include")) {
            let src = include.with_file_name("src");
            let below = dir.strip_prefix(include).unwrap_or(dir);
            for folder in [src.join(below), src, main.with_file_name("")] {
                if !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
        }
        folders
    }

    /// `fish.cpp` for `fish.h`.
    fn sources_of_header(&mut self, header: &Path, folders: &[PathBuf]) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let mut found = Vec::new();
        for folder in folders {
            for extension in &language.extensions {
                let source = folder.join(files::name_of(header)).with_extension(extension);
                if source.is_file() && !self.index.outline(&source, language).has_entry {
                    found.push((Mention::Text, source));
                }
            }
        }
        found
    }

    /// For languages in which a file uses another's names without naming the file.
    fn defining_what_it_uses(
        &mut self,
        file: &Path,
        folders: &[PathBuf],
    ) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let wanted = &self.index.symbols(file, language).uses - &self.defined;
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut neighbours = Vec::new();
        for folder in folders {
            let definers = self.index.definers(folder, language);
            let by_name = wanted.iter().filter_map(|name| definers.by_name.get(name)).flatten();
            let by_class = wanted.iter().filter_map(|name| definers.by_stem.get(name));
            let mut here: Vec<_> =
                by_name.chain(by_class.filter(|_| language.classes)).cloned().collect();
            here.sort_by(|a, b| text::natural_order(&files::name_of(a), &files::name_of(b)));
            here.dedup();
            neighbours.extend(here);
        }
        neighbours.retain(|path| !self.has(path));

        let mut found = Vec::new();
        // Of two files which define the same name, only the first is taken.
        let mut taken = HashSet::new();
        for neighbour in neighbours {
            let class = files::stem_of(&neighbour);
            let offered = &self.index.symbols(&neighbour, language).defines;
            let mention = if language.classes && wanted.contains(&class) && offered.contains(&class)
            {
                Mention::Module
            } else if !offered.is_disjoint(&wanted)
                && offered.is_disjoint(&self.defined)
                && offered.is_disjoint(&taken)
                && !self.index.outline(&neighbour, language).has_entry
            {
                Mention::Text
            } else {
                continue;
            };
            taken.extend(offered.iter().cloned());
            found.push((mention, neighbour));
        }
        found
    }
}
