//! Reads what a checker of testlib's protocol printed, where its exit code does not say all.

use std::path::Path;

use crate::grade::award::PARTIALLY_CORRECT;
use crate::{files, text};

/// How testlib starts the line with any verdict but `ok`.
const VERDICTS: [&str; 5] =
    [PARTIALLY_CORRECT, "wrong answer ", "wrong output format ", "points ", "unexpected eof "];

/// What follows the first may be a quote of the output.
pub fn first_verdict(stderr: &str) -> &str {
    let is_verdict = |line: &&str| {
        line.starts_with("ok ") || VERDICTS.iter().any(|start| line.starts_with(start))
    };
    stderr.lines().find(is_verdict).unwrap_or_default()
}

/// What a checker that exited with 0 said against the output, which it then has not accepted.
pub fn reservation(stderr: &str, stdout: &str) -> Option<String> {
    // `_pc(0)` exits with 0, and a script around a checker may lose any exit code.
    let is_verdict = |line: &&str| match VERDICTS.iter().find(|start| line.starts_with(*start)) {
        Some(&"points ") => line.split(' ').nth(1).is_some_and(|word| word.parse() == Ok(0.0)),
        start => start.is_some(),
    };
    if let Some(line) = stderr.lines().find(is_verdict) {
        return Some(line.trim_end().to_owned());
    }
    cms_share(stderr, stdout).map(|share| format!("{share} of 1: {}", stderr.trim()))
}

/// The checkers of CMS and TPS always exit with 0. They print a share of 1, and say why.
fn cms_share(stderr: &str, stdout: &str) -> Option<f64> {
    let share = stdout.trim().parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.filter(|_| !stderr.trim().is_empty())
}

/// What follows the number in `points 0.5 why` or `partially correct (50) why`.
pub fn comment(line: &str) -> &str {
    let from_number = line.trim_start_matches(|c: char| !c.is_ascii_digit());
    from_number.split_once(' ').map_or("", |(_, comment)| comment)
}

pub fn sounds_like_rejection(line: &str) -> bool {
    let words = line.trim().to_lowercase();
    let verdict = words.split([':', '!', '.']).next().unwrap_or_default();
    ["wa", "wrong", "incorrect", "rejected"].contains(&verdict)
        || words.starts_with("wrong answer")
        || line.starts_with("FAIL ")
}

pub fn shows_a_crash(stderr: &str, main_file: &Path) -> bool {
    // With two parts, a sign is seldom met by a checker that only quotes the output.
    const SIGNS: [[&str; 2]; 6] = [
        ["Traceback (most recent call last):\n", "  File \""],
        ["Exception in thread \"", "java."],
        ["Error: Main method ", "public static void main"],
        ["\n\nNode.js v", "^\n"],
        ["\ngoroutine ", "[running]:"],
        ["Exception in thread \"", "\n\tat "],
    ];
    const SHELL_ERRORS: [&str; 5] =
        ["yntax error", " not found", "cannot open", "No such file", "Permission denied"];
    let script = format!("{}: ", files::name_of(main_file));
    let is_shell_error = |line: &str| {
        line.starts_with('/') && line.contains(&script) && text::contains_any(line, &SHELL_ERRORS)
    };
    SIGNS.iter().any(|sign| sign.iter().all(|part| stderr.contains(part)))
        || stderr.lines().any(is_shell_error)
}
