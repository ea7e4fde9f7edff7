//! Turns a source into a program that can be launched. Knows nothing of cases.

mod archive;
mod blame;
mod build;
mod call;
mod classes;
mod command;
mod compile;
mod crates;
mod driver;
mod footing;
mod function;
mod headers;
mod help;
mod included;
mod names;
mod prepare;
mod script;
mod spec;
mod stage;
mod step;
mod template;
mod toolchain;
mod toolchains;
mod warm;
mod warnings;

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::config::Constants;
use crate::error::Error;
use crate::files;
use crate::model::{BuildLimits, Diagnostic, IncludedCode, Limits, Signature, Source};
use crate::process::Launch;
pub use build::Builder;
pub use footing::Footing;
pub use function::{RESULT_MARKER, starting_file};
pub use headers::SYSTEM_HEADERS;
use names::Names;
pub use spec::BuildSpec;
pub use toolchain::Toolchain;
pub use toolchains::Toolchains;

/// What to build, and what its problem asks of it.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    /// Takes the place of its main file. A compile error is then all that the compiler printed.
    pub main_text: Option<&'a str>,
    pub limits: Limits,
    /// Set if its language's allowances apply, to the least memory that they are worked out from.
    pub allowances: Option<u64>,
    pub build_limits: BuildLimits,
    /// Whether it gets its own data files.
    pub with_data: bool,
    pub function: Option<&'a Signature>,
    pub site: Option<&'a str>,
    pub site_macro: Option<&'static str>,
    /// Whether it is a library's, and so is sandboxed even when the user's own programs are not.
    pub is_foreign: bool,
    /// A runtime that stays started cannot take a pipe, and could remember an earlier pass.
    pub needs_fresh_process: bool,
    /// Only solutions get any.
    pub included: Option<&'a IncludedCode>,
    /// Whether it gets its language's debug build.
    pub is_debug: bool,
    /// Only the jury's programs have constants filled in.
    pub constants: Option<&'a Constants>,
}

/// A verdict on the source, or the judge's own failure. The two never mix.
#[derive(Debug)]
pub enum BuildError {
    Compile(Error),
    Judge(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Calling {
    /// It reads standard input and prints its output.
    #[default]
    Whole,
    /// A driver calls its function, and prints the result after a marker.
    Driven,
    /// The driver must also be told the lengths of the array that the function should return.
    DrivenWithLengths,
}

/// A program that is built, and ready to run.
#[derive(Debug)]
pub struct Program {
    pub launch: Launch,
    /// The same with a larger heap, for a runtime that is told how large its heap may be.
    pub roomy_launch: Option<Launch>,
    /// The same in a runtime that stays started, if one is wanted; or why there can be none.
    pub warm_launch: Result<Option<Launch>, Error>,
    /// Tells it from the other programs of this command.
    pub number: usize,
    pub footing: Footing,
    /// Changes with its source, its language's settings and its toolchain.
    pub identity: String,
    pub is_native: bool,
    pub has_large_stack: bool,
    /// With the language's allowances.
    pub limits: Limits,
    pub calling: Calling,
    /// On a function problem, the signature as it is written in this language.
    pub signature: Option<String>,
    /// What its runtime says when it dies for lack of memory.
    pub out_of_memory: Vec<String>,
    /// The user's own file, for messages and hints.
    pub main_file: PathBuf,
    pub names: Names,
    /// Read when it first fails.
    warnings: OnceLock<Vec<Diagnostic>>,
}

impl Program {
    pub fn can_run_warm(&self) -> bool {
        matches!(self.warm_launch, Ok(Some(_)))
    }

    /// For a message. A library's paths are long, and its problem is named beside the message.
    pub fn shown_name(&self) -> String {
        if self.launch.is_foreign {
            files::name_of(&self.main_file)
        } else {
            files::shown(&self.main_file)
        }
    }
}
