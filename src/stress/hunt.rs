//! One try of an input, and what a hunt has met so far.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::inputs::{Inputs, Order};
use super::jury::{Jury, answer_of};
use super::reach::{Reach, TooHard};
use super::variety::Variety;
use super::{Counterexample, Goal, HuntOptions};
use crate::error::{Error, Result};
use crate::grade::{Grader, PreparedProblem, Worker};
use crate::language::Program;
use crate::model::{Cancel, Case, CaseResult, Data, Verdict};
use crate::spec::Shortfall;
use crate::text;

/// A validator costs a process, so it sees the first inputs, then a share, and every failure.
const VALIDATE_FIRST: usize = 32;
const VALIDATE_EVERY: usize = 16;

/// A loose reference gets this long for the first input. For the others it gets a few times what
/// that took, and `SPARE_TIME`, since every time-out is lost to the hunt.
const FIRST_TIME: Duration = Duration::from_secs(5);
const SPARE_TIME: Duration = Duration::from_secs(1);

pub struct Hunt<'a> {
    pub jury: Jury<'a>,
    pub options: &'a HuntOptions,
    submission: Program,
    record: Mutex<Record>,
}

/// What a hunt has met so far.
#[derive(Default)]
pub struct Record {
    pub passed: usize,
    /// How many inputs were invalid, or had no agreed answer, and why the first was.
    pub dropped: usize,
    pub first_flaw: Option<Error>,
    /// How many were left out, as too hard for the reference.
    pub skipped: usize,
    pub reach: Reach,
    pub variety: Variety,
    pub shortfall: Option<Shortfall>,
    /// Whether any answer, or without answers any output, had something in it.
    pub has_output: bool,
}

/// What came of one input.
pub enum Tried {
    Passed(Box<CaseResult>),
    Failed(Box<Counterexample>),
    /// It shows nothing about the submission, and the hunt goes on.
    Dropped(Error),
    /// The same, because the reference ran out of time or memory.
    TooHard(TooHard),
}

impl<'a> Hunt<'a> {
    pub fn new(
        grader: &'a Grader,
        prepared: &'a PreparedProblem,
        submission: Program,
        options: &'a HuntOptions,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (problem, mut worker) = (&prepared.problem, grader.worker());
        let inputs = Inputs::new(&mut worker, problem, options, cancel)?;
        let jury = Jury::new(grader, prepared, inputs, options.compares(problem), cancel)?;
        let mut hunt = Self { jury, options, submission, record: Mutex::default() };
        hunt.rehearse(&mut worker, cancel)?;
        Ok(hunt)
    }

    /// Refuses a spec that cannot be met, and settles the reference's time limit.
    fn rehearse(&mut self, worker: &mut Worker, cancel: &Cancel) -> Result<()> {
        let HuntOptions { reference_time, has_loose_reference, goal, .. } = *self.options;
        let is_timed = has_loose_reference && reference_time.is_none();
        let has_spec = self.jury.inputs.spec().is_some();
        let mut first = None;
        if goal != Goal::FailedCase && (is_timed || has_spec) {
            match self.jury.inputs.make(worker, self.jury.inputs.order(0), cancel)? {
                Ok(made) => first = Some(self.jury.case_of(&made.input)),
                Err(error) if has_spec => return Err(error),
                // The hunt meets this failure again, and deals with it.
                Err(_) => {}
            }
        }
        let Some(references) = &mut self.jury.references else { return Ok(()) };
        if let Some(time) = reference_time.or(is_timed.then_some(FIRST_TIME)) {
            references.set_time_limit(time);
        }
        if let Some(case) = first.filter(|_| is_timed) {
            let mut timed = self.jury.grader.fresh_worker();
            let is_answered = references.answer(case, &mut timed, cancel)?.is_ok();
            let taken = if is_answered { timed.spent } else { Duration::ZERO };
            references
                .set_time_limit(SPARE_TIME + Duration::from_millis(4 * taken.as_millis() as u64));
        }
        Ok(())
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("no holder of the lock panics")
    }

    /// An input that is fresh from `order`.
    pub fn try_generated(
        &self,
        worker: &mut Worker,
        order: Order,
        input: &[u8],
        cancel: &Cancel,
    ) -> Result<Tried> {
        let is_due = order.number < VALIDATE_FIRST
            || order.number.is_multiple_of(VALIDATE_EVERY)
            || self.jury.prepared.problem.policy.drops_flawed_inputs
            || self.jury.spec().is_some();
        let outcome = if is_due && !self.jury.has_only_its_spec() {
            self.refusal(worker, input, cancel)
                .unwrap_or_else(|| self.try_input(worker, input, cancel))
        } else {
            match self.try_input(worker, input, cancel) {
                passed @ Ok(Tried::Passed(_)) => passed,
                other => self.refusal(worker, input, cancel).unwrap_or(other),
            }
        };
        let with_input = |error: Error| {
            let start = text::first_lines(&text::escape_invalid(input), 12);
            error.quoting(&format!("the input from {}:\n{start}", self.jury.inputs.describe(order)))
        };
        match outcome {
            Ok(Tried::Dropped(error)) => Ok(Tried::Dropped(with_input(error))),
            outcome => outcome.map_err(with_input),
        }
    }

    /// What comes of a generated input if it is not valid.
    fn refusal(&self, worker: &mut Worker, input: &[u8], cancel: &Cancel) -> Option<Result<Tried>> {
        let why = worker
            .validate(&self.jury.validators, &self.jury.case_of(input), cancel)
            .transpose()?;
        Some(why.and_then(|why| {
            self.flawed(Error::new(format!("a generated input did not pass validation; {why}")))
        }))
    }

    /// For a generator that gave no input, or none that is valid.
    pub fn flawed(&self, why: Error) -> Result<Tried> {
        if self.jury.may_drop_generated() { Ok(Tried::Dropped(why)) } else { Err(why) }
    }

    pub fn try_case(&self, worker: &mut Worker, case: &Case, cancel: &Cancel) -> Result<Tried> {
        if case.hidden {
            let error = Error::new(format!("{} is hidden, and shrinking would show it", case.name));
            return Err(error.help("name another case, or leave --case out"));
        }
        self.try_input(worker, &case.input.read(case.rules.clean)?, cancel)
    }

    /// A failure that it returns rests on fresh processes alone.
    pub fn try_input(&self, worker: &mut Worker, input: &[u8], cancel: &Cancel) -> Result<Tried> {
        let tried = self.try_once(worker, input, cancel)?;
        let Tried::Failed(failure) = &tried else { return Ok(tried) };
        match self.jury.answer_afresh(&self.case_of(failure), worker, cancel)? {
            Some(fresh) if fresh.is_same => Ok(tried),
            _ => self.try_once(worker, input, cancel),
        }
    }

    fn case_of(&self, failure: &Counterexample) -> Case {
        let answer = failure.expected.as_deref().map(Data::of);
        Case { answer, ..self.jury.case_of(&failure.input) }
    }

    fn try_once(&self, worker: &mut Worker, input: &[u8], cancel: &Cancel) -> Result<Tried> {
        let mut case = self.jury.case_of(input);
        if let Some(references) = &self.jury.references {
            case = match references.answer(case, worker, cancel)? {
                Ok(answered) => answered,
                Err(flaw) if flaw.is_too_hard => {
                    return Ok(Tried::TooHard(TooHard::new(Error::new(flaw.cause), input)));
                }
                Err(flaw) => {
                    let why = self.advise_smaller(Error::new(flaw.cause), input);
                    // A library's reference may fail on an input. The user's own must be mended.
                    let may_drop = self.jury.prepared.problem.policy.drops_flawed_inputs;
                    return if may_drop { Ok(Tried::Dropped(why)) } else { Err(why) };
                }
            };
        }
        let result = if case.answer.is_some() || self.jury.prepared.problem.task.is_interactive() {
            self.record().has_output |=
                !matches!(&case.answer, Some(Data::Bytes(bytes)) if bytes.is_empty());
            worker.judge(self.jury.prepared, &self.submission, &case, cancel)?
        } else {
            self.judge_unanswered(worker, &case, cancel)?
        };
        match result.verdict {
            Verdict::Accepted => Ok(Tried::Passed(Box::new(result))),
            Verdict::JudgeError => Err(Error::new(result.message_text())),
            _ => {
                let expected = answer_of(&case)?;
                Ok(Tried::Failed(Box::new(Counterexample {
                    input: input.to_owned(),
                    expected,
                    result,
                })))
            }
        }
    }

    fn advise_smaller(&self, error: Error, input: &[u8]) -> Error {
        if self.jury.inputs.spec().is_some() && input.len() > 100 {
            return error.help("if it is fit only for small inputs, say so with --max-size");
        }
        error
    }

    /// A checker can still tell an output that breaks the rules. It gets that as the answer too.
    fn judge_unanswered(
        &self,
        worker: &mut Worker,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<CaseResult> {
        let tryout = worker.try_out(self.jury.prepared, &self.submission, case, cancel)?;
        self.record().has_output |= !tryout.output.is_empty();
        if tryout.result.verdict != Verdict::Accepted
            || !self.options.asks_checker_alone(&self.jury.prepared.problem)
        {
            return Ok(tryout.result);
        }
        let case = Case { answer: Some(Data::of(&tryout.output)), ..case.clone() };
        Ok(worker.judge(self.jury.prepared, &self.submission, &case, cancel)?)
    }

    /// Outputs are compared as they stream by, so the wrong one is made once more to be shown.
    pub fn output_on(&self, failure: &Counterexample, cancel: &Cancel) -> Vec<u8> {
        if !failure.result.verdict.faults_output()
            || self.jury.prepared.problem.task.is_interactive()
        {
            return Vec::new();
        }
        // A wrong answer came within the limits, so it is worth finishing even after Ctrl-C.
        let regardless = Cancel::default();
        let cancel = if cancel.is_requested() { &regardless } else { cancel };
        let case = self.case_of(failure);
        match self.jury.grader.fresh_worker().solve(
            self.jury.prepared,
            &self.submission,
            &case,
            cancel,
        ) {
            Ok(Ok(output)) => output,
            _ => Vec::new(),
        }
    }
}
