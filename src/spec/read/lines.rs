//! An input as lines of tokens, with one space between them.

use super::{Reader, parse};
use crate::spec::fault::{Span, Walked};
use crate::spec::layout::{Field, Form, Kind, Mark, Measure, Sign};
use crate::spec::state::State;
use crate::spec::value::Value;
use crate::text;

fn ends_token(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Reader<'_> {
    pub(super) fn plain_value(&mut self, field: &Field, state: &State) -> Walked<Value> {
        let length = match field.form() {
            Some(Form::Length(measure)) => return Ok(Value::whole(self.measure(measure) as i128)),
            Some(Form::Character) => {
                let is_there = self.scanner.peek(0).is_some_and(|byte| !ends_line(byte));
                let is_inside = text::is_inside_character;
                if is_there { self.scanner.find(1, |byte| !is_inside(byte)) } else { 0 }
            }
            _ if self.is_after_value && !self.take_space() => 0,
            Some(Form::RestOfLine) if self.scanner.peek(0).is_some() => {
                let length = self.scanner.find(0, ends_line);
                return self.take_token(length, field, state);
            }
            _ => self.token_length(field, ends_token),
        };
        if length == 0 {
            return Err(self.expected(&state.name_of(field), field.span));
        }
        self.take_token(length, field, state)
    }

    fn take_space(&mut self) -> bool {
        self.is_after_value = !self.scanner.take_if(b' ');
        !self.is_after_value
    }

    pub(super) fn plain_mark(&mut self, mark: Mark, span: Span) -> Walked<()> {
        match mark {
            Mark::EndLine if self.scanner.take_if(b'\n') => {
                (self.last_line, self.line) = (self.line, self.line + 1);
                Ok(())
            }
            Mark::EndLine => Err(self.expected("the end of the line", span)),
            Mark::OpenString if self.is_after_value && !self.take_space() => {
                Err(self.expected("a string", span))
            }
            _ => Ok(()),
        }
    }

    fn measure(&mut self, measure: Measure) -> usize {
        let space = usize::from(self.is_after_value);
        let end = match measure {
            Measure::Tokens(width) => {
                return text::tokens(self.scanner.line()).count().div_ceil(width);
            }
            _ if self.scanner.peek(0).is_none_or(ends_line) => return 0,
            Measure::Word => self.scanner.find(space, ends_token),
            _ => self.scanner.find(space, ends_line),
        };
        let bytes = self.scanner.ahead(end).iter().skip(space);
        bytes.filter(|&&byte| !text::is_inside_character(byte)).count()
    }

    pub(super) fn kind_of_line(&mut self, kinds: &[Kind], state: &State) -> Option<usize> {
        self.scanner.peek(0)?;
        let line = self.scanner.line();
        let fits = |sign: &Sign| match sign {
            Sign::Width(width) => text::tokens(line).count() == *width,
            Sign::Token { position, slot, among } => text::tokens(line)
                .nth(*position)
                .and_then(|token| parse(token, &self.layout.fields[*slot], state).ok())
                .is_some_and(|value| among.contains(&value, state)),
        };
        kinds.iter().position(|kind| kind.signs.iter().all(fits))
    }
}
