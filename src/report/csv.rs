//! A table for spreadsheets: one row for each submission.

use std::collections::HashSet;
use std::io::{self, Write};

use csv::QuoteStyle;
use unicode_normalization::UnicodeNormalization;

use super::subtasks;
use crate::model::{Report, Score, SubmissionResult};
use crate::text::{BOM, printable};

const HEADINGS: [&str; 10] = [
    "person",
    "problem",
    "verdict",
    "passed",
    "total",
    "time_ms",
    "memory_kib",
    "language",
    "path",
    "evidence",
];
const SCORE_HEADINGS: [&str; 3] = ["score", "max_score", "subtasks"];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let is_debug = report.submissions.iter().any(|result| result.debug);
    let has_scores = report.submissions.iter().any(|result| result.score.is_some());
    let late = report.summary.people.iter().filter(|person| person.late);
    let late: HashSet<_> = late.map(|person| Some(&person.name)).collect();
    let has_late = !late.is_empty();

    let of_scores = SCORE_HEADINGS.into_iter().filter(|_| has_scores);
    let headings = HEADINGS.into_iter().chain(is_debug.then_some("debug")).chain(of_scores);
    let headings = headings.chain(has_late.then_some("late")).map(str::to_owned).collect();
    let row = |result: &SubmissionResult| {
        let mut cells = vec![
            text_cell(result.person.as_deref().unwrap_or_default()),
            text_cell(&result.problem),
            result.verdict.code().to_owned(),
            result.cases_passed().to_string(),
            result.cases.len().to_string(),
            format!("{:.1}", result.slowest_ms()),
            result.peak_memory_kib().to_string(),
            text_cell(&result.language),
            text_cell(&result.path),
            result.evidence.code().to_owned(),
        ];
        cells.extend(is_debug.then(|| result.debug.to_string()));
        let score = result.score.as_ref().map(score_cells).unwrap_or_default();
        cells.extend(score.into_iter().filter(|_| has_scores));
        cells.extend(has_late.then(|| late.contains(&result.person.as_ref()).to_string()));
        cells
    };
    write_rows(
        [headings].into_iter().chain(report.submissions.iter().map(row)),
        QuoteStyle::NonNumeric,
        out,
    )
}

pub fn write_rows(
    rows: impl Iterator<Item = Vec<String>>,
    quotes: QuoteStyle,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's legacy encoding.
    out.write_all(BOM)?;
    let mut writer = csv::WriterBuilder::new()
        .quote_style(quotes)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

fn score_cells(score: &Score) -> [String; SCORE_HEADINGS.len()] {
    let number = |points: Option<f64>| points.map(|it| it.to_string()).unwrap_or_default();
    [number(score.points), number(score.max_score), text_cell(&subtasks::in_one_line(score))]
}

/// Composed, so that Hangul from macOS shows as syllables, and never the start of a formula.
pub fn text_cell(text: &str) -> String {
    let text: String = printable(text).nfc().collect();
    // A spreadsheet that is set to another separator starts a new cell there, quoted or not.
    let defuse = |part: &str| {
        let first = part.nfkc().find(|&c| !c.is_whitespace() && c != '"');
        let guard = if first.is_some_and(|c| "=+-@".contains(c)) { "'" } else { "" };
        format!("{guard}{part}")
    };
    text.split_inclusive([';', '\t']).map(defuse).collect()
}
