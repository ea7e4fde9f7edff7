//! An input as a function's arguments. As everywhere, JSON may be spaced in any way.

use super::{Reader, parse};
use crate::spec::fault::{Span, Walked};
use crate::spec::layout::{Field, Form, Mark, Measure};
use crate::spec::state::State;
use crate::spec::value::Value;
use crate::text::is_space;

const NULL: &[u8] = b"null";

fn ends_token(byte: u8) -> bool {
    is_space(byte) || b",[]\"".contains(&byte)
}

impl Reader<'_> {
    pub(super) fn json_value(&mut self, field: &Field, state: &State) -> Walked<Value> {
        let value = match field.form() {
            Some(Form::Length(Measure::Json(depth))) => Some(Value::whole(self.length(depth))),
            Some(Form::Nulls) => Some(Value::whole(self.take_nulls())),
            Some(Form::Character) => self.characters.pop().map(Value::Char),
            _ if !self.take_comma() => None,
            Some(Form::JsonString) => {
                let word = self.take_string();
                word.map(|word| parse(word.as_bytes(), field, state)).transpose()?
            }
            _ => match self.token_length(field, ends_token) {
                0 => None,
                length => Some(self.take_token(length, field, state)?),
            },
        };
        value.ok_or_else(|| self.expected(&state.name_of(field), field.span))
    }

    pub(super) fn json_mark(&mut self, mark: Mark, span: Span) -> Walked<()> {
        let (is_there, what) = match mark {
            Mark::EndLine => return Ok(()),
            Mark::OpenArray => (self.take_comma() && self.scanner.take_if(b'['), "an array"),
            Mark::CloseArray | Mark::CloseTree => {
                if mark == Mark::CloseTree {
                    self.take_nulls();
                }
                self.skip_blanks();
                (self.scanner.take_if(b']'), "the end of the array")
            }
            Mark::OpenString => {
                let word = if self.take_comma() { self.take_string() } else { None };
                self.characters = word.iter().flat_map(|word| word.chars().rev()).collect();
                (word.is_some(), "a string")
            }
            Mark::CloseString if self.characters.is_empty() => return Ok(()),
            Mark::CloseString => return Err(span.unmet("the string is too long")),
        };
        if is_there { Ok(()) } else { Err(self.expected(what, span)) }
    }

    pub(super) fn skip_blanks(&mut self) {
        while let Some(blank) = self.scanner.peek(0).filter(|&byte| is_space(byte)) {
            self.line += usize::from(blank == b'\n');
            self.scanner.skip(1);
        }
    }

    /// Goes to where the next value starts. False if the comma before it is missing.
    fn take_comma(&mut self) -> bool {
        self.skip_blanks();
        self.is_after_value = self.is_after_value && !self.scanner.take_if(b',');
        self.skip_blanks();
        !self.is_after_value
    }

    /// The offset of the next value, or of the end of its array.
    fn next_value(&mut self, offset: usize) -> usize {
        self.scanner.find(offset, |byte| !is_space(byte) && byte != b',')
    }

    fn is_null_at(&mut self, offset: usize) -> bool {
        (offset..).zip(NULL).all(|(offset, &byte)| self.scanner.peek(offset) == Some(byte))
    }

    fn take_nulls(&mut self) -> i128 {
        let mut nulls = 0;
        while let offset = self.next_value(0)
            && self.is_null_at(offset)
            && self.take_comma()
            && self.is_null_at(0)
        {
            self.scanner.skip(NULL.len());
            (self.is_after_value, nulls) = (true, nulls + 1);
        }
        nulls
    }

    /// The string at `offset`, and the offset after it.
    fn string_at(&mut self, offset: usize) -> Option<(String, usize)> {
        self.scanner.peek(offset).filter(|&byte| byte == b'"')?;
        let mut end = offset + 1;
        loop {
            end = self.scanner.find(end, |byte| byte == b'"' || byte == b'\\');
            if self.scanner.peek(end)? == b'"' {
                let word = serde_json::from_slice(&self.scanner.ahead(end + 1)[offset..]).ok()?;
                return Some((word, end + 1));
            }
            end += 2;
        }
    }

    fn take_string(&mut self) -> Option<String> {
        let (word, end) = self.string_at(0)?;
        self.scanner.skip(end);
        self.is_after_value = true;
        Some(word)
    }

    /// Of the next array or string, or of the first one that is `depth` arrays inside it. A tree's
    /// `null`s do not count.
    fn length(&mut self, depth: usize) -> i128 {
        let mut offset = self.next_value(0);
        for _ in 0..depth {
            if self.scanner.peek(offset) == Some(b'[') {
                offset = self.next_value(offset + 1);
            }
        }
        if let Some((word, _)) = self.string_at(offset) {
            return word.chars().count() as i128;
        }
        let (mut items, mut open) = (0, 0);
        loop {
            let byte = self.scanner.peek(offset);
            if open == 1 && byte.is_some_and(|byte| byte != b']') && !self.is_null_at(offset) {
                items += 1;
            }
            let end = match byte {
                Some(b'[') => {
                    open += 1;
                    offset + 1
                }
                Some(b']') if open > 1 => {
                    open -= 1;
                    offset + 1
                }
                Some(b'"') => self.string_at(offset).map_or(offset + 1, |(_, end)| end),
                Some(byte) if byte != b']' && open > 0 => self.scanner.find(offset + 1, ends_token),
                _ => return items,
            };
            offset = self.next_value(end);
        }
    }
}
