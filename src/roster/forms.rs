//! Tells which form a roster has, and reads its people.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{Column, plain};
use super::table::{Row, Table};
use super::{Entry, Form, Roster, number_in};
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
        .or_else(|| moodle_grades(&table))
        .unwrap_or(Form::Plain);
    if table.headings.is_empty() {
        drop_titles(&mut table.rows);
    }
    let (mut entries, mut notes) = (Vec::<Entry>::new(), Vec::new());
    let mut by_id = HashMap::new();
    for row in &table.rows {
        let Some(entry) = entry_of(row, &table, &form) else {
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
    let is_points =
        |row: &Row| row.cells.iter().take(2).any(|cell| plain(cell) == "pointspossible");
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
    if let (Some(0), Some(grade)) = (table.headed("Identifier"), table.headed("Grade")) {
        for heading in WORKSHEET_HEADINGS {
            table
                .headed(heading)
                .into_iter()
                .for_each(|at| table.headings[at] = heading.to_owned());
        }
        let maximum = table.headed("Maximum grade");
        let maximum = table.rows.iter().find_map(|row| number_in(row.cell(maximum)?));
        return Some(Form::MoodleWorksheet { name: table.column(Column::Name), grade, maximum });
    }
    // In any language, a row starts with a word and an id, and the maximum follows the grade.
    let people = &table.rows[usize::from(table.headings.is_empty()).min(table.rows.len())..];
    let first = people.first()?;
    let word = |row: &Row| row.cells[0].trim_end_matches(|it: char| it.is_ascii_digit()).to_owned();
    let has_identifier = |row: &Row| word(row) == word(first) && participant_in(row).is_some();
    let is_maximum = |&at: &usize| {
        let cell = first.cell(Some(at));
        cell.is_some_and(|cell| cell.ends_with(".00") || cell.ends_with(",00"))
            && people.iter().all(|row| row.cell(Some(at)) == cell)
    };
    // After it come whether the grade can be changed, and two dates.
    let at = (3..first.cells.len().saturating_sub(3)).rfind(is_maximum)?;
    if word(first).is_empty() || !people.iter().all(has_identifier) {
        return None;
    }
    let maximum = number_in(&first.cells[at]);
    if table.headings.is_empty() {
        table.headings = table.rows.remove(0).cells;
    }
    // With blind marking, the status follows the identifier.
    Some(Form::MoodleWorksheet { name: (at > 3).then_some(1), grade: at - 1, maximum })
}

fn participant_in(row: &Row) -> Option<&str> {
    row.cells[0].rsplit(|it: char| !it.is_ascii_digit()).next().filter(|id| !id.is_empty())
}

fn moodle_grades(table: &Table) -> Option<Form> {
    let own = ["ID number", "Last downloaded from this course"];
    table.column(Column::LastName).and(table.column(Column::Email))?;
    own.iter().find_map(|heading| table.headed(heading))?;
    let is_identity = |&at: &usize| Column::under(&table.headings[at]).is_some();
    Some(Form::MoodleGrades { identity: (0..table.headings.len()).filter(is_identity).collect() })
}

/// Without headings, a title is told only by having one cell above rows that have more.
fn drop_titles(rows: &mut Vec<Row>) {
    let is_single = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    if rows.len() > 2 && is_single(&rows[0]) && !rows[1..].iter().any(is_single) {
        rows.remove(0);
    }
}

fn entry_of(row: &Row, table: &Table, form: &Form) -> Option<Entry> {
    if table.headings.is_empty() {
        return Some(unheaded_entry(row));
    }
    let cell = |kind| row.cell(table.column(kind));
    let all = |kind| table.columns(kind).filter_map(|at| row.cell(Some(at)));
    let mut logins: Vec<_> = all(Column::Login).chain(all(Column::Email)).collect();
    let (name, id) = match form {
        Form::MoodleWorksheet { name, .. } => {
            logins.extend(row.cell(table.column(Column::Id).filter(|&at| at > 0)));
            (row.cell(*name).or(row.cell(Some(0))).map(str::to_owned), participant_in(row))
        }
        _ => {
            logins.splice(0..0, all(Column::Identifier));
            (name_in(row, table), cell(Column::Id))
        }
    };
    let status = row.cell(table.headed("Status")).unwrap_or_default().to_lowercase();
    let has_submitted =
        matches!(form, Form::MoodleWorksheet { .. }) && status.starts_with("submitted");
    Some(Entry {
        name: name.or_else(|| logins.first().copied().or(id).map(str::to_owned))?,
        id: id.map(str::to_owned),
        logins: logins.into_iter().map(str::to_owned).collect(),
        has_submitted,
        late: has_submitted && status.split_whitespace().any(|word| word == "late"),
        cells: row.cells.clone(),
    })
}

fn name_in(row: &Row, table: &Table) -> Option<String> {
    let cell = |kind| row.cell(table.column(kind));
    let (name, first, last) = (cell(Column::Name), cell(Column::FirstName), cell(Column::LastName));
    // Beside one half of a name, a column that is headed "name" is the other half.
    match (name, first, last) {
        (None, Some(first), Some(last)) => Some(joined(first, last)),
        (Some(last), Some(first), None) if !last.contains(first) => Some(joined(first, last)),
        (Some(first), None, Some(last)) if !first.contains(last) || first.len() <= 6 => {
            Some(joined(first, last))
        }
        _ => name.or(first).or(last).map(str::to_owned),
    }
}

fn joined(first: &str, last: &str) -> String {
    let is_hangul = |name: &str| name.chars().all(|it| ('가'..='힣').contains(&it));
    if is_hangul(first) && is_hangul(last) {
        format!("{last}{first}")
    } else {
        format!("{first} {last}")
    }
}

/// The cells that read as a name are the name, as both of `Lee, Ann` are.
fn unheaded_entry(row: &Row) -> Entry {
    let cells = row.cells.iter().filter(|cell| !cell.is_empty()).cloned();
    let is_of_name = |cell: &String| !cell.contains(|it: char| it.is_numeric() || it == '@');
    let (names, logins): (Vec<_>, Vec<_>) = cells.partition(is_of_name);
    let name = if names.is_empty() { logins[0].clone() } else { names.join(", ") };
    Entry { name, logins, ..Entry::default() }
}
