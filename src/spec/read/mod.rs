//! Reads an input strictly, as a stream.

mod json;
mod lines;
mod scanner;

use std::io::Read;

use super::fault::{Span, Stop, Unmet, Walked};
use super::layout::{Field, Kind, Layout, List, Mark, Open, Slot};
use super::print::Printer;
use super::state::{Progress, State};
use super::tape::Tape;
use super::value::{Number, Value, quoted};
use super::walk::{Source, walk};
use crate::error::{Cancelled, Error, Result};
use crate::model::Cancel;
use crate::model::units::show_size;
use crate::text;
use scanner::{FURTHEST_LOOK, Scanner};

/// A spec can repeat steps that read nothing. So many turns are allowed beyond a few for each byte.
const IDLE_TURNS: u64 = 10_000_000;

const LONGEST_NUMBER: usize = 50;

/// Why an input is not valid.
pub struct Refusal {
    pub line: usize,
    pub why: String,
    pub constraint: Option<Span>,
}

struct Reader<'a> {
    layout: &'a Layout,
    scanner: Scanner<'a>,
    cancel: &'a Cancel,
    turns: u64,
    line: usize,
    /// The line to blame. A condition is checked after the end of its line was read.
    last_line: usize,
    is_after_value: bool,
    /// The rest of the JSON string that is being read, backwards.
    characters: Vec<char>,
}

pub fn read(
    layout: &Layout,
    input: &mut dyn Read,
    tape: Option<&mut Tape>,
    cancel: &Cancel,
) -> Result<Option<Refusal>> {
    let mut reader = Reader {
        layout,
        scanner: Scanner::new(input),
        cancel,
        turns: 0,
        line: 1,
        last_line: 1,
        is_after_value: false,
        characters: Vec::new(),
    };
    let refusal = match walk(layout, &mut reader, tape) {
        Ok(()) => reader.surplus().map(|why| (why, None)),
        Err(Stop::Unmet(unmet)) => {
            let Unmet { span, why } = *unmet;
            Some((why, Some(span)))
        }
        Err(Stop::Cancelled) => return Err(Cancelled.into()),
        Err(Stop::TooLarge(_) | Stop::GaveUp) => unreachable!("only a generator stops so"),
    };
    if let Some(error) = reader.scanner.failure {
        return Err(Error::from(error).context("cannot read an input"));
    }
    let line = reader.last_line;
    if reader.scanner.looked_too_far {
        let most = show_size(FURTHEST_LOOK as u64);
        let why = format!("a word, or a list with no stated length, is longer than {most}");
        return Ok(Some(Refusal { line, why, constraint: None }));
    }
    Ok(refusal.map(|(why, constraint)| Refusal { line, why, constraint }))
}

impl Reader<'_> {
    fn surplus(&mut self) -> Option<String> {
        if self.layout.is_json {
            self.skip_blanks();
        }
        self.last_line = self.line;
        let found = self.scanner.peek(0).is_some().then(|| self.upcoming())?;
        Some(format!("expected the end of the input, and found {found}"))
    }

    #[cold]
    fn expected(&mut self, what: &str, span: Span) -> Stop {
        self.last_line = self.line;
        span.unmet(format!("expected {what}, and found {}", self.upcoming()))
    }

    /// What comes next, in words.
    fn upcoming(&mut self) -> String {
        self.scanner.peek(60);
        let ahead = self.scanner.ahead(60);
        let words = match ahead {
            [] => "the end of the input",
            [b'\n', ..] if !self.is_after_value => "an empty line",
            [b'\n', ..] => "the end of the line",
            [b'\r', ..] => "a carriage return",
            [b'\t', ..] => "a tab",
            [b' '] | [b' ', b'\n', ..] => "a space at the end of the line",
            _ => {
                let line = ahead.split(|&byte| byte == b'\n').next().unwrap_or_default();
                return match line.strip_prefix(b" ") {
                    Some(rest) if self.is_after_value => quoted(&text::escape_invalid(rest)),
                    Some(_) => "an extra space".to_owned(),
                    None => quoted(&text::escape_invalid(line)),
                };
            }
        };
        words.to_owned()
    }

    /// A number is known to be wrong long before an endless one ends.
    fn token_length(&mut self, field: &Field, is_end: impl Fn(u8) -> bool) -> usize {
        if field.sorts().words {
            return self.scanner.find(0, is_end);
        }
        self.scanner.peek(LONGEST_NUMBER);
        let ahead = self.scanner.ahead(LONGEST_NUMBER);
        ahead.iter().position(|&byte| is_end(byte)).unwrap_or(ahead.len())
    }

    /// The next `length` bytes as a value of the field.
    fn take_token(&mut self, length: usize, field: &Field, state: &State) -> Walked<Value> {
        let value = parse(self.scanner.ahead(length), field, state);
        self.scanner.skip(length);
        self.is_after_value = true;
        value
    }
}

fn parse(token: &[u8], field: &Field, state: &State) -> Walked<Value> {
    let sorts = field.sorts();
    let refuse = |words: &str| {
        let token = quoted(&text::escape_invalid(token));
        Err(field.span.unmet(format!("{} is {token}, {words}", state.name_of(field))))
    };
    let number = if sorts.numbers { Number::parse(token) } else { None };
    match (number, field.places.clone().into_inner()) {
        (Some((number, places)), _) if field.places.contains(&places) => Ok(Value::Number(number)),
        _ if sorts.words => match str::from_utf8(token) {
            Ok(word) => Ok(Value::text(word)),
            Err(_) => refuse("which is not UTF-8"),
        },
        (None, _)
            if str::from_utf8(token)
                .is_ok_and(|it| it.parse::<f64>().is_ok_and(f64::is_finite)) =>
        {
            refuse(
                "which is not written plainly in at most 36 digits, with no `+`, exponent or leading zero",
            )
        }
        (_, (_, 0)) => refuse("which is no integer"),
        (None, _) => refuse("which is no number"),
        (_, (least, most)) if least == most => {
            refuse(&format!("and must have {most} decimal places"))
        }
        (_, (least, most)) => refuse(&format!("and must have {least} to {most} decimal places")),
    }
}

impl Source for Reader<'_> {
    fn value(&mut self, _: Slot, field: &Field, state: &State, _: usize) -> Walked<Value> {
        let value = if self.layout.is_json {
            self.json_value(field, state)
        } else {
            self.plain_value(field, state)
        };
        self.last_line = self.line;
        value
    }

    fn kind(&mut self, span: Span, kinds: &[Kind], state: &State, _: usize) -> Walked<usize> {
        self.kind_of_line(kinds, state)
            .ok_or_else(|| self.expected("a line of one of these kinds", span))
    }

    fn printer(&mut self) -> Option<&mut Printer> {
        None
    }

    fn mark(&mut self, mark: Mark, span: Span) -> Walked<()> {
        if self.layout.is_json {
            self.json_mark(mark, span)?
        } else {
            self.plain_mark(mark, span)?
        }
        self.is_after_value = mark.ends_value();
        Ok(())
    }

    fn is_over(&mut self, open: &Open, span: Span) -> Walked<bool> {
        let is_at_end = self.scanner.peek(0).is_none();
        let Some(last_line) = &open.until else { return Ok(is_at_end) };
        if is_at_end {
            return Err(self.expected(&format!("the line {}", quoted(last_line)), span));
        }
        let length = last_line.len();
        let is_last = self.scanner.peek(length).is_none_or(|byte| byte == b'\n')
            && self.scanner.ahead(length) == last_line.as_bytes();
        if is_last {
            self.scanner.skip(length);
            self.mark(Mark::EndLine, span)?;
        }
        Ok(is_last)
    }

    fn advance(&mut self, list: &List, _: &Progress) -> Walked<()> {
        self.turns += 1;
        if self.turns.is_multiple_of(4096) {
            self.cancel.check()?;
            if self.turns > IDLE_TURNS + 32 * self.scanner.consumed() {
                return Err(list.span.unmet("this is repeated on and on, and reads nothing"));
            }
        }
        Ok(())
    }
}
