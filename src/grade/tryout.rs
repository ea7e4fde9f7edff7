//! Runs one program on one input, and keeps all that it printed.

use super::case::Attempt;
use super::crash::whole_stderr;
use super::failure::Failure;
use super::hint::Hint;
use super::produce::read_all;
use super::worker::Judged;
use super::{PreparedProblem, Worker};
use crate::error::Result;
use crate::language::Program;
use crate::model::{Cancel, Case, CaseResult, Data, Verdict};

pub struct Tryout {
    /// On a case with no answer, any output is accepted.
    pub result: CaseResult,
    /// Whether there was an answer or an interactor to judge it by.
    pub is_judged: bool,
    /// Its output, or its function's value, as far as it got.
    pub output: Vec<u8>,
    /// The start and the end of what it printed that is not judged, in terms of the user's files.
    pub printed: String,
    pub stderr: String,
    pub conversation: String,
}

impl Worker<'_> {
    pub fn try_out(
        &mut self,
        prepared: &PreparedProblem,
        program: &Program,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Tryout> {
        self.try_attempt(Attempt::new(prepared, program, case, cancel))
    }

    pub(super) fn try_attempt(&mut self, attempt: Attempt) -> Result<Tryout> {
        let Attempt { prepared, program, case, cancel, .. } = attempt;
        assert!(!case.hidden, "what a program prints could give a hidden case away");
        let is_judged = case.answer.is_some() || prepared.interactor.is_some();
        let judged = self.run_fairly(attempt, |worker, attempt, budget| {
            let mut output = Vec::new();
            let (execution, failure) = if is_judged && !prepared.problem.has_one_output() {
                worker.run_and_judge(attempt, budget)?
            } else {
                let (execution, taken) = worker.execute(attempt, budget, read_all)?;
                let mut failure = execution.failure(program)?;
                match taken {
                    Ok(bytes) => output = bytes,
                    Err(untaken) => failure = failure.or(Some(untaken)),
                }
                if failure.is_none() && case.answer.is_some() {
                    failure =
                        worker.rule_on_output(prepared, case, &Data::of(&output), cancel)?.failure;
                }
                (execution, failure)
            };
            let is_sandboxed = worker.grader.is_sandboxed();
            let mut result = execution.result(attempt, failure, is_sandboxed)?;
            // With no answer that is no failure, but it has the same causes.
            if !is_judged && result.verdict == Verdict::Accepted && output.is_empty() {
                let silence =
                    Failure { hint: Some(Hint::NoOutput), ..Failure::wrong(String::new()) };
                result.hint = execution.result(attempt, Some(silence), is_sandboxed)?.hint;
            }
            Ok(Judged::new(result, &execution, output).with(execution))
        })?;
        let Judged { result, output: (execution, output), .. } = judged;
        Ok(Tryout {
            result,
            is_judged,
            output,
            printed: execution.printed,
            stderr: whole_stderr(program, &execution.outcome.stderr.text()),
            conversation: execution.conversation,
        })
    }
}
