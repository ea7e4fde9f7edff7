//! Why a file that looks like a program is not graded.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

/// A file or a folder that is not graded, and does not fail the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    /// Words that its path can follow.
    pub reason: String,
}

/// The JSON report holds it in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum SkipReason {
    /// It was found in a folder, and is likely meant for a problem that the workspace lacks.
    NamesNoProblem,
    /// It was named on the command line, and its problem could not be guessed.
    ProblemNotGuessed(Error),
    /// A library lists its problem, and has nothing to grade it on.
    ProblemNotGradable(Error),
    /// It names these, and cannot be for all of them.
    NamesSeveral(Vec<String>),
    Unreadable(Error),
    NotAProgram,
    NoExtension,
    NoShebang,
    UnknownLanguage {
        extension: String,
    },
    Python2,
    NotExecutable {
        /// As it is typed in a shell.
        path: String,
    },
    BuiltForOtherSystem(String),
    /// Such as `sum.py.txt`.
    SavedAsText {
        right_name: String,
    },
    ProgramInTextFile,
    Archive,
    Notebook,
    /// Such as `sum.exe` or `Main.class`.
    Compiled,
    /// Such as `sum.pdf`.
    Document,
    Header,
    /// For all that someone has in a download.
    HoldsNoProgram,
    InBuildFolder,
    LinkToFolder,
    LinkLeadsOut,
    /// Read back from a report.
    Saved(String),
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = match self {
            Self::NamesNoProblem => "its path names no problem",
            Self::ProblemNotGuessed(error)
            | Self::ProblemNotGradable(error)
            | Self::Unreadable(error) => &error.to_string(),
            Self::NamesSeveral(names) => &format!("it names both {}", names.join(" and ")),
            Self::NotAProgram => "it is neither source code nor a program that this system can run",
            Self::NoExtension => "it has no extension and no #! line; add one of them",
            Self::NoShebang => "a script needs a first line such as #!/bin/sh, and `chmod +x`",
            Self::UnknownLanguage { extension } => &format!(
                "no language is set up for .{extension} files; add one under [languages] in judge.toml"
            ),
            Self::Python2 => {
                "it is Python 2, which is not set up; add it under [languages] in judge.toml"
            }
            Self::NotExecutable { path } => &format!("it is not executable; run: chmod +x {path}"),
            Self::BuiltForOtherSystem(system) => {
                &format!("it was built for {system}; hand in its source instead")
            }
            Self::SavedAsText { right_name } => {
                &format!("it was saved as text; rename it to {right_name}")
            }
            Self::ProgramInTextFile => {
                "it is a program that was saved as text; give it its language's extension"
            }
            Self::Archive => "it is an archive; unpack it",
            Self::Notebook => "it is a notebook; save its code as a .py file",
            Self::Compiled => "it is compiled already; hand in its source instead",
            Self::Document => "it is a document or a picture; hand in the source instead",
            Self::Header => "it is a header, and no program includes it; hand in a source too",
            Self::HoldsNoProgram => {
                "no program was found in what was handed in; hand in a source file"
            }
            Self::InBuildFolder => {
                "it lies in what is taken for a build folder; rename that folder, or give its path"
            }
            Self::LinkToFolder => "it is a link to a folder; name that folder instead",
            Self::LinkLeadsOut => {
                "it is a symbolic link that leads out of its owner's folder; name its target instead"
            }
            Self::Saved(words) => words,
        };
        f.write_str(words)
    }
}

impl From<SkipReason> for String {
    fn from(reason: SkipReason) -> Self {
        reason.to_string()
    }
}

/// Reads the saved form. Reports treat only one reason apart, so only that one is restored.
impl From<String> for SkipReason {
    fn from(saved: String) -> Self {
        if saved == Self::NamesNoProblem.to_string() {
            Self::NamesNoProblem
        } else {
            Self::Saved(saved)
        }
    }
}
