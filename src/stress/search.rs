//! Hands out a hunt's runs, until one fails or there are no more.

use std::time::Instant;

use super::hunt::{Hunt, Tried};
use super::inputs::Order;
use super::reach::{Load, TooHard};
use super::{Counterexample, Goal};
use crate::error::{Error, Result};
use crate::grade::Worker;
use crate::model::Cancel;

/// With none answered, so many time-outs, or inputs left out, show that the reference answers none.
const HOPELESS_FAILURES: usize = 3;
const HOPELESS_SKIPS: usize = 300;
/// `--runs` gives up after so many inputs for each one, if nearly all are too hard.
const MOST_SKIPPED_PER_RUN: usize = 50;

/// Why the handing out of runs ends. With a load, it may turn out to be past the reference's reach.
enum End {
    Failed(Box<Counterexample>, Option<Load>),
    Broken(Error, Option<Load>),
    Over,
}

pub enum Ran {
    /// It is past the reference's reach.
    Skipped,
    /// With how hard it was for the reference, if the input was generated.
    Tried(Result<Tried>, Option<Load>),
}

impl Ran {
    pub fn of(outcome: Result<Tried>) -> Self {
        Self::Tried(outcome, None)
    }
}

/// The number of the first run that fails, and its input. `None` if none did, or on an interrupt.
pub fn first_failure(
    hunt: &Hunt,
    cancel: &Cancel,
    try_run: impl Fn(&mut Worker, usize, &Cancel) -> Result<Ran> + Sync,
) -> Result<Option<(usize, Counterexample)>> {
    let (started, mut first_run) = (Instant::now(), 0);
    loop {
        let end = hunt.jury.grader.first(usize::MAX, cancel, |worker, offset, cancel| {
            let run = first_run + offset;
            // Time only ends the handing out of runs, so that a failure is never cut short.
            let is_late = run > 0 && hunt.options.time.is_some_and(|time| started.elapsed() > time);
            if is_late || is_past_last(hunt, run) {
                return Ok(Some(End::Over));
            }
            let ran = try_run(worker, run, cancel)?;
            Ok(if cancel.is_requested() { None } else { take_note(hunt, ran) })
        });
        // An earlier run may have timed out meanwhile. Past that, a brute force is not to be trusted.
        let is_beyond =
            |load: &Option<Load>| load.is_some_and(|load| !hunt.record().reach.covers(load));
        match end {
            Ok(Some((offset, End::Failed(_, load) | End::Broken(_, load)))) if is_beyond(&load) => {
                hunt.record().skipped += 1;
                first_run += offset + 1;
            }
            Ok(Some((offset, End::Failed(failure, _)))) => {
                return Ok(Some((first_run + offset, *failure)));
            }
            Ok(Some((_, End::Broken(error, _)))) | Err(error) if !error.is_cancelled() => {
                return Err(error);
            }
            _ => return Ok(None),
        }
    }
}

fn is_past_last(hunt: &Hunt, run: usize) -> bool {
    if hunt.options.goal == Goal::FailedCase {
        return run >= hunt.jury.prepared.problem.cases.len();
    }
    let record = hunt.record();
    let is_spent = |runs: usize| {
        run >= runs.saturating_add(record.skipped.min(runs.saturating_mul(MOST_SKIPPED_PER_RUN)))
    };
    // Of a generator's inputs, a shorter one may yet come.
    let is_hopeless = match record.reach.most_bytes {
        Some(_) => record.skipped >= HOPELESS_SKIPS,
        None => record.reach.failures >= HOPELESS_FAILURES,
    };
    hunt.options.runs.is_some_and(is_spent) || (record.passed == 0 && is_hopeless)
}

fn take_note(hunt: &Hunt, ran: Ran) -> Option<End> {
    let mut record = hunt.record();
    let Ran::Tried(outcome, load) = ran else {
        record.skipped += 1;
        return None;
    };
    match (outcome, load) {
        (Ok(Tried::Failed(failure)), _) => {
            let rests_on_reference = failure.result.verdict.faults_output();
            return Some(End::Failed(failure, load.filter(|_| rests_on_reference)));
        }
        (Err(error), _) => return Some(End::Broken(error, load)),
        (Ok(Tried::Passed(_)), _) => {
            record.passed += 1;
            if let Some(Load::Bytes(bytes)) = load {
                record.reach.answered(bytes);
            }
        }
        (Ok(Tried::TooHard(failure)), Some(load)) => {
            record.skipped += 1;
            record.reach.failed(load, failure);
        }
        (Ok(Tried::Dropped(why) | Tried::TooHard(TooHard { why, .. })), _) => {
            record.dropped += 1;
            record.first_flaw.get_or_insert(why);
        }
    }
    None
}

/// Makes an input and tries it, unless it is past the reference's reach. `keep` is shown the input.
pub fn try_order(
    hunt: &Hunt,
    worker: &mut Worker,
    order: Order,
    cancel: &Cancel,
    keep: impl FnOnce(&[u8]),
) -> Result<Ran> {
    if !hunt.record().reach.covers(hunt.jury.load_of(order, &[])) {
        return Ok(Ran::Skipped);
    }
    let made = match hunt.jury.inputs.make(worker, order, cancel)? {
        Ok(made) => made,
        Err(why) => return Ok(Ran::of(hunt.flawed(why))),
    };
    keep(&made.input);
    let load = hunt.jury.load_of(order, &made.input);
    if made.shortfall.is_some() {
        hunt.record().shortfall = made.shortfall;
    }
    if !hunt.record().reach.covers(load) {
        return Ok(Ran::Skipped);
    }
    Ok(Ran::Tried(hunt.try_generated(worker, order, &made.input, cancel), Some(load)))
}
