//! Gathers the files that make up one program: its main file, and what that refers to.
//!
//! Only these files are copied for the build, so this also decides what a build can read. A file
//! that is a program of its own, or lies outside the program's folder, is someone else's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::kind::{Kind, executable_kind, is_data, kind_of};
use super::syntax::class_names;
use super::{LARGEST_SOURCE, Strings, blank, identifiers, read_source};
use crate::config::{Language, Languages, Pattern};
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

/// What a file offers and what it asks for.
#[derive(Default)]
struct Facts {
    is_program: bool,
    /// It defines the function of a function problem, so it can be a solution without a `main`.
    is_function: bool,
    defines: HashSet<String>,
    uses: HashSet<String>,
    /// Names of other files, and whether each is a module rather than included text.
    references: Vec<(String, bool)>,
}

#[derive(Default)]
pub struct Bundler {
    facts: HashMap<PathBuf, Rc<Facts>>,
    folders: HashMap<PathBuf, Rc<[PathBuf]>>,
    /// The names by which problems call a solution's function.
    functions: Vec<String>,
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
        let is_plainly_main = MAIN_NAMES.contains(&files::stem_of(main).to_lowercase().as_str());
        is_solution
            && (!is_plainly_main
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
        main.parent() == Some(reach.top) && !self.folder(reach.top).iter().any(could_matter)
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
                self.resolve(name, file, language, reach)
                    .into_iter()
                    .map(|part| (part, *is_module)),
            );
        }
        if language.is_header(file) {
            let in_src = dir.with_file_name("src").join(files::name_of(file));
            for header in [file].into_iter().chain(dir.ends_with("include").then_some(&*in_src)) {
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
        let folder = self.folder(dir);
        let siblings: Vec<_> =
            folder.iter().filter(|it| language.is_source(it) && !bundle.contains(it)).collect();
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
        name: &str,
        from: &Path,
        language: &Language,
        reach: &Reach,
    ) -> Vec<PathBuf> {
        let dotted = name.trim_start_matches('.').replace('.', "/");
        let own_folder = from.with_extension("");
        let bases = from
            .ancestors()
            .skip(1)
            .take_while(|dir| dir.starts_with(reach.top))
            .chain([&*own_folder]);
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
                .filter(|it| !name.contains('/') && !it.as_os_str().is_empty());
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

impl Facts {
    fn of(text: &str, path: &Path, language: &Language, definition: &Pattern) -> Self {
        let (code, with_strings) =
            (blank(language, text, Strings::Blank), blank(language, text, Strings::Keep));
        let mut references: Vec<_> = language
            .includes
            .groups(&with_strings)
            .flatten()
            .map(|it| (it.to_owned(), false))
            .collect();
        for groups in language.imports.groups(&with_strings) {
            // `from a import b, c` may name the modules a.b and a.c as well as a.
            let Some((list, package)) = groups.split_last() else { continue };
            let prefix = package.first().map(|it| format!("{it}.")).unwrap_or_default();
            let names = list
                .split(',')
                .filter_map(|item| item.split_whitespace().next())
                .map(|it| format!("{prefix}{it}"));
            references.extend(
                names.map(|name| {
                    (name.replace(".*", if prefix.is_empty() { ".*" } else { "" }), true)
                }),
            );
        }
        let uses: Vec<_> = match () {
            () if language.defines.is_empty() => Vec::new(),
            () if language.classes => class_names(&code),
            () if language.uses.is_empty() => identifiers(&code).collect(),
            () => language.uses.groups(&code).flatten().collect(),
        };
        Self {
            is_program: !language.is_header(path) && language.entry.is_match(&code),
            is_function: !language.is_header(path) && definition.is_match(&code),
            defines: language.defines.groups(&code).flatten().map(str::to_owned).collect(),
            uses: uses.into_iter().map(str::to_owned).collect(),
            references,
        }
    }
}

/// One of a problem's own programs: a file whose parts lie anywhere under `top`, or a folder.
pub fn program_at(path: &Path, top: &Path, languages: &Languages) -> Result<Source> {
    let reach = Reach {
        top: if path.starts_with(top) { top } else { path.parent().unwrap_or(top) },
        headers: None,
        shared: false,
        trusted: true,
        closed: &[],
        is_personal: true,
        names_problem: &|_| false,
    };
    let mut bundler = Bundler::default();
    if !path.is_dir() {
        files::open(path)?;
        let kind = match kind_of(path, languages) {
            Kind::Data => {
                executable_kind(path).unwrap_or(Kind::Unknown("it is not a program".to_owned()))
            }
            kind => kind,
        };
        return match kind {
            Kind::Code(language) => Ok(bundler.gather(path, language, &reach)),
            Kind::Executable | Kind::Data => Ok(Source::Executable(path.to_owned())),
            Kind::Unusable(reason) | Kind::Unknown(reason) => {
                bail!("{}: {reason}", files::shown(path))
            }
        };
    }
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return Ok(Source::Scripted(path.to_owned()));
    }

    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| !files::is_litter(&it.file_name().to_string_lossy()));
    let all: Vec<_> = entries
        .filter(|it| !it.as_ref().is_ok_and(|it| it.file_type().is_dir()))
        .map(|it| it.map(walkdir::DirEntry::into_path))
        .collect::<Result<_, _>>()
        .map_err(files::walk_failed)?;
    let sources = all.iter().filter_map(|file| Some((file, languages.for_extension(file)?)));
    let likeliest = sources.min_by_key(|(file, language)| {
        let named_so = MAIN_NAMES.contains(&files::stem_of(file).to_lowercase().as_str());
        (!named_so, !bundler.is_program(file, language))
    });
    let Some((main, _)) = likeliest else {
        // A script has no language, and a package may keep even one file in a folder.
        if let [script] = &all[..] {
            return program_at(script, top, languages);
        }
        bail!("{}: it holds no source in a language that is set up", files::shown(path))
    };
    // The folder is the program, so all of it belongs, whether or not a reference can be seen.
    let mut source = program_at(main, top, languages)?;
    if let Source::Code { language, root, files } = &mut source {
        let language = languages.named(language)?;
        let rest = all.iter().filter(|it| {
            let is_table = is_data(it) && it.metadata().is_ok_and(|it| it.len() <= LARGEST_SOURCE);
            is_table
                || language.is_header(it)
                || (language.is_source(it) && !bundler.is_program(it, language))
        });
        files.extend(rest.filter(|it| !files.contains(it)).cloned().collect::<Vec<_>>());
        *root = if path.starts_with(&*root) { root.clone() } else { path.to_owned() };
    }
    Ok(source)
}
