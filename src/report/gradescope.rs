//! Gradescope's results file, with a test for each problem.

use std::io::{self, Write};

use serde::Serialize;

use super::advice::{Advice, also_ungraded};
use super::detail::{Style, case_lines, safe_lines};
use super::json;
use super::marks::{Marks, State};
use crate::error::{Error, Result};
use crate::model::Report;
use crate::text::printable;

const NO_MARK: &str = "Some of this could not be graded, so it has no mark yet. That is not a 0.";

#[derive(Serialize)]
pub struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    execution_time: u64,
    output: String,
    /// By default it would be read as HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// The log has the judge's errors and the names of hidden cases.
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

impl Results {
    pub fn of(report: &Report, marks: &Marks) -> Result<Self> {
        let row = match &marks.rows[..] {
            [] => return Ok(Self::without_mark()),
            [row] => row,
            rows => {
                let cause =
                    format!("--gradescope takes one person's work, and {} were found", rows.len());
                return Err(Error::new(cause).help("name one person's folder"));
            }
        };
        let advice = Advice::on_each_problem(marks, row);
        // An error that is no submission's, such as a case that is missing, bears on every mark.
        let is_sound = report.summary.errors.is_empty() || row.is_absent();
        let score = row.total().filter(|_| is_sound && !advice.is_empty());
        let lost = also_ungraded(row)
            .into_iter()
            .map(|file| printable(&format!("Also handed in, and not graded: {file}.")));
        let lines: Vec<_> =
            score.is_none().then(|| NO_MARK.to_owned()).into_iter().chain(lost).collect();
        Ok(Self {
            score,
            execution_time: (report.summary.elapsed_ms / 1000.0).ceil() as u64,
            output: lines.join("\n"),
            tests: advice.iter().map(|advice| Test::of(advice, is_sound)).collect(),
            ..Self::without_mark()
        })
    }

    pub fn without_mark() -> Self {
        Self {
            score: None,
            execution_time: 0,
            output: NO_MARK.to_owned(),
            output_format: "text",
            test_output_format: "text",
            test_name_format: "text",
            stdout_visibility: "hidden",
            tests: Vec::new(),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write_value(self, out)
    }
}

impl Test {
    fn of(advice: &Advice, is_sound: bool) -> Self {
        let mut lines = vec![advice.outcome.to_owned()];
        lines.extend(advice.facts.iter().flat_map(|fact| safe_lines(fact)));
        for subtask in &advice.subtasks {
            lines.push(printable(&format!(
                "{}: {}, {}",
                subtask.name, subtask.fraction, subtask.outcome
            )));
        }
        lines.extend(advice.message.iter().flat_map(|message| safe_lines(message)));
        for case in &advice.failures {
            lines.push(format!("\ncase {}: {}", printable(&case.name), case.verdict.in_words()));
            lines.extend(case_lines(case, Style::Plain));
        }
        let score = advice.mark.filter(|_| is_sound);
        Self {
            name: printable(&advice.problem.name),
            score,
            max_score: score.and(advice.problem.max_score),
            status: if advice.state == State::Passed { "passed" } else { "failed" },
            output: lines.join("\n"),
            visibility: "visible",
        }
    }
}
