//! The people × problems table.

use std::io::{self, Write};

use colored::{Color, Colorize};

use super::marks::{Marks, Row, State, show_mark};
use crate::text::{pad, printable, width};

/// A wider table is continued below, so that its lines do not wrap.
const WIDEST: usize = 110;

pub fn write(marks: &Marks, out: &mut dyn Write) -> io::Result<()> {
    let plain = |heading, text: &dyn Fn(&Row) -> String| {
        Column::new(heading, marks.rows.iter().map(|row| (text(row), None)))
    };
    let names = plain("person", &|row| printable(&row.person.name));
    let mut columns = Vec::new();
    for (index, problem) in marks.problems.iter().enumerate() {
        let cells = marks.rows.iter().map(|row| &row.cells[index]);
        columns
            .push(Column::new(&problem.name, cells.map(|it| (it.text(), colour_of(it.state())))));
    }
    columns.push(plain("solved", &|row| format!("{}/{}", row.solved(), row.cells.len())));
    columns.extend(marks.has_points.then(|| plain("points", &|row| show_mark(row.total()))));
    if marks.rows.iter().any(|row| !remarks(marks, row).is_empty()) {
        columns.push(plain("remark", &|row| remarks(marks, row)));
    }

    let mut columns = columns.into_iter().peekable();
    while let Some(first) = columns.next() {
        let mut used = names.width + first.width;
        let mut page = vec![first];
        while let Some(column) = columns.next_if(|column| used + column.width <= WIDEST) {
            used += column.width;
            page.push(column);
        }
        for line in 0..names.lines.len() {
            let text: String =
                [&names].into_iter().chain(&page).map(|column| &*column.lines[line]).collect();
            writeln!(out, "{}", text.trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// What a teacher should know of someone besides their results.
pub fn remarks(marks: &Marks, row: &Row) -> String {
    let remarks = [
        (row.person.late, "late"),
        (marks.is_off_roster(row.person), "not on the roster"),
        (row.is_absent() && !row.cells.is_empty(), "nothing handed in"),
    ];
    let remarks = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark));
    Vec::from_iter(remarks).join(", ")
}

/// Everyone who is on only one side of the roster, each by name.
pub fn notes_on_roster(marks: &Marks) -> Vec<String> {
    let note = |words: &str, applies: &dyn Fn(&Row) -> bool| {
        let names = marks.rows.iter().filter(|row| applies(row)).map(|row| &*row.person.name);
        let names = Vec::from_iter(names).join("; ");
        (marks.has_roster && !names.is_empty()).then(|| format!("{words}: {names}"))
    };
    let is_only_listed = |row: &Row| row.person.sender.is_none() && row.is_absent();
    let notes = [
        note("on the roster, and handed in nothing", &is_only_listed),
        note("not on the roster", &|row| marks.is_off_roster(row.person)),
    ];
    notes.into_iter().flatten().collect()
}

fn colour_of(state: State) -> Option<Color> {
    match state {
        State::Passed => Some(Color::Green),
        State::Failed => Some(Color::Red),
        State::NotGraded => Some(Color::Yellow),
        State::NotHandedIn => None,
    }
}

struct Column {
    width: usize,
    lines: Vec<String>,
}

impl Column {
    fn new(heading: &str, cells: impl Iterator<Item = (String, Option<Color>)>) -> Self {
        let (heading, cells) = (printable(heading), cells.collect::<Vec<_>>());
        let width = cells.iter().map(|(text, _)| width(text)).fold(width(&heading), usize::max) + 2;
        let paint = |(text, colour): (String, Option<Color>)| match colour {
            Some(colour) => pad(&text, width).color(colour).to_string(),
            None => pad(&text, width),
        };
        Self {
            width,
            lines: [pad(&heading, width).bold().to_string()]
                .into_iter()
                .chain(cells.into_iter().map(paint))
                .collect(),
        }
    }
}
