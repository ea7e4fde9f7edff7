//! Asks a reference to show how its answer comes about.

use memchr::memmem;

use super::case::Attempt;
use super::references::with_generous_limits;
use super::{PreparedProblem, Worker};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Cancel, Case, JuryProgram, Verdict};
use crate::submission::LARGEST_SOURCE;

/// With this set, a reference tells on standard error how it gets its answer.
const VARIABLE: &str = "JUDGE_EXPLAIN";

impl PreparedProblem {
    /// The one that names the variable. Any other's standard error is just debug output.
    pub fn explaining_reference(&self) -> Option<&JuryProgram> {
        let references = &self.problem.references;
        let position = self.explaining.get_or_init(|| references.iter().position(names_variable));
        position.map(|position| &references[position])
    }
}

fn names_variable(reference: &JuryProgram) -> bool {
    let paths = match &reference.path {
        folder if folder.is_dir() => files::walk(folder).unwrap_or_default(),
        file => vec![file.clone()],
    };
    let mut contents = paths.iter().flat_map(|path| files::read_start(path, LARGEST_SOURCE));
    contents.any(|bytes| memmem::find(&bytes, VARIABLE.as_bytes()).is_some())
}

impl Worker<'_> {
    /// What `reference` tells of a case that is not hidden.
    pub fn walk_through(
        &mut self,
        prepared: &PreparedProblem,
        reference: &JuryProgram,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<String> {
        let prepared = prepared.changed(|problem| *problem = with_generous_limits(problem));
        let program = self.build_reference(&prepared, reference, cancel)?;
        let mut launch = program.launch.clone();
        launch.env.push((VARIABLE.to_owned(), "1".into()));
        let attempt =
            Attempt { launch: &launch, ..Attempt::new(&prepared, &program, case, cancel) };
        let tryout = self.try_attempt(attempt)?;
        // How it gets to another answer than the expected one would only mislead.
        if tryout.result.verdict != Verdict::Accepted {
            let (name, verdict) = (program.shown_name(), tryout.result.verdict.code());
            let cause = format!("with {VARIABLE} set, {name} gets {verdict} on {}", case.name);
            return Err(
                Error::new(cause).help("it must explain on standard error, and still answer")
            );
        }
        Ok(tryout.stderr)
    }
}
