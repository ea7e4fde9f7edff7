//! What `check` adds to its findings: solutions against subtasks, and the whole as JSON.

use std::io::{self, Write};

use colored::Colorize;
use serde::Serialize;

use super::findings::Tally;
use super::json;
use super::subtasks::paint_for;
use super::terminal::Verbosity;
use crate::check::CheckedSolution;
use crate::error::Error;
use crate::model::units::show_points;
use crate::model::{Finding, Status, SubmissionResult, SubtaskResult, Verdict};
use crate::text::{pad, printable, width};

/// All that was found of one problem.
pub struct CheckedProblem {
    pub name: String,
    pub tally: Tally,
    pub findings: Vec<Finding>,
    pub solutions: Vec<CheckedSolution>,
    /// What ended the work on it.
    pub error: Option<Error>,
}

/// A row for each solution, and a column for each subtask.
pub fn write_table(
    solutions: &[CheckedSolution],
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let scored: Vec<_> =
        solutions.iter().filter_map(|it| Some((&it.result, it.result.score.as_ref()?))).collect();
    let Some((_, first)) = scored.first() else { return Ok(()) };
    if first.subtasks.is_empty() || verbosity == Verbosity::Quiet {
        return Ok(());
    }
    let short = |name: &str| printable(name.strip_prefix("secret/").unwrap_or(name));
    let mut headings = vec!["solution".to_owned()];
    headings.extend(first.subtasks.iter().map(|subtask| short(&subtask.name)));
    headings.push("score".to_owned());

    let mut rows = Vec::new();
    for (result, score) in &scored {
        let mut row = vec![(printable(&result.path), None)];
        row.extend(score.subtasks.iter().map(|subtask| (cell(subtask), Some(subtask.verdict))));
        row.push((score.points.map_or("-".to_owned(), show_points), None));
        rows.push(row);
    }
    let widest = |column: usize| rows.iter().map(|row| width(&row[column].0)).max().unwrap_or(0);
    let widths: Vec<_> =
        headings.iter().enumerate().map(|(at, it)| widest(at).max(width(it)) + 2).collect();
    let heading: String =
        headings.iter().zip(&widths).map(|(text, &width)| pad(text, width)).collect();
    writeln!(out, "\n  {}", heading.trim_end().bold())?;
    for row in &rows {
        let paint = |((text, verdict), &width): (&(String, Option<Verdict>), _)| match verdict {
            Some(verdict) => paint_for(*verdict)(&pad(text, width)).to_string(),
            None => pad(text, width),
        };
        writeln!(out, "  {}", row.iter().zip(&widths).map(paint).collect::<String>().trim_end())?;
    }
    Ok(())
}

fn cell(subtask: &SubtaskResult) -> String {
    let (points, code) = (show_points(subtask.points), subtask.verdict.code());
    match subtask.verdict {
        Verdict::Accepted => points,
        _ if subtask.points == 0.0 => code.to_owned(),
        _ => format!("{points} {code}"),
    }
}

#[derive(Serialize)]
struct Saved<'a> {
    version: u32,
    passed: bool,
    problems: Vec<SavedProblem<'a>>,
}

#[derive(Serialize)]
struct SavedProblem<'a> {
    name: &'a str,
    passed: bool,
    fully_checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    findings: &'a [Finding],
    solutions: Vec<SavedSolution<'a>>,
}

#[derive(Serialize)]
struct SavedSolution<'a> {
    as_declared: bool,
    #[serde(flatten)]
    result: &'a SubmissionResult,
}

pub fn write_json(
    problems: &[CheckedProblem],
    status: Status,
    out: &mut dyn Write,
) -> io::Result<()> {
    let problems = problems.iter().map(SavedProblem::of).collect();
    json::write_value(
        &Saved { version: json::VERSION, passed: status == Status::Passed, problems },
        out,
    )
}

impl<'a> SavedProblem<'a> {
    fn of(problem: &'a CheckedProblem) -> Self {
        let solution = |it: &'a CheckedSolution| SavedSolution {
            as_declared: it.is_as_declared,
            result: &it.result,
        };
        Self {
            name: &problem.name,
            passed: problem.tally.status == Status::Passed,
            fully_checked: problem.tally.is_fully_checked && problem.error.is_none(),
            error: problem.error.as_ref().map(Error::to_string),
            findings: &problem.findings,
            solutions: problem.solutions.iter().map(solution).collect(),
        }
    }
}
