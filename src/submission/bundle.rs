//! Gathers the files that make up one program: its main file, and what that refers to.
//!
//! Only these files are copied for the build, so this also decides what a build can read. A file
//! that is a program of its own, or lies outside the program's folder, is someone else's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::facts::Facts;
use super::read_source;
use crate::config::{Language, Pattern};
use crate::files;
use crate::model::Source;

const MOST_FILES: usize = 200;
/// A folder with more sources is a collection of solutions, and is not read through for parts.
const LARGEST_PROJECT_FOLDER: usize = 32;
const MAIN_NAMES: [&str; 6] = ["main", "__main__", "index", "solution", "sol", "solve"];

/// Where the parts of a program may lie.
pub struct Reach<'a> {
    pub top: &'a Path,
    /// The `include` folder beside a `top` that is a `src` folder, with no link in its own name followed.
    pub headers: Option<PathBuf>,
    /// The folder holds several people's work, so no subfolder and no program in it is a part.
    pub shared: bool,
    /// A problem's own programs may follow links anywhere.
    pub trusted: bool,
    pub closed: &'a [PathBuf],
    /// Whether everything under `top` is known to be one person's.
    pub is_personal: bool,
    /// Whether a path below the main file's folder names a problem.
    pub names_problem: &'a dyn Fn(&Path) -> bool,
}

impl Reach<'_> {
    fn admits(&self, path: &Path) -> bool {
        if !path.is_file() {
            return false;
        }
        let (path, top) = if self.trusted {
            (path.to_owned(), self.top.to_owned())
        } else {
            (files::real(path), files::real(self.top))
        };
        let is_closed =
            self.closed.iter().any(|dir| path.starts_with(dir) && !top.starts_with(dir));
        let is_own = match self.shared {
            true => path.parent() == Some(&top),
            false => {
                path.starts_with(top)
                    || self.headers.as_ref().is_some_and(|it| path.starts_with(it))
            }
        };
        is_own && !is_closed
    }
}

#[derive(Default)]
pub struct Bundler {
    facts: HashMap<PathBuf, Rc<Facts>>,
    folders: HashMap<PathBuf, Rc<[PathBuf]>>,
    /// The names by which problems call a solution's function.
    pub functions: Vec<String>,
    /// For each language, what a definition of one of them looks like.
    definitions: HashMap<String, Pattern>,
}

impl Bundler {
    pub fn knowing(functions: Vec<String>) -> Self {
        Self { functions, ..Self::default() }
    }

    pub fn gather(&mut self, main: &Path, language: &Language, reach: &Reach) -> Source {
        let mut files = vec![main.to_owned()];
        let mut next = if self.is_alone(main, language, reach) { 1 } else { 0 };
        while next < files.len() && files.len() < MOST_FILES {
            let file = files[next].clone();
            for (part, is_module) in self.parts_of(&file, &files, language, reach) {
                let is_code = language.is_source(&part)
                    || language.is_header(&part)
                    || files::extension_of(&part) == "py";
                if is_code
                    && !files.contains(&part)
                    && reach.admits(&part)
                    && !self.stands_apart(&part, is_module, main, language, reach)
                {
                    files.push(part);
                }
            }
            next += 1;
        }
        let root =
            main.ancestors().skip(1).find(|dir| files.iter().all(|file| file.starts_with(dir)));
        Source::Code {
            language: language.name.clone(),
            root: root.unwrap_or(reach.top).to_owned(),
            files,
        }
    }

    /// Whether a file that `main` refers to is a submission of its own.
    fn stands_apart(
        &mut self,
        part: &Path,
        is_module: bool,
        main: &Path,
        language: &Language,
        reach: &Reach,
    ) -> bool {
        let facts = self.facts(part, language);
        let is_named = || {
            let shared = main.ancestors().find_map(|dir| part.strip_prefix(dir).ok());
            !language.is_header(part) && (reach.names_problem)(shared.unwrap_or(part))
        };
        let is_solution = facts.is_program || facts.is_function;
        if reach.shared {
            return is_solution || is_named();
        }
        // What could be run by itself is a part only of a file that is plainly the main one.
        let is_its_module = || {
            let own_name = main.file_name().unwrap_or_default().as_ref();
            let leads = reach.trusted || ((reach.names_problem)(own_name) && !is_named_main(part));
            facts.is_guarded && !facts.is_function && leads && !is_named()
        };
        is_solution
            && (!(is_named_main(main) || is_its_module())
                || (facts.is_program && !is_module)
                || (!reach.is_personal && is_named()))
    }

    pub fn is_program(&mut self, path: &Path, language: &Language) -> bool {
        self.facts(path, language).is_program
    }

    /// Most programs are, and then need not be read at all.
    fn is_alone(&mut self, main: &Path, language: &Language, reach: &Reach) -> bool {
        let could_matter = |it: &PathBuf| {
            it != main
                && (language.is_source(it) || language.is_header(it) || it.extension().is_none())
        };
        main.parent() == Some(reach.top)
            && !reach.headers.as_ref().is_some_and(|it| it.is_dir())
            && !self.folder(reach.top).iter().any(could_matter)
    }

    fn parts_of(
        &mut self,
        file: &Path,
        bundle: &[PathBuf],
        language: &Language,
        reach: &Reach,
    ) -> Vec<(PathBuf, bool)> {
        let (facts, dir) = (self.facts(file, language), file.parent().unwrap_or(reach.top));
        let mut parts = Vec::new();
        for (name, is_module) in &facts.references {
            parts.extend(
                self.resolve((name, *is_module), file, language, reach)
                    .into_iter()
                    .map(|part| (part, *is_module)),
            );
        }
        // What a header in `include` declares may be defined in `src`, or with the main file.
        let include = dir
            .ancestors()
            .take_while(|it| !bundle[0].starts_with(it))
            .find(|it| it.ends_with("include"));
        let mut homes = vec![dir.to_owned()];
        if let Some(include) = include {
            let (src, below) =
                (include.with_file_name("src"), dir.strip_prefix(include).unwrap_or(dir));
            for home in [src.join(below), src, bundle[0].with_file_name("")] {
                homes.extend((!homes.contains(&home)).then_some(home));
            }
        }
        if language.is_header(file) {
            for header in homes.iter().map(|home| home.join(files::name_of(file))) {
                parts.extend(
                    language.extensions.iter().map(|it| (header.with_extension(it), false)),
                );
            }
        }
        if language.defines.is_empty() {
            return parts;
        }

        // Some languages use another file's names without naming the file.
        let known: Vec<_> = bundle.iter().map(|member| self.facts(member, language)).collect();
        let is_defined = |name: &String| known.iter().any(|member| member.defines.contains(name));
        let is_wanted = |name: &String| facts.uses.contains(name) && !is_defined(name);
        let folders: Vec<_> = homes.iter().map(|home| self.folder(home)).collect();
        let siblings: Vec<_> = folders
            .iter()
            .flat_map(|it| it.iter())
            .filter(|it| language.is_source(it) && !bundle.contains(it))
            .collect();
        for &sibling in &siblings {
            let stem = files::stem_of(sibling);
            if language.classes
                && is_wanted(&stem)
                && self.facts(sibling, language).defines.contains(&stem)
            {
                parts.push((sibling.clone(), true));
            } else if siblings.len() < LARGEST_PROJECT_FOLDER {
                let offered = &self.facts(sibling, language).defines;
                if offered.iter().any(is_wanted) && !offered.iter().any(is_defined) {
                    // One at a time, so that two files which offer the same names are not both taken.
                    let clashes = parts.iter().any(|(part, _)| {
                        self.facts.get(part).is_some_and(|it| !it.defines.is_disjoint(offered))
                    });
                    parts.extend((!clashes).then(|| (sibling.clone(), false)));
                }
            }
        }
        parts
    }

    /// The files that `name` could mean, as a path, a module, or a package of them.
    fn resolve(
        &mut self,
        (name, is_module): (&str, bool),
        from: &Path,
        language: &Language,
        reach: &Reach,
    ) -> Vec<PathBuf> {
        let dotted = name.trim_start_matches('.').replace('.', "/");
        let own_folder = from.with_extension("");
        // Build systems put a project's `include` and `src` folders on the compiler's search path.
        let beside_top = reach.headers.as_ref().map(|_| reach.top.with_file_name("include"));
        let includes = [Some(reach.top.join("include")), beside_top, Some(reach.top.to_owned())];
        let bases = from
            .ancestors()
            .skip(1)
            .take_while(|dir| dir.starts_with(reach.top))
            .chain([&*own_folder])
            .chain(
                includes
                    .iter()
                    .flatten()
                    .map(PathBuf::as_path)
                    .filter(|_| !language.headers.is_empty()),
            );
        let extensions = language
            .extensions
            .iter()
            .map(String::as_str)
            .chain(from.extension().and_then(|it| it.to_str()));
        for base in bases {
            let mut found = Vec::new();
            if let Some(package) = dotted.strip_suffix("/*") {
                found.extend_from_slice(&self.folder(&base.join(package)));
            }
            // `import a.b.c` also needs the packages that lead to it.
            let modules = Path::new(&dotted)
                .ancestors()
                .filter(|it| is_module && !name.contains('/') && !it.as_os_str().is_empty());
            for stem in [Path::new(name)]
                .into_iter()
                .chain(modules)
                .map(|it| files::absolute(&base.join(it)))
            {
                for extension in extensions.clone() {
                    found.push(stem.with_added_extension(extension));
                    found.extend(
                        ["mod", "__init__", "index"]
                            .iter()
                            .filter(|_| stem.is_dir())
                            .map(|it| stem.join(it).with_extension(extension)),
                    );
                }
                found.push(stem);
            }
            found.retain(|path| path.is_file());
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn folder(&mut self, dir: &Path) -> Rc<[PathBuf]> {
        Rc::clone(
            self.folders
                .entry(dir.to_owned())
                .or_insert_with(|| files::list(dir).unwrap_or_default().into()),
        )
    }

    /// A file that cannot be read has none. Its build then says why.
    fn facts(&mut self, path: &Path, language: &Language) -> Rc<Facts> {
        let definition =
            self.definitions.entry(language.name.clone()).or_insert_with(|| {
                match self.functions.join("|") {
                    names if names.is_empty() => Pattern::default(),
                    names => language.definition_of(&format!("(?:{names})")),
                }
            });
        let read = || {
            let facts = read_source(path).map(|text| Facts::of(&text, path, language, definition));
            facts.unwrap_or_default().into()
        };
        Rc::clone(self.facts.entry(path.to_owned()).or_insert_with(read))
    }
}

pub fn is_named_main(file: &Path) -> bool {
    MAIN_NAMES.contains(&files::stem_of(file).to_lowercase().as_str())
}
