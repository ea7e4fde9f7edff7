//! Reads a runtime's report of a crash: what happened, on which line, and which part is worth showing.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::Program;
use crate::model::Diagnostic;
use crate::text;

pub const STDERR_LINES: usize = 12;
/// Of the program's own lines before the report.
const LINES_BEFORE: usize = 4;
const MOST_STRAY_INDICES: usize = 3;

/// How a report starts, and what it means. The first that occurs counts.
const CAUSES: [(&str, &str); 26] = [
    // The C++ library's checks, which end in an abort.
    (r"Assertion '__(?:n|pos) <=? (?:this->)?size\(\)' failed", "an index is out of range"),
    (r"Assertion '!(?:this->)?empty\(\)' failed", "it takes an item from an empty container"),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` failed"),
    (r"terminate called after throwing an instance of '(.*)'\s+what\(\): +(.*)", "uncaught $1: $2"),
    (r"terminate called after throwing an instance of '(.*)'", "uncaught $1"),
    // The sanitizers.
    (r"runtime error: \w+ \w+ address \w+ with insufficient space", "it reaches outside an array"),
    (r":\d+: runtime error: (.*)", "$1"),
    (r"Sanitizer: heap-buffer-overflow", "it reaches outside an allocated array"),
    (r"Sanitizer: (?:dynamic-)?stack-buffer-\w+flow", "it reaches outside a local array"),
    (r"Sanitizer: global-buffer-overflow", "it reaches outside a global array"),
    (r"Sanitizer: container-overflow", "it reaches past the end of a vector"),
    (
        r"Sanitizer: heap-use-after-free",
        "it uses freed memory, as through a pointer or an iterator that is out of date",
    ),
    (r"Sanitizer: stack-use-after-\w+", "it uses a local variable that has ended"),
    (
        r"Sanitizer: stack-overflow",
        "the stack is full: a recursion is too deep, or a local array too large",
    ),
    (r"Sanitizer: attempting double-free", "it frees the same memory twice"),
    (
        r"Sanitizer: (?:requested allocation size|allocator is out of memory|out of memory)",
        "it asks for too much memory",
    ),
    (
        r"Sanitizer: (?:SEGV|BUS)",
        "it uses an invalid address, as through a bad pointer or an index far out of range",
    ),
    (r"Sanitizer: FPE", "an arithmetic error, such as division by zero"),
    (r"Sanitizer: ABRT", "it aborts"),
    (r"ERROR: AddressSanitizer: (.*?)(?: on address.*)?\n", "$1"),
    // Rust, Go, the JVM, Node and Python.
    (r"panicked at .*:\n(.*)", "$1"),
    (r"(?m)^(?:panic|fatal error): (?:runtime error: )?(.*)", "$1"),
    (r"(?m)^Caused by: (.*)", "$1"),
    (r#"Exception in thread "[^"]*" (.*)"#, "$1"),
    (r"(?m)^(\w*Error\b.*)\n\s+at ", "$1"),
    (r"Traceback \(most recent call last\):\n(?:[ …].*\n)+(\S.*)", "$1"),
];
/// Every report has one of these, which spares other texts the patterns.
const SIGNS: [&str; 7] =
    ["Assertion", "terminate called", "rror", "panic", "Sanitizer", "Exception", TRACEBACK];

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
        static PATTERNS: LazyLock<[Regex; CAUSES.len()]> = LazyLock::new(|| {
            CAUSES.map(|(pattern, _)| Regex::new(pattern).expect("the pattern is valid"))
        });
        // Of several tracebacks, the last is the fatal one.
        let first_sign = SIGNS.iter().filter_map(|sign| stderr.find(sign)).min()?;
        let mut from = start_of_line(stderr, stderr.rfind(TRACEBACK).unwrap_or(first_sign));
        if let Some(survived) = stderr.rfind(STRAY_INDEX) {
            from = survived + STRAY_INDEX.len();
        }
        PATTERNS.iter().zip(CAUSES).find_map(|(pattern, (_, words))| {
            let found = pattern.captures_at(stderr, from)?;
            let (before, text) = stderr.split_at(start_of_line(stderr, found.get(0)?.start()));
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
    let report = Report::find(stderr);
    let before = own_lines(report.as_ref().map_or(stderr, |report| report.before));
    let own: String = before.flat_map(|line| [line, "\n"]).collect();
    program.names.restore(&own) + &report.map(|report| report.gist(program)).unwrap_or_default()
}

fn end_of(program: &Program, stderr: &str, most: usize) -> String {
    let lines = without_repeated_frames(own_lines(stderr).map(str::to_owned));
    let end = lines[lines.len().saturating_sub(2 * most)..].join("\n");
    text::last_lines(&program.names.restore(&end), most)
}

/// Outside the report of a crash, a sanitizer's frames are those of a stray index.
fn own_lines(stderr: &str) -> impl Iterator<Item = &str> {
    without_noise(stderr)
        .filter(|line| !(line.starts_with("    #") && native_frame(line).is_some()))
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
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        // Rust has a line for the function's name, and one for its place.
        let (sanitizer, rust) = (r"^ +#\d+ 0x\w+ +(?:in )?", r"^ {1,3}\d+: |^ {13}at ");
        Regex::new(&format!("{sanitizer}|{rust}")).expect("the pattern is valid")
    });
    FRAME.find(line).map(|start| &line[start.end()..])
}
