//! Hunts for an input on which a submission fails, or is slowest.

mod cuts;
mod hunt;
mod inputs;
mod jury;
pub mod needs;
pub mod numbers;
mod reach;
mod search;
mod shrink;
mod slowest;
mod variety;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::grade::{Grader, Job, PreparedProblem};
use crate::language::BuildError;
use crate::model::{Cancel, CaseResult, Limits, Problem, Verdict};
use crate::problem::save::{NewCase, Saved};
use crate::spec::Shortfall;
pub use cuts::cuts;
use hunt::Hunt;
pub use inputs::Inputs;
pub use jury::{Afresh, Jury};
pub use reach::{Load, Reach, TooHard};
use search::Ran;
pub use shrink::{Shrinker, Unfinished, cancelling_after};
use slowest::Climb;
pub use slowest::Slowest;
pub use variety::Seeding;

#[derive(Default)]
pub struct HuntOptions {
    pub goal: Goal,
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub max_size: Option<u64>,
    pub reference_time: Option<Duration>,
    pub has_loose_reference: bool,
    pub has_loose_generator: bool,
    pub is_saving: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Goal {
    /// A generated input that the submission fails.
    #[default]
    Failure,
    /// One of the problem's cases that it fails.
    FailedCase,
    Slowest,
}

impl HuntOptions {
    /// Whether a wrong answer is looked for, by a reference or an interactor.
    pub fn compares(&self, problem: &Problem) -> bool {
        problem.task.is_interactive()
            || (self.goal != Goal::Slowest && !problem.references.is_empty())
    }

    pub fn asks_checker_alone(&self, problem: &Problem) -> bool {
        self.goal != Goal::Slowest && !self.compares(problem) && !problem.checkers.is_empty()
    }
}

/// An input that the submission fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub result: CaseResult,
}

#[derive(Default)]
pub struct HuntResult {
    pub outcome: Outcome,
    /// How many inputs were tried, up to the one that failed.
    pub runs: usize,
    /// How many more were invalid, or had no agreed answer.
    pub dropped: usize,
    /// Why the first of those was dropped.
    pub first_flaw: Option<Error>,
    /// The smallest input that was too much for the reference.
    pub too_hard: Option<TooHard>,
    pub seeding: Seeding,
    pub shortfall: Option<Shortfall>,
    /// Whether inputs passed, and nothing was printed for any.
    pub was_silent: bool,
}

#[derive(Default)]
pub enum Outcome {
    #[default]
    NoneFound,
    /// With the limits that it ran under.
    Slowest(Box<Slowest>, Limits),
    DoesNotCompile(Error),
    Found(Box<Catch>),
}

pub struct Catch {
    /// The case that failed, if the input was not generated.
    pub case: Option<Arc<str>>,
    /// The size of the input that failed first.
    pub first_bytes: usize,
    pub smallest: Counterexample,
    /// What the submission prints for the smallest.
    pub got: Vec<u8>,
    pub shrinking: Option<Unfinished>,
}

impl Outcome {
    /// The input that was found, with its answer.
    pub fn new_case(&self) -> Option<NewCase<'_>> {
        let (input, answer) = match self {
            Self::Found(catch) => (&catch.smallest.input, &catch.smallest.expected),
            Self::Slowest(slowest, _) => (&slowest.input, &slowest.answer),
            Self::NoneFound | Self::DoesNotCompile(_) => return None,
        };
        Some(NewCase { input, answer: answer.as_deref() })
    }
}

/// Returns the path of its input, which may be that of a case that the problem has already.
pub fn save(case: &NewCase, problem: &Problem, seed: u64) -> Result<PathBuf> {
    let later = (2..).map(|attempt| format!("stress/{seed}-{attempt}"));
    let names = [format!("stress/{seed}")].into_iter().chain(later);
    let (Saved::New(path) | Saved::Existing(path)) =
        case.save(problem, names)?.expect("the names never run out");
    Ok(path)
}

/// `on_found` is called with the number of runs, before the shrinking starts.
pub fn stress(
    grader: &Grader,
    prepared: &PreparedProblem,
    job: &Job,
    options: &HuntOptions,
    cancel: &Cancel,
    on_found: impl FnOnce(usize),
) -> Result<HuntResult> {
    let submission =
        match grader.worker().build_submission(prepared, &job.submission.source, job.build, cancel)
        {
            Ok(program) => program,
            Err(BuildError::Compile(error)) => {
                return Ok(HuntResult {
                    outcome: Outcome::DoesNotCompile(error),
                    ..HuntResult::default()
                });
            }
            Err(BuildError::Judge(error)) => return Err(error),
        };
    let limits = submission.limits;
    let hunt = Hunt::new(grader, prepared, submission, options, cancel)?;
    hunt.jury.try_reference_on_samples(cancel)?;

    let climb = Climb::new(&hunt);
    let failure = search::first_failure(&hunt, cancel, |worker, run, cancel| match options.goal {
        Goal::FailedCase => {
            Ok(Ran::of(hunt.try_case(worker, &prepared.problem.cases[run], cancel)))
        }
        Goal::Slowest => climb.try_run(worker, run, cancel),
        Goal::Failure => {
            let keep = |input: &[u8]| variety::note(&hunt, run, input);
            search::try_order(&hunt, worker, hunt.jury.inputs.order(run), cancel, keep)
        }
    })?;
    let failed = failure.as_ref().map(|(run, first)| (*run, &first.input[..]));
    let seeding = variety::seeding(&hunt, failed, cancel);
    let passed = hunt.record().passed;
    let (mut outcome, runs) = match (failure, climb.best()) {
        (Some((run, first)), _) => {
            (Outcome::Found(Box::new(catch(&hunt, job, run, first, cancel, on_found))), run + 1)
        }
        (None, Some(slowest)) => (Outcome::Slowest(Box::new(slowest), limits), passed),
        (None, None) if passed == 0 && !cancel.is_requested() => {
            return Err(nothing_compared(&hunt));
        }
        (None, None) => (Outcome::NoneFound, passed),
    };
    if options.is_saving && options.goal == Goal::Slowest {
        add_answer(&hunt, &mut outcome, cancel)?;
    }
    let record = hunt.record();
    Ok(HuntResult {
        outcome,
        runs,
        dropped: record.dropped,
        first_flaw: record.first_flaw.clone(),
        too_hard: record.reach.smallest_failure.clone(),
        seeding,
        shortfall: record.shortfall,
        was_silent: passed > 0 && !record.has_output,
    })
}

fn catch(
    hunt: &Hunt,
    job: &Job,
    run: usize,
    first: Counterexample,
    cancel: &Cancel,
    on_found: impl FnOnce(usize),
) -> Catch {
    let (goal, first_bytes) = (hunt.options.goal, first.input.len());
    let case =
        (goal == Goal::FailedCase).then(|| Arc::clone(&hunt.jury.prepared.problem.cases[run].name));
    if goal == Goal::Slowest && first.result.verdict == Verdict::TimeLimit {
        return Catch { case, first_bytes, smallest: first, got: Vec::new(), shrinking: None };
    }
    on_found(run + 1);
    let size = if goal == Goal::Failure { hunt.jury.inputs.order(run).wish.size } else { u64::MAX };
    let (mut smallest, shrinking) = shrink::shrink(hunt, first, size, cancel);
    let input = hunt.jury.case_of(&smallest.input);
    hunt.jury.grader.fresh_worker().second_look(job, &input, &mut smallest.result, cancel, drop);
    let got = hunt.output_on(&smallest, cancel);
    Catch { case, first_bytes, smallest, got, shrinking }
}

fn nothing_compared(hunt: &Hunt) -> Error {
    let record = hunt.record();
    let error = match (&record.reach.smallest_failure, &record.first_flaw) {
        (Some(TooHard { why, .. }), _) => why
            .clone()
            .help("give it longer with --reference-time-limit, or make the inputs smaller"),
        (None, Some(why)) => why.clone(),
        (None, None) => return Error::new("no input could be compared"),
    };
    error.context("no input could be compared")
}

/// A search for the slowest input asks no reference, until that input is to become a case.
fn add_answer(hunt: &Hunt, outcome: &mut Outcome, cancel: &Cancel) -> Result<()> {
    let (input, answer) = match outcome {
        Outcome::Found(catch) => (&catch.smallest.input, &mut catch.smallest.expected),
        Outcome::Slowest(slowest, _) => (&slowest.input, &mut slowest.answer),
        Outcome::NoneFound | Outcome::DoesNotCompile(_) => return Ok(()),
    };
    let problem = &hunt.jury.prepared.problem;
    if problem.references.is_empty() || problem.task.is_interactive() || cancel.is_requested() {
        return Ok(());
    }
    let mut worker = hunt.jury.grader.worker();
    let mut references = worker.build_references(hunt.jury.prepared, cancel)?;
    if let Some(time) = hunt.options.reference_time {
        references.set_time_limit(time);
    }
    if let Ok(case) = references.answer(hunt.jury.case_of(input), &mut worker, cancel)? {
        *answer = case.answer.map(|answer| answer.read(false)).transpose()?;
    }
    Ok(())
}
