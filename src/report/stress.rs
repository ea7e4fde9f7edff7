//! What a person, or a script, sees of `judge stress`.

use std::io::{self, Write};

use colored::Colorize;
use serde_json::json;

use super::detail::{Style, case_lines};
use super::json;
use super::terminal::write_compile_error;
use crate::grade::{Build, Job};
use crate::model::units::{count, show_size};
use crate::stress::{Catch, HuntOptions, HuntResult, Unfinished};
use crate::text::{escape_invalid, printable};

pub struct StressReport<'a> {
    pub result: &'a HuntResult,
    pub seed: u64,
    /// The command that repeats the hunt.
    pub again: &'a str,
    pub interrupted: bool,
    /// Whether the counterexample is being added to the cases.
    pub saving: bool,
    /// `--debug`.
    pub is_debug: bool,
}

pub fn starting(job: &Job, options: &HuntOptions) -> String {
    let inputs = if options.from_cases { "cases of" } else { "generated inputs for" };
    let (path, problem) = (&job.submission.path, &job.problem_name);
    let build = if job.build == Build::Debug { " under --debug" } else { "" };
    format!("trying {path}{build} on {inputs} {problem}, with seed {}", options.seed)
}

pub fn shrinking(runs: usize) -> String {
    format!("input {runs} fails; shrinking it (Ctrl-C shows the smallest so far)")
}

impl StressReport<'_> {
    pub fn warning(&self) -> Option<&'static str> {
        matches!(self.result, HuntResult::NoneFound { runs: 2.., varied: false, .. })
            .then_some("the generator printed the same input every time; it must use its seed")
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.result {
            HuntResult::NoneFound { runs, dropped, .. } => {
                let label = if self.interrupted { "STOPPED".yellow() } else { "PASS".green() };
                let inputs = count(*runs, "input");
                write!(out, "{}  no difference on {inputs} (seed {})", label.bold(), self.seed)?;
                if *dropped > 0 {
                    write!(
                        out,
                        "; dropped {dropped} more, as invalid or without an agreed answer"
                    )?;
                }
                writeln!(out)
            }
            HuntResult::DoesNotCompile(error) => write_compile_error(error, out),
            HuntResult::Found(catch) => self.write_catch(catch, out),
        }
    }

    fn write_catch(&self, catch: &Catch, out: &mut dyn Write) -> io::Result<()> {
        let result = &catch.smallest.result;
        let verdict = result.verdict.in_words().red();
        let input = match &catch.case {
            Some(name) => format!("case {}", printable(name)),
            None => format!("input {} of seed {}", catch.runs, self.seed),
        };
        write!(out, "{}  {verdict} on {input}", "FAIL".red().bold())?;
        let (first, smallest) = (catch.first_bytes as u64, catch.smallest.input.len() as u64);
        if smallest < first {
            write!(out, ", shrunk from {} to {}", show_size(first), show_size(smallest))?;
        }
        writeln!(out, "\n")?;
        for line in case_lines(result, Style::Terminal) {
            writeln!(out, "  {line}")?;
        }
        writeln!(out, "  {} {}\n", "again:".dimmed(), printable(self.again))
    }

    /// What follows a counterexample.
    pub fn notes(&self) -> Vec<&'static str> {
        let HuntResult::Found(catch) = self.result else { return Vec::new() };
        let mut notes = Vec::new();
        notes.extend(catch.shrinking.map(|why| match why {
            Unfinished::Interrupted => "shrinking was interrupted; this is the smallest so far",
            Unfinished::NoValidator => {
                "with a validator, the problem's inputs could be shrunk further"
            }
            Unfinished::OutOfTime => "shrinking ran out of time; --shrink-seconds gives it more",
        }));
        let detail = catch.smallest.result.detail.as_ref();
        if !self.saving && detail.is_some_and(|detail| detail.input.cut) {
            notes.push("--save or --json gives the whole input");
        }
        notes
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut report =
            json!({ "version": json::VERSION, "passed": false, "runs": 0, "seed": self.seed });
        if self.is_debug {
            report["debug"] = json!(true);
        }
        match self.result {
            HuntResult::NoneFound { runs, dropped, .. } => {
                if *dropped > 0 {
                    report["dropped"] = json!(dropped);
                }
                report["passed"] = json!(!self.interrupted);
                report["runs"] = json!(runs);
            }
            HuntResult::DoesNotCompile(error) => report["message"] = json!(error.to_string()),
            HuntResult::Found(catch) => {
                report["runs"] = json!(catch.runs);
                report["counterexample"] = json!({
                    "input": escape_invalid(&catch.smallest.input),
                    "expected": escape_invalid(&catch.smallest.expected),
                    "got": escape_invalid(&catch.got),
                    "verdict": catch.smallest.result.verdict,
                    "message": catch.smallest.result.message,
                });
                let detail = catch.smallest.result.detail.as_ref();
                if let Some(crash) = detail.and_then(|detail| detail.crash.as_ref()) {
                    report["counterexample"]["crash"] = json!(crash);
                }
                if let Some(reference) = &catch.smallest.result.reference {
                    report["counterexample"]["reference"] = json!(reference);
                }
            }
        }
        json::write_value(&report, out)
    }
}
