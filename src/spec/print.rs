//! Writes values as lines of tokens, or as JSON.

use super::layout::{Field, Form, Mark};
use super::value::Value;

pub struct Printer {
    pub bytes: Vec<u8>,
    is_json: bool,
    /// Whether the next value needs a separator before it.
    is_after_value: bool,
}

#[derive(Clone, Copy)]
pub struct Position {
    length: usize,
    is_after_value: bool,
}

impl Printer {
    pub fn new(is_json: bool) -> Self {
        Self { bytes: Vec::new(), is_json, is_after_value: false }
    }

    pub fn position(&self) -> Position {
        Position { length: self.bytes.len(), is_after_value: self.is_after_value }
    }

    pub fn rewind(&mut self, to: Position) {
        self.bytes.truncate(to.length);
        self.is_after_value = to.is_after_value;
    }

    pub fn line_at(&self, start: Position) -> &[u8] {
        self.bytes[start.length..].split(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    pub fn line(&mut self, line: &str) {
        self.bytes.extend_from_slice(line.as_bytes());
        self.mark(Mark::EndLine);
    }

    pub fn mark(&mut self, mark: Mark) {
        if matches!(mark, Mark::OpenArray | Mark::OpenString) {
            self.separate();
        }
        match mark {
            Mark::EndLine => self.bytes.push(b'\n'),
            Mark::OpenArray => self.bytes.push(b'['),
            Mark::CloseArray | Mark::CloseTree => self.bytes.push(b']'),
            Mark::OpenString | Mark::CloseString => self.bytes.extend(self.is_json.then_some(b'"')),
        }
        self.is_after_value = mark.ends_value();
    }

    pub fn value(&mut self, field: &Field, value: &Value) {
        match field.form() {
            Some(Form::Token | Form::RestOfLine) => {
                self.separate();
                self.plain(field, value);
            }
            Some(Form::JsonString) => {
                self.mark(Mark::OpenString);
                self.escaped(field, value);
                self.mark(Mark::CloseString);
            }
            Some(Form::Character) if self.is_json => self.escaped(field, value),
            Some(Form::Character) => self.plain(field, value),
            Some(Form::Nulls) => {
                for _ in 0..value.number().map_or(0, |nulls| nulls.units) {
                    self.separate();
                    self.bytes.extend_from_slice(b"null");
                }
            }
            Some(Form::Length(_)) | None => {}
        }
    }

    fn separate(&mut self) {
        if std::mem::replace(&mut self.is_after_value, true) {
            self.bytes.push(if self.is_json { b',' } else { b' ' });
        }
    }

    fn plain(&mut self, field: &Field, value: &Value) {
        match value {
            Value::Number(number) => number.write(*field.places.start(), &mut self.bytes),
            Value::Char(it) => self.bytes.extend_from_slice(it.encode_utf8(&mut [0; 4]).as_bytes()),
            Value::Text(text) => self.bytes.extend_from_slice(text.as_bytes()),
        }
    }

    fn escaped(&mut self, field: &Field, value: &Value) {
        if value.number().is_some() {
            return self.plain(field, value);
        }
        let quoted = serde_json::Value::from(value.to_string()).to_string();
        self.bytes.extend_from_slice(&quoted.as_bytes()[1..quoted.len() - 1]);
    }
}
