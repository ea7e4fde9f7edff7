//! A roster's file as rows of cells, with whichever separator it was saved.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::columns::{Column, plain};
use crate::error::{Error, Result};
use crate::model::units::MIB;
use crate::{files, text};

const LARGEST: u64 = 16 * MIB;
/// Of two that fit as well, the later wins: a name often has a comma.
const SEPARATORS: [u8; 4] = *b",|;\t";
/// How far down the headings may stand, below titles.
const FIRST_ROWS: usize = 10;

pub struct Table {
    pub titles: Vec<Row>,
    /// Empty if it has none.
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        let refuse =
            |cause: &str, fix: &str| Err(Error::new(cause).at(files::shown(path)).help(fix));
        let text: String = text::decode(&files::read(path, LARGEST)?).nfc().collect();
        if text.contains('\0') || text.starts_with("PK\u{3}\u{4}") {
            return refuse(
                "it is a workbook, or other data that is no text",
                "save it as CSV, in UTF-8",
            );
        }
        // Excel reads such a first line, and so some programs write one.
        let text = match text.split_once('\n') {
            Some((first, rest)) if first.trim_matches('"').starts_with("sep=") => {
                format!("\n{rest}")
            }
            _ => text,
        };
        let tables = SEPARATORS.iter().map(|&separator| Self::split(&text, separator));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        let table = tables.into_iter().max_by_key(Self::fit).expect("there are separators");
        // Such a quote takes all that follows it into one cell.
        if text.matches('"').count() % 2 == 1
            && let Some(row) =
                table.rows.iter().rfind(|it| it.cells.iter().any(|it| it.contains('\n')))
        {
            return refuse(&format!("a quote on line {} is never closed", row.line), "remove it");
        }
        Ok(table)
    }

    fn split(text: &str, separator: u8) -> Result<Self> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = Vec::new();
        for record in builder.from_reader(text.as_bytes()).records() {
            let record = record?;
            let cells: Vec<_> = record.iter().map(str::to_owned).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(Row { line: record.position().map_or(0, csv::Position::line), cells });
            }
        }
        let mut titles: Vec<_> = rows.drain(..rows_above_people(&rows)).collect();
        let headings = titles.pop_if(|row| known_in(&row.cells) > 0).map(|row| row.cells);
        Ok(Self { titles, headings: headings.unwrap_or_default(), rows })
    }

    /// The headings that it knows, and then whether most of its rows fall into several cells.
    fn fit(&self) -> (usize, bool, bool) {
        let known = known_in(&self.headings);
        let split = self.rows.iter().filter(|row| row.cells.len() > 1).count();
        (known, self.headings.len() > 1, self.headings.len() != 1 && 2 * split > self.rows.len())
    }

    pub fn column(&self, kind: Column) -> Option<usize> {
        self.columns(kind).next()
    }

    pub fn columns(&self, kind: Column) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |&at| Column::under(&self.headings[at]) == Some(kind))
    }

    /// In any letter case and spacing.
    pub fn headed(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|it| plain(it) == plain(heading))
    }
}

fn known_in(cells: &[String]) -> usize {
    cells.iter().filter_map(|cell| Column::under(cell)).count()
}

/// The headings, and any titles. Without headings, a title has one cell above rows that have more.
fn rows_above_people(rows: &[Row]) -> usize {
    let first_rows = &rows[..rows.len().min(FIRST_ROWS)];
    // A word such as "student" may also stand in a column of roles, and then it is there again.
    let is_repeated = |(column, cell): (usize, &String)| {
        first_rows.iter().filter(|row| row.cells.get(column) == Some(cell)).count() > 1
    };
    let has_heading = |row: &Row| {
        row.cells
            .iter()
            .enumerate()
            .any(|cell| Column::under(cell.1).is_some() && !is_repeated(cell))
    };
    let candidates = first_rows.iter().enumerate().filter(|(_, row)| has_heading(row));
    if let Some((position, _)) = candidates.max_by_key(|(_, row)| known_in(&row.cells)) {
        return position + 1;
    }
    let is_single = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    usize::from(rows.len() > 2 && is_single(&rows[0]) && !rows[1..].iter().any(is_single))
}

impl Row {
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}
