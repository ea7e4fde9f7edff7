//! Suggests the files that a source mentions. `reach` decides which of them it may have.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::outline::SourceIndex;
use super::reach::Reach;
use crate::files;

/// A folder with more sources is a collection of solutions, and is not read through for names.
const LARGEST_PROJECT_FOLDER: usize = 32;

/// How one file takes in another.
#[derive(Clone, Copy, PartialEq)]
pub enum Mention {
    /// It is included or linked, so that a second `main` would clash.
    Text,
    /// It is imported, and keeps its own names.
    Module,
    /// It is in the library, under the name of a module that the search path lacks. The program may
    /// add that folder to the path itself, or mean an installed package.
    Perhaps,
}

pub struct Resolver<'a> {
    pub reach: &'a Reach<'a>,
    pub index: &'a mut SourceIndex,
    pub library: &'a [PathBuf],
}

impl Resolver<'_> {
    /// What `file` mentions, given the files that the program has so far.
    pub fn mentioned_by(&mut self, file: &Path, so_far: &[PathBuf]) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let mut found = Vec::new();
        for (mention, name) in &self.index.symbols(file, language).mentions {
            found.extend(self.resolve(*mention, name, file));
        }
        let folders = self.folders_of_definitions(file);
        if language.is_header(file) {
            found.extend(self.sources_of_header(file, &folders));
        }
        if !language.defines.is_empty() {
            found.extend(self.defining_what_it_uses(file, &folders, so_far));
        }
        found
    }

    /// The files that `name` could mean, from the first folder of the search path that has any, or
    /// else from the library.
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
        self.library.iter().filter(is_meant).map(|path| (Mention::Perhaps, path.clone())).collect()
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
        so_far: &[PathBuf],
    ) -> Vec<(Mention, PathBuf)> {
        let language = self.reach.language;
        let mut defined = HashSet::new();
        for member in so_far {
            defined.extend(self.index.symbols(member, language).defines.iter().cloned());
        }
        let wanted = &self.index.symbols(file, language).uses - &defined;
        if wanted.is_empty() {
            return Vec::new();
        }
        let listings: Vec<_> = folders.iter().map(|folder| self.index.listing(folder)).collect();
        let mut neighbours: Vec<_> = listings.iter().flat_map(|listing| listing.iter()).collect();
        neighbours.retain(|path| language.is_source(path) && !so_far.contains(path));

        let mut found = Vec::new();
        for &neighbour in &neighbours {
            let class = files::stem_of(neighbour);
            let is_named_for_class = language.classes && wanted.contains(&class);
            if !is_named_for_class && neighbours.len() >= LARGEST_PROJECT_FOLDER {
                continue;
            }
            let offered = &self.index.symbols(neighbour, language).defines;
            let mention = if is_named_for_class && offered.contains(&class) {
                Mention::Module
            } else if !offered.is_disjoint(&wanted)
                && offered.is_disjoint(&defined)
                && !self.index.outline(neighbour, language).has_entry
            {
                Mention::Text
            } else {
                continue;
            };
            // So that of two files which define the same name, only the first is taken.
            defined.extend(offered.iter().cloned());
            found.push((mention, neighbour.clone()));
        }
        found
    }
}
