//! The person on one row of a roster.

use super::Form;
use super::columns::{Column, plain};
use super::table::{Row, Table};

/// What a spreadsheet's last rows are called.
const SUMS: [&str; 6] = ["total", "totals", "average", "mean", "합계", "평균"];

#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub id: Option<String>,
    /// User names, addresses and numbers, after which a folder may be called too.
    pub logins: Vec<String>,
    pub has_submitted: bool,
    pub late: bool,
    pub cells: Vec<String>,
}

impl Entry {
    /// `None` if the row names nobody.
    pub fn on(row: &Row, table: &Table, form: &Form) -> Option<Self> {
        let mut entry = match form {
            _ if table.headings.is_empty() => Self::without_headings(row),
            Form::MoodleWorksheet(sheet) => {
                let identifier = row.cell(Some(sheet.identifier))?;
                let status = row.cell(table.headed("Status")).unwrap_or_default().to_lowercase();
                let has_submitted = status.starts_with("submitted");
                Self {
                    name: row.cell(sheet.name).unwrap_or(identifier).to_owned(),
                    id: Some(participant(identifier)?.1.to_owned()),
                    has_submitted,
                    late: has_submitted && status.split_whitespace().any(|word| word == "late"),
                    ..Self::under_headings(row, table)
                }
            }
            _ => Self::under_headings(row, table),
        };
        if entry.name.is_empty() {
            entry.name = entry.logins.first().or(entry.id.as_ref())?.clone();
        }
        entry.name = Vec::from_iter(entry.name.split_whitespace()).join(" ");
        let name = plain(&entry.name);
        (entry.id.is_some() || !(name.is_empty() || SUMS.contains(&&*name))).then_some(entry)
    }

    fn under_headings(row: &Row, table: &Table) -> Self {
        let kinds = [Column::Identifier, Column::Login, Column::Email].into_iter();
        let logins = kinds.flat_map(|kind| table.columns(kind)).filter_map(|at| row.cell(Some(at)));
        // A spreadsheet may have taken it for a number.
        let id = row.cell(table.column(Column::Id)).map(|id| id.strip_suffix(".0").unwrap_or(id));
        Self {
            name: name_in(row, table),
            id: id.map(str::to_owned),
            logins: logins.map(str::to_owned).collect(),
            cells: row.cells.clone(),
            ..Self::default()
        }
    }

    /// The cells that read as a name are the name, as both of `Lee, Ann` are.
    fn without_headings(row: &Row) -> Self {
        let is_lower_case = |cell: &String| cell.bytes().all(|it| it.is_ascii_lowercase());
        let cells = row.cells.iter().filter(|cell| !cell.is_empty()).cloned();
        let (mut names, mut logins): (Vec<_>, Vec<_>) =
            cells.partition(|cell| !cell.contains(|it: char| it.is_numeric() || it == '@'));
        if !names.iter().all(is_lower_case) {
            logins.extend(names.extract_if(.., |cell| is_lower_case(cell)));
        }
        Self { name: names.join(", "), logins, ..Self::default() }
    }
}

/// The word and the id in Moodle's `Participant 7`.
pub fn participant(identifier: &str) -> Option<(&str, &str)> {
    let word = identifier.trim_end_matches(|it: char| it.is_ascii_digit());
    Some(identifier.split_at(word.len())).filter(|(word, id)| !word.is_empty() && !id.is_empty())
}

fn name_in(row: &Row, table: &Table) -> String {
    let cell = |kind| row.cell(table.column(kind));
    let (name, first, last) = (cell(Column::Name), cell(Column::FirstName), cell(Column::LastName));
    // Beside one half of a name, a column that is headed "name" may be the other half.
    match (name, first, last) {
        (None, Some(first), Some(last)) => joined(first, last),
        (Some(last), Some(first), None) if !last.contains(first) => joined(first, last),
        (Some(first), None, Some(last)) if !first.contains(last) => joined(first, last),
        _ => name.or(first).or(last).unwrap_or_default().to_owned(),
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
