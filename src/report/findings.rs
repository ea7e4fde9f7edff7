//! What a person sees of `regen` and `check`.

use std::io::{self, Write};

use colored::Colorize;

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
        Level::Warning => (label.yellow(), Verbosity::Quiet),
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

/// Such as "2 of 3 problems sound".
pub fn summary(statuses: &[Status], when_good: &str, out: &mut dyn Write) -> io::Result<()> {
    let good = statuses.iter().filter(|status| **status == Status::Passed).count();
    let score = format!("{good} of {} {when_good}", count(statuses.len(), "problem"));
    writeln!(out, "\n{}", if good == statuses.len() { score.green() } else { score.red() }.bold())
}
