//! Works out the copies that a program is built from. The user's files are only read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::blame::Blame;
use super::classes::{self, Classes};
use super::command::EXECUTABLE;
use super::{BuildError, BuildRequest, Calling, driver, included};
use crate::config::{Constants, Language, Workspace, fill_constants};
use crate::error::{Error, Result};
use crate::model::{Code, SourceFile};
use crate::submission::{LARGEST_SOURCE, Strings, blank};
use crate::{files, text};

/// The folder that a build is given. Every path here is relative to that folder.
#[derive(Debug, Default)]
pub struct Staged {
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Which of the user's files each copy of a source stands for.
    pub originals: Vec<SourceFile>,
    /// Where the build starts, and leaves what it makes.
    pub build_dir: PathBuf,
    pub main: PathBuf,
    /// The files that are named to the compiler.
    pub compiled: Vec<PathBuf>,
    /// Those besides the main file without which it would be another program.
    pub required: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// The files that it finds in its working folder too.
    pub data: Vec<PathBuf>,
    /// Whether it opens `./dev/stdin`, which works on a judge that starts programs in `/`.
    pub reads_relative_stdin: bool,
    /// The class to run, in a language that has them.
    pub class: String,
    pub driver: PathBuf,
    /// What the driver adds to the language's flags.
    pub flags: Vec<String>,
    pub calling: Calling,
    pub signature: Option<String>,
    pub blame: Option<Blame>,
    /// Whether the main file is not the user's own text.
    pub is_rewritten: bool,
}

impl Staged {
    /// The way from `build_dir` to `name`.
    pub fn as_seen_by_build(&self, name: &Path) -> PathBuf {
        let mut way_up = PathBuf::new();
        for folder in self.build_dir.ancestors() {
            if let Ok(way_down) = name.strip_prefix(folder) {
                return way_up.join(way_down);
            }
            way_up.push("..");
        }
        name.to_owned()
    }
}

/// A source on its way into a build.
#[derive(Clone)]
pub(super) struct SourceCopy {
    pub file: SourceFile,
    pub bytes: Vec<u8>,
}

impl SourceCopy {
    pub fn read(
        file: &SourceFile,
        language: &Language,
        constants: Option<&Constants>,
    ) -> Result<Self> {
        let mut bytes = for_toolchain(files::read(&file.path, LARGEST_SOURCE)?, language);
        if let Some(constants) = constants {
            bytes = fill_constants(&bytes, constants);
        }
        Ok(Self { file: file.clone(), bytes })
    }

    /// For patterns to search. A byte that is not UTF-8 is a `?`, so offsets hold for `bytes` too.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.bytes.len());
        for chunk in self.bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '?'));
        }
        text
    }

    /// The text without its comments and strings.
    pub fn code(&self, language: &Language) -> String {
        blank(language, &self.text(), Strings::Blank)
    }

    pub fn public_class(&self, language: &Language) -> Option<String> {
        if language.classes { Classes::of(&self.code(language)).public } else { None }
    }

    /// Java wants a file to be named for its public class. Returns whether this one has any.
    fn name_for_class(&mut self, language: &Language) -> bool {
        let class = self.public_class(language);
        if let Some(class) = &class {
            self.file.name = self.renamed(class, language);
        }
        class.is_some()
    }

    pub fn renamed(&self, stem: &str, language: &Language) -> PathBuf {
        let own = self.file.name.extension().unwrap_or_default();
        let known = language.extensions.iter().find(|known| own == known.as_str());
        self.file
            .name
            .with_file_name(format!("{stem}.{}", known.unwrap_or(&language.extensions[0])))
    }
}

/// UTF-8 with LF line ends. A source that declares its encoding is left for its toolchain to read.
pub(super) fn for_toolchain(bytes: Vec<u8>, language: &Language) -> Vec<u8> {
    // As in Python and Ruby: a comment on one of the first two lines.
    let is_declaration = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    let has_such_comments = language.comment.as_deref().is_none_or(|mark| mark == "#");
    if has_such_comments && bytes.split(|&byte| byte == b'\n').take(2).any(is_declaration) {
        return bytes;
    }
    text::decode(&bytes).into_bytes()
}

pub fn stage(
    request: &BuildRequest,
    code: &Code,
    language: &Language,
    workspace: &Workspace,
) -> Result<Staged, BuildError> {
    let mut staged = Staged {
        build_dir: code.build_dir.clone(),
        include_dirs: code.include_dirs.clone(),
        ..Staged::default()
    };
    let read = |file| SourceCopy::read(file, language, request.constants);
    let mut used = code.used.iter().map(read).collect::<Result<Vec<_>>>()?;
    if let Some(text) = request.main_text {
        used[0].bytes =
            request.constants.map_or(text.into(), |it| fill_constants(text.as_bytes(), it));
        staged.is_rewritten = true;
    }
    let mut spare = code.spare.iter().map(read).collect::<Result<Vec<_>>>()?;
    for file in code.data.iter().filter(|_| request.with_data) {
        staged.contents.insert(file.name.clone(), files::read(&file.path, LARGEST_SOURCE)?);
        staged.data.push(file.name.clone());
    }
    staged.reads_relative_stdin = used.iter().any(|copy| names_relative_stdin(&copy.bytes));
    if language.makes_executable() {
        // A folder of that name would be in the linker's way.
        spare.retain(|copy| !copy.file.name.starts_with(code.build_dir.join(EXECUTABLE)));
    }
    name_copies(&mut used, &mut spare, language);
    included::add(&mut staged, &mut used, request, language, workspace.languages())?;

    // `main.mjs` is a module in any case, and the question is what the `.js` files are.
    let is_plain =
        |copy: &&SourceCopy| files::extension_of(&copy.file.name) == language.extensions[0];
    if let Some(beside) = &language.beside
        && beside.when.is_match(&used.iter().find(is_plain).unwrap_or(&used[0]).code(language))
    {
        for (name, text) in &beside.files {
            // At the top too, for the parts that lie outside the build's folder.
            for place in [name.clone(), code.build_dir.join(name)] {
                staged.contents.insert(place, text.clone().into_bytes());
            }
        }
    }
    if let Some(signature) = request.function {
        driver::add(&mut staged, &mut used, language, signature, request.site, &workspace.root)?;
    }
    if language.classes && staged.calling == Calling::Whole {
        staged.class = main_class(&used[0], language)?;
    }
    staged.main.clone_from(&used[0].file.name);
    staged.compiled.splice(0..0, units_to_compile(&used, language));

    for SourceCopy { file, bytes } in used.into_iter().chain(spare) {
        staged.contents.entry(file.name.clone()).or_insert(bytes);
        staged.originals.push(file);
    }
    Ok(staged)
}

pub(super) fn names_relative_stdin(source: &[u8]) -> bool {
    memchr::memmem::find_iter(source, b"dev/stdin")
        .any(|at| source[..at].ends_with(b"./") || !source[..at].ends_with(b"/"))
}

/// A lone file gets a plain name, as on a real judge: compilers balk at many that people use.
fn name_copies(used: &mut [SourceCopy], spare: &mut [SourceCopy], language: &Language) {
    for copy in used[1..].iter_mut().chain(&mut *spare) {
        copy.name_for_class(language);
    }
    if !used[0].name_for_class(language) && used.len() == 1 {
        let mut stem = String::from(if language.classes { "Main" } else { "main" });
        while spare.iter().any(|copy| copy.file.name.starts_with(used[0].renamed(&stem, language)))
        {
            stem.push('_');
        }
        used[0].file.name = used[0].renamed(&stem, language);
    }
}

/// The main file, and each source that no other includes as text.
fn units_to_compile(used: &[SourceCopy], language: &Language) -> Vec<PathBuf> {
    let mut units = vec![used[0].file.name.clone()];
    if used.len() == 1 {
        return units;
    }
    let mut included = HashSet::new();
    for copy in used {
        let text = copy.text();
        included.extend(
            language.includes.groups(&text).flatten().map(|name| files::name_of(name.as_ref())),
        );
    }
    for SourceCopy { file, .. } in &used[1..] {
        if !language.is_only_included(&file.name) && !included.contains(&files::name_of(&file.name))
        {
            units.push(file.name.clone());
        }
    }
    units
}

/// Of the classes with a `main` that the JVM would start, the one that is named for the user's file,
/// else `Main`, else the public one, else the first.
fn main_class(main: &SourceCopy, language: &Language) -> Result<String, BuildError> {
    let code = main.code(language);
    let classes = Classes::of(&code);
    let [saved_as, usual, copied_as] = [&main.file.path, Path::new("Main"), &main.file.name]
        .map(|path| classes.qualified(&files::stem_of(path)));
    let entries = language.entry.regex().into_iter().flat_map(|entry| entry.find_iter(&code));
    let ranked = entries.map(|entry| {
        // A `main` outside any class is in one that the compiler names for the file.
        let class = classes.around(entry.start()).unwrap_or(&copied_as);
        let by_name = [class.eq_ignore_ascii_case(&saved_as), class == usual, class == copied_as];
        (Reverse((classes::entry_rank(&code, entry.range()), by_name)), class)
    });
    match ranked.min_by_key(|(rank, _)| *rank) {
        Some((_, class)) => Ok(class.to_owned()),
        None => Err(BuildError::Compile(Error::new(format!(
            "{} has no `public static void main(String[] args)`",
            files::shown(&main.file.path)
        )))),
    }
}
