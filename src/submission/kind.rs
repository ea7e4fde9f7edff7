//! What one file is: source code, an executable, data, or a program that cannot be run.

use std::path::{Path, PathBuf};

use crate::config::{Language, Languages};
use crate::files::{self, OWN_SYSTEM, is_data, is_native, system_of};
use crate::model::SkipReason;
use crate::text;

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
    // Beside its source, it is only what the author's compiler left there.
    if extension == "exe" && has_source(&path.with_extension(""), languages) {
        return Kind::Data;
    }
    if let Some(system) = system_of(path).filter(|system| *system != OWN_SYSTEM) {
        if has_source(path, languages) {
            return Kind::Data;
        }
        return Kind::Unusable(SkipReason::BuiltForOtherSystem(system.to_owned()));
    }
    if let Some(kind) = executable_kind(path) {
        return kind;
    }
    if languages.iter().any(|language| is_bare_header(path, language)) {
        return Kind::Data;
    }
    let reason = match extension.as_str() {
        "" => SkipReason::NoExtension,
        "sh" | "bash" => SkipReason::NoShebang,
        _ => SkipReason::UnknownLanguage { extension },
    };
    if files::is_in_other_language(path) { Kind::Unusable(reason) } else { Kind::Unknown(reason) }
}

fn has_source(program: &Path, languages: &Languages) -> bool {
    let mut extensions = languages.iter().flat_map(|language| &language.extensions);
    extensions.any(|extension| program.with_added_extension(extension).is_file())
}

/// Whether a file whose name says nothing holds a program in one of the languages.
pub fn reads_as_program(path: &Path, languages: &Languages) -> bool {
    let start = files::read_start(path, 16 * 1024).unwrap_or_default();
    let code = String::from_utf8_lossy(&start);
    !start.contains(&0) && languages.iter().any(|language| language.entry.is_match(&code))
}

/// A header with no extension, as those of the AtCoder Library are. Its text must show that it is
/// one, since an answer or a program can have such a name too.
pub fn is_bare_header(path: &Path, language: &Language) -> bool {
    if !language.has_preprocessor() || path.extension().is_some() {
        return false;
    }
    let start = files::read_start(path, 16 * 1024).unwrap_or_default();
    let code = String::from_utf8_lossy(&start);
    let is_directive = |line: &str| {
        let word = line.trim_start().strip_prefix('#').unwrap_or_default();
        ["include ", "include<", "include\"", "pragma ", "ifndef ", "define "]
            .iter()
            .any(|it| word.starts_with(it))
    };
    !start.contains(&0)
        && !code.starts_with("#!")
        && (code.lines().any(is_directive)
            || (code.contains(';') && language.defines.is_match(&code)))
        && !language.entry.is_match(&code)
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
    } else if files::is_executable(path) || cfg!(windows) {
        // Windows has no execute bit, so there a `#!` line is enough.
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
