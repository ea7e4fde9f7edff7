//! Turns a source into a program that can be launched. Knows nothing of cases.

mod blame;
mod build;
mod classes;
mod command;
mod function;
mod plan;
mod script;
mod stage;
mod step;
mod toolchain;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::model::{Limits, Signature, Source};
use crate::process::Launch;
pub use build::Builder;
pub use function::{RESULT_MARKER, starter};
pub use plan::Plan;
pub use toolchain::Toolchains;

/// What to build, and for which problem.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub source: &'a Source,
    pub limits: Limits,
    pub allowances: bool,
    pub function: Option<&'a Signature>,
    pub constants: &'a BTreeMap<String, String>,
}

/// A verdict on the source, or the judge's own failure. The two never mix.
#[derive(Debug)]
pub enum BuildError {
    Compile(String),
    Judge(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Judge(error.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Calling {
    /// It reads standard input and prints its answer.
    #[default]
    Whole,
    /// A driver calls its function, and prints the result after a marker.
    Driven,
    /// The driver must also be told the lengths of the array that the function should return.
    DrivenWithLengths,
}

#[derive(Debug)]
pub struct Program {
    pub launch: Launch,
    /// Changes with its source, its language's settings and its toolchain.
    pub identity: String,
    pub is_native: bool,
    /// With the language's allowances.
    pub limits: Limits,
    pub calling: Calling,
    /// The function's signature in this language, on a function problem.
    pub wanted: Option<String>,
    /// What its runtime says when it dies for lack of memory.
    pub out_of_memory: Vec<String>,
    /// Its main file, for hints.
    pub main_file: PathBuf,
    pub names: Names,
}

/// Programs are built from copies. This maps the copies' names back to the user's own.
#[derive(Clone, Debug, Default)]
pub struct Names {
    dir: String,
    pairs: Vec<(String, String)>,
}

impl Names {
    pub fn restore(&self, text: &str) -> String {
        let folders = [
            format!("file://{}/", self.dir),
            format!("{}/", self.dir),
            "./".to_owned(),
            String::new(),
        ];
        let is_path = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        let (mut restored, mut rest, mut inside_path) = (String::new(), text, false);
        while let Some(next) = rest.chars().next() {
            let renamed = folders.iter().filter(|_| !inside_path).find_map(|folder| {
                let rest = rest.strip_prefix(folder.as_str())?;
                self.pairs.iter().find_map(|(copy, own)| {
                    let after = rest.strip_prefix(copy.as_str())?;
                    (!after.starts_with(|c: char| c.is_alphanumeric() || c == '>'))
                        .then_some((own.as_str(), after))
                })
            });
            let (piece, after) = renamed.unwrap_or(rest.split_at(next.len_utf8()));
            restored.push_str(piece);
            (rest, inside_path) = (after, is_path(next));
        }
        restored
    }
}
