//! Settles the problem of a program whose path names none, by trying it on each one's samples.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::matching::{Candidate, Target};
use super::problems::LoadedProblem;
use super::{Assignment, CommandLine, Plan};
use crate::error::{Error, Result};
use crate::grade::{Grader, Job, Stop};
use crate::model::{
    Cancel, Event, Problem, SkipReason, Skipped, Submission, SubmissionResult, Verdict,
};
use crate::text::shell_word;

const SHORT_TIME: Duration = Duration::from_millis(500);
const MOST_SAMPLES: usize = 10;
/// A problem without samples is known by this many of its first cases.
const STAND_INS: usize = 3;

/// Gives each candidate its problem. One whose problem cannot be guessed joins `plan.skipped`.
pub fn assign(
    plan: &mut Plan,
    candidates: Vec<Candidate>,
    again: &CommandLine,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Assignment>> {
    let mut assignments = Vec::new();
    for Candidate { path, source, person, target } in candidates {
        let mut submission = Submission { path, source, person, command: String::new() };
        let (problem, why) = match target {
            Target::Named(problem) => (problem, None),
            Target::OnlyProblem(problem) => (problem, Some("the only problem".to_owned())),
            Target::OneOf(problems) => match guess(&plan.grader, &submission, &problems, cancel) {
                Ok((problem, passed)) => {
                    (problem, Some(format!("where it passes the most samples ({passed})")))
                }
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => {
                    let reason = SkipReason::ProblemNotGuessed(with_choices(error, &problems));
                    plan.skipped.push(Skipped { path: submission.path, reason });
                    continue;
                }
            },
        };
        let (path, name) = (&submission.path, &problem.folder.name);
        if let Some(why) = &why {
            emit(Event::Remark(format!(
                "{path} names no problem, so it is graded on {name}, {why}"
            )));
        }
        submission.command = command_for(path, why.is_some().then_some(name), again);
        assignments.push(Assignment { submission, problem });
    }
    Ok(assignments)
}

/// The command that grades `path` again, with no second guess.
fn command_for(path: &str, guessed_problem: Option<&String>, again: &CommandLine) -> String {
    // It must not be taken for a flag.
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let mut command = format!("{} {}", again.start, shell_word(&path));
    if let Some(name) = guessed_problem {
        command += &format!(" --problem {}", shell_word(name));
    }
    command + &again.flags
}

/// The problem of whose samples it passes the most, and how many those are.
fn guess(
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
                prepared: grader.prepare(samples_only(problem), cancel).map(Arc::new),
                stop: Stop::AtTimeout,
                is_jurys: false,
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

/// A quick version of the problem. Samples come first among its cases.
fn samples_only(problem: &Problem) -> Problem {
    let mut quick = problem.clone();
    let samples = problem.cases.iter().filter(|case| case.sample).count();
    quick.cases.truncate(if samples == 0 { STAND_INS } else { samples.min(MOST_SAMPLES) });
    quick.limits.time = problem.limits.time.min(SHORT_TIME);
    quick.time_rule = None;
    quick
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

fn with_choices(error: Error, problems: &[Rc<LoadedProblem>]) -> Error {
    let mut error = error.about(format!("{}, and", SkipReason::NamesNoProblem));
    for broken in problems.iter().filter_map(|loaded| loaded.problem.as_ref().err()) {
        error = error.quoting(&format!("not tried: {broken}"));
    }
    let names: Vec<_> = problems.iter().map(|loaded| loaded.folder.name.as_str()).collect();
    error.help(format!("choose with --problem: {}", names.join(", ")))
}
