//! A problem's references, which answer an input together.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Grader, PreparedProblem, Worker};
use crate::error::{Error, Result};
use crate::files;
use crate::language::Program;
use crate::model::units::GIB;
use crate::model::{Cancel, Case, CaseResult, Data, Flaw, FlawKind, JuryProgram, Problem, Verdict};

/// A library's reference only has to be right, and may be slower than a solution must be.
const LEAST_TIME: Duration = Duration::from_secs(10);
const LEAST_MEMORY: u64 = 2 * GIB;

pub struct References {
    /// With the limits that they run under.
    prepared: PreparedProblem,
    programs: Vec<Program>,
    /// Whether they are a library's, and so may be wrong.
    are_fallible: bool,
}

/// The problem as its references are run on it.
pub(super) fn with_generous_limits(problem: &Problem) -> Problem {
    let mut generous = problem.clone();
    if problem.policy.drops_flawed_inputs || problem.recipe.is_some() {
        generous.limits.time = LEAST_TIME.max(problem.limits.time * 2);
        generous.limits.memory = LEAST_MEMORY.max(problem.limits.memory);
    }
    generous
}

impl Grader<'_> {
    /// The references that this machine has a language for, and a note on each of the others.
    /// It is an error if that leaves none of some.
    pub(super) fn usable_references<'p>(
        &self,
        problem: &'p Problem,
    ) -> Result<(Vec<&'p JuryProgram>, Vec<String>)> {
        let (mut usable, mut errors) = (Vec::new(), Vec::new());
        for reference in &problem.references {
            match self.require_toolchain(problem, reference) {
                Ok(()) => usable.push(reference),
                Err(error) => errors.push((&reference.path, error)),
            }
        }
        if let ([], [(path, error), ..]) = (&usable[..], &errors[..]) {
            let error = error.clone().without_place();
            return Err(error.context(format!("cannot build the reference {}", files::shown(path))));
        }
        let note = |(path, error): &(&PathBuf, Error)| {
            format!("the reference {} is not asked: {}", files::name_of(path), error.cause)
        };
        Ok((usable, errors.iter().map(note).collect()))
    }
}

impl Worker<'_> {
    pub fn build_references(
        &mut self,
        prepared: &PreparedProblem,
        cancel: &Cancel,
    ) -> Result<References> {
        let prepared = prepared.changed(|problem| *problem = with_generous_limits(problem));
        let mut programs = Vec::new();
        for reference in self.grader.usable_references(&prepared.problem)?.0 {
            programs.push(self.build_reference(&prepared, reference, cancel)?);
        }
        let are_fallible = prepared.problem.policy.drops_flawed_inputs
            && programs.iter().all(|it| it.launch.is_foreign);
        Ok(References { prepared, programs, are_fallible })
    }
}

impl References {
    pub fn can_run_warm(&self) -> bool {
        self.programs.iter().any(Program::can_run_warm)
    }

    /// For when a fresh process has given another answer than a warm runtime did.
    pub fn distrust(&self, grader: &Grader) {
        self.programs.iter().filter(|it| it.can_run_warm()).for_each(|it| grader.distrust(it));
    }

    /// In the place of the problem's, and with no allowance.
    pub fn set_time_limit(&mut self, time: Duration) {
        self.programs.iter_mut().for_each(|program| program.limits.time = time);
    }

    /// A reference that is wrong would put the blame on every right submission.
    pub fn require_right_on(
        &self,
        sample: &Case,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<()> {
        let problem = &self.prepared.problem;
        for reference in &self.programs {
            let result = worker.judge(&self.prepared, reference, sample, cancel)?;
            // The user's own may be a brute force, which is fit for small inputs only.
            if result.verdict.faults_output() || (self.are_fallible && result.verdict.is_failure())
            {
                return Err(fails_sample(problem, reference, &result));
            }
        }
        Ok(())
    }

    /// The case with an answer that all agree on: its own if it has one, or else the first's.
    pub fn answer(
        &self,
        mut case: Case,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<Result<Case, Flaw>> {
        let flaw = |kind, cause| Ok(Err(Flaw::new(kind, cause)));
        let mut others = self.programs.iter();
        let mut author = "the library's answer".to_owned();
        if case.answer.is_none() {
            let Some(first) = others.next() else {
                return flaw(FlawKind::Unanswered, "there is no reference".to_owned());
            };
            author = first.shown_name();
            match worker.solve(&self.prepared, first, &case, cancel)? {
                Ok(output) => case.answer = Some(Data::Bytes(output.into())),
                Err(result) => return Ok(Err(self.failure_of(first, &result))),
            }
            if self.are_fallible {
                case.reference = Some(name_in_library(&self.prepared.problem, first));
                if let Some(why) = self.objection_to_own_answer(&case, worker, cancel)? {
                    return flaw(FlawKind::Disputed, format!("{author} is rejected: {why}"));
                }
            }
        }
        for other in others {
            let (result, name) =
                (worker.judge(&self.prepared, other, &case, cancel)?, other.shown_name());
            match result.verdict {
                Verdict::Accepted => {}
                Verdict::WrongAnswer | Verdict::PartlyAccepted => {
                    return flaw(FlawKind::Disputed, format!("{name} disagrees with {author}"));
                }
                // A checker fails when it meets a better answer than the jury's.
                Verdict::JudgeError if self.passes_checkers(&case, worker, cancel) => {
                    return flaw(
                        FlawKind::Disputed,
                        format!("the checker fails on {name} against {author}"),
                    );
                }
                Verdict::JudgeError => return Err(Error::new(result.message_text())),
                _ => return Ok(Err(self.failure_of(other, &result))),
            }
        }
        Ok(Ok(case))
    }

    /// A checker that refuses the jury's own answer would fail every submission.
    fn objection_to_own_answer(
        &self,
        case: &Case,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let Some(answer) = case.answer.as_ref().filter(|_| !self.prepared.checkers.is_empty())
        else {
            return Ok(None);
        };
        match worker.judge_output(&self.prepared, case, answer, cancel) {
            Ok(rejection) => Ok(rejection.map(|(message, _)| message.to_string())),
            Err(error) if error.is_malfunction() => Ok(Some(error.cause.replace('\n', ": "))),
            Err(error) => Err(error),
        }
    }

    fn passes_checkers(&self, case: &Case, worker: &mut Worker, cancel: &Cancel) -> bool {
        !self.prepared.checkers.is_empty()
            && matches!(self.objection_to_own_answer(case, worker, cancel), Ok(None))
    }

    fn failure_of(&self, reference: &Program, result: &CaseResult) -> Flaw {
        let name =
            if self.are_fallible { reference.shown_name() } else { "the reference".to_owned() };
        let stderr = result.detail.as_ref().map_or("", |detail| &detail.stderr);
        let error = Error::new(result.message_text()).context(format!("{name} failed"));
        let is_over_limit = matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let is_too_hard = is_over_limit && !self.are_fallible;
        Flaw { is_too_hard, ..Flaw::new(FlawKind::Unanswered, error.quoting(stderr).cause) }
    }
}

fn name_in_library(problem: &Problem, reference: &Program) -> Arc<str> {
    format!("{}/{}", problem.name, files::name_of(&reference.main_file)).into()
}

fn fails_sample(problem: &Problem, reference: &Program, result: &CaseResult) -> Error {
    let failure =
        format!("gets {} on {}: {}", result.verdict.code(), result.name, result.message_text());
    if !reference.launch.is_foreign {
        return Error::new(format!("the reference {failure}"))
            .help(format!("mend {}", files::shown(&reference.main_file)));
    }
    Error::new(format!("the reference {} {failure}", name_in_library(problem, reference))).help(
        format!(
            "no submission is at fault; `judge new NAME --from {}` makes a copy to mend",
            problem.name
        ),
    )
}
