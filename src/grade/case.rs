//! Runs one program on one case, and gives the verdict.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::data::{Data, spool};
use super::failure::{Failure, Run};
use super::{Exam, Worker, function, hints};
use crate::language::Program;
use crate::model::{
    Cancel, Cancelled, Case, CaseResult, CaseRules, Comparison, Detail, Layout, Spacing, Verdict,
};
use crate::process::{Input, Request};
use crate::text::shell_word;
use crate::{compare, diff};

/// A case, or a generated stand-in for one.
#[derive(Clone)]
pub struct Trial<'a> {
    pub name: Arc<str>,
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub rules: &'a CaseRules,
    pub hidden: bool,
}

impl<'a> Trial<'a> {
    pub fn of(case: &'a Case) -> Self {
        let answer = case.has_answer.then_some(Data::File(&case.answer));
        Self {
            name: Arc::clone(&case.name),
            input: Data::File(&case.input),
            answer,
            rules: &case.rules,
            hidden: case.hidden,
        }
    }

    pub fn cleans(&self) -> bool {
        self.rules.comparison.spacing != Spacing::Exact
    }

    pub(super) fn args(&self) -> Vec<OsString> {
        self.rules.program_args.iter().map(OsString::from).collect()
    }

    pub(super) fn required_answer(&self, exam: &Exam) -> Result<Data<'a>> {
        self.answer.ok_or_else(|| {
            let name = shell_word(&exam.problem.name);
            let fix = match exam.problem.layout {
                Layout::Native => format!("run `judge regen {name}`, or write the file by hand"),
                Layout::Package { .. } => {
                    "add its .ans file, which `judge regen` does not write for a package".to_owned()
                }
            };
            anyhow::anyhow!("case {} has no expected output: {fix}", self.name)
        })
    }

    pub(super) fn stdin(&self, exam: &Exam, program: &Program) -> Result<Input> {
        match &exam.problem.function {
            Some(signature) => function::stdin(signature, program, self),
            None => self.input.to_input(self.cleans()),
        }
    }
}

/// What was made of an output while it was read.
enum Examined {
    Decided(Option<Failure>),
    /// It is on this desk, for the checkers.
    OnDesk(PathBuf),
}

impl Worker<'_> {
    /// The judge's own failure is a JE here, like any other verdict.
    pub fn judge(
        &mut self,
        exam: &Exam,
        program: &Program,
        trial: &Trial,
        cancel: &Cancel,
    ) -> Result<CaseResult, Cancelled> {
        let judged = self.fairly(&program.limits, |worker, cutoff| {
            let (run, failure) = match exam.is_interactive() {
                true => worker.interact(exam, program, trial, cutoff, cancel)?,
                false => worker.attempt(exam, program, trial, cutoff, cancel)?,
            };
            Ok((run.result(program, trial, failure, worker.grader.sandboxed), run.outcome.usage))
        });
        cancel.check()?;
        let mut result = judged.unwrap_or_else(|error| {
            CaseResult::unmeasured(
                Arc::clone(&trial.name),
                Verdict::JudgeError,
                Some(format!("{error:#}")),
            )
        });
        if trial.hidden {
            result.conceal();
        }
        Ok(result)
    }

    fn attempt(
        &mut self,
        exam: &Exam,
        program: &Program,
        trial: &Trial,
        cutoff: Duration,
        cancel: &Cancel,
    ) -> Result<(Run, Option<Failure>)> {
        let answer = trial.required_answer(exam)?;
        let desk = (!exam.externals.is_empty()).then(|| self.clear_desk()).transpose()?;
        let (run, examined) = self.run(exam, program, trial, cutoff, cancel, |output| {
            examine(exam, trial, answer, desk.clone(), output)
        })?;
        // A program that broke a limit or crashed is judged on that, whatever it printed.
        let failure = match (run.failure(program)?, examined) {
            (Some(failure), _) => Some(failure),
            (None, Examined::Decided(failure)) => failure,
            (None, Examined::OnDesk(desk)) => self.check(exam, trial, answer, &desk, cancel)?,
        };
        Ok((run, failure))
    }

    /// Runs a solution, and hands `consume` its output or the value that its function returned.
    pub(super) fn run<T>(
        &mut self,
        exam: &Exam,
        program: &Program,
        trial: &Trial,
        cutoff: Duration,
        cancel: &Cancel,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Run, T)> {
        let (args, stdin) = (trial.args(), trial.stdin(exam, program)?);
        let request =
            Request { cutoff, ..Request::new(&program.launch, &args, program.limits, cancel) };
        let mut running = self.runner.get()?.start(&request, stdin)?;
        let (consumed, printed) = match function::split_output(program, &mut running)? {
            Some((value, printed)) => (consume(&mut &value[..])?, printed),
            None => (consume(&mut running)?, String::new()),
        };
        Ok((Run { outcome: running.finish()?, printed }, consumed))
    }

    /// Judges an output that is already at hand, as if a submission had printed it.
    pub fn judge_output(
        &mut self,
        exam: &Exam,
        trial: &Trial,
        output: Data,
        cancel: &Cancel,
    ) -> Result<Option<(String, Detail)>> {
        let _sharing = self.grader.machine.read();
        let answer = trial.required_answer(exam)?;
        let desk = (!exam.externals.is_empty()).then(|| self.clear_desk()).transpose()?;
        let failure = match examine(exam, trial, answer, desk, &mut output.open(false)?)? {
            Examined::Decided(failure) => failure,
            Examined::OnDesk(desk) => self.check(exam, trial, answer, &desk, cancel)?,
        };
        Ok(failure.map(|failure| {
            (failure.message, Detail { input: trial.input.preview(), ..failure.detail })
        }))
    }
}

impl Exam {
    /// How `output` differs from the trial's answer, leaving any checker out of it.
    pub fn difference(&self, trial: &Trial, output: Data) -> Result<Option<Detail>> {
        let failure = compare_output(
            self,
            trial,
            trial.required_answer(self)?,
            &mut output.open(trial.cleans())?,
        )?;
        Ok(failure.map(|failure| failure.detail))
    }
}

fn examine(
    exam: &Exam,
    trial: &Trial,
    answer: Data,
    desk: Option<PathBuf>,
    output: &mut dyn Read,
) -> Result<Examined> {
    match desk {
        Some(desk) => {
            spool(output, &desk.join(super::checker::OUTPUT)).map(|()| Examined::OnDesk(desk))
        }
        None => compare_output(exam, trial, answer, output).map(Examined::Decided),
    }
}

fn compare_output(
    exam: &Exam,
    trial: &Trial,
    answer: Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let rules: &Comparison = &trial.rules.comparison;
    if let Some(signature) = &exam.problem.function {
        return function::compare(signature, rules, answer, output);
    }
    let mismatch = compare::compare(rules, &mut answer.open(trial.cleans())?, output)
        .map_err(|error| answer.failed(error))?;
    Ok(mismatch.map(|mismatch| {
        let line = mismatch.got.line();
        let mut failure = Failure::wrong(format!("the output differs at line {line}"));
        failure.detail.diff = diff::render(rules, &mismatch);
        failure.hint = mismatch
            .expected
            .whole()
            .zip(mismatch.got.whole())
            .and_then(|(expected, got)| hints::for_output(expected, got));
        failure
    }))
}
