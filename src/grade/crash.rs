//! Reads a runtime's report of a crash: what happened, on which line, and which part is worth showing.

use std::collections::HashSet;

use regex_lite::Regex;

use crate::language::Program;
use crate::model::Diagnostic;
use crate::text;

pub const STDERR_LINES: usize = 12;
/// Of the program's own lines before the report.
const LINES_BEFORE: usize = 4;
const MOST_STRAY_INDICES: usize = 3;

/// A text that a report starts with, a pattern of the report from that text's line on, and what it
/// means. The first that fits counts. Patterns are slow, so most need none, and each waits for its text.
#[rustfmt::skip]
const CAUSES: [(&str, &str, &str); 28] = [
    // The C++ library's checks, which end in an abort.
    ("Assertion '__", r"size\(\)' failed", "an index is out of range"),
    ("Assertion '!", r"empty\(\)' failed", "it takes an item from an empty container"),
    ("Assertion ", r"Assertion [`'](.*)' failed", "the assertion `$1` failed"),
    ("terminate called", r"instance of '(.*)'\s+what\(\): +(.*)", "uncaught $1: $2"),
    ("terminate called", r"instance of '(.*)'", "uncaught $1"),
    // The sanitizers.
    (" with insufficient space for an object", "", "it reaches outside an array"),
    (": runtime error: ", r"\d: runtime error: (.*)", "$1"),
    ("Sanitizer: heap-buffer-overflow", "", "it reaches outside an allocated array"),
    ("stack-buffer-", "Sanitizer: ", "it reaches outside a local array"),
    ("Sanitizer: global-buffer-overflow", "", "it reaches outside a global array"),
    ("Sanitizer: container-overflow", "", "it reaches past the end of a vector"),
    ("Sanitizer: heap-use-after-free", "", "it uses freed memory, as through a pointer or an iterator that is out of date"),
    ("Sanitizer: stack-use-after-", "", "it uses a local variable that has ended"),
    ("Sanitizer: stack-overflow", "", "the stack is full: a recursion is too deep, or a local array too large"),
    ("Sanitizer: attempting double-free", "", "it frees the same memory twice"),
    ("Sanitizer: requested allocation size", "", "it asks for too much memory"),
    ("Sanitizer: ", "out of memory", "it asks for too much memory"),
    ("Sanitizer: SEGV", "", "it uses an invalid address, as through a bad pointer or an index far out of range"),
    ("Sanitizer: FPE", "", "an arithmetic error, such as division by zero"),
    ("Sanitizer: ABRT", "", "it aborts"),
    ("ERROR: AddressSanitizer: ", r"Sanitizer: (.*?)(?: on \w*\s?address.*)?\n", "$1"),
    // Rust, Go, the JVM, Python and Node.
    ("panicked at ", r":\n(.*)", "$1"),
    ("panic: ", r"^panic: (?:runtime error: )?(.*)", "$1"),
    ("fatal error: ", r"^fatal error: (.*)", "$1"),
    ("Caused by: ", r"^Caused by: (.*)", "$1"),
    ("Exception in thread \"", r#"thread "[^"]*" (.*)"#, "$1"),
    (TRACEBACK, r"\n([^ …\n].*)", "$1"),
    ("Error", r"(?m)^(\w*Error\b.*)\n\s+at ", "$1"),
];

/// Python's, which alone has the innermost call last.
const TRACEBACK: &str = "Traceback (most recent call last)";

/// After this report, a debug build goes on.
const STRAY_INDEX: &str = " out of bounds for type ";

/// Frames that belong to a driver or to a runtime's loader, and a sanitizer's decoration.
const NOISE: [&str; 12] = [
    "judge_driver",
    "main.judge",
    "reflect.Value.",
    "/reflect/value.go",
    "node:internal/",
    "note: run with `RUST_BACKTRACE",
    "note: Some details are omitted",
    "Sanitizer:DEADLYSIGNAL",
    "Sanitizer: ABRT on unknown address",
    "Sanitizer can not provide additional info",
    "=================================================================",
    "stack backtrace:",
];

struct Report<'t> {
    /// What the program printed before it.
    before: &'t str,
    text: &'t str,
    cause: String,
}

impl<'t> Report<'t> {
    fn find(stderr: &'t str) -> Option<Self> {
        // Of several tracebacks, the last is the fatal one.
        let from = match stderr.rfind(STRAY_INDEX) {
            Some(survived) => survived + STRAY_INDEX.len(),
            None => stderr.rfind(TRACEBACK).unwrap_or(0),
        };
        CAUSES.iter().find_map(|(sign, pattern, words)| {
            let at = from + stderr[from..].find(sign)?;
            let (before, text) = stderr.split_at(start_of_line(stderr, at));
            let found = Regex::new(pattern).expect("the pattern is valid").captures(text)?;
            let mut cause = String::new();
            found.expand(words, &mut cause);
            Some(Self { before, text, cause })
        })
    }

    /// Its telling lines, in terms of the user's own files.
    fn gist(&self, program: &Program) -> String {
        // A map of the memory and its legend follow a sanitizer's summary.
        let text = self.text.split_once("\nSUMMARY: ").map_or(self.text, |(start, _)| start);
        let lines = without_noise(text).filter_map(|line| match native_frame(line) {
            Some(call) => program.names.line_named_in(call).map(|_| format!("    at {call}")),
            None => Some(without_template_arguments(line)),
        });
        program.names.restore(&without_repeated_frames(lines).join("\n"))
    }

    fn has_innermost_last(&self) -> bool {
        self.text.starts_with(TRACEBACK)
    }
}

fn start_of_line(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |line_break| line_break + 1)
}

/// A failed program's standard error, in terms of the user's own files.
#[derive(Default)]
pub struct Stderr {
    /// The start of a crash's report, or else the end of all.
    pub shown: String,
    /// At the innermost call that is in those files.
    pub crash: Option<Diagnostic>,
    /// Whether a sanitizer ended the program, so that the exit code is not its own.
    pub is_sanitizers: bool,
}

impl Stderr {
    pub fn read(program: &Program, stderr: &str) -> Self {
        let names = &program.names;
        let Some(report) = Report::find(stderr) else {
            return Self { shown: end_of(program, stderr, STDERR_LINES), ..Self::default() };
        };
        if report.has_innermost_last() {
            let crash = names.diagnostic(&report.cause, report.text.lines().rev());
            return Self { shown: end_of(program, stderr, STDERR_LINES), crash, ..Self::default() };
        }
        let before = end_of(program, report.before, LINES_BEFORE);
        let start = text::first_lines(&report.gist(program), STDERR_LINES);
        Self {
            shown: format!("{before}\n{start}").trim_start_matches('\n').to_owned(),
            crash: names.diagnostic(&report.cause, report.text.lines()),
            is_sanitizers: report.text.contains("  #0 0x"),
        }
    }
}

/// The first few indices that a debug build found out of bounds, and went on with.
pub fn stray_indices(program: &Program, stderr: &str) -> impl Iterator<Item = Diagnostic> {
    let reports = stderr.lines().filter(|line| line.contains(STRAY_INDEX));
    let located = reports.filter_map(|line| {
        let (place, words) = line.split_once(": runtime error: ")?;
        program.names.diagnostic(words, [place])
    });
    located.take(MOST_STRAY_INDICES)
}

pub fn stderr_to_show(program: &Program, stderr: &str) -> String {
    Stderr::read(program, stderr).shown
}

/// All that the program printed itself, and the gist of a crash's report.
pub fn whole_stderr(program: &Program, stderr: &str) -> String {
    let (own, gist): (Vec<_>, _) = match Report::find(stderr) {
        Some(report) => (own_lines(report.before).collect(), report.gist(program)),
        None => {
            (stderr.lines().filter(|it| sanitizer_frame(it).is_none()).collect(), String::new())
        }
    };
    let own: String = own.into_iter().flat_map(|line| [line, "\n"]).collect();
    program.names.restore(&own) + &gist
}

fn end_of(program: &Program, stderr: &str, most: usize) -> String {
    let lines = without_repeated_frames(own_lines(stderr).map(str::to_owned));
    let end = lines[lines.len().saturating_sub(2 * most)..].join("\n");
    text::last_lines(&program.names.restore(&end), most)
}

/// Outside the report of a crash, a sanitizer's frames are those of a stray index.
fn own_lines(stderr: &str) -> impl Iterator<Item = &str> {
    without_noise(stderr).filter(|line| sanitizer_frame(line).is_none())
}

fn without_noise(stderr: &str) -> impl Iterator<Item = &str> {
    stderr.lines().filter(|line| !text::contains_any(line, &NOISE))
}

/// A runaway recursion repeats its frames, which would push the error itself off the screen.
fn without_repeated_frames(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut frames = HashSet::new();
    let is_new = |line: &String| {
        if !line.trim_start().starts_with("at ") {
            frames.clear();
        }
        frames.insert(line.clone())
    };
    lines.filter(is_new).collect()
}

/// In the C++ library's complaints, they push the failed check off the screen.
fn without_template_arguments(line: &str) -> String {
    match (line.split_once(" [with "), line.rsplit_once("]: Assertion")) {
        (Some((function, _)), Some((_, check))) => format!("{function}: Assertion{check}"),
        _ => line.to_owned(),
    }
}

/// The call in a frame of a sanitizer or of Rust, most of which are in the standard library.
fn native_frame(line: &str) -> Option<&str> {
    // Rust has a line for the function's name, and one for its place.
    let of_rust = || {
        let (number, name) = line.strip_prefix(' ')?.split_once(": ")?;
        number.trim_start().parse::<u32>().ok().map(|_| name)
    };
    sanitizer_frame(line).or_else(|| line.strip_prefix("             at ")).or_else(of_rust)
}

/// As in `    #3 0x4032a6 in main a.cpp:16`.
fn sanitizer_frame(line: &str) -> Option<&str> {
    let (_, address_on) = line.strip_prefix("    #")?.split_once(" 0x")?;
    Some(address_on.split_once(" in ").map_or(address_on, |(_, call)| call))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_is_valid() {
        for (_, pattern, _) in CAUSES {
            assert!(Regex::new(pattern).is_ok(), "{pattern}");
        }
    }

    #[test]
    fn the_fatal_report_is_found_behind_what_came_before() {
        let traceback = |error| format!("{TRACEBACK}:\n  File \"a.py\", line 1\n{error}\n");
        for (stderr, cause) in [
            (
                traceback("KeyError: 1") + "\nDuring that:\n" + &traceback("TypeError: x"),
                "TypeError: x",
            ),
            (
                "Error count 3\nRangeError: deep\n    at f (a.js:1:1)\n".to_owned(),
                "RangeError: deep",
            ),
            (
                "==1==ERROR: AddressSanitizer: BUS on unknown address 0x1 (pc 0x2)\n".to_owned(),
                "BUS",
            ),
            (
                "a.c:1:2: runtime error: index 5 out of bounds for type 'int [5]'\n\
                 a.c:3:4: runtime error: division by zero\n"
                    .to_owned(),
                "division by zero",
            ),
        ] {
            assert_eq!(Report::find(&stderr).unwrap().cause, cause);
        }
        assert!(Report::find("no Error here, and no panic: all is well\n").is_none());
    }
}
