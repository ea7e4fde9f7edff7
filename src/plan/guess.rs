//! Finds the problem of a program whose path names none, by trying it on each one's samples.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::problems::LoadedProblem;
use crate::error::{Error, Result};
use crate::grade::{Build, Grader, Job, PreparedProblem, Stop};
use crate::model::{Cancel, Problem, SkipReason, Submission, SubmissionResult, Verdict};

const SHORT_TIME: Duration = Duration::from_millis(500);
const MOST_SAMPLES: usize = 10;
/// A problem without samples is known by this many of its first cases.
const STAND_INS: usize = 3;

/// The problem of whose samples it passes the most, and how many those are.
pub fn guess(
    grader: &Grader,
    submission: &Submission,
    problems: &[Rc<LoadedProblem>],
    cancel: &Cancel,
) -> Result<(Rc<LoadedProblem>, usize)> {
    let (mut tried, mut jobs) = (Vec::new(), Vec::new());
    for loaded in problems {
        if let Ok(problem) = &loaded.problem
            && !problem.cases.is_empty()
        {
            tried.push(loaded);
            jobs.push(Job {
                submission: submission.clone(),
                problem_name: problem.name.clone(),
                evidence: problem.evidence,
                prepared: prepare_samples(grader, problem, cancel).map(Arc::new),
                stop: Stop::AtTimeout,
                build: Build::Ordinary,
                locates_crash: false,
            });
        }
    }
    let results = grader.results_of(&jobs, cancel)?;

    let most = results.iter().map(SubmissionResult::cases_passed).max().unwrap_or(0);
    if most == 0 {
        return Err(passes_none(&results));
    }
    let winners: Vec<_> =
        tried.iter().zip(&results).filter(|(_, result)| result.cases_passed() == most).collect();
    if let [(winner, _)] = winners[..] {
        return Ok((Rc::clone(winner), most));
    }
    let names: Vec<_> = winners.iter().map(|(_, result)| result.problem.as_str()).collect();
    Err(Error::new(format!("it passes as many samples of {}", names.join(" as of "))))
}

/// A quick version of the problem.
fn prepare_samples(grader: &Grader, problem: &Problem, cancel: &Cancel) -> Result<PreparedProblem> {
    // A package may have left out even the answers to its samples.
    let mut quick = if problem.policy.drops_flawed_inputs {
        problem.clone()
    } else {
        grader.make_cases_of(problem, cancel, &mut drop)?
    };
    quick.cases.sort_by_key(|case| !case.sample);
    let samples = problem.cases.iter().filter(|case| case.sample).count();
    quick.cases.truncate(if samples == 0 { STAND_INS } else { samples.min(MOST_SAMPLES) });
    quick.limits.time = problem.limits.time.min(SHORT_TIME);
    quick.time_rule = None;
    quick.scoring = None;
    grader.prepare(quick, cancel)
}

fn passes_none(results: &[SubmissionResult]) -> Error {
    let never_ran = |result: &SubmissionResult| {
        matches!(result.verdict, Verdict::CompileError | Verdict::JudgeError)
    };
    if !results.iter().all(never_ran) {
        return Error::new("it passes no sample of any problem");
    }
    let why = results.iter().rev().find_map(|result| result.message.as_deref());
    Error::new("it could not be tried on their samples:").quoting(why.unwrap_or_default())
}

/// Completes the error of `guess` with what the user can do.
pub fn with_choices(error: Error, problems: &[Rc<LoadedProblem>]) -> Error {
    let mut error = error.about(format!("{}, and", SkipReason::NamesNoProblem));
    for broken in problems.iter().filter_map(|loaded| loaded.problem.as_ref().err()) {
        error = error.quoting(&format!("not tried: {broken}"));
    }
    let names: Vec<_> = problems.iter().map(|loaded| loaded.folder.name.as_str()).collect();
    error.help(format!("choose with --problem: {}", names.join(", ")))
}
