//! Which inputs a brute force can still answer in time.

use crate::error::Error;
use crate::spec::{Style, Wish};
use crate::text;

/// What makes an input hard for a reference.
#[derive(Clone, Copy)]
pub enum Load {
    /// A spec made it for this wish.
    Wished(Wish),
    /// Of any other input, only its length is known.
    Bytes(usize),
}

#[derive(Default)]
pub struct Reach {
    /// The least size that was too much, whatever the values, and with values of any magnitude.
    size_limit: Option<u64>,
    wide_size_limit: Option<u64>,
    /// The longest input that is still tried.
    pub most_bytes: Option<usize>,
    longest_answered: usize,
    pub failures: usize,
    pub smallest_failure: Option<TooHard>,
}

/// An input on which the reference ran out of time or memory.
#[derive(Clone)]
pub struct TooHard {
    pub why: Error,
    pub bytes: usize,
    pub first_line: String,
}

impl TooHard {
    pub fn new(why: Error, input: &[u8]) -> Self {
        let start = text::escape_invalid(&input[..input.len().min(200)]);
        let first_line = text::clip(start.lines().next().unwrap_or_default(), 30).into_owned();
        Self { why, bytes: input.len(), first_line }
    }
}

impl Reach {
    pub fn covers(&self, load: Load) -> bool {
        match load {
            // With nothing smaller to turn to, the smallest is always worth another try.
            Load::Wished(Wish { size: 1, style: Style::Modest, .. }) => true,
            Load::Wished(Wish { size, style, .. }) => {
                let limit =
                    if style == Style::Modest { self.size_limit } else { self.wide_size_limit };
                limit.is_none_or(|limit| size < limit)
            }
            Load::Bytes(bytes) => self.most_bytes.is_none_or(|most| bytes <= most),
        }
    }

    pub fn answered(&mut self, bytes: usize) {
        self.longest_answered = self.longest_answered.max(bytes);
    }

    pub fn failed(&mut self, load: Load, failure: TooHard) {
        let lower = |limit: &mut Option<u64>, size: u64| {
            *limit = Some(limit.map_or(size, |it| it.min(size)))
        };
        match load {
            Load::Wished(Wish { size, style, .. }) => {
                lower(&mut self.wide_size_limit, size);
                if style == Style::Modest {
                    lower(&mut self.size_limit, size);
                }
            }
            // Each failure costs the whole time limit, so the step back is a long one.
            Load::Bytes(bytes) => {
                let most = self.longest_answered.max(bytes / 2);
                self.most_bytes = Some(self.most_bytes.map_or(most, |it| it.min(most)));
            }
        }
        self.failures += 1;
        if self.smallest_failure.as_ref().is_none_or(|smallest| failure.bytes < smallest.bytes) {
            self.smallest_failure = Some(failure);
        }
    }
}
