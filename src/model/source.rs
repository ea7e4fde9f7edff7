//! Programs before they are built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The files that make up one program.
#[derive(Clone, Debug)]
pub enum Source {
    /// Runs as it is: a native program or a `#!` script.
    Executable(PathBuf),
    Code(Code),
    /// A folder that brings its own `build` or `run` script.
    Scripted(PathBuf),
    /// No program, but a folder with an answer for each case.
    Answers(PathBuf),
}

/// The files that a problem adds to every solution before it is built.
#[derive(Clone, Debug, Default)]
pub struct IncludedCode {
    /// By the name of a language, or `DEFAULT`.
    pub files: BTreeMap<String, Vec<SourceFile>>,
    /// The problem's own name, by which a driver may import the solution.
    pub module: String,
    pub constants: BTreeMap<String, String>,
}

impl IncludedCode {
    /// For the languages that have none of their own.
    pub const DEFAULT: &str = "default";

    /// `base` is the language that this one is like.
    pub fn files_for(&self, language: &str, base: Option<&str>) -> &[SourceFile] {
        let mut names = [language].into_iter().chain(base).chain([Self::DEFAULT]);
        names.find_map(|name| self.files.get(name)).map_or(&[], Vec::as_slice)
    }
}

/// Source files in one language. A build gets copies of these files, and can read no others.
#[derive(Clone, Debug)]
pub struct Code {
    pub language: String,
    /// The main file, and then the files that it is seen to use.
    pub used: Vec<SourceFile>,
    /// Files that are only put within the toolchain's reach, in case it wants them.
    pub spare: Vec<SourceFile>,
    /// Files of its own that it may open when it runs, where its problem allows that.
    pub data: Vec<SourceFile>,
    /// The folders among the copies in which its includes were found.
    pub include_dirs: Vec<PathBuf>,
    /// The folder among the copies in which the build starts.
    pub build_dir: PathBuf,
    /// The variants of its language that it is built with.
    pub variants: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Where it is read from.
    pub path: PathBuf,
    /// The relative path of its copy.
    pub name: PathBuf,
}

impl Code {
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.used.iter().chain(&self.spare).chain(&self.data)
    }
}

impl Source {
    pub fn main_file(&self) -> &Path {
        match self {
            Self::Executable(path) | Self::Scripted(path) | Self::Answers(path) => path,
            Self::Code(code) => &code.used[0].path,
        }
    }

    pub fn language(&self) -> &str {
        match self {
            Self::Executable(_) | Self::Scripted(_) => "executable",
            Self::Answers(_) => "answers",
            Self::Code(code) => &code.language,
        }
    }
}

/// A program to grade, and how reports refer to it.
#[derive(Clone, Debug)]
pub struct Submission {
    /// As it is shown, and as the user would type it.
    pub path: String,
    pub source: Source,
    /// The name of its `Person`.
    pub person: Option<String>,
    /// `None` for one that no user named.
    pub commands: Option<Commands>,
}

/// What to type to work on one submission, from the folder that the user is in.
#[derive(Clone, Debug)]
pub struct Commands {
    /// `judge`, with any `-C`.
    pub program: String,
    /// The command that is being run, such as `run`.
    pub current: &'static str,
    /// Its path, and the flags.
    pub arguments: String,
    /// Whether its cases are generated, so that a failed one is worth shrinking.
    pub offers_shrinking: bool,
}

impl Commands {
    pub fn typed(&self, command: &str) -> String {
        format!("{} {command} {}", self.program, self.arguments)
    }
}

impl Submission {
    /// The command that grades it again.
    pub fn command(&self) -> String {
        self.commands.as_ref().map(|commands| commands.typed(commands.current)).unwrap_or_default()
    }
}
