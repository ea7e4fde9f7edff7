//! Multi-pass problems, where the checker writes the input of the solution's next run.

use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::Worker;
use super::case::Attempt;
use super::failure::{Execution, Failure};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Case, CaseFile, CaseRules, Data, Message};
use crate::process::{Budget, Usage};

pub const NEXT_PASS: &str = "nextpass.in";

impl Worker<'_> {
    /// Each pass has the whole of the limits, and the result shows the most that any used.
    pub(super) fn run_passes(
        &mut self,
        attempt: Attempt,
        budget: Budget,
    ) -> Result<(Execution, Option<Failure>)> {
        let most_passes = attempt.prepared.problem.most_passes;
        let (mut case, mut feedback) = (attempt.case.clone(), Vec::new());
        let mut earlier = None;
        for pass in 1..=most_passes {
            let this_pass = Attempt { case: &case, feedback: &feedback, ..attempt };
            let (mut execution, mut failure) = self.run_pass(this_pass, budget)?;
            let usage = &mut execution.outcome.usage;
            keep_most(usage, earlier);
            earlier = Some(*usage);
            if let Some(failure) = &mut failure {
                failure.message = Message::Text(format!("in pass {pass}, {}", failure.message));
                execution.input = Some(case.input);
            } else {
                feedback = files_in(self.checker_runner.get()?.scratch())?;
                if let Some(next) =
                    feedback.iter().position(|file| file.name == Path::new(NEXT_PASS))
                {
                    case = with_input(attempt.case, feedback.remove(next).data);
                    continue;
                }
            }
            return Ok((execution, failure));
        }
        Err(Error::malfunction(format!(
            "the output validator asks for more than {most_passes} passes"
        ))
        .help("mend it, or raise limits.validation_passes in problem.yaml"))
    }
}

fn keep_most(usage: &mut Usage, earlier: Option<Usage>) {
    if let Some(earlier) = earlier {
        usage.cpu = usage.cpu.max(earlier.cpu);
        usage.wall = usage.wall.max(earlier.wall);
        usage.memory = usage.memory.max(earlier.memory);
    }
}

/// A checker's input is for the solution byte for byte, so it is not cleaned.
fn with_input(case: &Case, input: Data) -> Case {
    let rules = Arc::new(CaseRules { clean: false, ..(*case.rules).clone() });
    Case { input, rules, ..case.clone() }
}

/// What the checker wrote. The links there are to its own data files.
fn files_in(feedback_dir: &Path) -> Result<Vec<CaseFile>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(feedback_dir) {
        let entry = entry.map_err(files::walk_failed)?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(feedback_dir)?.to_owned();
            let bytes = Data::file(entry.into_path()).read(false)?;
            found.push(CaseFile { name, data: Data::Bytes(bytes.into()) });
        }
    }
    Ok(found)
}
