//! Marks for a spreadsheet, or in the form that the roster's learning system imports.

mod canvas;
mod moodle;

use std::io::{self, Write};

use csv::QuoteStyle;

use super::csv::{text_cell, write_rows};
use super::marks::{Marks, Row, show_mark};
use crate::error::{Error, Result};
use crate::files;
use crate::roster::{Entry, Form, Roster, Worksheet, number_in};

type Cells = Vec<String>;

pub struct Gradebook {
    rows: Vec<Cells>,
    /// What will happen when it is imported, where that may surprise.
    pub notes: Vec<String>,
}

impl Gradebook {
    /// `assignment` is the one column of Canvas's that takes the total.
    pub fn of(marks: &Marks, roster: Option<&Roster>, assignment: Option<&str>) -> Result<Self> {
        let rows = match roster.map(|roster| (roster, &roster.form)) {
            None | Some((_, Form::Plain)) => plain(marks),
            Some((roster, Form::Canvas { identity, points })) => {
                return canvas::Export { roster, identity, points }.gradebook(marks, assignment);
            }
            Some((roster, Form::MoodleWorksheet(sheet))) => {
                let scale = scale(marks.max_total(), sheet.maximum).ok_or_else(no_maximum)?;
                moodle::worksheet(marks, roster, sheet, scale)
            }
            Some((roster, Form::MoodleGrades { identity })) => {
                moodle::grades(marks, roster, identity)
            }
        };
        Ok(Self { rows, notes: Vec::new() })
    }

    /// Fails now if the roster cannot take these marks, so that no work is done for nothing.
    pub fn check(roster: Option<&Roster>, assignment: Option<&str>) -> Result<()> {
        match (roster.map(|roster| (roster, &roster.form)), assignment) {
            (Some((roster, Form::Canvas { identity, points })), Some(title)) => {
                canvas::Export { roster, identity, points }.assignment_called(title).map(drop)
            }
            (_, Some(_)) => Err(Error::new("--assignment needs the gradebook that Canvas exports")
                .help("give that to --roster, or leave the flag out")),
            (Some((roster, Form::MoodleWorksheet(Worksheet { maximum: None, .. }))), None) => {
                let fix = "let Moodle grade it in points, and download the worksheet again";
                let error = Error::new("the assignment has no maximum grade");
                Err(error.at(files::shown(&roster.path)).help(fix))
            }
            (_, None) => Ok(()),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // A reader that does not know the byte order mark, as Canvas's, trips on a quote after it.
        write_rows(self.rows.iter().cloned(), QuoteStyle::Necessary, out)
    }
}

fn plain(marks: &Marks) -> Vec<Cells> {
    let headings = [vec!["person".to_owned()], mark_headings(marks)].concat();
    let line = |row: &Row| [vec![text_cell(&row.person.name)], mark_cells(row)].concat();
    [headings].into_iter().chain(marks.rows.iter().map(line)).collect()
}

fn mark_headings(marks: &Marks) -> Cells {
    let problems = marks.problems.iter().map(|problem| text_cell(&problem.name));
    problems.chain(["total".to_owned()]).collect()
}

fn mark_cells(row: &Row) -> Cells {
    row.cells.iter().map(|cell| cell.mark()).chain([row.total()]).map(show_mark).collect()
}

/// A line for each of the roster's people in its order, and then for the others.
fn lines_of(
    marks: &Marks,
    roster: &Roster,
    line: impl Fn(&Row, Option<&Entry>) -> Cells,
) -> Vec<Cells> {
    let position = |row: &Row| row.person.roster.as_ref().map(|listing| listing.position);
    let mut rows: Vec<_> = marks.rows.iter().collect();
    rows.sort_by_key(|row| position(row).unwrap_or(usize::MAX));
    rows.into_iter().map(|row| line(row, position(row).map(|at| &roster.entries[at]))).collect()
}

/// As the roster has it, unless a spreadsheet would take it for a formula.
fn kept_cell(entry: &Entry, column: usize) -> String {
    match entry.cells.get(column).map_or("", String::as_str) {
        cell if cell == "-" || number_in(cell).is_some() => cell.to_owned(),
        cell => cell.lines().map(text_cell).collect::<Vec<_>>().join("\n"),
    }
}

/// What turns a mark out of `ours` into one out of `theirs`.
fn scale(ours: Option<f64>, theirs: Option<f64>) -> Option<f64> {
    Some(theirs? / ours.filter(|most| *most > 0.0)?)
}

/// Both systems show two decimals.
fn scaled(mark: Option<f64>, scale: f64) -> String {
    show_mark(mark.map(|mark| (mark * scale * 100.0).round() / 100.0))
}

fn no_maximum() -> Error {
    Error::new(
        "the marks cannot be scaled to the assignment's, as a problem's score has no maximum",
    )
    .help("mend a problem that cannot be read; or leave out --roster, and enter the marks yourself")
}
