//! The programs that make, validate and answer a hunt's inputs.

use super::inputs::{Inputs, Order};
use super::reach::Load;
use crate::error::Result;
use crate::grade::{Grader, PreparedProblem, References, Validator, Warmth, Worker};
use crate::model::{Cancel, Case, Data};
use crate::spec::Spec;

pub struct Jury<'a> {
    pub grader: &'a Grader<'a>,
    pub prepared: &'a PreparedProblem,
    pub inputs: Inputs,
    pub validators: Vec<Validator>,
    /// Without them, only an interactor or a checker can find a wrong answer.
    pub references: Option<References>,
}

/// A case with the answer of fresh processes.
pub struct Afresh {
    pub case: Case,
    /// Whether that is the answer that it had.
    pub is_same: bool,
}

impl<'a> Jury<'a> {
    /// `compares` is whether wrong answers are looked for.
    pub fn new(
        grader: &'a Grader,
        prepared: &'a PreparedProblem,
        inputs: Inputs,
        compares: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (problem, mut worker) = (&prepared.problem, grader.worker());
        let validators = worker.build_validators(problem, cancel)?;
        let is_answered = compares && !problem.task.is_interactive();
        let references =
            is_answered.then(|| worker.build_references(prepared, cancel)).transpose()?;
        Ok(Self { grader, prepared, inputs, validators, references })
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

    /// `None` if fresh processes give no answer. Unless they give the one that `case` has, the
    /// references get fresh processes from now on.
    pub fn answer_afresh(
        &self,
        case: &Case,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<Option<Afresh>> {
        let Some(references) = self.references.as_ref().filter(|it| it.can_run_warm()) else {
            return Ok(Some(Afresh { case: case.clone(), is_same: true }));
        };
        let unanswered = Case { answer: None, ..case.clone() };
        let fresh = worker
            .with_warmth(Warmth::Nothing, |worker| references.answer(unanswered, worker, cancel))?
            .ok();
        let is_same = fresh.as_ref().map(answer_of).transpose()? == Some(answer_of(case)?);
        if !is_same {
            references.distrust(self.grader);
        }
        Ok(fresh.map(|case| Afresh { case, is_same }))
    }

    /// Whether a generated input may be missing or invalid. A spec cannot say everything, and a
    /// library's programs may fail. The user's own generator must be mended.
    pub fn may_drop_generated(&self) -> bool {
        self.inputs.spec().is_some() || self.prepared.problem.policy.drops_flawed_inputs
    }

    pub fn spec(&self) -> Option<&Spec> {
        self.inputs.spec().or_else(|| self.validators.iter().find_map(Validator::spec))
    }

    pub fn case_of(&self, input: &[u8]) -> Case {
        Case::new("stress", Data::of(input), &self.prepared.problem.rules)
    }

    pub fn load_of(&self, order: Order, input: &[u8]) -> Load {
        if self.inputs.spec().is_some() {
            Load::Wished(order.wish)
        } else {
            Load::Bytes(input.len())
        }
    }

    /// Whether the validators accept it.
    pub fn is_valid(&self, worker: &mut Worker, input: &[u8], cancel: &Cancel) -> Result<bool> {
        Ok(worker.validate(&self.validators, &self.case_of(input), cancel)?.is_none())
    }

    /// Whether the one validator is the spec that makes the inputs, and so has enforced its rules.
    pub fn has_only_its_spec(&self) -> bool {
        let problem = &self.prepared.problem;
        matches!(
            (&problem.generators[..], &problem.validators[..]),
            ([generator], [validator]) if generator.is_spec && generator.path == validator.path
        )
    }
}

pub fn answer_of(case: &Case) -> Result<Option<Vec<u8>>> {
    case.answer.as_ref().map(|answer| answer.read(false)).transpose()
}
