//! Moodle's two forms.

use super::{Cells, kept_cell, lines_of, mark_cells, mark_headings, scaled};
use crate::report::csv::text_cell;
use crate::report::marks::Marks;
use crate::roster::{Roster, Worksheet, participant};

/// The worksheet as it was, with each total as the grade.
pub fn worksheet(marks: &Marks, roster: &Roster, sheet: &Worksheet, scale: f64) -> Vec<Cells> {
    // The id of someone who is not on it may be a team's. Moodle passes over one that it lacks.
    let (word, _) = participant(&roster.entries[0].cells[sheet.identifier]).unwrap_or_default();
    let nobody = text_cell(&format!("{word}0"));
    let lines = lines_of(marks, roster, |row, entry| {
        let cell = |at| match entry {
            _ if at == sheet.grade => scaled(row.total(), scale),
            Some(entry) => kept_cell(entry, at),
            None if at == sheet.identifier => nobody.clone(),
            None if at == sheet.name.unwrap_or(1) => text_cell(&row.person.name),
            None => String::new(),
        };
        (0..roster.headings.len()).map(cell).collect()
    });
    [vec![roster.headings.iter().map(|heading| text_cell(heading)).collect()], lines].concat()
}

/// Who each is, and their marks. Moodle asks which column is which.
pub fn grades(marks: &Marks, roster: &Roster, identity: &[usize]) -> Vec<Cells> {
    let headings = identity.iter().map(|&at| text_cell(&roster.headings[at]));
    let lines = lines_of(marks, roster, |row, entry| {
        let who = identity.iter().map(|&at| match entry {
            Some(entry) => kept_cell(entry, at),
            None if at == identity[0] => text_cell(&row.person.name),
            None => String::new(),
        });
        who.chain(mark_cells(row)).collect()
    });
    [vec![headings.chain(mark_headings(marks)).collect()], lines].concat()
}
