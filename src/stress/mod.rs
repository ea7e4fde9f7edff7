//! Hunts for an input on which a submission and the reference disagree.

mod cuts;
mod hunt;
mod numbers;
mod shrink;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::grade::{Grader, Job, PreparedProblem};
use crate::language::BuildError;
use crate::model::{Cancel, CaseResult, Problem};
use crate::problem::save::{NewCase, Saved};
use crate::{files, problem};
use hunt::{Hunt, Tried};
pub use shrink::Unfinished;

pub struct HuntOptions {
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// Whether the problem's cases are tried, in the place of generated inputs.
    pub from_cases: bool,
}

/// An input that the submission fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub result: CaseResult,
}

impl Counterexample {
    /// Returns the path of its input, which may be that of a case that the problem has already.
    pub fn save(&self, problem: &Problem, seed: u64) -> Result<PathBuf> {
        let answer = (!problem.task.is_interactive()).then_some(&self.expected[..]);
        let later = (2..).map(|attempt| format!("stress/{seed}-{attempt}"));
        let names = [format!("stress/{seed}")].into_iter().chain(later);
        let saved = NewCase { input: &self.input, answer }.save(problem, names)?;
        let (Saved::New(path) | Saved::Existing(path)) = saved.expect("the names never run out");
        Ok(path)
    }
}

pub enum HuntResult {
    NoneFound {
        runs: usize,
        /// Whether the generator gave more than one input.
        varied: bool,
        /// How many more inputs were invalid, or had no agreed answer.
        dropped: usize,
    },
    DoesNotCompile(Error),
    Found(Box<Catch>),
}

pub struct Catch {
    /// How many inputs it took.
    pub runs: usize,
    /// The case that failed, if the input was not generated.
    pub case: Option<Arc<str>>,
    /// The size of the input that failed first.
    pub first_bytes: usize,
    pub smallest: Counterexample,
    /// What the submission prints for the smallest.
    pub got: Vec<u8>,
    pub shrinking: Option<Unfinished>,
}

/// Refuses a problem that has no way to make inputs or answers.
pub fn require_programs(problem: &Problem) -> Result<()> {
    let (name, dir) = (&problem.name, files::shown(&problem.dir));
    if problem.generators.is_empty() {
        if problem.origin.library.is_some() {
            return Err(lacking_in_library(problem, "generator"));
        }
        if let Some(what) = problem.policy.read_only {
            return Err(Error::new(format!("problem {name} has no generator, being {what}")).help(
                "start a problem with `judge new NAME`, and give it a right solution as its reference \
                 and a generator.rs (any language will do) that prints one input",
            ));
        }
        return Err(Error::new(format!("problem {name} has no generator")).help(format!(
            "add {dir}/generator.rs (any language will do) that prints one input, given a seed and a size as \
             arguments; [stress] in problem.toml can pass others"
        )));
    }
    require_reference(problem)
}

/// Refuses a problem whose cases cannot be shrunk.
pub fn require_cases(problem: &Problem) -> Result<()> {
    require_reference(problem)?;
    problem::require_sound_cases(problem)
}

fn require_reference(problem: &Problem) -> Result<()> {
    if !problem.references.is_empty() || problem.task.is_interactive() {
        return problem.obstacle.clone().map_or(Ok(()), Err);
    }
    if problem.origin.library.is_some() {
        return Err(lacking_in_library(problem, "reference"));
    }
    let (name, dir) = (&problem.name, files::shown(&problem.dir));
    Err(Error::new(format!("problem {name} has no reference"))
        .help(format!("add a right solution as {dir}/reference.rs, or in another language")))
}

fn lacking_in_library(problem: &Problem, role: &str) -> Error {
    let name = &problem.name;
    Error::new(format!("the library has no {role} for {name}"))
        .help(format!("`judge new NAME --from {name}` makes a copy that you can add one to"))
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
            Err(BuildError::Compile(error)) => return Ok(HuntResult::DoesNotCompile(error)),
            Err(BuildError::Judge(error)) => return Err(error),
        };
    let hunt = Hunt::new(grader, prepared, submission, options, cancel)?;
    hunt.try_reference_on_samples(cancel)?;

    let passed = AtomicUsize::new(0);
    let Some((run, first)) = first_failure(&hunt, options, &passed, cancel)? else {
        let runs = passed.into_inner();
        if runs == 0 && !cancel.is_requested() {
            hunt.require_none_dropped()?;
        }
        let varied = options.from_cases || hunt.inputs_varied();
        return Ok(HuntResult::NoneFound { runs, varied, dropped: hunt.dropped() });
    };
    on_found(run + 1);

    let first_bytes = first.input.len();
    let case = options.from_cases.then(|| Arc::clone(&prepared.problem.cases[run].name));
    let size = if options.from_cases { u64::MAX } else { hunt.size_of(run) };
    let (mut smallest, shrinking) = shrink::shrink(&hunt, first, size, options.shrink_time, cancel);
    grader.worker().second_look(
        job,
        &hunt.case_of(&smallest.input),
        &mut smallest.result,
        cancel,
        drop,
    );
    let got = hunt.output_on(&smallest, cancel);
    Ok(HuntResult::Found(Box::new(Catch {
        runs: run + 1,
        case,
        first_bytes,
        smallest,
        got,
        shrinking,
    })))
}

/// Why the handing out of runs ends.
enum End {
    Failed(Box<Counterexample>),
    OutOfTime,
}

/// The number of the first run that fails, and its input. `None` if none did, or on an interrupt.
fn first_failure(
    hunt: &Hunt,
    options: &HuntOptions,
    passed: &AtomicUsize,
    cancel: &Cancel,
) -> Result<Option<(usize, Counterexample)>> {
    let started = Instant::now();
    let cases = &hunt.prepared.problem.cases;
    let count = if options.from_cases { cases.len() } else { options.runs.unwrap_or(usize::MAX) };
    let end = hunt.grader.first(count, cancel, |worker, run, cancel| {
        // Time only ends the handing out of runs, so that a failure is never cut short.
        if run > 0 && options.time.is_some_and(|time| started.elapsed() > time) {
            return Ok(Some(End::OutOfTime));
        }
        let tried = if options.from_cases {
            hunt.try_case(worker, &cases[run], cancel)?
        } else {
            hunt.try_generated(worker, run, cancel)?
        };
        match tried {
            Tried::Failed(failure) => return Ok(Some(End::Failed(failure))),
            Tried::Passed => drop(passed.fetch_add(1, Ordering::Relaxed)),
            Tried::Flawed(error) => hunt.drop_input(error)?,
        }
        Ok(None)
    });
    match end {
        Ok(Some((run, End::Failed(failure)))) => Ok(Some((run, *failure))),
        Err(error) if !error.is_cancelled() => Err(error),
        _ => Ok(None),
    }
}
