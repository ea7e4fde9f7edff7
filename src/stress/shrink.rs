//! Makes a failing input small enough to trace by hand.
//!
//! Every step is valid and fails with the same verdict. The steps depend only on the seed, so
//! the result is the same at any number of workers, unless time runs out first.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use super::Counterexample;
use super::cuts::{Candidate, cuts};
use super::hunt::{Hunt, Tried};
use super::inputs::Order;
use super::numbers;
use crate::error::Result;
use crate::grade::Worker;
use crate::model::Cancel;
use crate::random::Random;
use crate::spec::{Edit, Parsed};

/// How many fresh inputs the generator is asked for, in the hope of a smaller failure.
const FRESH_INPUTS: usize = 400;
/// The most stirred inputs to try before a dead end is accepted.
const MOST_STIRS: usize = 4000;
/// A spec's edits leave fewer dead ends, and each of those tries costs processes.
const MOST_WITH_SPEC: usize = 80;

/// An input that is only made when its turn comes. `None` is one that cannot be valid.
type Step<'a> = Box<dyn Fn() -> Option<Vec<u8>> + Sync + 'a>;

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
    cancel: &Cancel,
) -> (Counterexample, Option<Unfinished>) {
    let (budget, in_time) = (hunt.options.shrink_time, cancel.child());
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

/// A spec knows the input's structure. Without one, that is guessed at.
fn cuts_of<'a>(text: &'a str, parsed: Option<&'a Parsed>) -> Vec<Step<'a>> {
    parsed.map_or_else(|| guessed(cuts(text)), |parsed| edited(parsed, parsed.cuts()))
}

fn edited<'a>(parsed: &'a Parsed, edits: Vec<Edit>) -> Vec<Step<'a>> {
    edits.into_iter().map(|edit| Box::new(move || parsed.edited(&edit)) as Step).collect()
}

fn guessed(candidates: Vec<Candidate<'_>>) -> Vec<Step<'_>> {
    candidates.into_iter().map(|it| Box::new(move || Some(it().into_bytes())) as Step).collect()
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

impl<'a> Shrinker<'a> {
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

    /// The input taken apart, if there is a spec that allows it.
    fn parse(&self, input: &[u8]) -> Result<Option<Parsed<'a>>> {
        Ok(self.hunt.spec().map(|spec| spec.parse(input, self.cancel)).transpose()?.flatten())
    }

    /// Of two inputs of one size, the less odd is the simpler.
    fn oddness(&self, input: &[u8]) -> Result<u64> {
        Ok(self.parse(input)?.map_or(0, |parsed| parsed.oddness()))
    }

    /// Takes cuts and simpler values until none of them helps.
    fn descend(&mut self) -> Result<()> {
        let mut resume = 0;
        loop {
            let (text, parsed) = (self.text(), self.parse(&self.best.input)?);
            let mut candidates = cuts_of(&text, parsed.as_ref());
            candidates.extend(match &parsed {
                Some(parsed) => edited(parsed, parsed.changes()),
                None => guessed(numbers::simpler(&text)),
            });
            // Going on from the last success keeps a long input from being tried over and over.
            let count = candidates.len();
            let found = self.improve(count, |_, index| candidates[(resume + index) % count]())?;
            let Some(index) = found else { return Ok(()) };
            resume = (resume + index) % count;
        }
    }

    fn ask_generator(&mut self, asked: usize, largest: u64) -> Result<Option<usize>> {
        let (hunt, cancel) = (self.hunt, self.cancel);
        let mut wishes = hunt.inputs.wishes();
        wishes.retain(|wish| wish.size <= largest);
        let most = if hunt.spec().is_some() { MOST_WITH_SPEC } else { FRESH_INPUTS };
        self.improve(most.saturating_sub(asked), |worker, index| {
            let number = asked + index;
            let wish = wishes[number * wishes.len() / most];
            let order = Order { number: usize::MAX - number, wish };
            Some(hunt.inputs.make(worker, order, cancel).ok()?.ok()?.input)
        })
    }

    /// Gets out of a dead end: a cut that loses the failure may find it again with its numbers moved.
    fn stir(&mut self) -> Result<bool> {
        let (text, parsed, seed) =
            (self.text(), self.parse(&self.best.input)?, self.hunt.options.seed);
        let most = if parsed.is_some() { MOST_WITH_SPEC } else { MOST_STIRS };
        let cuts = cuts_of(&text, parsed.as_ref());
        let valid = cuts.iter().filter_map(|cut| cut()).filter(|cut| self.known(cut) == Some(true));
        let bases: Vec<_> = valid.map(|cut| String::from_utf8_lossy(&cut).into_owned()).collect();
        let tries =
            if bases.is_empty() { 0 } else { (numbers::spans(&text).len().pow(3) / 2).min(most) };
        let found = self.improve(tries, |_, index| {
            let mut random = Random::new(seed, index);
            // The smallest cuts come last, and are the likeliest to keep what matters.
            let base = random.below(bases.len()).max(random.below(bases.len()));
            Some(numbers::stir(&bases[base], &text, &mut random).into_bytes())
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
        make: impl Fn(&mut Worker, usize) -> Option<Vec<u8>> + Sync,
    ) -> Result<Option<usize>> {
        let hunt = self.hunt;
        let size_of = |input: &[u8]| numbers::size(&String::from_utf8_lossy(input));
        let (size, oddness) = (size_of(&self.best.input), self.oddness(&self.best.input)?);
        let is_simpler = |input: &[u8]| match size_of(input).cmp(&size) {
            Ordering::Equal => self.oddness(input).map(|own| own < oddness),
            order => Ok(order.is_lt()),
        };
        let found = hunt.grader.first(count, self.cancel, |worker, index, cancel| {
            let Some(input) = make(worker, index) else { return Ok(None) };
            if input.len() > self.best.input.len()
                || self.known(&input).is_some()
                || !is_simpler(&input)?
            {
                return Ok(None);
            }
            let is_valid = hunt.is_valid(worker, &input, cancel)?;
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
