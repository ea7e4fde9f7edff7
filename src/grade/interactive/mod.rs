//! Interactive problems: the program and the interactor, with the judge between them.
//!
//! Each side learns of the other's end only when that one has been reaped, which makes "who ended
//! first" reliable. Both have wall limits, so no run can deadlock.

mod line;

use std::collections::VecDeque;
use std::io;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::checker::{OUTPUT, Referee, lay_out};
use super::failure::{Failure, Run};
use super::{Data, Exam, Trial, Worker};
use crate::language::Program;
use crate::model::{Cancel, Verdict};
use crate::process::{Exceeded, Input, Outcome, Request, Running};
use crate::text;
use line::Line;

const SHOWN_LINES: usize = 12;
const KEPT_BYTES: usize = 4096;
/// A generous price for handing one message on.
const RELAY_COST: Duration = Duration::from_micros(100);
/// How many times the borrowed time a second try gets on top of its limit.
const REPAYMENT: u32 = 3;
/// An interactor may close its output to end the program's input. One that is merely exiting
/// closes it too, and must be reaped before the program hears of it.
const HANG_UP: Duration = Duration::from_millis(500);
/// How long an interactor may go on talking to a program that has failed.
const LAST_WORDS: Duration = Duration::from_secs(1);

const NOT_FLUSHING: &str =
    "it was waiting for input; flush the output after each line, and end it with a line break";
const NOT_READING: &str = "it did not read what the interactor sent; read each reply as it comes";
const NOT_ENDING: &str = "the interactor had finished; end the program after the last answer";

impl Worker<'_> {
    pub(super) fn interact(
        &mut self,
        exam: &Exam,
        program: &Program,
        trial: &Trial,
        cutoff: Duration,
        cancel: &Cancel,
    ) -> Result<(Run, Option<Failure>)> {
        // Time that the interactor or the relay took is not the program's to pay for. It gets
        // more for as long as that time keeps growing, which it does not once the talk has stalled.
        let (wall, most) = (program.limits.wall(), exam.problem.tool_limits.time);
        let (mut extra, mut to_beat) = (Duration::ZERO, wall / 4);
        loop {
            let Conversation { run, failure, borrowed } =
                self.converse(exam, program, trial, (cutoff, wall + extra), cancel)?;
            match borrowed.filter(|&borrowed| borrowed > to_beat && extra < most) {
                Some(borrowed) => {
                    (extra, to_beat) = (most.min(borrowed * REPAYMENT), borrowed + borrowed / 4)
                }
                None => return Ok((run, failure)),
            }
        }
    }

    fn converse(
        &mut self,
        exam: &Exam,
        program: &Program,
        trial: &Trial,
        (cutoff, wall): (Duration, Duration),
        cancel: &Cancel,
    ) -> Result<Conversation> {
        let desk = self.clear_desk()?;
        let answer = trial.answer.unwrap_or(Data::Bytes(b""));
        lay_out(trial, answer, &desk)?;
        let assistant = self.assistant.get()?;
        let result_file = assistant.scratch().join("result");
        let referee = Referee::new(
            "interactor",
            &exam.externals[0],
            trial,
            (&desk, &result_file),
            assistant.scratch(),
        );

        let ((program_reads, to_program), (referee_reads, to_referee)) = (io::pipe()?, io::pipe()?);
        let (limits, args) = (referee.program.limits, trial.args());
        let patient = Request {
            wall: wall + limits.time,
            ..Request::new(&referee.launch, &referee.args, limits, cancel)
        };
        let request = Request {
            cutoff,
            wall,
            ..Request::new(&program.launch, &args, program.limits, cancel)
        };
        let theirs = assistant.start(&patient, Input::Pipe(referee_reads))?;
        let ours = self.runner.get()?.start(&request, Input::Pipe(program_reads))?;

        let (to_referee, to_program) = (
            Line::new(to_referee, request.wall, cancel)?,
            Line::new(to_program, patient.wall, cancel)?,
        );
        let (log, dismissal) = (Mutex::new(Log::default()), ours.stopper());
        let (failed_at, referee_dismissal) = (OnceLock::<Instant>::new(), theirs.stopper());
        let record = |sign, bytes: &[u8]| {
            log.lock().expect("no holder of the lock panics").record(sign, bytes);
        };
        let hear_referee = |bytes: &[u8]| match failed_at.get() {
            // It has not hung, and could take long over a flood of questions that no longer matter.
            Some(moment) if moment.elapsed() > LAST_WORDS => referee_dismissal.request(),
            _ => record('<', bytes),
        };
        let (ours, theirs) = std::thread::scope(|scope| {
            let ours = scope.spawn(|| {
                relay(ours, to_referee, None, |bytes| record('>', bytes)).inspect(|side| {
                    if !side.outcome.usage.succeeded() {
                        failed_at.get_or_init(|| side.ended);
                    }
                })
            });
            let theirs = relay(theirs, to_program, Some(HANG_UP), hear_referee).map(|side| {
                let ruling = match referee_dismissal.is_requested() {
                    true => Ok(None),
                    false => referee.ruling(&side.outcome, ""),
                };
                // Nothing that the program does after a rejection can matter.
                if !matches!(ruling, Ok(None)) {
                    dismissal.request();
                }
                (side, ruling)
            });
            (ours.join().unwrap_or_else(|_| Err(anyhow!("the relay failed"))), theirs)
        });
        let (ours, (theirs, ruling)) = (ours?, theirs?);
        let log = log.into_inner().unwrap_or_default();

        let run = Run { outcome: ours.outcome, printed: String::new() };
        let (own_failure, referee_was_first) = (run.failure(program)?, theirs.ended < ours.ended);
        let mut failure = match ruling {
            Err(error) => Some(Failure::new(Verdict::JudgeError, format!("{error:#}"))),
            Ok(Some(rejection)) if referee_was_first => Some(rejection),
            Ok(ruling) => own_failure.or(ruling),
        };
        if failure.is_none() && exam.externals.len() > 1 {
            let result =
                if result_file.exists() { Data::File(&result_file) } else { Data::Bytes(b"") };
            result.copy_to(&desk.join(OUTPUT), false)?;
            failure = self.check(exam, trial, answer, &desk, cancel)?;
        }
        if let Some(failure) = &mut failure {
            failure.detail.conversation = log.end();
            let was_waiting = run.outcome.usage.exceeded == Some(Exceeded::Wall);
            if failure.verdict == Verdict::TimeLimit && was_waiting {
                failure.hint = Some(match () {
                    () if referee_was_first => NOT_ENDING,
                    () if theirs.jammed => NOT_READING,
                    () => NOT_FLUSHING,
                });
            }
        }
        let is_broken = failure.as_ref().is_some_and(|it| it.verdict == Verdict::JudgeError);
        // An interactor that was still at work may also have been waiting for a processor.
        let overtime = theirs.ended.saturating_duration_since(ours.ended);
        let borrowed = theirs.outcome.usage.cpu + overtime + RELAY_COST * log.messages;
        // A program that has stopped reading would only wait longer.
        let was_cut_short = run.outcome.usage.exceeded == Some(Exceeded::Wall) && !theirs.jammed;
        Ok(Conversation {
            run,
            failure,
            borrowed: (!is_broken && was_cut_short).then_some(borrowed),
        })
    }
}

struct Conversation {
    run: Run,
    failure: Option<Failure>,
    /// If it ran out of wall time, how much of that the interactor and the relay took.
    borrowed: Option<Duration>,
}

/// How the program or the interactor ended.
struct Side {
    outcome: Outcome,
    ended: Instant,
    /// The other side stopped reading while this one still had much to say.
    jammed: bool,
}

/// Hands one side's output to the other until it ends, and only then closes the pipe. With a
/// `hang_up` time, it also does so that long after a side has closed its output and lived on.
fn relay(
    mut from: Running,
    mut to: Line,
    hang_up: Option<Duration>,
    overhear: impl Fn(&[u8]),
) -> Result<Side> {
    let (mut buffer, mut closed_at, mut exceeded) = (vec![0; 64 * 1024], None, None);
    loop {
        match (from.read_briefly(&mut buffer)?, hang_up) {
            (Some(0), _) => break,
            (Some(length), _) => {
                overhear(&buffer[..length]);
                // With words lost, nothing that either side does from here could be judged.
                if to.send(&buffer[..length]).is_err() {
                    exceeded = Some(Exceeded::Wall);
                    from.stopper().request();
                }
            }
            (None, Some(delay)) if from.has_closed_output() => {
                if closed_at.get_or_insert_with(Instant::now).elapsed() > delay {
                    to.close();
                }
            }
            (None, _) => {}
        }
    }
    let mut outcome = from.finish()?;
    outcome.usage.exceeded = outcome.usage.exceeded.or(exceeded);
    Ok(Side { outcome, ended: Instant::now(), jammed: to.is_jammed() })
}

#[derive(Default)]
struct Log {
    turns: VecDeque<(char, Vec<u8>)>,
    messages: u32,
}

impl Log {
    fn record(&mut self, sign: char, bytes: &[u8]) {
        self.messages = self.messages.saturating_add(1);
        if self.turns.back().is_none_or(|(last, _)| *last != sign) {
            self.turns.push_back((sign, Vec::new()));
        }
        if let Some((_, said)) = self.turns.back_mut() {
            said.extend(bytes);
            said.drain(..said.len().saturating_sub(KEPT_BYTES));
        }
        if self.turns.len() > SHOWN_LINES + 1 {
            self.turns.pop_front();
        }
    }

    fn end(&self) -> String {
        let mut whole = String::new();
        for (sign, said) in &self.turns {
            whole.extend(text::escape_invalid(said).lines().map(|line| format!("{sign} {line}\n")));
        }
        text::last_lines(&whole, SHOWN_LINES)
    }
}
