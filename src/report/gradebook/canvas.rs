//! Canvas's form: who each student is, and then only the assignments that get marks.

use super::{Cells, Gradebook, kept_cell, lines_of, no_maximum, scale, scaled};
use crate::error::{Error, Result};
use crate::model::{SetProblem, System};
use crate::report::csv::text_cell;
use crate::report::marks::{Marks, Row, State, show_mark};
use crate::roster::{Entry, Roster, number_in};
use crate::{files, text};

/// The mark of someone who is excused.
const EXCUSED: &str = "EX";

/// A roster, with the fields of `Form::Canvas`.
pub struct Export<'a> {
    pub roster: &'a Roster,
    pub identity: &'a [(&'static str, Option<usize>)],
    pub points: &'a [String],
}

struct Column {
    heading: String,
    /// Where the roster has it, if Canvas knows the assignment already.
    in_roster: Option<usize>,
    /// The position of its problem, or `None` for the total.
    problem: Option<usize>,
    points_possible: Option<f64>,
    scale: f64,
}

impl Export<'_> {
    pub fn gradebook(&self, marks: &Marks, assignment: Option<&str>) -> Result<Gradebook> {
        let columns = match assignment {
            Some(title) => {
                let total =
                    self.known_column(self.assignment_called(title)?, None, marks.max_total());
                vec![total.ok_or_else(no_maximum)?]
            }
            None => (0..).zip(&marks.problems).map(|(at, it)| self.column_for(at, it)).collect(),
        };
        let (mut headings, mut points) =
            (vec!["Student".to_owned()], vec!["    Points Possible".to_owned()]);
        for (heading, _) in self.identity {
            headings.push((*heading).to_owned());
            points.push(String::new());
        }
        headings.extend(columns.iter().map(|column| text_cell(&column.heading)));
        points.extend(columns.iter().map(|column| show_mark(column.points_possible)));
        let lines = lines_of(marks, self.roster, |row, entry| {
            let marks = columns.iter().map(|column| column.cell(row, entry));
            self.who(row, entry).into_iter().chain(marks).collect()
        });

        let notes = self.notes_on(&columns);
        Ok(Gradebook { rows: [vec![headings, points], lines].concat(), notes })
    }

    fn notes_on(&self, columns: &[Column]) -> Vec<String> {
        let headings = |applies: &dyn Fn(Option<usize>) -> bool| {
            let columns = columns.iter().filter(|column| applies(column.in_roster));
            let headings: Vec<_> = columns.map(|column| &column.heading).collect();
            (!headings.is_empty()).then(|| text::some_of(headings.iter()))
        };
        let new = headings(&|at| at.is_none()).map(|headings| {
            format!("Canvas will ask which assignment is meant by {headings}; --assignment puts the total in one that it has")
        });
        let unscaled = headings(&|at| at.is_some_and(|at| self.points_of(at).is_none())).map(|headings| {
            format!("the roster gives no points for {headings}, so the marks are not scaled, and Canvas gets their maximum")
        });
        new.into_iter().chain(unscaled).collect()
    }

    fn points_of(&self, column: usize) -> Option<f64> {
        number_in(self.points.get(column)?).filter(|points| *points > 0.0)
    }

    fn who(&self, row: &Row, entry: Option<&Entry>) -> Cells {
        let sender = row.person.sender.as_ref().filter(|it| it.system == Some(System::Canvas));
        let cell = |&(heading, column): &(&str, Option<usize>)| match (entry.zip(column), heading) {
            (Some((entry, column)), _) => kept_cell(entry, column),
            (None, "ID") => text_cell(sender.and_then(|it| it.id.as_deref()).unwrap_or_default()),
            (None, _) => String::new(),
        };
        [text_cell(row.person.given_name())]
            .into_iter()
            .chain(self.identity.iter().map(cell))
            .collect()
    }

    fn column_for(&self, position: usize, problem: &SetProblem) -> Column {
        let mut titles = [&problem.name].into_iter().chain(&problem.title);
        let at = titles.find_map(|title| self.titled(title));
        let known = at.and_then(|at| self.known_column(at, Some(position), problem.max_score));
        known.unwrap_or_else(|| Column {
            heading: problem.name.clone(),
            in_roster: None,
            problem: Some(position),
            points_possible: problem.max_score,
            scale: 1.0,
        })
    }

    /// `None` if marks out of `most` cannot be scaled to its points.
    fn known_column(&self, at: usize, problem: Option<usize>, most: Option<f64>) -> Option<Column> {
        let theirs = self.points_of(at);
        Some(Column {
            heading: self.roster.headings[at].clone(),
            in_roster: Some(at),
            problem,
            points_possible: theirs.or(most),
            scale: if theirs.is_some() { scale(most, theirs)? } else { 1.0 },
        })
    }

    /// Canvas heads an assignment's column `Title (id)`. This gives the column, the title and the id.
    fn assignments(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        self.roster.headings.iter().enumerate().filter_map(|(at, heading)| {
            let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
            let is_read_only = self.points.get(at).is_some_and(|cell| cell.contains("read only"));
            (!is_read_only && id.parse::<u64>().is_ok()).then_some((at, title, id))
        })
    }

    /// The only one with this title, in any letter case and spacing.
    fn titled(&self, wanted: &str) -> Option<usize> {
        let key = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let mut titled = self.assignments().filter(|(_, title, _)| key(title) == key(wanted));
        let (at, _, _) = titled.next()?;
        titled.next().is_none().then_some(at)
    }

    /// By its title, its id or its whole heading.
    pub fn assignment_called(&self, wanted: &str) -> Result<usize> {
        let heading = |(at, _, _): (usize, _, _)| self.roster.headings[at].as_str();
        let by_id = self.assignments().find(|&it| it.2 == wanted || heading(it) == wanted);
        self.titled(wanted).or(by_id.map(|(at, _, _)| at)).ok_or_else(|| {
            let headings: Vec<_> = self.assignments().map(heading).collect();
            let fix = text::did_you_mean(wanted, headings.iter().copied()).unwrap_or_else(|| {
                format!(
                    "give a title or an id from its headings: {}",
                    text::some_of(headings.iter())
                )
            });
            let cause = format!("it has no one assignment called `{wanted}`");
            Error::new(cause).at(files::shown(&self.roster.path)).help(fix)
        })
    }
}

impl Column {
    fn cell(&self, row: &Row, entry: Option<&Entry>) -> String {
        let (mark, is_absent) = match self.problem {
            Some(at) => (row.cells[at].mark(), row.cells[at].state() == State::NotHandedIn),
            None => (row.total(), row.is_absent()),
        };
        let before = entry.zip(self.in_roster).and_then(|(entry, at)| entry.cells.get(at));
        if is_absent && before.is_some_and(|cell| cell.eq_ignore_ascii_case(EXCUSED)) {
            return EXCUSED.to_owned();
        }
        scaled(mark, self.scale)
    }
}
