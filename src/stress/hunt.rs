//! The programs of one hunt, and one try of an input.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::numbers::Random;
use super::{Counterexample, HuntOptions};
use crate::error::{Error, Result};
use crate::grade::{Grader, PreparedProblem, References, Validator, Worker, fill_arguments};
use crate::language::Program;
use crate::model::{Cancel, Case, Data, StressInputs, Verdict};
use crate::text;

/// How many inputs of each size come before the next size.
const RUNS_PER_SIZE: usize = 16;
const MOST_SIZES: u64 = 20;
/// A validator costs a process, so it sees the first inputs, then a share, and every failure.
const VALIDATE_FIRST: usize = 32;
const VALIDATE_EVERY: usize = 16;

pub struct Hunt<'a> {
    pub grader: &'a Grader<'a>,
    pub prepared: &'a PreparedProblem,
    generators: Vec<Program>,
    pub validators: Vec<Validator>,
    /// An interactive problem is judged without them.
    references: Option<References>,
    submission: Program,
    pub seed: u64,
    /// What the generator is given as `{size}`, from small to large.
    pub sizes: Vec<u64>,
    runs_per_size: usize,
    first_input: OnceLock<Vec<u8>>,
    varied: AtomicBool,
    dropped: AtomicUsize,
    first_flaw: OnceLock<Error>,
}

/// What came of one input.
pub enum Tried {
    Passed,
    Failed(Box<Counterexample>),
    /// The problem's own programs fail on it, so it shows nothing about the submission.
    Flawed(Error),
}

impl<'a> Hunt<'a> {
    pub fn new(
        grader: &'a Grader,
        prepared: &'a PreparedProblem,
        submission: Program,
        options: &HuntOptions,
        cancel: &Cancel,
    ) -> Result<Self> {
        let problem = &prepared.problem;
        let mut worker = grader.worker();
        let mut generators = Vec::new();
        for generator in &problem.generators {
            generators.push(worker.build_tool(problem, "generator", generator, cancel)?);
        }
        let validators = worker.build_validators(problem, cancel)?;
        let is_answered = !problem.task.is_interactive();
        let references =
            is_answered.then(|| worker.build_references(prepared, cancel)).transpose()?;
        let sizes = sizes_up_to(problem.stress.max_size);
        // Even a short hunt must reach the largest size, with half of its runs to spare.
        let runs_per_size = options
            .runs
            .map_or(RUNS_PER_SIZE, |runs| (runs / 2 / sizes.len()).clamp(1, RUNS_PER_SIZE));
        Ok(Self {
            grader,
            prepared,
            generators,
            validators,
            references,
            submission,
            seed: options.seed,
            sizes,
            runs_per_size,
            first_input: OnceLock::new(),
            varied: AtomicBool::new(false),
            dropped: AtomicUsize::new(0),
            first_flaw: OnceLock::new(),
        })
    }

    pub fn try_reference_on_samples(&self, cancel: &Cancel) -> Result<()> {
        let Some(references) = &self.references else { return Ok(()) };
        let cases = self.prepared.problem.cases.iter();
        let samples: Vec<_> = cases.filter(|case| case.sample && case.answer.is_some()).collect();
        self.grader.map(&samples, cancel, |worker, sample, cancel| {
            references.require_right_on(sample, worker, cancel)
        })?;
        Ok(())
    }

    /// Small inputs first, and then all sizes in turn.
    pub fn size_of(&self, run: usize) -> u64 {
        let in_turn = self.sizes[run % self.sizes.len()];
        self.sizes.get(run / self.runs_per_size).copied().unwrap_or(in_turn)
    }

    /// The generators take turns. `None` if there is none.
    pub fn generator_call(&self, number: usize, size: u64) -> Option<(&Program, Vec<String>)> {
        let StressInputs { args, seed_limit, .. } = &self.prepared.problem.stress;
        let seed = (Random::new(self.seed, number).next() >> 33) % seed_limit;
        let generator = &self.generators[number.checked_rem(self.generators.len())?];
        Some((generator, fill_arguments(args, seed, Some(size))))
    }

    pub fn case_of(&self, input: &[u8]) -> Case {
        Case::new("stress", Data::of(input), &self.prepared.problem.rules)
    }

    pub fn inputs_varied(&self) -> bool {
        self.varied.load(Ordering::Relaxed)
    }

    /// Passes over an input that a library's programs fail on. The user's own must be mended.
    pub fn drop_input(&self, why: Error) -> Result<()> {
        if !self.prepared.problem.policy.drops_flawed_inputs {
            return Err(why);
        }
        self.first_flaw.get_or_init(|| why);
        self.dropped.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    pub fn dropped(&self) -> usize {
        self.dropped.load(Ordering::Relaxed)
    }

    pub fn require_none_dropped(&self) -> Result<()> {
        let Some(why) = self.first_flaw.get() else { return Ok(()) };
        Err(why.clone().context("no input could be compared"))
    }

    pub fn try_generated(&self, worker: &mut Worker, run: usize, cancel: &Cancel) -> Result<Tried> {
        let call = self.generator_call(run, self.size_of(run));
        let (generator, args) = call.ok_or_else(|| Error::new("there is no generator"))?;
        let input = match worker.generate(generator, &args, cancel)? {
            Ok(input) => input,
            Err(error) => return Ok(Tried::Flawed(error)),
        };
        if *self.first_input.get_or_init(|| input.clone()) != input {
            self.varied.store(true, Ordering::Relaxed);
        }
        let mut outcome = self.try_input(worker, &input, cancel);
        let is_due = run < VALIDATE_FIRST
            || run.is_multiple_of(VALIDATE_EVERY)
            || self.prepared.problem.policy.drops_flawed_inputs
            || !matches!(outcome, Ok(Tried::Passed));
        if is_due
            && let Some(why) = worker.validate(&self.validators, &self.case_of(&input), cancel)?
        {
            let error = Error::new(format!("a generated input did not pass validation; {why}"));
            outcome = Ok(Tried::Flawed(error));
        }
        let with_input = |error: Error| {
            let start = text::first_lines(&text::escape_invalid(&input), 12);
            error.quoting(&format!("the input from `generator {}`:\n{start}", args.join(" ")))
        };
        match outcome {
            Ok(Tried::Flawed(error)) => Ok(Tried::Flawed(with_input(error))),
            outcome => outcome.map_err(with_input),
        }
    }

    pub fn try_case(&self, worker: &mut Worker, case: &Case, cancel: &Cancel) -> Result<Tried> {
        if case.hidden {
            let error = Error::new(format!("{} is hidden, and shrinking would show it", case.name));
            return Err(error.help("name another case, or leave --case out"));
        }
        self.try_input(worker, &case.input.read(case.rules.clean)?, cancel)
    }

    pub fn try_input(&self, worker: &mut Worker, input: &[u8], cancel: &Cancel) -> Result<Tried> {
        let mut case = self.case_of(input);
        if let Some(references) = &self.references {
            case = match references.answer(case, worker, cancel)? {
                Ok(answered) => answered,
                Err(flaw) => return Ok(Tried::Flawed(Error::new(flaw.cause))),
            };
        }
        let result = worker.judge(self.prepared, &self.submission, &case, cancel)?;
        match result.verdict {
            Verdict::Accepted => Ok(Tried::Passed),
            Verdict::JudgeError => Err(Error::new(result.message_text())),
            _ => {
                let expected = case.answer.map(|answer| answer.read(false)).transpose()?;
                let (input, expected) = (input.to_owned(), expected.unwrap_or_default());
                Ok(Tried::Failed(Box::new(Counterexample { input, expected, result })))
            }
        }
    }

    /// Outputs are compared as they stream by, so the wrong one is made once more to be shown.
    pub fn output_on(&self, failure: &Counterexample, cancel: &Cancel) -> Vec<u8> {
        if failure.result.verdict != Verdict::WrongAnswer
            || self.prepared.problem.task.is_interactive()
        {
            return Vec::new();
        }
        // A wrong answer came within the limits, so it is worth finishing even after Ctrl-C.
        let regardless = Cancel::default();
        let cancel = if cancel.is_requested() { &regardless } else { cancel };
        let case =
            Case { answer: Some(Data::of(&failure.expected)), ..self.case_of(&failure.input) };
        match self.grader.worker().solve(self.prepared, &self.submission, &case, cancel) {
            Ok(Ok(output)) => output,
            _ => Vec::new(),
        }
    }
}

/// Every size up to the largest, or a geometric ladder if those are many.
fn sizes_up_to(largest: u64) -> Vec<u64> {
    if largest <= MOST_SIZES {
        return (1..=largest).collect();
    }
    let rung = |step: u64| {
        let size = (largest as f64).powf(step as f64 / MOST_SIZES as f64);
        (size.round() as u64).clamp(step, largest)
    };
    std::iter::once(1).chain((2..=MOST_SIZES).map(rung)).collect()
}
