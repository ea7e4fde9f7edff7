//! Interactive problems: the program and the interactor, with the judge between them.
//!
//! Each side learns of the other's end only when that one has been reaped, which makes "who ended
//! first" reliable. Both have wall limits, so no run can deadlock.

mod line;
mod relay;
mod transcript;

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::Worker;
use super::award::Ruling;
use super::case::Attempt;
use super::checker::{BuiltChecker, CheckerCall, OUTPUT_FILE, lay_out};
use super::failure::{Execution, Failure};
use super::hint::Hint;
use crate::error::{Error, Result};
use crate::model::{Data, Verdict};
use crate::process::{Budget, Exceeded, Input, Running, cannot_start};
use line::Line;
use relay::{Party, relay};
use transcript::{Speaker, Transcript};

/// A generous price for handing one message on.
const RELAY_COST: Duration = Duration::from_micros(100);
/// A second try gets this many times the overhead on top of its wall limit.
const OVERHEAD_FACTOR: u32 = 3;
/// An interactor may close its output to end the program's input. One that is merely exiting
/// closes it too, and must be reaped before the program hears of it.
const HANG_UP: Duration = Duration::from_millis(500);
/// How long an interactor may go on talking to a program that has failed.
const GRACE: Duration = Duration::from_secs(1);

/// How one conversation went.
struct Conversation {
    program: Party,
    interactor: Party,
    /// The interactor's, or an error if it failed itself.
    ruling: Result<Ruling>,
    transcript: Transcript,
}

impl Worker<'_> {
    /// Wall time that the interactor or the relay took is not the program's to pay for. A program
    /// that runs out of it is tried again with more, for as long as that overhead keeps growing,
    /// which it does not once the talk has stalled.
    pub(super) fn interact(
        &mut self,
        attempt: Attempt,
        interactor: &BuiltChecker,
        budget: Budget,
    ) -> Result<(Execution, Option<Failure>)> {
        let most_extra = attempt.prepared.problem.checker_limits.time;
        let mut extra = Duration::ZERO;
        let mut overhead_to_beat = budget.wall / 4;
        loop {
            let conversation =
                self.converse(attempt, interactor, Budget { wall: budget.wall + extra, ..budget })?;
            match conversation.overhead_if_cut_short() {
                Some(overhead) if overhead > overhead_to_beat && extra < most_extra => {
                    extra = most_extra.min(overhead * OVERHEAD_FACTOR);
                    overhead_to_beat = overhead + overhead / 4;
                }
                _ => return self.judge_conversation(attempt, conversation),
            }
        }
    }

    fn converse(
        &mut self,
        attempt: Attempt,
        interactor: &BuiltChecker,
        budget: Budget,
    ) -> Result<Conversation> {
        let dir = self.empty_jury_dir()?;
        lay_out(attempt.case, &dir)?;
        let interactor_runner = self.checker_runner.get()?;
        let scratch = interactor_runner.scratch();
        let call =
            CheckerCall::new(interactor, attempt.case, &dir, &scratch.join(RESULT_FILE), scratch);
        // It spends most of its time waiting for the program.
        let mut request = call.request(attempt.feedback, attempt.cancel);
        request.budget.wall = budget.wall + request.budget.limits.time;

        let (program_stdin, to_program) = io::pipe()?;
        let (interactor_stdin, to_interactor) = io::pipe()?;
        let interactor = interactor_runner.start(&request, Input::Pipe(interactor_stdin))?;
        let program =
            self.runner.get()?.start(&attempt.request(budget), Input::Pipe(program_stdin))?;
        let to_interactor = Line::new(to_interactor, budget.wall, attempt.cancel)?;
        let to_program = Line::new(to_program, request.budget.wall, attempt.cancel)?;
        relay_both_ways(program, to_interactor, interactor, to_program, &call)
    }

    fn judge_conversation(
        &mut self,
        attempt: Attempt,
        conversation: Conversation,
    ) -> Result<(Execution, Option<Failure>)> {
        let Conversation { program, interactor, ruling, transcript } = conversation;
        let interactor_was_first = interactor.ended < program.ended;
        let execution = Execution {
            conversation: transcript.end(),
            ..Execution::new(program.outcome, String::new())
        };
        let own_failure = execution.failure(attempt.program)?;
        let mut ruling = match ruling {
            Err(error) => Some(Failure::new(Verdict::JudgeError, error.to_string())).into(),
            // A program that is cut off by a rejection often crashes for that reason alone.
            Ok(ruling) if ruling.rejects() && interactor_was_first => ruling,
            Ok(_) if own_failure.is_some() => own_failure.into(),
            Ok(ruling) => ruling,
        };
        if ruling.failure.is_none() && !attempt.prepared.checkers.is_empty() {
            let checked = self.check_result_file(attempt)?;
            if checked.failure.is_some() || checked.award.is_some() {
                ruling = checked;
            }
        }

        if let Some(failure) = &mut ruling.failure {
            let was_waiting = execution.outcome.usage.exceeded == Some(Exceeded::Wall);
            if failure.verdict == Verdict::TimeLimit && was_waiting {
                failure.hint = Some(if interactor_was_first {
                    Hint::NotEnding
                } else if interactor.jammed {
                    Hint::NotReading
                } else {
                    Hint::NotFlushing
                });
            }
        }
        Ok(execution.ruled(ruling))
    }

    /// What the last interactor left in its scratch folder.
    pub(super) fn result_file(&mut self) -> Result<Data> {
        let file = self.checker_runner.get()?.scratch().join(RESULT_FILE);
        Ok(if file.exists() { Data::file(file) } else { Data::of(b"") })
    }

    fn check_result_file(&mut self, attempt: Attempt) -> Result<Ruling> {
        let result = self.result_file()?;
        let dir = self.empty_jury_dir()?;
        result.copy_to(&dir.join(OUTPUT_FILE), false)?;
        self.run_checkers(attempt.prepared, attempt.case, &dir, &[], attempt.cancel)
    }
}

/// Where a testlib interactor writes for the checker.
const RESULT_FILE: &str = "result";

/// The program's side is relayed on a thread of its own, and the interactor's on this one.
fn relay_both_ways(
    program: Running,
    to_interactor: Line,
    interactor: Running,
    to_program: Line,
    call: &CheckerCall,
) -> Result<Conversation> {
    let transcript = Transcript::default();
    let (stop_program, stop_interactor) = (program.stopper(), interactor.stopper());
    let program_failed_at = OnceLock::<Instant>::new();

    let relay_program = || -> Result<Party> {
        let side = relay(program, to_interactor, None, |bytes| {
            transcript.record(Speaker::Program, bytes)
        })?;
        if !side.outcome.usage.succeeded() {
            program_failed_at.get_or_init(|| side.ended);
        }
        Ok(side)
    };
    let relay_interactor = || -> Result<_> {
        let side =
            relay(interactor, to_program, Some(HANG_UP), |bytes| match program_failed_at.get() {
                // It has not hung, and could take long over a flood of questions that no longer matter.
                Some(moment) if moment.elapsed() > GRACE => stop_interactor.request(),
                _ => transcript.record(Speaker::Interactor, bytes),
            })?;
        let ruling = if stop_interactor.is_requested() {
            Ok(Ruling::default())
        } else {
            call.ruling(&side.outcome, "")
        };
        // Nothing that the program does after a rejection can matter.
        if ruling.as_ref().map_or(true, Ruling::rejects) {
            stop_program.request();
        }
        Ok((side, ruling))
    };
    let (program, interactor) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, relay_program);
        let program = thread.map_err(cannot_start("a thread"))?;
        let interactor = relay_interactor();
        Ok::<_, Error>((program.join(), interactor))
    })?;

    let program = program.map_err(|_| Error::new("the relay failed"))??;
    let (interactor, ruling) = interactor?;
    Ok(Conversation { program, interactor, ruling, transcript })
}

impl Conversation {
    /// If the program ran out of wall time, how much of that the interactor and the relay took.
    fn overhead_if_cut_short(&self) -> Option<Duration> {
        let Self { program, interactor, ruling, transcript } = self;
        // With more time, a program that has stopped reading would only wait longer.
        if program.outcome.usage.exceeded != Some(Exceeded::Wall)
            || interactor.jammed
            || ruling.is_err()
        {
            return None;
        }
        let overtime = interactor.ended.saturating_duration_since(program.ended);
        let usage = &interactor.outcome.usage;
        Some(usage.cpu + usage.queued + overtime + RELAY_COST * transcript.messages())
    }
}
