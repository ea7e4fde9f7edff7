//! What a person sees of a run: one line for each submission, what is needed to fix it, a summary.

use std::collections::HashSet;
use std::io::{self, Write};

use colored::Colorize;

use super::detail::{Style, case_lines, commands, next_command, safe_lines};
use super::marks::Marks;
use super::{standings, subtasks};
use crate::error::Error;
use crate::model::units::{KIB, count, show_millis, show_points, show_size};
use crate::model::{
    CaseResult, Event, LeftOut, PlannedJob, Score, SkipReason, Skipped, Status, SubmissionResult,
    Summary, Verdict,
};
use crate::text::{MOST_NAMED, pad, printable, width};

/// One very long path should not push every other line's numbers off the screen.
const WIDEST_COLUMN: usize = 48;
const UNMATCHED_NAMED: usize = 3;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

pub struct Terminal {
    verbosity: Verbosity,
    /// The length of the folder that all paths share, which is left out of the lines.
    shared: usize,
    problem_width: usize,
    path_width: usize,
    graded: usize,
    passed: usize,
    reused: usize,
    errors_told: HashSet<String>,
    /// Whether the last thing shown was a block that ends in an empty line.
    spaced: bool,
}

/// `error:` or `warning:`, and a message that may have several lines.
pub fn write_message(
    out: &mut dyn Write,
    label: colored::ColoredString,
    message: &str,
) -> io::Result<()> {
    writeln!(out, "{} {}", label.bold(), safe_lines(message).collect::<Vec<_>>().join("\n"))
}

/// For a command that works on one program.
pub fn write_compile_error(error: &Error, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}  compile error\n", "FAIL".red().bold())?;
    safe_lines(&error.to_string()).try_for_each(|line| writeln!(out, "  {line}"))
}

impl Terminal {
    pub fn new(verbosity: Verbosity) -> Self {
        Self {
            verbosity,
            shared: 0,
            problem_width: 0,
            path_width: 0,
            graded: 0,
            passed: 0,
            reused: 0,
            errors_told: HashSet::new(),
            spaced: true,
        }
    }

    /// The judge's own failures go to `errors`.
    pub fn show(
        &mut self,
        event: &Event,
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> io::Result<()> {
        match event {
            Event::Planned { jobs, .. } => {
                self.measure(jobs);
                Ok(())
            }
            Event::Note(_)
            | Event::ConsoleNote(_)
            | Event::Warning(_)
            | Event::Preparing { .. }
            | Event::Progress(_)
            | Event::Finished(_) => Ok(()),
            Event::Graded(result) => self.submission(result, out, errors),
        }
    }

    fn measure(&mut self, jobs: &[PlannedJob]) {
        let Some(PlannedJob { path: first, .. }) = jobs.first() else { return };
        for (slash, _) in first.match_indices('/') {
            if jobs.iter().all(|job| job.path.starts_with(&first[..=slash])) {
                self.shared = slash + 1;
            }
        }
        self.problem_width = column_width(jobs.iter().map(|job| job.problem.as_str()));
        self.path_width = column_width(jobs.iter().map(|job| &job.path[self.shared..]));
    }

    fn submission(
        &mut self,
        result: &SubmissionResult,
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> io::Result<()> {
        let passed = result.status() == Status::Passed;
        self.graded += 1;
        self.passed += usize::from(passed);
        self.reused += usize::from(result.reused);
        if passed && self.verbosity == Verbosity::Quiet {
            return Ok(());
        }

        let (label, outcome) = if passed {
            ("PASS".green(), usage(result.slowest_ms(), result.peak_memory_kib()))
        } else {
            ("FAIL".red(), format!("  {}", result.verdict.in_words().red()))
        };
        let problem = pad(&printable(&result.problem), self.problem_width);
        let path = pad(
            &printable(result.path.get(self.shared..).unwrap_or(&result.path)),
            self.path_width,
        );
        let cases = format!("{}/{}", result.cases_passed(), result.cases.len());
        let points = result.score.as_ref().map(|score| format!("  {}", score.in_words().bold()));
        let points = points.unwrap_or_default();
        let remarks = result.remark().into_iter().chain(result.reused.then(|| "reused".to_owned()));
        let remarks: String = remarks.map(|remark| format!("  {}", remark.dimmed())).collect();
        writeln!(out, "{}  {problem}  {path} {cases:>7} {outcome}{points}{remarks}", label.bold())?;
        self.spaced = false;
        if let Some(score) = result.score.as_ref().filter(|_| result.limits.is_some()) {
            self.subtasks(score, passed, out)?;
        }

        if self.verbosity == Verbosity::Verbose {
            let column = result
                .cases
                .iter()
                .map(|case| width(&printable(&case.name)))
                .max()
                .unwrap_or(0)
                .min(WIDEST_COLUMN);
            result.cases.iter().try_for_each(|case| case_row(case, column, out))?;
        }
        match (result.verdict, result.failures().next(), &result.message) {
            (Verdict::JudgeError, None, Some(message)) => self.error(message, out, errors),
            _ if passed => Ok(()),
            _ => self.failure(result, out),
        }
    }

    fn subtasks(&self, score: &Score, passed: bool, out: &mut dyn Write) -> io::Result<()> {
        if score.subtasks.is_empty() || self.verbosity == Verbosity::Quiet {
            Ok(())
        } else if passed {
            writeln!(out, "      {}", subtasks::in_one_line(score).dimmed())
        } else {
            let lines = subtasks::table(score, Style::Terminal);
            lines.iter().try_for_each(|line| writeln!(out, "      {line}"))
        }
    }

    fn failure(&mut self, result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
        // A judge error decides the exit code, so it is shown even behind another failure.
        let broken = result.judge_error();
        let featured = result
            .featured_failure()
            .filter(|_| result.verdict != Verdict::JudgeError && self.verbosity > Verbosity::Quiet);
        let mut blocks: Vec<_> =
            featured.into_iter().chain(broken).map(|case| case_block(result, case)).collect();
        if blocks.is_empty() && self.verbosity > Verbosity::Quiet {
            blocks.push(safe_lines(result.message.as_deref().unwrap_or_default()).collect());
        }
        for block in &blocks {
            writeln!(out)?;
            block.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        self.spaced = !blocks.is_empty();
        if self.spaced { writeln!(out) } else { Ok(()) }
    }

    /// One broken problem can fail hundreds of submissions, and is explained once.
    fn error(
        &mut self,
        message: &str,
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> io::Result<()> {
        if self.errors_told.insert(message.to_owned()) {
            out.flush()?;
            write_message(errors, "error:".red(), message)?;
        }
        Ok(())
    }

    /// It follows the last event. `notes` stand below the table.
    pub fn summary(
        &mut self,
        summary: &Summary,
        marks: &Marks,
        notes: &[String],
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.spaced && self.verbosity > Verbosity::Quiet {
            writeln!(out)?;
        }
        if self.verbosity > Verbosity::Quiet && marks.is_class() {
            standings::write(marks, out)?;
        }
        for note in standings::notes_on_roster(marks).iter().chain(notes) {
            write_message(out, "note:".cyan(), note)?;
        }
        // The notes have named them all, unless they are many.
        if self.verbosity == Verbosity::Verbose && summary.left_out.len() > MOST_NAMED {
            for LeftOut { path, reason } in &summary.left_out {
                write_message(out, "note:".cyan(), &format!("{reason} {}", printable(path)))?;
            }
        }
        self.skipped(summary, out, errors)?;
        summary.errors.iter().try_for_each(|message| self.error(message, out, errors))?;
        if self.graded == 0 && summary.shard.is_none() && !summary.errors.is_empty() {
            return Ok(());
        }

        let score = format!("{} of {} passed", self.passed, count(self.graded, "submission"));
        let score = if self.passed == self.graded && summary.complete {
            score.green()
        } else {
            score.red()
        };
        let remarks = [
            (self.reused > 0).then(|| format!(", {} reused", self.reused)),
            summary.shard.as_ref().map(|stamp| format!(" (shard {})", stamp.shard)),
            (!summary.complete).then(|| "; the run was interrupted or is incomplete".to_owned()),
        ];
        writeln!(
            out,
            "{} in {:.1} s{}",
            score.bold(),
            summary.elapsed_ms / 1000.0,
            remarks.into_iter().flatten().collect::<String>()
        )
    }

    fn skipped(
        &mut self,
        summary: &Summary,
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> io::Result<()> {
        let label = || if summary.skip_unmatched { "skipped:".yellow() } else { "error:".red() };
        let is_listed = |file: &&Skipped| {
            self.verbosity == Verbosity::Verbose || file.reason != SkipReason::NamesNoProblem
        };
        let (listed, rest): (Vec<_>, Vec<_>) = summary.skipped.iter().partition(is_listed);
        out.flush()?;
        let to: &mut dyn Write = if summary.skip_unmatched { out } else { errors };
        for Skipped { path, reason } in &listed {
            write_message(to, label(), &format!("{}: {reason}", printable(path)))?;
        }
        let unnamed =
            summary.skipped.iter().filter(|file| file.reason == SkipReason::NamesNoProblem).count();
        if unnamed == 0 {
            return Ok(());
        }
        let names: Vec<_> = rest.iter().map(|file| printable(&file.path)).collect();
        let which = match names.len() {
            0 => String::new(),
            1..=UNMATCHED_NAMED => format!(" ({})", names.join(", ")),
            _ => " (-v lists them)".to_owned(),
        };
        let effect = if summary.skip_unmatched {
            "--skip-unmatched keeps them out of the exit code"
        } else {
            "put the problem's name in the path, or pass --skip-unmatched to only list them"
        };
        write_message(
            to,
            label(),
            &format!(
                "no problem is named by {}{which}; {effect}",
                count(unnamed, "unmatched program")
            ),
        )
    }
}

fn column_width<'t>(texts: impl Iterator<Item = &'t str>) -> usize {
    let widths = texts.map(|text| width(&printable(text)));
    widths.filter(|&columns| columns <= WIDEST_COLUMN).max().unwrap_or(0)
}

fn usage(cpu_ms: f64, memory_kib: u64) -> String {
    // Zero stands for memory that was not measured.
    let memory =
        if memory_kib == 0 { String::new() } else { show_size(memory_kib.saturating_mul(KIB)) };
    format!("{:>8} {memory:>9}", show_millis(cpu_ms))
}

fn case_row(case: &CaseResult, column: usize, out: &mut dyn Write) -> io::Result<()> {
    let code = subtasks::paint_for(case.verdict)(&pad(case.verdict.code(), 4));
    let mut usage = match case.verdict {
        Verdict::Skipped => String::new(),
        _ => usage(case.cpu_ms, case.memory_kib),
    };
    usage.extend(case.points.map(|points| format!("  {} pts", show_points(points))));
    writeln!(
        out,
        "{}",
        format!("      {code}  {} {usage}", pad(&printable(&case.name), column)).trim_end()
    )?;
    let of_failure = case.detail.iter().flat_map(|detail| [&*detail.debug, &detail.stderr]);
    let mut lines = case.chatter.as_deref().into_iter().chain(of_failure).flat_map(safe_lines);
    lines.try_for_each(|line| writeln!(out, "            {} {line}", "│".dimmed()))
}

fn case_block(result: &SubmissionResult, case: &CaseResult) -> Vec<String> {
    let failed = result.failures().count();
    let alike = result.failures().filter(|other| other.verdict == case.verdict).count();
    let which = if case.detail.is_some() { "the smallest" } else { "the first" };
    let rank = match (failed, alike) {
        (1, _) if result.cases.iter().any(|other| other.verdict == Verdict::Skipped) => {
            ", the first failed case".to_owned()
        }
        (1, _) => ", the only failed case".to_owned(),
        (_, 1) => format!(", the only {} among {failed} failed cases", case.verdict.code()),
        _ if alike == failed => format!(", {which} of {failed} failed cases"),
        _ => format!(", {which} of {alike} {} among {failed} failed cases", case.verdict.code()),
    };
    let mut lines = vec![format!("{}{rank}", printable(&case.name).bold())];
    lines.extend(case_lines(case, Style::Terminal));
    lines.extend(commands(result, case, Style::Terminal));
    if case.verdict != Verdict::JudgeError {
        lines.extend(next_command(result, Style::Terminal));
    }
    lines
}
