//! Makes a failing input small enough to trace by hand.
//!
//! Every step is valid and fails with the same verdict. The steps depend only on the seed, so
//! the result is the same at any number of workers, unless time runs out first.

use std::collections::HashMap;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use super::Counterexample;
use super::cuts::cuts;
use super::hunt::{Hunt, Tried};
use super::numbers::{self, Random};
use crate::error::{Error, Result};
use crate::grade::Worker;
use crate::model::Cancel;

/// How many fresh inputs the generator is asked for, in the hope of a smaller failure.
const FRESH_INPUTS: usize = 400;
/// The most stirred inputs to try before a dead end is accepted.
const MOST_STIRS: usize = 4000;

/// Why a smaller input may be left to find.
#[derive(Clone, Copy)]
pub enum Unfinished {
    Interrupted,
    NoValidator,
    OutOfTime,
}

struct Shrinker<'a> {
    hunt: &'a Hunt<'a>,
    cancel: &'a Cancel,
    best: Counterexample,
    /// The inputs that were tried and were no use, and whether each was valid.
    useless: Mutex<HashMap<blake3::Hash, bool>>,
}

/// `size` is the `{size}` that the first failure was generated with.
pub fn shrink(
    hunt: &Hunt,
    first: Counterexample,
    size: u64,
    budget: Duration,
    cancel: &Cancel,
) -> (Counterexample, Option<Unfinished>) {
    let in_time = cancel.child();
    let mut shrinker = Shrinker { hunt, cancel: &in_time, best: first, useless: Mutex::default() };
    let finished =
        !budget.is_zero() && cancelling_after(budget, &in_time, || shrinker.run(size)).is_ok();
    let unfinished = if cancel.is_requested() {
        Some(Unfinished::Interrupted)
    } else if budget.is_zero() {
        None
    } else if hunt.validators.is_empty() {
        Some(Unfinished::NoValidator)
    } else {
        (!finished).then_some(Unfinished::OutOfTime)
    };
    (shrinker.best, unfinished)
}

/// Does `work`, and requests `cancel` if that takes longer than `time`.
fn cancelling_after<T>(time: Duration, cancel: &Cancel, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        // The timer wakes early when the sender is dropped.
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            if done.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                cancel.request();
            }
        });
        work()
    })
}

impl Shrinker<'_> {
    fn run(&mut self, size: u64) -> Result<()> {
        // Only a validator can vouch for an input that the generator did not make.
        let can_edit = !self.hunt.validators.is_empty() && str::from_utf8(&self.best.input).is_ok();
        if can_edit {
            self.descend()?;
        }
        let mut asked = 0;
        while let Some(index) = self.ask_generator(asked, size)? {
            asked += index + 1;
            if can_edit {
                self.descend()?;
            }
        }
        while can_edit && self.stir()? {
            self.descend()?;
        }
        Ok(())
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.best.input).into_owned()
    }

    /// Takes cuts and simpler numbers until none of them helps.
    fn descend(&mut self) -> Result<()> {
        let mut resume = 0;
        loop {
            let text = self.text();
            let mut candidates = cuts(&text);
            candidates.extend(numbers::simpler(&text));
            // Going on from the last success keeps a long input from being tried over and over.
            let count = candidates.len();
            let found = self.improve(count, |_, index| {
                Ok(candidates[(resume + index) % count]().into_bytes())
            })?;
            let Some(index) = found else { return Ok(()) };
            resume = (resume + index) % count;
        }
    }

    fn ask_generator(&mut self, asked: usize, largest: u64) -> Result<Option<usize>> {
        let (hunt, cancel) = (self.hunt, self.cancel);
        let sizes: Vec<_> = hunt.sizes.iter().copied().filter(|&size| size <= largest).collect();
        self.improve(FRESH_INPUTS.saturating_sub(asked), |worker, index| {
            let number = asked + index;
            let size = sizes[number * sizes.len() / FRESH_INPUTS];
            let call = hunt.generator_call(usize::MAX - number, size);
            let (generator, args) = call.ok_or_else(|| Error::new("there is no generator"))?;
            worker.generate(generator, &args, cancel)?
        })
    }

    /// Gets out of a dead end: a cut that loses the failure may find it again with its numbers moved.
    fn stir(&mut self) -> Result<bool> {
        let (text, seed) = (self.text(), self.hunt.seed);
        let is_valid = |cut: &String| self.known(cut.as_bytes()) == Some(true);
        let bases: Vec<_> = cuts(&text).iter().map(|cut| cut()).filter(is_valid).collect();
        let tries = if bases.is_empty() {
            0
        } else {
            (numbers::spans(&text).len().pow(3) / 2).min(MOST_STIRS)
        };
        let found = self.improve(tries, |_, index| {
            let mut random = Random::new(seed, index);
            // The smallest cuts come last, and are the likeliest to keep what matters.
            let base = random.below(bases.len()).max(random.below(bases.len()));
            Ok(numbers::stir(&bases[base], &text, &mut random).into_bytes())
        })?;
        Ok(found.is_some())
    }

    /// For an input that was tried and was no use, whether it was valid.
    fn known(&self, input: &[u8]) -> Option<bool> {
        self.useless
            .lock()
            .expect("no holder of the lock panics")
            .get(&blake3::hash(input))
            .copied()
    }

    /// Adopts the first of `count` inputs that is smaller and fails alike, and returns its number.
    fn improve(
        &mut self,
        count: usize,
        make: impl Fn(&mut Worker, usize) -> Result<Vec<u8>> + Sync,
    ) -> Result<Option<usize>> {
        let (hunt, to_beat) = (self.hunt, numbers::size(&self.text()));
        let found = hunt.grader.first(count, self.cancel, |worker, index, cancel| {
            let Ok(input) = make(worker, index) else { return Ok(None) };
            if numbers::size(&String::from_utf8_lossy(&input)) >= to_beat
                || self.known(&input).is_some()
            {
                return Ok(None);
            }
            let is_valid =
                worker.validate(&hunt.validators, &hunt.case_of(&input), cancel)?.is_none();
            let alike = match is_valid.then(|| hunt.try_input(worker, &input, cancel)) {
                Some(Ok(Tried::Failed(it))) if it.result.verdict == self.best.result.verdict => {
                    Some(*it)
                }
                _ => None,
            };
            if alike.is_none() && !cancel.is_requested() {
                self.useless
                    .lock()
                    .expect("no holder of the lock panics")
                    .insert(blake3::hash(&input), is_valid);
            }
            Ok(alike)
        })?;
        let Some((index, smaller)) = found else { return Ok(None) };
        self.best = smaller;
        Ok(Some(index))
    }
}
