//! The programs that come with a problem. As in contests, they are called the jury's.

use std::ops::RangeInclusive;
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
    /// Set where the format says how it is built, and its files need not be searched for.
    pub standalone: Option<Standalone>,
    /// Whether it is an input spec, which stands in for a generator or a validator.
    pub is_spec: bool,
}

/// Whether the file is a script for the program checktestdata.
pub fn is_checktestdata(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ctd")
}

/// A program in one source file.
#[derive(Clone, Debug, Default)]
pub struct Standalone {
    /// By default, that of its extension.
    pub language: Option<&'static str>,
    /// One of the language's variants, such as `cpp14`.
    pub standard: Option<String>,
    /// What it may include, by name, wherever that lies.
    pub headers: Vec<PathBuf>,
    /// Whether it may be built for a quick start and not for speed.
    pub is_tool: bool,
}

impl JuryProgram {
    /// A program in the problem's folder can use all of that, and any other only its own.
    pub fn new(path: PathBuf, problem_dir: &Path) -> Self {
        let home = match path.parent() {
            Some(folder) if !path.starts_with(problem_dir) => folder.to_owned(),
            _ => problem_dir.to_owned(),
        };
        Self { path, home, standalone: None, is_spec: false }
    }

    pub fn spec(path: PathBuf, problem_dir: &Path) -> Self {
        Self { is_spec: true, ..Self::new(path, problem_dir) }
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

impl KnownSolution {
    /// Whether it is declared to give a wrong answer, or to crash.
    pub fn is_mistaken(&self) -> bool {
        self.expectations.iter().any(|expectation| match expectation {
            Expectation::Overall(verdicts) | Expectation::InGroup { required: verdicts, .. } => {
                verdicts.contains(&Verdict::WrongAnswer)
                    || verdicts.contains(&Verdict::RuntimeError)
            }
            Expectation::Partial | Expectation::Score { .. } | Expectation::Subtasks(_) => false,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Expectation {
    /// The verdict of the whole submission is one of these.
    Overall(Vec<Verdict>),
    /// Each case of the group gets a permitted verdict, and one of them a required one.
    InGroup { group: Group, permitted: Vec<Verdict>, required: Vec<Verdict> },
    /// It earns some of the points, and not all.
    Partial,
    /// Its score, or that of one subtask, is in this range.
    Score { subtask: Option<String>, range: RangeInclusive<f64> },
    /// It wins these subtasks, and no other that is worth points.
    Subtasks(Vec<String>),
}
