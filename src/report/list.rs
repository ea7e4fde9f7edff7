//! The table of `judge list`.

use std::io::{self, Write};

use colored::Colorize;

use crate::model::units::{show_size, show_time};
use crate::model::{Problem, Task};
use crate::text::{pad, printable, width};

const HEADINGS: [&str; 6] = ["problem", "cases", "time", "memory", "kind", "title and aliases"];

/// Only its text is kept, so that a thousand problems need not be in memory at once.
pub struct Row([String; HEADINGS.len()]);

impl Row {
    pub fn of(problem: &Problem) -> Self {
        let kind = match problem.task {
            _ if problem.obstacle.is_some() => "incomplete",
            _ if problem.most_passes > 1 => "multi-pass",
            _ if problem.answer_names.is_some() => "answers",
            Task::Interactive(_) => "interactive",
            Task::Function(_) => "function",
            Task::Batch if problem.checkers.is_empty() => "program",
            Task::Batch => "checker",
        };
        let time = match problem.time_rule {
            Some(_) => "derived".to_owned(),
            None => show_time(problem.limits.time),
        };
        let cases = match problem.case_names().count() {
            most if problem.recipe.as_ref().is_some_and(|it| !it.batches.is_empty()) => {
                format!("≤ {most}")
            }
            count => count.to_string(),
        };
        Self([
            printable(&problem.name),
            cases,
            time,
            show_size(problem.limits.memory),
            kind.to_owned(),
            printable(&problem.other_names.join(", ")),
        ])
    }
}

pub fn write(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let mut widths = HEADINGS.map(width);
    for Row(cells) in rows {
        for (widest, cell) in widths.iter_mut().zip(cells) {
            *widest = width(cell).max(*widest);
        }
    }
    let line = |cells: &[String]| {
        let padded: String =
            cells.iter().zip(widths).map(|(cell, width)| pad(cell, width + 2)).collect();
        padded.trim_end().to_owned()
    };
    writeln!(out, "{}", line(&HEADINGS.map(str::to_owned)).bold())?;
    rows.iter().try_for_each(|Row(cells)| writeln!(out, "{}", line(cells)))
}
