//! Hunts for an input on which a submission and the reference disagree.

mod cuts;
mod numbers;
mod shrink;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use crate::grade::{Data, Exam, Grader, Trial, Validator, Worker, fill_arguments};
use crate::language::{BuildError, Program};
use crate::model::{
    Cancel, Cancelled, Case, CaseResult, Problem, Source, StressPlan, Verdict, advice,
};
use crate::{files, text};
use numbers::Random;

/// How many inputs of each size come before the next size.
const RUNS_PER_SIZE: usize = 16;
const MOST_SIZES: u64 = 20;
/// A validator costs a process, so it sees the first inputs, then a share, and every failure.
const VALIDATE_FIRST: usize = 32;
const VALIDATE_EVERY: usize = 16;

pub struct Options {
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub result: CaseResult,
}

pub enum Outcome {
    NoneFound {
        runs: usize,
        /// Whether the generator gave more than one input.
        varied: bool,
    },
    DoesNotCompile(String),
    Found {
        runs: usize,
        smallest: Counterexample,
        got: Vec<u8>,
        first_size: usize,
        note: Option<&'static str>,
    },
}

/// The programs of one hunt.
struct Hunt<'a> {
    grader: &'a Grader<'a>,
    exam: &'a Exam,
    generator: Program,
    validators: Vec<Validator>,
    /// An interactive problem is judged without one.
    reference: Option<Program>,
    submission: Program,
    plan: StressPlan,
    seed: u64,
    first_input: OnceLock<Vec<u8>>,
    varied: AtomicBool,
}

/// Refuses a problem that has no way to make inputs or answers.
pub fn require_programs(problem: &Problem) -> Result<()> {
    let dir = files::shown(&problem.dir);
    if problem.generator.is_none() {
        let fix = format!(
            "add {dir}/generator.rs (any language will do) that prints one input, given a seed and a size as \
             arguments; [stress] in problem.toml can pass others"
        );
        return Err(advice(format!("problem {} has no generator", problem.name), fix));
    }
    if problem.reference.is_none() && !problem.judging.is_interactive() {
        return Err(advice(
            format!("problem {} has no reference", problem.name),
            format!("add a right solution as {dir}/reference.rs, or in another language"),
        ));
    }
    Ok(())
}

/// `on_found` is called with the number of runs, before the shrinking starts.
pub fn stress(
    grader: &Grader,
    exam: &Exam,
    source: &Source,
    options: &Options,
    cancel: &Cancel,
    on_found: impl FnOnce(usize),
) -> Result<Outcome> {
    let submission = match grader.worker().submission(exam, source, cancel) {
        Ok(program) => program,
        Err(BuildError::Compile(message)) => return Ok(Outcome::DoesNotCompile(message)),
        Err(BuildError::Judge(error)) => return Err(error),
    };
    let hunt = Hunt::new(grader, exam, submission, options.seed, cancel)?;
    hunt.try_reference_on_samples(cancel)?;
    let per_size = options
        .runs
        .map_or(RUNS_PER_SIZE, |runs| (runs / 2 / hunt.sizes().len()).clamp(1, RUNS_PER_SIZE));

    let (done, started) = (AtomicUsize::new(0), Instant::now());
    // Time only ends the handing out of runs, so that a failure is never cut short.
    let found = grader.first(options.runs.unwrap_or(usize::MAX), cancel, |worker, run, cancel| {
        if run > 0 && options.time.is_some_and(|time| started.elapsed() > time) {
            return Ok(Some(None));
        }
        let failed = hunt.try_generated(worker, run, per_size, cancel)?;
        done.fetch_add(1, Ordering::Relaxed);
        Ok(failed.map(Some))
    });
    let (run, first) = match found {
        Ok(Some((run, Some(first)))) => (run, first),
        Err(error) if !error.is::<Cancelled>() => return Err(error),
        _ => {
            return Ok(Outcome::NoneFound {
                runs: done.into_inner(),
                varied: hunt.varied.into_inner(),
            });
        }
    };
    on_found(run + 1);

    let first_size = first.input.len();
    let (smallest, note) =
        shrink::shrink(&hunt, first, hunt.size_of(run, per_size), options.shrink_time, cancel);
    let got = hunt.output_on(&smallest, cancel);
    Ok(Outcome::Found { runs: run + 1, smallest, got, first_size, note })
}

impl<'a> Hunt<'a> {
    fn new(
        grader: &'a Grader,
        exam: &'a Exam,
        submission: Program,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (problem, mut worker) = (&exam.problem, grader.worker());
        let generator =
            problem.generator.as_ref().ok_or_else(|| anyhow!("there is no generator"))?;
        let reference = problem.reference.as_ref().filter(|_| !exam.is_interactive());
        let usual =
            || StressPlan { args: StressPlan::usual_args(), max_size: StressPlan::USUAL_MAX_SIZE };
        Ok(Self {
            generator: worker.tool(problem, "generator", generator, cancel)?,
            validators: problem
                .validators
                .iter()
                .map(|path| worker.validator(problem, path, cancel))
                .collect::<Result<_>>()?,
            reference: reference.map(|path| worker.reference(exam, path, cancel)).transpose()?,
            plan: problem.stress.clone().unwrap_or_else(usual),
            grader,
            exam,
            submission,
            seed,
            first_input: OnceLock::new(),
            varied: AtomicBool::new(false),
        })
    }

    /// A reference that is wrong would put the blame on every right submission.
    fn try_reference_on_samples(&self, cancel: &Cancel) -> Result<()> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let samples = self.exam.problem.cases.iter().filter(|case| case.sample && case.has_answer);
        let judge = |worker: &mut Worker, case: &&Case, cancel: &Cancel| {
            let result = worker.judge(self.exam, reference, &Trial::of(case), cancel)?;
            // A brute force may be fit for the generator's small inputs only.
            if result.verdict != Verdict::WrongAnswer {
                return Ok(());
            }
            let message = result.message.unwrap_or_default();
            let cause = format!("the reference gets WA on {}: {message}", case.name);
            Err(advice(cause, format!("mend {}", files::shown(&reference.main_file))))
        };
        self.grader.map(&samples.collect::<Vec<_>>(), cancel, judge).map(drop)
    }

    /// Every size up to the largest, or a geometric ladder if those are many.
    fn sizes(&self) -> Vec<u64> {
        let (largest, steps) = (self.plan.max_size, self.plan.max_size.min(MOST_SIZES));
        let rung = |step: u64| {
            ((largest as f64).powf(step as f64 / steps as f64).round() as u64).clamp(step, largest)
        };
        (1..=steps)
            .map(|step| if largest <= MOST_SIZES || step == 1 { step } else { rung(step) })
            .collect()
    }

    /// Small inputs first, and then all sizes in turn.
    fn size_of(&self, run: usize, per_size: usize) -> u64 {
        let sizes = self.sizes();
        sizes.get(run / per_size).copied().unwrap_or(sizes[run % sizes.len()])
    }

    /// The seed fits a signed 32-bit integer, which is what many generators read it into.
    fn arguments(&self, number: usize, size: u64) -> Vec<String> {
        fill_arguments(&self.plan.args, Random::new(self.seed, number).next() >> 33, Some(size))
    }

    fn trial<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>) -> Trial<'t> {
        Trial {
            name: "stress".into(),
            input: Data::Bytes(input),
            answer: answer.map(Data::Bytes),
            rules: &self.exam.problem.rules,
            hidden: false,
        }
    }

    fn try_generated(
        &self,
        worker: &mut Worker,
        run: usize,
        per_size: usize,
        cancel: &Cancel,
    ) -> Result<Option<Counterexample>> {
        let args = self.arguments(run, self.size_of(run, per_size));
        let input = worker.generate(&self.generator, &args, cancel)?;
        if *self.first_input.get_or_init(|| input.clone()) != input {
            self.varied.store(true, Ordering::Relaxed);
        }
        let outcome = self.try_input(worker, &input, cancel);
        let shown = || {
            format!(
                "the input from `generator {}`:\n{}",
                args.join(" "),
                text::first_lines(&text::escape_invalid(&input), 12)
            )
        };
        let is_due = run < VALIDATE_FIRST
            || run.is_multiple_of(VALIDATE_EVERY)
            || !matches!(outcome, Ok(None));
        if is_due
            && let Some(why) =
                worker.validate(&self.validators, &self.trial(&input, None), cancel)?
        {
            bail!("a generated input did not pass validation; {why}\n{}", shown());
        }
        outcome.map_err(|error| {
            if error.is::<Cancelled>() { error } else { anyhow!("{error:#}\n{}", shown()) }
        })
    }

    /// The error is for a failure of the reference or of the judge.
    fn try_input(
        &self,
        worker: &mut Worker,
        input: &[u8],
        cancel: &Cancel,
    ) -> Result<Option<Counterexample>> {
        let solved = self
            .reference
            .as_ref()
            .map(|it| worker.solve(self.exam, it, &self.trial(input, None), cancel))
            .transpose()?;
        let expected = solved.transpose().map_err(|failed| {
            let stderr = failed.detail.map(|detail| detail.stderr).unwrap_or_default();
            anyhow!(
                "{}",
                format!("the reference failed: {}\n{stderr}", failed.message.unwrap_or_default())
                    .trim_end()
            )
        })?;
        let result = worker.judge(
            self.exam,
            &self.submission,
            &self.trial(input, expected.as_deref()),
            cancel,
        )?;
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => bail!("{}", result.message.unwrap_or_default()),
            _ => Ok(Some(Counterexample {
                input: input.to_owned(),
                expected: expected.unwrap_or_default(),
                result,
            })),
        }
    }

    /// Outputs are compared as they stream by, so the wrong one is made once more to be shown.
    fn output_on(&self, failure: &Counterexample, cancel: &Cancel) -> Vec<u8> {
        if failure.result.verdict != Verdict::WrongAnswer || self.exam.is_interactive() {
            return Vec::new();
        }
        // A wrong answer came within the limits, so it is worth finishing even after Ctrl-C.
        let regardless = Cancel::default();
        let cancel = if cancel.is_requested() { &regardless } else { cancel };
        let trial = self.trial(&failure.input, Some(&failure.expected));
        self.grader
            .worker()
            .solve(self.exam, &self.submission, &trial, cancel)
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default()
    }
}

/// Adds a counterexample to the problem's cases, and returns the path of its input.
pub fn save(exam: &Exam, seed: u64, found: &Counterexample) -> Result<std::path::PathBuf> {
    let problem = &exam.problem;
    let digest = Data::Bytes(&found.input).digest(true)?;
    if let Some(known) = problem
        .cases
        .iter()
        .find(|case| Data::File(&case.input).digest(true).is_ok_and(|it| it == digest))
    {
        return Ok(known.input.clone());
    }
    for attempt in 1.. {
        let name = if attempt == 1 {
            format!("stress/{seed}")
        } else {
            format!("stress/{seed}-{attempt}")
        };
        let [input, answer] =
            ["in", "out"].map(|extension| problem.cases_dir.join(format!("{name}.{extension}")));
        if !answer.exists() && files::create_new(&input, &found.input)? {
            if !exam.is_interactive() {
                files::create_new(&answer, &found.expected)?;
            }
            return Ok(input);
        }
    }
    bail!("there is no free name for the case")
}
