//! Makes inputs that a spec allows, and that are likely to break programs.
//!
//! A seed's input is part of users' problems, so nothing here may change what a seed gives. All of
//! it is integer arithmetic, which is the same on every machine.

mod draw;
mod graphs;
mod mood;
mod plan;
mod schedule;
mod source;

use std::fmt;

use super::fault::{Span, Stop, Unmet};
use super::layout::Layout;
use super::walk::walk;
use crate::error::{Cancelled, Result};
use crate::model::Cancel;
use crate::model::units::{MIB, show_size};
use crate::random::Random;
pub use schedule::{Schedule, Slant, Style, Wish};
use source::Generator;

/// The most items of all lists of one input, and its most bytes.
const MOST_ITEMS: usize = 10_000_000;
const MOST_BYTES: u64 = 256 * MIB;

const MOST_ATTEMPTS: u32 = 400;
/// After so much work the attempts are small, and after as much again there are none.
const MUCH_WORK: usize = 4_000_000;
const SMALL: u64 = 100;

pub struct Made {
    pub input: Vec<u8>,
    pub shortfall: Option<Shortfall>,
}

/// What kept an input smaller than its wish and its spec allow.
#[derive(Clone, Copy)]
pub enum Shortfall {
    Limit,
    Constraints,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Limit => write!(
                f,
                "the spec allows larger inputs than were made, which hold at most {}; `total at most` bounds a sum",
                limit_in_words()
            ),
            Self::Constraints => f.write_str(
                "no input with the largest counts was found; if there is one, say the conditions with ranges and rules",
            ),
        }
    }
}

pub fn limit_in_words() -> String {
    format!("{} million values and {}", MOST_ITEMS / 1_000_000, show_size(MOST_BYTES))
}

/// Why no input came of a wish.
pub enum Unmade {
    Unmet(Unmet),
    TooLarge(Span),
}

pub fn generate(
    layout: &Layout,
    seed: u64,
    wish: Wish,
    cancel: &Cancel,
) -> Result<Result<Made, Unmade>> {
    let (mut work, mut obstacles, mut largest) = (0, Vec::new(), u64::MAX);
    let (mut too_large, mut work_when_small, mut count_aimed_at) = (None, None, 0);
    let start =
        |attempt, wish| Generator::new(layout, Random::new(seed, attempt as usize), wish, cancel);
    for attempt in 0..MOST_ATTEMPTS {
        let attempt_wish = wish.for_attempt(attempt, largest);
        let mut generator = start(attempt, attempt_wish);
        match walk(layout, &mut generator, None) {
            Ok(()) => {
                let has_retreated = wish.style == Style::Largest
                    && count_aimed_at > SMALL.max(generator.largest_count.saturating_mul(2));
                let shortfall = if generator.met_the_limit() || too_large.is_some() {
                    Some(Shortfall::Limit)
                } else {
                    has_retreated.then_some(Shortfall::Constraints)
                };
                return Ok(Ok(Made { input: generator.printer.bytes, shortfall }));
            }
            Err(Stop::Cancelled) => return Err(Cancelled.into()),
            Err(Stop::TooLarge(span)) => {
                too_large = Some(span);
                largest = (generator.largest_count * 2 / 3).max(1);
            }
            Err(stop) => obstacles
                .extend(generator.obstacle(stop).map(|it| (it.span.end, attempt, attempt_wish))),
        }
        cancel.check()?;
        count_aimed_at = count_aimed_at.max(generator.largest_count);
        work += generator.work();
        match work_when_small {
            Some(before) if work > before + MUCH_WORK => break,
            None if work > MUCH_WORK => {
                (work_when_small, largest) = (Some(work), largest.min(SMALL))
            }
            _ => {}
        }
    }
    // The constraint that was reached last is the one that all the others let through.
    let furthest =
        obstacles.into_iter().max_by_key(|(end, ..)| *end).and_then(|(_, attempt, wish)| {
            let mut generator = start(attempt, wish);
            generator.wants_reasons = true;
            let stop = walk(layout, &mut generator, None).err()?;
            generator.obstacle(stop)
        });
    cancel.check()?;
    let unmade = furthest.map(Unmade::Unmet).or(too_large.map(Unmade::TooLarge));
    Ok(Err(unmade.expect("every attempt fails for a reason")))
}

/// A list that is too long by itself, or whose smallest form is.
pub fn overlong_list(layout: &Layout) -> Option<Span> {
    let most = MOST_ITEMS as i128;
    layout.lists.iter().find_map(|list| {
        let around = std::iter::successors(Some(list), |list| Some(&layout.lists[list.outer?]));
        let least = around.map(|list| list.extent().0).fold(1, i128::saturating_mul);
        (least > most || list.extents.iter().any(|&(_, high)| high > most)).then_some(list.span)
    })
}
