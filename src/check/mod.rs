//! Is a problem sound? Its inputs valid and distinct, its outputs fresh, its solutions as labelled.

mod data;
mod expectations;
mod self_tests;
mod solutions;

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::grade::Grader;
use crate::model::{Cancel, Finding, JuryProgram, Level, Problem};
use crate::{files, problem, text};
pub use solutions::CheckedSolution;

/// Tells each finding as soon as it is known.
pub fn check(
    grader: &Grader,
    problem: Problem,
    cancel: &Cancel,
    tell: &mut dyn FnMut(Finding),
) -> Result<Vec<CheckedSolution>> {
    problem::require_sound_cases(&problem)?;
    grader.forget_dropped_inputs(&problem)?;
    let problem = grader.make_cases_of(&problem, cancel, &mut drop)?;
    data::check_files(grader, &problem, cancel)?.into_iter().for_each(&mut *tell);
    problem.unchecked.iter().map(left_out).for_each(&mut *tell);
    data::duplicates(&problem)?.into_iter().for_each(&mut *tell);
    let prepared = Arc::new(grader.prepare(problem, cancel)?);
    self_tests::check(grader, &prepared, cancel)?.into_iter().for_each(&mut *tell);
    solutions::check(grader, &prepared, cancel, tell)
}

fn left_out(what: impl Into<String>) -> Finding {
    Finding::new(Level::Unchecked, "left out", what)
}

/// For one of the jury's programs that this machine cannot build. `name` is how it is shown.
fn cannot_build(problem: &Problem, name: &str, program: &JuryProgram, mut error: Error) -> Finding {
    // The name says that already.
    if error.place == Some(files::shown(&program.path)) {
        error.place = None;
    }
    if problem.policy.strict {
        Finding::new(Level::Broken, "error", format!("{name}: {error}"))
    } else {
        left_out(format!("{name}: {}", text::first_lines(&error.to_string(), 3)))
    }
}
