//! Exits 0 if standard input is a valid input; otherwise names the line and the constraint that it breaks.

use std::io::{self, Read};
use std::process::ExitCode;

const MAX_SIDE: usize = 8;
const MAX_CAMERAS: usize = 8;

/// Hands out the input line by line, and puts the current line number in every complaint.
struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lines<'a> {
    fn broken<T>(&self, constraint: &str) -> Result<T, String> {
        Err(format!("line {}: {constraint}", self.line))
    }

    fn tokens(&mut self, count: usize) -> Result<Vec<&'a str>, String> {
        self.line += 1;
        if self.rest.is_empty() {
            return self.broken(&format!("expected {count} numbers, found the end of the input"));
        }
        let Some((line, rest)) = self.rest.split_once('\n') else {
            return self.broken("the line must end with a newline");
        };
        self.rest = rest;
        if line.ends_with('\r') {
            return self.broken("the line must end with LF, not CRLF");
        }
        let tokens: Vec<&str> = line.split_whitespace().collect();
        if tokens.len() != count {
            return self.broken(&format!("expected {count} numbers, found {}", tokens.len()));
        }
        if tokens.join(" ") != line {
            return self
                .broken("numbers must be separated by single spaces, with none at either end");
        }
        Ok(tokens)
    }

    fn number(&self, token: &str, what: &str, least: usize, most: usize) -> Result<usize, String> {
        // Comparing the spelling also refuses `+1` and `01`.
        match (least..=most).find(|value| value.to_string() == token) {
            Some(value) => Ok(value),
            None => self.broken(&format!("{what} must be {least} to {most}, found {token:?}")),
        }
    }

    fn end(mut self) -> Result<(), String> {
        self.line += 1;
        if self.rest.is_empty() {
            return Ok(());
        }
        self.broken("the input must end after the last row")
    }
}

pub fn validate(input: &[u8]) -> Result<(), String> {
    let text = String::from_utf8_lossy(input);
    let mut lines = Lines { rest: &text, line: 0 };
    let header = lines.tokens(2)?;
    let rows = lines.number(header[0], "N", 1, MAX_SIDE)?;
    let columns = lines.number(header[1], "M", 1, MAX_SIDE)?;
    let mut cameras = 0;
    for _ in 0..rows {
        for token in lines.tokens(columns)? {
            if let 1..=5 = lines.number(token, "a cell", 0, 6)? {
                cameras += 1;
            }
        }
        if cameras > MAX_CAMERAS {
            return lines.broken(&format!("at most {MAX_CAMERAS} cameras, found {cameras} so far"));
        }
    }
    lines.end()
}

fn main() -> ExitCode {
    let mut input = Vec::new();
    let read = io::stdin().read_to_end(&mut input);
    let read = read.map_err(|error| format!("line 1: cannot read the input: {error}"));
    match read.and_then(|_| validate(&input)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}
