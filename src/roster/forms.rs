//! Tells which form a roster has, and reads its people.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{Column, plain};
use super::table::{Row, Table};
use super::{Entry, Form, Roster, Worksheet, number_in, participant};
use crate::error::{Error, Result};
use crate::files;

/// In the order in which Canvas wants them, each with whether it wants it always.
const CANVAS_IDENTITY: [(&str, bool); 6] = [
    ("ID", true),
    ("SIS User ID", false),
    ("SIS Login ID", false),
    ("Integration ID", false),
    ("Root Account", false),
    ("Section", true),
];
/// Moodle finds these in a worksheet only if they are spelt just so.
const WORKSHEET_HEADINGS: [&str; 3] = ["Identifier", "Grade", "Last modified (grade)"];

pub fn read(path: &Path, mut table: Table) -> Result<Roster> {
    let form = (canvas(&mut table))
        .or_else(|| moodle_worksheet(&mut table))
        .or_else(|| translated_worksheet(&mut table))
        .or_else(|| moodle_grades(&table))
        .unwrap_or(Form::Plain);
    let mut entries = Vec::<Entry>::new();
    let title =
        |row: &Row| format!("{}: line {} is taken for a title", files::shown(path), row.line);
    let mut notes: Vec<_> = table.titles.iter().map(title).collect();
    let mut by_id = HashMap::new();
    for row in &table.rows {
        let Some(entry) = Entry::on(row, &table, &form) else {
            notes.push(format!("{}: line {} names nobody", files::shown(path), row.line));
            continue;
        };
        let first = entry.id.as_ref().map(|id| *by_id.entry(id.clone()).or_insert(entries.len()));
        match first.and_then(|position| entries.get(position)) {
            None => entries.push(entry),
            // Someone in two sections may be listed for each.
            Some(first) if first.name == entry.name => {}
            Some(first) => {
                let (line, name) = (row.line, &first.name);
                return Err(Error::new(format!(
                    "line {line} gives {} the id of {name}",
                    entry.name
                ))
                .help("give each their own, or export it again"));
            }
        }
    }
    Ok(Roster { path: path.to_owned(), form, headings: table.headings, entries, notes })
}

/// Takes out the rows that describe assignments.
fn canvas(table: &mut Table) -> Option<Form> {
    let is_points = |row: &Row| row.cells.iter().any(|cell| plain(cell) == "pointspossible");
    let has_own_heading = ["SIS User ID", "SIS Login ID", "Section"].map(|it| table.headed(it));
    let student = table.headed("Student");
    if student.is_none()
        && (table.headed("LastName"), table.headed("FirstName")) != (Some(0), Some(1))
    {
        return None;
    }
    let id = table.headed("ID");
    if id.is_none() || (has_own_heading == [None; 3] && !table.rows.iter().any(is_points)) {
        return None;
    }
    // It takes the user's id only together with the login.
    let is_usable = |heading| heading != "SIS User ID" || table.headed("SIS Login ID").is_some();
    let rest = CANVAS_IDENTITY.iter().filter_map(|&(heading, is_needed)| {
        let column = table.headed(heading).filter(|_| is_usable(heading));
        (is_needed || column.is_some()).then_some((heading, column))
    });
    let identity: Vec<_> = rest.collect();
    let points = table.rows.extract_if(.., |row| is_points(row)).last();
    table.rows.retain(|row| row.cell(student).is_some() || row.cell(id).is_some());
    Some(Form::Canvas { identity, points: points.map(|row| row.cells).unwrap_or_default() })
}

fn moodle_worksheet(table: &mut Table) -> Option<Form> {
    let (identifier, grade) = table.headed("Identifier").zip(table.headed("Grade"))?;
    for heading in WORKSHEET_HEADINGS {
        if let Some(at) = table.headed(heading) {
            heading.clone_into(&mut table.headings[at]);
        }
    }
    let maximum = table.headed("Maximum grade");
    let maximum = table.rows.iter().find_map(|row| number_in(row.cell(maximum)?));
    let name = table.column(Column::Name);
    Some(Form::MoodleWorksheet(Worksheet { identifier, name, grade, maximum }))
}

/// In any language, a row starts with a word and an id, and the maximum follows the grade.
fn translated_worksheet(table: &mut Table) -> Option<Form> {
    let people = table.rows.get(usize::from(table.headings.is_empty())..)?;
    let first = people.first()?;
    let word = |row: &Row| participant(&row.cells[0]).map(|(word, _)| word.to_owned());
    let is_maximum = |&at: &usize| {
        let cell = first.cell(Some(at));
        cell.is_some_and(|cell| cell.ends_with(".00") || cell.ends_with(",00"))
            && people.iter().all(|row| row.cell(Some(at)) == cell)
    };
    // After it come whether the grade can be changed, and two dates.
    let at = (3..first.cells.len().saturating_sub(3)).rfind(is_maximum)?;
    if word(first).is_none() || people.iter().any(|row| word(row) != word(first)) {
        return None;
    }
    let maximum = number_in(&first.cells[at]);
    if table.headings.is_empty() {
        table.headings = table.rows.remove(0).cells;
    }
    // With blind marking, the status follows the identifier.
    let name = (at > 3).then_some(1);
    Some(Form::MoodleWorksheet(Worksheet { identifier: 0, name, grade: at - 1, maximum }))
}

fn moodle_grades(table: &Table) -> Option<Form> {
    let own = ["ID number", "Last downloaded from this course"];
    table.column(Column::LastName).and(table.column(Column::Email))?;
    own.iter().find_map(|heading| table.headed(heading))?;
    let is_identity = |&at: &usize| Column::under(&table.headings[at]).is_some();
    Some(Form::MoodleGrades { identity: (0..table.headings.len()).filter(is_identity).collect() })
}
