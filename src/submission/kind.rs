//! What one file is: source code, an executable, data, or a program that cannot be run.

use std::path::{Path, PathBuf};

use crate::config::{Language, Languages};
use crate::files::{self, OWN_SYSTEM, is_data, is_native, system_of};
use crate::model::SkipReason;
use crate::text;

/// What tools generate. Their files are never someone's solution.
const BUILD_FOLDERS: &str = "target build dist obj node_modules venv CMakeFiles Debug Release x64";
const TOOL_FILES: &str = "gradlew build.gradle.kts settings.gradle.kts mvnw __init__.py module-info.java package-info.java Makefile makefile Dockerfile BUILD LICENSE README";

/// Known to be code, so that a program in one of them is never passed over in silence.
const OTHER_LANGUAGES: &str = "rb swift cs ts scala php pl lua hs ml fs vb pas jl nim zig dart ex exs erl clj lisp scm \
    rkt r m sql sh bash asm f90 cob awk tcl groovy cr py2 kts";

fn listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|item| item == word)
}

/// Whether a search leaves this file or folder alone.
pub fn is_passed_over(name: &str, is_dir: bool) -> bool {
    let generated = if is_dir {
        listed(BUILD_FOLDERS, name) || name.starts_with("cmake-build-") || name.ends_with(".dSYM")
    } else {
        listed(TOOL_FILES, name) || name.ends_with("_test.go")
    };
    generated || files::is_litter(name)
}

pub enum Kind<'a> {
    Code(&'a Language),
    Executable,
    /// A program that cannot be run as it is.
    Unusable(SkipReason),
    /// Of no kind that is known. It is a misnamed solution if it is named for a problem.
    Unknown(SkipReason),
    Data,
}

pub fn kind_of<'a>(path: &Path, languages: &'a Languages) -> Kind<'a> {
    let extension = files::extension_of(path);
    if let Some(language) = languages.for_extension(path) {
        return code_kind(path, language, languages);
    }
    let inner = Path::new(path.file_stem().unwrap_or_default());
    if extension == "txt" && languages.for_extension(inner).is_some() {
        return Kind::Unusable(SkipReason::SavedAsText { right_name: inner.display().to_string() });
    }
    // Most files with this extension are a compiler's lists of headers, and some are in D.
    let is_in_d = extension == "d" && reads_as_program(path, languages);
    if (is_data(path) && !is_in_d) || languages.iter().any(|language| language.is_header(path)) {
        return Kind::Data;
    }
    if let Some(system) = system_of(path).filter(|system| *system != OWN_SYSTEM) {
        // Beside its source, it is only what the author's compiler left there.
        let mut extensions = languages.iter().flat_map(|language| &language.extensions);
        if extensions.any(|extension| path.with_added_extension(extension).is_file()) {
            return Kind::Data;
        }
        return Kind::Unusable(SkipReason::BuiltForOtherSystem(system.to_owned()));
    }
    if let Some(kind) = executable_kind(path) {
        return kind;
    }
    let is_surely_code = listed(OTHER_LANGUAGES, &extension);
    let reason = match extension.as_str() {
        "" => SkipReason::NoExtension,
        "sh" | "bash" => SkipReason::NoShebang,
        _ => SkipReason::UnknownLanguage { extension },
    };
    if is_surely_code { Kind::Unusable(reason) } else { Kind::Unknown(reason) }
}

/// Whether a file whose name says nothing holds a program in one of the languages.
pub fn reads_as_program(path: &Path, languages: &Languages) -> bool {
    let start = files::read_start(path, 16 * 1024).unwrap_or_default();
    let code = String::from_utf8_lossy(&start);
    !start.contains(&0) && languages.iter().any(|language| language.entry.is_match(&code))
}

/// Why a data file that may hold a solution cannot be graded as it is.
pub fn wrapping(path: &Path, languages: &Languages) -> Option<SkipReason> {
    match files::extension_of(path).as_str() {
        "zip" | "7z" | "rar" | "tar" | "gz" | "tgz" => Some(SkipReason::Archive),
        "ipynb" => Some(SkipReason::Notebook),
        "txt" if reads_as_program(path, languages) && prints(path) => {
            Some(SkipReason::ProgramInTextFile)
        }
        _ => None,
    }
}

/// Notes on a problem can quote a call, and seldom one that prints.
fn prints(path: &Path) -> bool {
    let text = text::decode(&files::read_start(path, 64 * 1024).unwrap_or_default());
    ["print", "Print", "cout", "console.log", "stdout"].iter().any(|word| text.contains(word))
}

/// A `#!` line can choose between languages that share an extension.
fn code_kind<'a>(path: &Path, language: &'a Language, languages: &'a Languages) -> Kind<'a> {
    let interpreter =
        (!language.shebangs.is_empty()).then(|| interpreter_of(path)).flatten().unwrap_or_default();
    match languages.for_interpreter(&interpreter) {
        Some(variant) if variant.like.as_ref() == Some(&language.name) => Kind::Code(variant),
        None if interpreter.starts_with("python2") => Kind::Unusable(SkipReason::Python2),
        _ => Kind::Code(language),
    }
}

/// By content, since whole disks are mounted with every execute bit set.
pub fn executable_kind<'a>(path: &Path) -> Option<Kind<'a>> {
    if let Err(error) = files::open(path) {
        return Some(Kind::Unusable(SkipReason::Unreadable(error)));
    }
    let is_bare_script = files::extension_of(path) == "sh" && files::is_executable(path);
    if !is_native(path) && interpreter_of(path).is_none() && !is_bare_script {
        None
    } else if files::is_executable(path) {
        Some(Kind::Executable)
    } else {
        let path = text::shell_word(&files::shown(path)).into_owned();
        Some(Kind::Unusable(SkipReason::NotExecutable { path }))
    }
}

/// The name of the command on a script's `#!` line.
pub fn interpreter_of(path: &Path) -> Option<String> {
    let start = text::decode(&files::read_start(path, 256).ok()?);
    Shebang::parse(&start).map(|shebang| files::name_of(&shebang.command))
}

pub struct Shebang {
    /// A bare name when it is to be found on PATH.
    pub command: PathBuf,
    pub args: Vec<String>,
}

impl Shebang {
    pub fn parse(script: &str) -> Option<Self> {
        let mut words = script.strip_prefix("#!")?.lines().next()?.split_whitespace();
        let mut command = words.next()?;
        if command.ends_with("/env") {
            command = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
        }
        Some(Self { command: command.into(), args: words.map(str::to_owned).collect() })
    }
}
