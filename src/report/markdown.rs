//! A summary for a pull request or a job page.

use std::io::{self, Write};

use super::detail::safe_lines;
use super::explanation::explanation;
use super::marks::{Cell, Marks, Row, show_mark};
use super::standings::remarks;
use super::subtasks;
use crate::model::units::{KIB, count, show_millis, show_size};
use crate::model::{Report, Score, Status, SubmissionResult};
use crate::text::printable;

/// Each of the four parts stays under this, so that the whole fits a GitHub comment (65,536).
const PART: usize = 15_000;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (results, summary) = (&report.submissions, &report.summary);
    let (passed, failed): (Vec<_>, Vec<_>) =
        results.iter().partition(|result| result.status() == Status::Passed);
    let outcome = match report.status() {
        Status::Passed => "Passed",
        Status::Failed => "Failed",
        Status::Broken => "Not fully graded",
    };
    let shard = summary.shard.as_ref().map(|stamp| format!(" (shard {})", stamp.shard));
    let shard = shard.unwrap_or_default();
    writeln!(
        out,
        "## {outcome}: {} of {} passed{shard}\n",
        passed.len(),
        count(results.len(), "submission")
    )?;

    let unfinished = (!summary.complete).then(|| "**The run did not finish.**\n".to_owned());
    let errors = summary.errors.iter().map(|error| block(safe_lines(error)));
    let skipped = summary.skipped.iter().map(|file| {
        format!("- Not graded: {}: {}", code(&file.path), code(&file.reason.to_string()))
    });
    let notes = summary.notes.iter().map(|note| {
        format!(
            "- Note: {}",
            note.lines().map(|line| code(line.trim())).collect::<Vec<_>>().join("<br>")
        )
    });
    write_part(out, unfinished.into_iter().chain(errors).chain(skipped).chain(notes))?;

    write_people(&Marks::of(report), out)?;

    let headings = ["Verdict", "Problem", "Submission", "Cases", "Time", "Memory"];
    let has_scores = results.iter().any(|result| result.score.is_some());
    write_table(
        out,
        headings.into_iter().chain(has_scores.then_some("Score")).map(str::to_owned).collect(),
        failed.iter().chain(&passed).map(|result| submission_row(result, has_scores)),
    )?;
    write_part(out, failed.iter().map(|result| failure(result)))
}

fn write_people(marks: &Marks, out: &mut dyn Write) -> io::Result<()> {
    let has_remarks = marks.rows.iter().any(|it| !remarks(marks, it).is_empty());
    let mut headings = vec!["Person".to_owned()];
    headings.extend(marks.problems.iter().map(|problem| code(&problem.name)));
    headings.extend(marks.has_points.then(|| "Points".to_owned()));
    headings.extend(has_remarks.then(|| "Remark".to_owned()));
    let line = |person: &Row| {
        let mut cells = vec![code(&person.person.name)];
        cells.extend(person.cells.iter().map(Cell::text));
        cells.extend(marks.has_points.then(|| show_mark(person.total())));
        cells.extend(has_remarks.then(|| remarks(marks, person)));
        row(cells.into_iter())
    };
    write_table(out, headings, marks.rows.iter().filter(|_| marks.is_class()).map(line))
}

fn write_table(
    out: &mut dyn Write,
    headings: Vec<String>,
    rows: impl Iterator<Item = String>,
) -> io::Result<()> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    let rule = row(headings.iter().map(|_| "---".to_owned()));
    write_part(out, [row(headings.into_iter()), rule].into_iter().chain(rows))
}

fn write_part(out: &mut dyn Write, mut items: impl Iterator<Item = String>) -> io::Result<()> {
    let mut written = 0;
    while let Some(item) = items.next() {
        written += item.len() + 1;
        if written > PART {
            writeln!(out, "\n… and {} more; an HTML report has them all.", items.count() + 1)?;
            break;
        }
        writeln!(out, "{item}")?;
    }
    if written > 0 { writeln!(out) } else { Ok(()) }
}

fn row(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
}

fn submission_row(result: &SubmissionResult, has_scores: bool) -> String {
    let verdict = result.verdict.code();
    let remark = result.remark().map(|remark| format!(", {remark}")).unwrap_or_default();
    row([
        if result.status() == Status::Passed {
            verdict.to_owned()
        } else {
            format!("**{verdict}**")
        },
        code(&result.problem),
        code(&result.path),
        format!("{}/{}{remark}", result.cases_passed(), result.cases.len()),
        show_millis(result.slowest_ms()),
        show_size(result.peak_memory_kib().saturating_mul(KIB)),
    ]
    .into_iter()
    .chain(has_scores.then(|| result.score.as_ref().map(score_cell).unwrap_or_default())))
}

fn score_cell(score: &Score) -> String {
    if score.subtasks.is_empty() {
        return score.in_words();
    }
    format!("{}<br>{}", score.in_words(), code(&subtasks::in_one_line(score)))
}

fn failure(result: &SubmissionResult) -> String {
    format!(
        "<details><summary>{}: {}</summary>\n\n{}\n</details>\n",
        code(&result.path),
        result.verdict.in_words(),
        block(explanation(result).into_iter())
    )
}

/// Inside `<code>` there are no mentions or emoji, and entities keep markup out.
fn code(text: &str) -> String {
    // GitHub's Markdown makes links of bare addresses even there, unless they are broken up.
    let text = entities(&printable(text), "&<>\"\\`*_[]|~$:");
    format!("<code>{}</code>", text.replace("www.", "www&#46;").replace('@', "@<wbr>"))
}

fn block(lines: impl Iterator<Item = String>) -> String {
    format!(
        "<pre>\n{}</pre>\n",
        lines.map(|line| entities(&line, "&<>`[") + "\n").collect::<String>()
    )
}

fn entities(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        // An underscore inside a word means nothing, and file names are full of them.
        let inside_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if special.contains(character) && !(character == '_' && inside_word()) {
            escaped += &format!("&#{};", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped
}
