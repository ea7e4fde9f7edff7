//! Runs one program on one case, and gives the verdict.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::award::Ruling;
use super::checker::{OUTPUT_FILE, save_for_checkers};
use super::failure::{Execution, Failure};
use super::warm::Summing;
use super::worker::Judged;
use super::{PreparedProblem, Worker, arguments, function, hint, named_files, returned};
use crate::compare::order;
use crate::error::{Cancelled, Error, Result};
use crate::language::{Calling, Program};
use crate::model::{
    Cancel, Case, CaseFile, CaseResult, Data, Detail, Message, Order, Problem, Task, Verdict,
};
use crate::process::{Budget, Input, Launch, RunRequest};
use crate::{compare, diff, files};

/// One program on one case.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub prepared: &'a PreparedProblem,
    pub program: &'a Program,
    pub case: &'a Case,
    /// One of the program's.
    pub launch: &'a Launch,
    /// One more for its environment.
    pub variable: Option<(&'a str, &'a str)>,
    /// What the checker wrote in the passes before, and finds again.
    pub feedback: &'a [CaseFile],
    pub cancel: &'a Cancel,
}

impl<'a> Attempt<'a> {
    pub fn new(
        prepared: &'a PreparedProblem,
        program: &'a Program,
        case: &'a Case,
        cancel: &'a Cancel,
    ) -> Self {
        let launch = &program.launch;
        Self { prepared, program, case, launch, variable: None, feedback: &[], cancel }
    }

    pub fn request(&self, budget: Budget) -> RunRequest<'a> {
        self.program.footing.look();
        let request = RunRequest::new(self.launch, budget, self.cancel);
        RunRequest {
            limit_stderr: self.prepared.problem.policy.limits_stderr,
            is_solution: true,
            variable: self.variable,
            input_file: self.prepared.problem.files.input.as_deref(),
            files: &self.case.files,
            ..request.with_args(&self.case.rules.program_args)
        }
    }
}

impl Worker<'_> {
    /// The judge's own failure is a JE here, like any other verdict.
    pub fn judge(
        &mut self,
        prepared: &PreparedProblem,
        program: &Program,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<CaseResult, Cancelled> {
        let attempt = Attempt::new(prepared, program, case, cancel);
        let judged = self.run_fairly(attempt, |worker, attempt, budget| {
            let (execution, failure) = worker.run_and_judge(attempt, budget)?;
            let result = execution.result(attempt, failure, worker.grader.is_sandboxed())?;
            Ok(Judged::new(result, &execution, ()))
        });
        cancel.check()?;
        Ok(judged.map_or_else(|error| CaseResult::broken(case, &error), |judged| judged.result))
    }

    pub(super) fn run_and_judge(
        &mut self,
        attempt: Attempt,
        budget: Budget,
    ) -> Result<(Execution, Option<Failure>)> {
        match attempt.prepared.problem.most_passes {
            1 => self.run_pass(attempt, budget),
            _ => self.run_passes(attempt, budget),
        }
    }

    pub(super) fn run_pass(
        &mut self,
        attempt: Attempt,
        budget: Budget,
    ) -> Result<(Execution, Option<Failure>)> {
        let Attempt { prepared, program, case, feedback, cancel, .. } = attempt;
        if let Some(interactor) = &prepared.interactor {
            return self.interact(attempt, interactor, budget);
        }
        let answer = required_answer(&prepared.problem, case)?;
        let checker_dir = self.dir_for_checkers(prepared)?;
        let (execution, taken) = self.execute(attempt, budget, |output| {
            take_output(&prepared.problem, case, answer, checker_dir.as_deref(), output)
        })?;
        // A program that broke a limit or crashed is judged on that, whatever it printed.
        let ruling = match (execution.failure(program)?, taken, &checker_dir) {
            (Some(failure), _, _) | (None, Err(failure), _) => Some(failure).into(),
            (None, Ok(_), Some(dir)) => self.run_checkers(prepared, case, dir, feedback, cancel)?,
            (None, Ok(mismatch), None) => mismatch.into(),
        };
        Ok(execution.ruled(ruling))
    }

    /// Runs a solution, and hands `consume` its output or the value that its function returned.
    /// The failure is for an output file that cannot be taken.
    pub(super) fn execute<T>(
        &mut self,
        attempt: Attempt,
        budget: Budget,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Execution, Result<T, Failure>)> {
        let mut sum = attempt.program.can_run_warm().then(crc32fast::Hasher::new);
        let summing = |output: &mut dyn Read| consume(&mut Summing(output, sum.as_mut()));
        let (execution, consumed) = self.run_for_output(attempt, budget, summing)?;
        Ok((Execution { checksum: sum.map_or(0, |sum| sum.finalize()), ..execution }, consumed))
    }

    fn run_for_output<T>(
        &mut self,
        attempt: Attempt,
        budget: Budget,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Execution, Result<T, Failure>)> {
        let Attempt { prepared, program, case, .. } = attempt;
        let stdin = match &prepared.problem.task {
            Task::Function(signature) => arguments::stdin(signature, program, case)?,
            Task::Batch | Task::Interactive(_) => Input::of(&case.input, case.rules.clean)?,
        };
        let (runner, files) = (self.current_runner()?, &prepared.problem.files);
        let request = attempt.request(named_files::with_room(budget, files));
        let mut running = runner.start(&request, stdin)?;
        if let Some(name) = &files.output {
            let is_reference = prepared.problem.is_reference(&program.main_file);
            let (outcome, printed) = named_files::wait_for(running, is_reference)?;
            let file = named_files::open_output(runner.scratch(), name, &program.limits)?;
            let consumed = match (file, printed.whole) {
                (Ok(mut file), _) => Ok(consume(&mut file)?),
                (Err(_), Some(mut stdout)) if !runner.scratch().join(name).exists() => {
                    Ok(consume(&mut stdout)?)
                }
                (Err(failure), _) => Err(failure),
            };
            return Ok((Execution::new(outcome, printed.shown), consumed));
        }
        let (consumed, printed) = if program.calling == Calling::Whole {
            (consume(&mut running)?, String::new())
        } else {
            let mut output = returned::read_driver_output(&mut running)?;
            (consume(&mut output.value)?, output.printed)
        };
        Ok((Execution::new(running.finish()?, printed), Ok(consumed)))
    }

    /// Judges an output that is already at hand, as if a submission had printed it.
    pub fn judge_output(
        &mut self,
        prepared: &PreparedProblem,
        case: &Case,
        output: &Data,
        cancel: &Cancel,
    ) -> Result<Option<(Message, Detail)>> {
        let _sharing = self.grader.machine.read();
        let failure = self.rule_on_output(prepared, case, output, cancel)?.failure;
        Ok(failure.map(|failure| {
            (failure.message, Detail { input: case.input.preview(), ..failure.detail })
        }))
    }

    pub(super) fn rule_on_output(
        &mut self,
        prepared: &PreparedProblem,
        case: &Case,
        output: &Data,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let answer = required_answer(&prepared.problem, case)?;
        let checker_dir = self.dir_for_checkers(prepared)?;
        let mut output = output.open(false)?;
        let mismatch =
            take_output(&prepared.problem, case, answer, checker_dir.as_deref(), &mut output)?;
        match &checker_dir {
            Some(dir) => {
                self.run_checkers(prepared, case, dir, &[], cancel).map_err(|it| case.conceal(it))
            }
            None => Ok(mismatch.into()),
        }
    }

    fn dir_for_checkers(&mut self, prepared: &PreparedProblem) -> Result<Option<PathBuf>> {
        if prepared.checkers.is_empty() { Ok(None) } else { self.empty_jury_dir().map(Some) }
    }
}

/// How `output` differs from the case's answer, leaving any checker out of it.
pub fn difference(problem: &Problem, case: &Case, output: &Data) -> Result<Option<Detail>> {
    let answer = required_answer(problem, case)?;
    let failure = compare_output(problem, case, answer, &mut output.open(case.rules.clean)?)?;
    Ok(failure.map(|failure| failure.detail))
}

fn required_answer<'c>(problem: &Problem, case: &'c Case) -> Result<&'c Data> {
    case.answer.as_ref().ok_or_else(|| {
        let file = case.answer_path.as_deref().map(files::shown).unwrap_or_default();
        let fix = match &problem.policy.regen_command {
            Some(command) => format!("run `{command}`, or write {file} by hand"),
            None => format!("write {file}"),
        };
        Error::new(format!("case {} has no expected output: {fix}", case.name))
    })
}

/// Saves the output for the checkers, or where there are none compares it as it streams by.
fn take_output(
    problem: &Problem,
    case: &Case,
    answer: &Data,
    checker_dir: Option<&Path>,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let Some(dir) = checker_dir else { return compare_output(problem, case, answer, output) };
    save_for_checkers(case, output, &dir.join(OUTPUT_FILE))?;
    Ok(None)
}

fn compare_output(
    problem: &Problem,
    case: &Case,
    answer: &Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let rules = &case.rules.comparison;
    if let Task::Function(signature) = &problem.task {
        return function::compare(&function::shape_of(signature, case)?, rules, answer, output);
    }
    let compared = match rules.order {
        Order::Fixed => compare::compare(rules, &mut answer.open(case.rules.clean)?, output),
        Order::Any | Order::Nested => {
            order::compare_sorted(rules, &answer.read(case.rules.clean)?, output)
        }
    };
    let Some(mismatch) = compared.map_err(|error| answer.failed(error))? else { return Ok(None) };
    let hint = match (mismatch.expected.whole(), mismatch.got.whole()) {
        (Some(expected), Some(got)) => hint::for_output(expected, got),
        _ => None,
    };
    let message = match rules.order {
        Order::Fixed => Message::OutputDiffers { line: mismatch.got.line() },
        Order::Any | Order::Nested => Message::Text(
            "the output differs, in any order; both sides are shown sorted".to_owned(),
        ),
    };
    let doubt = rules.doubt.filter(|_| hint != Some(hint::Hint::NoOutput));
    let detail = Detail { diff: diff::render(rules, &mismatch), ..Detail::default() };
    let failure = Failure { verdict: Verdict::WrongAnswer, message, hint, detail };
    Ok(Some(failure.unless_in_doubt(doubt)))
}
