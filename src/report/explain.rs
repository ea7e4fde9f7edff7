//! What a person, or a script, sees of `judge explain`, after the result itself.

use std::io::{self, Write};

use colored::Colorize;
use serde::Serialize;

use super::detail::{Style, next_command, safe_lines};
use super::json;
use crate::explain::{Mistake, Walkthrough};
use crate::model::units::count;
use crate::model::{Status, SubmissionResult};
use crate::text::{first_lines, printable};

const MOST_LINES: usize = 100;

pub fn write_mistake(mistake: &Mistake, out: &mut dyn Write) -> io::Result<()> {
    let label = "your answers match:".yellow().bold();
    writeln!(out, "{label} {}", printable(&mistake.description).bold())?;
    let agreed = match mistake.differences {
        0 => format!("all {}", count(mistake.cases, "case")),
        some => format!("{} of {}", mistake.cases - some, count(mistake.cases, "case")),
    };
    writeln!(out, "  {} has that mistake.", printable(&mistake.solution))?;
    writeln!(
        out,
        "  It does the same as yours on {agreed}, {} of them wrong.\n",
        mistake.shared_failures
    )
}

pub fn write_walkthrough(walkthrough: &Walkthrough, out: &mut dyn Write) -> io::Result<()> {
    let title = format!("how the right answer to {} comes about", printable(&walkthrough.case));
    writeln!(out, "{}\n", title.bold())?;
    for line in safe_lines(&first_lines(&walkthrough.text, MOST_LINES)) {
        writeln!(out, "{}", format!("  {line}").trim_end())?;
    }
    writeln!(out)
}

pub fn write_next_command(result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    next_command(result, Style::Terminal).iter().try_for_each(|line| writeln!(out, "{line}"))
}

pub fn write_json(
    submission: &SubmissionResult,
    mistake: Option<&Mistake>,
    walkthrough: Option<&Walkthrough>,
    status: Status,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Json<'a> {
        version: u32,
        passed: bool,
        submission: &'a SubmissionResult,
        mistake: Option<&'a Mistake>,
        walkthrough: Option<&'a Walkthrough>,
    }
    let (version, passed) = (json::VERSION, status == Status::Passed);
    json::write_value(&Json { version, passed, submission, mistake, walkthrough }, out)
}
