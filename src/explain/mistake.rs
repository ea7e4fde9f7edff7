//! Looks for the known wrong solution whose outputs agree with the user's.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::agreement::{Agreement, Behaviour};
use super::description;
use crate::error::{Error, Result};
use crate::grade::{Grader, Job, PreparedProblem, Tryout, Worker};
use crate::language::{BuildError, Program};
use crate::model::{Cancel, Case, KnownSolution, SubmissionResult, Verdict};
use crate::{files, text};

#[derive(Serialize)]
pub struct Mistake {
    pub description: String,
    /// The path of the known solution that makes it.
    pub solution: String,
    /// How many cases were compared, on how many both fail in the same way, and on how many they differ.
    pub cases: usize,
    pub shared_failures: usize,
    pub differences: usize,
}

#[derive(Default)]
pub struct Search {
    /// `None` unless just one fits best.
    pub mistake: Option<Mistake>,
    /// Why some known solutions could not be compared.
    pub untried: Vec<Error>,
}

/// What the user's solution does on a case.
struct Observation<'p> {
    case: &'p Case,
    behaviour: Behaviour,
}

pub fn find_mistake(
    grader: &Grader,
    job: &Job,
    result: &SubmissionResult,
    cancel: &Cancel,
    on_start: impl FnOnce(usize),
) -> Result<Search> {
    let prepared = job.prepared.as_ref().map_err(Error::clone)?;
    let known: Vec<_> = prepared.problem.wrong_solutions().collect();
    if known.is_empty() {
        return Ok(Search::default());
    }
    let observations = observe(grader, job, prepared, result, cancel)?;
    if observations.iter().all(|it| it.behaviour == Behaviour::Right) {
        return Ok(Search::default());
    }
    on_start(known.len());
    let compared = grader.map(&known, cancel, |worker, solution, cancel| {
        Ok(compare(worker, prepared, solution, &observations, cancel))
    })?;

    let (mut matches, mut untried) = (Vec::new(), Vec::new());
    for (solution, agreement) in known.into_iter().zip(compared) {
        match agreement {
            Ok(Some(agreement)) => matches.push((solution, agreement)),
            Ok(None) => {}
            Err(error) => untried.push(error),
        }
    }
    matches.sort_by_key(|(_, agreement)| agreement.differences);
    let best = match &matches[..] {
        [(_, first), (_, second), ..] if first.differences == second.differences => None,
        all => all.first(),
    };
    let mistake = best.map(|(solution, agreement)| Mistake {
        description: description::of(solution, grader.workspace.languages()),
        solution: files::shown(&solution.program.path),
        cases: agreement.cases(),
        shared_failures: agreement.shared_failures(),
        differences: agreement.differences,
    });
    Ok(Search { mistake, untried })
}

/// Failures come first, since they rule most known solutions out at once.
fn observe<'p>(
    grader: &Grader,
    job: &Job,
    prepared: &'p PreparedProblem,
    result: &SubmissionResult,
    cancel: &Cancel,
) -> Result<Vec<Observation<'p>>> {
    let built =
        grader.worker().build_submission(prepared, &job.submission.source, job.build, cancel);
    let program = built.map_err(|(BuildError::Compile(error) | BuildError::Judge(error))| error)?;
    let cases = prepared.problem.cases.iter().zip(&result.cases);
    let visible: Vec<_> = cases.filter(|(case, _)| !case.hidden).collect();
    let observed = grader.map(&visible, cancel, |worker, &(case, graded), cancel| {
        let behaviour = match graded.verdict {
            Verdict::Accepted => Some(Behaviour::Right),
            Verdict::RuntimeError => Some(Behaviour::Crash),
            // Grading keeps no outputs.
            Verdict::WrongAnswer => behaviour_of(worker, prepared, &program, case, cancel)?,
            _ => None,
        };
        Ok(behaviour.map(|behaviour| Observation { case, behaviour }))
    })?;
    let mut observations: Vec<_> = observed.into_iter().flatten().collect();
    observations.sort_by_key(|it| it.behaviour == Behaviour::Right);
    Ok(observations)
}

/// `None` if it is no match.
fn compare(
    worker: &mut Worker,
    prepared: &PreparedProblem,
    solution: &KnownSolution,
    observations: &[Observation],
    cancel: &Cancel,
) -> Result<Option<Agreement>> {
    let program = worker.build_solution(prepared, "solution", &solution.program, cancel)?;
    let failures = observations.iter().filter(|it| it.behaviour != Behaviour::Right).count();
    let mut agreement = Agreement::default();
    for &Observation { case, behaviour } in observations {
        agreement.add(behaviour, behaviour_of(worker, prepared, &program, case, cancel)?);
        if !agreement.is_possible(failures) {
            return Ok(None);
        }
    }
    Ok(agreement.is_match().then_some(agreement))
}

/// `None` if it breaks a limit, which says nothing of what it would answer.
fn behaviour_of(
    worker: &mut Worker,
    prepared: &PreparedProblem,
    program: &Program,
    case: &Case,
    cancel: &Cancel,
) -> Result<Option<Behaviour>> {
    let Tryout { result, output, .. } = worker.try_out(prepared, program, case, cancel)?;
    Ok(match result.verdict {
        Verdict::Accepted => Some(Behaviour::Right),
        Verdict::RuntimeError => Some(Behaviour::Crash),
        Verdict::WrongAnswer => {
            let mut digest = DefaultHasher::new();
            // Languages space a function's value differently.
            let is_value = prepared.problem.task.signature().is_some();
            for word in text::tokens(&output) {
                if is_value {
                    word.iter().for_each(|&byte| digest.write_u8(byte))
                } else {
                    word.hash(&mut digest)
                }
            }
            Some(Behaviour::Wrong(digest.finish()))
        }
        _ => None,
    })
}
