//! Decides whether two streams of bytes say the same, in one pass and in bounded memory.
//!
//! Equal bytes are skipped in bulk. The rules of a mode apply only where the bytes differ.

mod gap;
pub mod json;
mod number;
pub mod order;
mod stream;
#[cfg(test)]
mod tests;
pub mod value;

use std::io::{self, Read};

use crate::model::{Comparison, Spacing};
use crate::text::is_space;
use gap::Gap;
pub use stream::Excerpt;
use stream::Stream;

/// Both sides around their first difference.
#[derive(Debug)]
pub struct Mismatch {
    pub expected: Excerpt,
    pub got: Excerpt,
}

/// Reads up to the first difference, and a little beyond.
pub fn compare(
    rules: &Comparison,
    expected: &mut dyn Read,
    got: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let mut streams = Streams { rules, expected: Stream::new(expected), got: Stream::new(got) };
    if rules.spacing != Spacing::Exact {
        streams.expected.skip_bom()?;
        if !rules.strict_bom {
            streams.got.skip_bom()?;
        }
    }
    if streams.matches()? {
        return Ok(None);
    }
    Ok(Some(Mismatch { expected: streams.expected.excerpt()?, got: streams.got.excerpt()? }))
}

pub fn same(rules: &Comparison, mut expected: &[u8], mut got: &[u8]) -> bool {
    matches!(compare(rules, &mut expected, &mut got), Ok(None))
}

struct Streams<'a> {
    rules: &'a Comparison,
    expected: Stream<'a>,
    got: Stream<'a>,
}

impl Streams<'_> {
    fn matches(&mut self) -> io::Result<bool> {
        loop {
            let (expected, got) = (self.expected.ahead()?, self.got.ahead()?);
            let common = common_prefix(expected, got);
            let (left, right) = (expected.get(common).copied(), got.get(common).copied());
            self.expected.advance(common);
            self.got.advance(common);
            // The end of a buffer is the end of its stream only if the buffer was empty.
            if common > 0 && (left.is_none() || right.is_none()) {
                continue;
            }
            if left.is_none() && right.is_none() {
                return Ok(true);
            }
            if !self.step_over(left, right)? {
                return Ok(false);
            }
        }
    }

    /// Moves past a difference in the next bytes, if the rules allow it.
    fn step_over(&mut self, expected: Option<u8>, got: Option<u8>) -> io::Result<bool> {
        let folded = |byte: Option<u8>| byte.map(|byte| byte.to_ascii_lowercase());
        if self.rules.ignore_case && folded(expected) == folded(got) {
            self.expected.advance(1);
            self.got.advance(1);
            return Ok(true);
        }
        let (left_gap, right_gap) = (expected.is_none_or(is_space), got.is_none_or(is_space));
        let between_tokens =
            (left_gap && right_gap) || ((left_gap || right_gap) && !self.in_token());
        match self.rules.spacing {
            Spacing::Lines => self.step_over_line_end(),
            Spacing::Spaces => self.step_over_gap(),
            Spacing::Tokens if between_tokens => {
                self.expected.skip_while(is_space)?;
                self.got.skip_while(is_space)?;
                Ok(self.expected.peek()?.is_some() == self.got.peek()?.is_some())
            }
            Spacing::Exact if between_tokens => Ok(false),
            Spacing::Tokens | Spacing::Exact => self.step_over_numbers(),
        }
    }

    fn in_token(&self) -> bool {
        self.expected.previous().is_some_and(|byte| !is_space(byte))
    }

    fn step_over_line_end(&mut self) -> io::Result<bool> {
        let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
        let is_blank_or_break = |byte| is_blank(byte) || byte == b'\n';
        let marks = (self.expected.position(), self.got.position());
        self.expected.skip_while(is_blank)?;
        self.got.skip_while(is_blank)?;
        match (self.expected.peek()?, self.got.peek()?) {
            (Some(b'\n'), Some(b'\n')) | (None, None) => return Ok(true),
            (None, Some(b'\n')) => self.got.skip_while(is_blank_or_break)?,
            (Some(b'\n'), None) => self.expected.skip_while(is_blank_or_break)?,
            _ => {}
        }
        if self.expected.peek()?.is_none() && self.got.peek()?.is_none() {
            return Ok(true);
        }
        self.expected.rewind(marks.0);
        self.got.rewind(marks.1);
        Ok(false)
    }

    fn step_over_gap(&mut self) -> io::Result<bool> {
        let marks = (self.expected.position(), self.got.position());
        let (expected, got) = (Gap::skip(&mut self.expected)?, Gap::skip(&mut self.got)?);
        let is_alike = match (self.expected.peek()?, self.got.peek()?) {
            (None, None) => true,
            (Some(_), Some(_)) => expected.stands_for(&got),
            _ => false,
        };
        if !is_alike {
            self.expected.rewind(marks.0);
            self.got.rewind(marks.1);
        }
        Ok(is_alike)
    }

    fn step_over_numbers(&mut self) -> io::Result<bool> {
        let Some(tolerance) = self.rules.tolerance else { return Ok(false) };
        let (Some((expected, left)), Some((got, right))) =
            (self.expected.token()?, self.got.token()?)
        else {
            return Ok(false);
        };
        let close = number::parse(expected)
            .zip(number::parse(got))
            .is_some_and(|(expected, got)| number::is_close(tolerance, expected, got));
        if close {
            self.expected.advance(left);
            self.got.advance(right);
        }
        Ok(close)
    }
}

/// The number of leading bytes that are equal.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1024;
    let length = a.len().min(b.len());
    let word = |bytes: &[u8], at: usize| {
        bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
    };
    let mut at = 0;
    while at + 8 <= length {
        // A word at a time finds a near difference quickly, and blocks a far one.
        let difference = word(a, at) ^ word(b, at);
        if difference != 0 {
            return at + difference.trailing_zeros() as usize / 8;
        }
        at += 8;
        while at % BLOCK == 128 && at + BLOCK <= length && a[at..at + BLOCK] == b[at..at + BLOCK] {
            at += BLOCK;
        }
    }
    at + a[at..].iter().zip(&b[at..]).take_while(|(x, y)| x == y).count()
}
