//! The programs that come with a problem. As in contests, they are called the jury's.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Group, Verdict};

/// A reference, generator, validator, checker, interactor or known solution.
#[derive(Clone, Debug)]
pub struct JuryProgram {
    /// A file or a folder, which need not lie in the problem's.
    pub path: PathBuf,
    /// The folder in which its headers and modules may lie.
    pub home: PathBuf,
}

impl JuryProgram {
    /// A program in the problem's folder can use all of that, and any other only its own.
    pub fn new(path: PathBuf, problem_dir: &Path) -> Self {
        let home = match path.parent() {
            Some(folder) if !path.starts_with(problem_dir) => folder.to_owned(),
            _ => problem_dir.to_owned(),
        };
        Self { path, home }
    }
}

/// A checker or an interactor: a program that gives a verdict.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: JuryProgram,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

#[derive(Clone, Debug, Default)]
pub struct KnownSolutions {
    pub solutions: Vec<KnownSolution>,
    /// What the problem demands of them and is not checked, in words.
    pub unchecked: Vec<String>,
    /// Files beside the verdicts' folders: code that the solutions share, or misplaced solutions.
    pub loose: Vec<PathBuf>,
}

/// A solution that comes with a problem, and the verdicts that it is declared to get.
#[derive(Clone, Debug)]
pub struct KnownSolution {
    pub program: JuryProgram,
    /// Its path below the folder of solutions, such as `wrong_answer/greedy.rs`.
    pub name: String,
    /// Whether it is filed among the right solutions.
    pub accepted: bool,
    /// Empty if nothing declares a verdict for it.
    pub expectations: Vec<Expectation>,
    /// Whether a derived time limit must leave room for it.
    pub bounds_time: bool,
}

#[derive(Clone, Debug)]
pub enum Expectation {
    /// The verdict of the whole submission is one of these.
    Overall(Vec<Verdict>),
    /// Each case of the group gets a permitted verdict, and one of them a required one.
    InGroup { group: Group, permitted: Vec<Verdict>, required: Vec<Verdict> },
}
