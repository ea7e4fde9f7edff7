use std::path::{Path, PathBuf};

/// The files that make up one program.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// Runs as it is: a native program or a `#!` script.
    Executable(PathBuf),
    /// Source files in one language. `files` lie under `root`, and the first is the main one.
    Code { language: String, root: PathBuf, files: Vec<PathBuf> },
    /// A folder that brings its own `build` or `run` script.
    Scripted(PathBuf),
}

impl Source {
    pub fn main_file(&self) -> &Path {
        match self {
            Self::Executable(path) | Self::Scripted(path) => path,
            Self::Code { files, .. } => &files[0],
        }
    }

    pub fn language(&self) -> &str {
        match self {
            Self::Executable(_) | Self::Scripted(_) => "executable",
            Self::Code { language, .. } => language,
        }
    }
}

/// A program, and the problem that it is to be graded on.
#[derive(Clone, Debug)]
pub struct Submission {
    /// As it is shown, and as the user would type it.
    pub path: String,
    pub source: Source,
    /// The top-level folder in submissions/ that it lies in.
    pub person: Option<String>,
    /// The command that grades it again.
    pub command: String,
}
