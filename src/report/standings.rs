//! The people × problems table.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use colored::Colorize;

use crate::model::units::show_points;
use crate::model::{Status, SubmissionResult, Verdict};
use crate::text::{natural_order, pad, printable, width};

/// A wider table is continued below, so that its lines do not wrap.
const WIDEST: usize = 110;

/// Of a person's submissions to a problem, the first with the most merit counts.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Merit {
    points: Option<f64>,
    solved: bool,
    passed: usize,
}

pub fn merit(result: &SubmissionResult) -> Merit {
    let solved = result.status() == Status::Passed;
    let points = result.score.as_ref().and_then(|score| match score.lower_is_better {
        // A failure's 0 is not the best of scores.
        true => score.points.filter(|_| solved).map(|points| -points),
        false => score.points,
    });
    Merit { points, solved, passed: result.cases_passed() }
}

/// A person's best submission to a problem.
pub struct Cell {
    merit: Merit,
    verdict: Verdict,
    points: Option<f64>,
    cases: usize,
    submissions: usize,
}

impl Cell {
    pub fn text(&self) -> String {
        let score = match self.points {
            Some(points) => format!(" {} pts", show_points(points)),
            None if self.merit.solved || self.cases == 0 => String::new(),
            None => format!(" {}/{}", self.merit.passed, self.cases),
        };
        let tries = if self.submissions > 1 {
            format!(" (best of {})", self.submissions)
        } else {
            String::new()
        };
        format!("{}{score}{tries}", self.verdict.code())
    }
}

/// The sum of a person's points, on the problems that have scores.
pub fn total_points(cells: &[Option<&Cell>]) -> String {
    show_points(cells.iter().flatten().filter_map(|cell| cell.points).sum())
}

#[derive(Default)]
pub struct Standings {
    problems: BTreeSet<String>,
    people: HashMap<String, HashMap<String, Cell>>,
    pub has_points: bool,
}

impl Standings {
    pub fn add(&mut self, result: &SubmissionResult) {
        let Some(person) = &result.person else { return };
        self.problems.insert(result.problem.clone());
        let row = self.people.entry(person.clone()).or_default();
        self.has_points |= result.score.is_some();
        let new = Cell {
            merit: merit(result),
            verdict: result.verdict,
            points: result.score.as_ref().and_then(|score| score.points),
            cases: result.cases.len(),
            submissions: 1,
        };
        let cell = match row.remove(&result.problem) {
            Some(old) if old.merit >= new.merit => Cell { submissions: old.submissions + 1, ..old },
            Some(old) => Cell { submissions: old.submissions + 1, ..new },
            None => new,
        };
        row.insert(result.problem.clone(), cell);
    }

    pub fn problems(&self) -> Vec<&str> {
        sorted(self.problems.iter())
    }

    /// Each person with a cell for each problem. There is no table for fewer than two people.
    pub fn rows(&self) -> Vec<(&str, Vec<Option<&Cell>>)> {
        let problems = self.problems();
        let row = |person| {
            (person, problems.iter().map(|&problem| self.people[person].get(problem)).collect())
        };
        sorted(self.people.keys()).into_iter().filter(|_| self.people.len() > 1).map(row).collect()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (problems, rows) = (self.problems(), self.rows());
        if rows.is_empty() {
            return Ok(());
        }
        let names = Column::new("person", rows.iter().map(|(person, _)| (printable(person), None)));
        let verdicts = problems.iter().enumerate().map(|(index, problem)| {
            Column::new(
                problem,
                rows.iter().map(|(_, cells)| {
                    cells[index].map_or(("-".to_owned(), None), |cell| {
                        (cell.text(), Some(cell.merit.solved))
                    })
                }),
            )
        });
        let solved = |cells: &[Option<&Cell>]| {
            cells.iter().flatten().filter(|cell| cell.merit.solved).count()
        };
        let totals = Column::new(
            "solved",
            rows.iter().map(|(_, cells)| (format!("{}/{}", solved(cells), problems.len()), None)),
        );

        let points = self.has_points.then(|| {
            Column::new("points", rows.iter().map(|(_, cells)| (total_points(cells), None)))
        });

        let mut columns = verdicts.chain([totals]).chain(points).peekable();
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
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.map(String::as_str).collect();
    names.sort_by(|a, b| natural_order(a, b));
    names
}

struct Column {
    width: usize,
    lines: Vec<String>,
}

impl Column {
    /// Each cell comes with whether it is good or bad, if it is either.
    fn new(heading: &str, cells: impl Iterator<Item = (String, Option<bool>)>) -> Self {
        let (heading, cells) = (printable(heading), cells.collect::<Vec<_>>());
        let width = cells.iter().map(|(text, _)| width(text)).fold(width(&heading), usize::max) + 2;
        let paint = |(text, good): (String, Option<bool>)| match good {
            Some(true) => pad(&text, width).green().to_string(),
            Some(false) => pad(&text, width).red().to_string(),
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
