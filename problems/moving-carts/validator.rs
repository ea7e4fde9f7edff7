//! Exits 0 if standard input is a valid input; otherwise names the line and the constraint that it breaks.

use std::io::{self, Read};
use std::process::ExitCode;

const MAX_SIDE: usize = 4;
const MARKS: [(u8, &str); 4] =
    [(1, "red start"), (2, "blue start"), (3, "red goal"), (4, "blue goal")];

/// The part of the line that is still to be read.
struct Json<'a>(&'a str);

impl Json<'_> {
    fn skip_spaces(&mut self) {
        self.0 = self.0.trim_start_matches([' ', '\t']);
    }

    fn take(&mut self, symbol: char) -> bool {
        self.skip_spaces();
        let rest = self.0.strip_prefix(symbol);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.0.chars().next() {
            Some(found) => format!("expected {wanted}, found {found:?}"),
            None => format!("expected {wanted}, found the end of the line"),
        }
    }

    fn array<T>(&mut self, item: fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        if !self.take('[') {
            return Err(self.unexpected("'['"));
        }
        let mut items = Vec::new();
        while !self.take(']') {
            if !items.is_empty() && !self.take(',') {
                return Err(self.unexpected("',' or ']'"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn cell(&mut self) -> Result<u8, String> {
        self.skip_spaces();
        let end = self.0.find([',', ']', ' ', '\t']).unwrap_or(self.0.len());
        let (token, rest) = self.0.split_at(end);
        self.0 = rest;
        match token.as_bytes() {
            [digit @ b'0'..=b'5'] => Ok(digit - b'0'),
            _ => Err(format!("a cell must be 0 to 5, found {token:?}")),
        }
    }
}

fn check_maze(line: &str) -> Result<(), String> {
    if line.ends_with('\r') {
        return Err("the line must end with LF, not CRLF".into());
    }
    let mut json = Json(line);
    let maze = json.array(|row| row.array(Json::cell))?;
    json.skip_spaces();
    if !json.0.is_empty() {
        return Err(json.unexpected("the end of the line"));
    }
    if !(1..=MAX_SIDE).contains(&maze.len()) {
        return Err(format!("the maze must have 1 to {MAX_SIDE} rows, found {}", maze.len()));
    }
    let width = maze[0].len();
    if !(1..=MAX_SIDE).contains(&width) {
        return Err(format!("the maze must have 1 to {MAX_SIDE} columns, found {width}"));
    }
    if maze.iter().any(|row| row.len() != width) {
        return Err("all rows must have the same length".into());
    }
    for (mark, name) in MARKS {
        let count = maze.iter().flatten().filter(|&&cell| cell == mark).count();
        if count != 1 {
            return Err(format!("expected exactly one {name} ({mark}), found {count}"));
        }
    }
    Ok(())
}

pub fn validate(input: &[u8]) -> Result<(), String> {
    let text = String::from_utf8_lossy(input);
    let (line, rest) = text.split_once('\n').unwrap_or((&text, ""));
    check_maze(line).map_err(|constraint| format!("line 1: {constraint}"))?;
    if !rest.is_empty() {
        return Err("line 2: the input must end after the maze".into());
    }
    if !text.ends_with('\n') {
        return Err("line 1: the line must end with a newline".into());
    }
    Ok(())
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
