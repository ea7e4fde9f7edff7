//! The programs of one hunt, and one try of an input.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::numbers::Random;
use super::{Counterexample, HuntOptions};
use crate::error::{Error, Result};
use crate::grade::{Grader, PreparedProblem, Validator, Worker, fill_arguments};
use crate::language::Program;
use crate::model::{Cancel, Case, Data, Verdict};
use crate::{files, text};

/// How many inputs of each size come before the next size.
const RUNS_PER_SIZE: usize = 16;
const MOST_SIZES: u64 = 20;
/// A validator costs a process, so it sees the first inputs, then a share, and every failure.
const VALIDATE_FIRST: usize = 32;
const VALIDATE_EVERY: usize = 16;

pub struct Hunt<'a> {
    pub grader: &'a Grader<'a>,
    prepared: &'a PreparedProblem,
    pub generator: Program,
    pub validators: Vec<Validator>,
    /// An interactive problem is judged without one.
    reference: Option<Program>,
    submission: Program,
    pub seed: u64,
    /// What the generator is given as `{size}`, from small to large.
    pub sizes: Vec<u64>,
    runs_per_size: usize,
    first_input: OnceLock<Vec<u8>>,
    varied: AtomicBool,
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
        let generator =
            problem.generator.as_ref().ok_or_else(|| Error::new("there is no generator"))?;
        let generator = worker.build_tool(problem, "generator", generator, cancel)?;
        let mut validators = Vec::new();
        for validator in &problem.validators {
            validators.push(worker.build_validator(problem, validator, cancel)?);
        }
        let reference = match &problem.reference {
            Some(reference) if !problem.task.is_interactive() => {
                Some(worker.build_reference(prepared, reference, cancel)?)
            }
            _ => None,
        };
        let sizes = sizes_up_to(problem.stress.max_size);
        // Even a short hunt must reach the largest size, with half of its runs to spare.
        let runs_per_size = options
            .runs
            .map_or(RUNS_PER_SIZE, |runs| (runs / 2 / sizes.len()).clamp(1, RUNS_PER_SIZE));
        Ok(Self {
            grader,
            prepared,
            generator,
            validators,
            reference,
            submission,
            seed: options.seed,
            sizes,
            runs_per_size,
            first_input: OnceLock::new(),
            varied: AtomicBool::new(false),
        })
    }

    /// A reference that is wrong would put the blame on every right submission.
    pub fn try_reference_on_samples(&self, cancel: &Cancel) -> Result<()> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let cases = self.prepared.problem.cases.iter();
        let samples: Vec<_> = cases.filter(|case| case.sample && case.answer.is_some()).collect();
        self.grader.map(&samples, cancel, |worker, case, cancel| {
            let result = worker.judge(self.prepared, reference, case, cancel)?;
            // Any other failure may come of a brute force that is fit for small inputs only.
            if result.verdict != Verdict::WrongAnswer {
                return Ok(());
            }
            let cause =
                format!("the reference gets WA on {}: {}", case.name, result.message_text());
            Err(Error::new(cause).help(format!("mend {}", files::shown(&reference.main_file))))
        })?;
        Ok(())
    }

    /// Small inputs first, and then all sizes in turn.
    pub fn size_of(&self, run: usize) -> u64 {
        let in_turn = self.sizes[run % self.sizes.len()];
        self.sizes.get(run / self.runs_per_size).copied().unwrap_or(in_turn)
    }

    /// The seed fits a signed 32-bit integer, which is what many generators read it into.
    pub fn arguments(&self, number: usize, size: u64) -> Vec<String> {
        let seed = Random::new(self.seed, number).next() >> 33;
        fill_arguments(&self.prepared.problem.stress.args, seed, Some(size))
    }

    pub fn case_of(&self, input: &[u8]) -> Case {
        Case::new("stress", Data::of(input), &self.prepared.problem.rules)
    }

    pub fn inputs_varied(&self) -> bool {
        self.varied.load(Ordering::Relaxed)
    }

    pub fn try_generated(
        &self,
        worker: &mut Worker,
        run: usize,
        cancel: &Cancel,
    ) -> Result<Option<Counterexample>> {
        let args = self.arguments(run, self.size_of(run));
        let input = worker.generate(&self.generator, &args, cancel)?;
        if *self.first_input.get_or_init(|| input.clone()) != input {
            self.varied.store(true, Ordering::Relaxed);
        }
        let mut outcome = self.try_input(worker, &input, cancel);
        let is_due = run < VALIDATE_FIRST
            || run.is_multiple_of(VALIDATE_EVERY)
            || !matches!(outcome, Ok(None));
        if is_due
            && let Some(why) = worker.validate(&self.validators, &self.case_of(&input), cancel)?
        {
            outcome = Err(Error::new(format!("a generated input did not pass validation; {why}")));
        }
        outcome.map_err(|error| {
            let start = text::first_lines(&text::escape_invalid(&input), 12);
            error.quoting(&format!("the input from `generator {}`:\n{start}", args.join(" ")))
        })
    }

    /// The error is for a failure of the reference or of the judge.
    pub fn try_input(
        &self,
        worker: &mut Worker,
        input: &[u8],
        cancel: &Cancel,
    ) -> Result<Option<Counterexample>> {
        let mut case = self.case_of(input);
        let mut expected = Vec::new();
        if let Some(reference) = &self.reference {
            expected =
                worker.solve(self.prepared, reference, &case, cancel)?.map_err(|failed| {
                    let error = Error::new(failed.message_text()).context("the reference failed");
                    error.quoting(failed.detail.as_ref().map_or("", |detail| &detail.stderr))
                })?;
            case.answer = Some(Data::of(&expected));
        }
        let result = worker.judge(self.prepared, &self.submission, &case, cancel)?;
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Error::new(result.message_text())),
            _ => Ok(Some(Counterexample { input: input.to_owned(), expected, result })),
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
