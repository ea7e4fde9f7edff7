//! What a person sees of `regen` and `check`.

use std::io::{self, Write};

use colored::{Color, Colorize};

use super::detail::{Style, detail_lines, safe_lines};
use super::terminal::Verbosity;
use crate::model::units::count;
use crate::model::{Finding, Level, Status};
use crate::text::{pad, printable};

const LABEL_WIDTH: usize = 10;

pub fn heading(problem: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", printable(problem).bold())
}

pub fn finding(finding: &Finding, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let label = pad(finding.label, LABEL_WIDTH);
    let (label, shown_from) = match finding.level {
        Level::Quiet => (label.dimmed(), Verbosity::Verbose),
        Level::Good => (label.green(), Verbosity::Normal),
        Level::Note => (label.cyan(), Verbosity::Normal),
        Level::Warning | Level::Unchecked => (label.yellow(), Verbosity::Quiet),
        Level::Failed | Level::Broken => (label.red().bold(), Verbosity::Quiet),
    };
    if verbosity < shown_from {
        return Ok(());
    }
    let detail = finding
        .detail
        .iter()
        .filter(|_| verbosity > Verbosity::Quiet)
        .flat_map(|detail| detail_lines(detail, Style::Terminal));
    let mut lines = safe_lines(&finding.text).chain(detail);
    writeln!(out, "  {label} {}", lines.next().unwrap_or_default())?;
    lines.try_for_each(|line| writeln!(out, "  {:LABEL_WIDTH$} {line}", ""))
}

/// How the work on one problem went.
#[derive(Clone, Copy)]
pub struct Tally {
    pub status: Status,
    pub is_fully_checked: bool,
}

impl Tally {
    pub const CLEAN: Self = Self { status: Status::Passed, is_fully_checked: true };

    pub fn add(&mut self, finding: &Finding) {
        self.status = self.status.max(finding.status());
        self.is_fully_checked &= finding.level != Level::Unchecked;
    }
}

/// Such as "2 of 3 problems sound".
pub fn summary(tallies: &[Tally], when_good: &str, out: &mut dyn Write) -> io::Result<()> {
    let good: Vec<_> = tallies.iter().filter(|tally| tally.status == Status::Passed).collect();
    let share = format!("{} of {}", good.len(), count(tallies.len(), "problem"));
    let (words, when_all_are_good) = match good.iter().filter(|it| !it.is_fully_checked).count() {
        0 => (format!("{share} {when_good}"), Color::Green),
        partly => {
            (format!("no fault found in {share}; {partly} not checked in full"), Color::Yellow)
        }
    };
    let colour = if good.len() == tallies.len() { when_all_are_good } else { Color::Red };
    writeln!(out, "\n{}", words.color(colour).bold())
}
