//! What a person, or a script, sees of `judge stress`.

use std::io::{self, Write};

use colored::Colorize;
use serde_json::{Value, json};

use super::detail::{Style, case_lines, preview_section};
use super::json;
use super::terminal::write_compile_error;
use crate::error::Error;
use crate::grade::{Build, Job};
use crate::model::units::{KIB, count, show_millis, show_size, show_time};
use crate::model::{CaseResult, Data, Limits, Problem, Verdict};
use crate::stress::{
    Catch, Goal, HuntOptions, HuntResult, Outcome, Seeding, Slowest, TooHard, Unfinished,
};
use crate::text::{escape_invalid, printable};

const SILENT: &str = "nothing was printed on any input; to have a function called, start the spec with a line \
                      such as `function solution(nums: int[]) -> int`";

pub struct StressReport<'a> {
    pub result: &'a HuntResult,
    pub options: &'a HuntOptions,
    /// Whether wrong answers were looked for.
    pub compares: bool,
    /// The command that repeats the hunt.
    pub again: &'a str,
    pub interrupted: bool,
    /// `--debug`.
    pub is_debug: bool,
}

/// The notes that a hunt starts with.
pub fn starting(job: &Job, problem: &Problem, options: &HuntOptions) -> Vec<String> {
    let (path, name) = (&job.submission.path, &job.problem_name);
    let inputs = match options.goal {
        Goal::FailedCase => format!("cases of {name}"),
        _ if problem.is_stand_in() => "generated inputs".to_owned(),
        _ => format!("generated inputs for {name}"),
    };
    let build = if job.build == Build::Debug { " under --debug" } else { "" };
    let scope = if options.compares(problem) {
        None
    } else if options.goal == Goal::Slowest {
        Some("this looks for the slowest input, and for crashes; no answer is compared")
    } else if options.asks_checker_alone(problem) {
        Some(
            "with no reference, the checker gets each output as the answer too; --reference gives one",
        )
    } else {
        Some("with no reference, this hunts only for crashes and time-outs; --reference gives one")
    };
    let first = format!("trying {path}{build} on {inputs}, with seed {}", options.seed);
    [first].into_iter().chain(scope.map(str::to_owned)).collect()
}

pub fn shrinking(runs: usize) -> String {
    format!("input {runs} fails; shrinking it (Ctrl-C shows the smallest so far)")
}

impl StressReport<'_> {
    pub fn warnings(&self) -> impl Iterator<Item = &'static str> {
        let is_void = self.result.was_silent && !matches!(self.result.outcome, Outcome::Found(_));
        is_void.then_some(SILENT).into_iter().chain(self.seeding_warning())
    }

    fn seeding_warning(&self) -> Option<&'static str> {
        match self.result.seeding {
            Seeding::Heeded => None,
            Seeding::Constant => Some(
                "the generator printed the same input every time; it must use its seed, or the hunt cannot be repeated",
            ),
            Seeding::Ignored => Some(
                "this hunt cannot be repeated: the generator prints different inputs for the same seed, which is its first argument",
            ),
            Seeding::Clock => Some(
                "this hunt cannot be repeated, and most of its inputs were alike: seed the generator from its first argument, and not from the clock",
            ),
        }
    }

    /// Timing steers the search for the slowest input.
    fn is_repeatable(&self) -> bool {
        matches!(self.result.seeding, Seeding::Heeded | Seeding::Constant)
            && self.options.goal != Goal::Slowest
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let HuntResult { outcome, runs, dropped, .. } = self.result;
        let label = if self.interrupted { "STOPPED".yellow() } else { "PASS".green() }.bold();
        let mut inputs = format!("{} (seed {})", count(*runs, "input"), self.options.seed);
        if *dropped > 0 {
            inputs += &format!("; dropped {dropped} more, as invalid or without an agreed answer");
        }
        match outcome {
            Outcome::NoneFound if self.compares => {
                writeln!(out, "{label}  no difference on {inputs}")
            }
            Outcome::NoneFound => writeln!(out, "{label}  no crash or time-out on {inputs}"),
            Outcome::Slowest(slowest, limits) => {
                writeln!(out, "{label}  within the limits on {inputs}\n")?;
                write_slowest(slowest, limits, out)
            }
            Outcome::DoesNotCompile(error) => write_compile_error(error, out),
            Outcome::Found(catch) => self.write_catch(catch, out),
        }
    }

    fn write_catch(&self, catch: &Catch, out: &mut dyn Write) -> io::Result<()> {
        let result = &catch.smallest.result;
        let verdict = result.verdict.in_words().red();
        let input = match &catch.case {
            Some(name) => format!("case {}", printable(name)),
            None => format!("input {} of seed {}", self.result.runs, self.options.seed),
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
        if self.is_repeatable() {
            writeln!(out, "  {} {}", "again:".dimmed(), printable(self.again))?;
        }
        writeln!(out)
    }

    /// What follows the outcome.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.result.too_hard.as_ref().map(reach_note));
        notes.extend(self.result.shortfall.map(|why| why.to_string()));
        notes.extend(self.result.first_flaw.as_ref().map(drop_note));
        let is_cut = match &self.result.outcome {
            Outcome::Found(catch) => {
                notes.extend(catch.shrinking.map(unfinished).map(str::to_owned));
                catch.smallest.result.detail.as_ref().is_some_and(|detail| detail.input.cut)
            }
            Outcome::Slowest(slowest, _) => Data::of(&slowest.input).preview().cut,
            Outcome::NoneFound | Outcome::DoesNotCompile(_) => false,
        };
        if is_cut && !self.options.is_saving {
            notes.push("--save or --json gives the whole input".to_owned());
        }
        notes
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let HuntResult { outcome, runs, dropped, too_hard, seeding, .. } = self.result;
        let is_clean = matches!(outcome, Outcome::NoneFound | Outcome::Slowest(..));
        let mut report = json!({
            "version": json::VERSION,
            "passed": is_clean && !self.interrupted,
            "runs": runs,
            "seed": self.options.seed,
        });
        let when_unusual = [
            ("debug", self.is_debug, json!(true)),
            ("dropped", is_clean && *dropped > 0, json!(dropped)),
            ("compared", !self.compares, json!(false)),
            ("repeatable", matches!(seeding, Seeding::Ignored | Seeding::Clock), json!(false)),
            ("reference_too_slow", too_hard.is_some(), json!(true)),
        ];
        for (field, _, value) in when_unusual.into_iter().filter(|(_, is_shown, _)| *is_shown) {
            report[field] = value;
        }
        match outcome {
            Outcome::NoneFound => {}
            Outcome::Slowest(slowest, _) => {
                report["slowest"] = slowest_json(&slowest.input, &slowest.result)
            }
            Outcome::DoesNotCompile(error) => report["message"] = json!(error.to_string()),
            Outcome::Found(catch) => {
                let (input, result) = (&catch.smallest.input, &catch.smallest.result);
                report["counterexample"] = catch_json(catch);
                if self.options.goal == Goal::Slowest && result.verdict == Verdict::TimeLimit {
                    report["slowest"] = slowest_json(input, result);
                }
            }
        }
        json::write_value(&report, out)
    }
}

fn unfinished(why: Unfinished) -> &'static str {
    match why {
        Unfinished::Interrupted => "shrinking was interrupted; this is the smallest so far",
        Unfinished::NoValidator => "with a validator or a spec, the input could be shrunk further",
        Unfinished::OutOfTime => "shrinking ran out of time; --shrink-seconds gives it more",
    }
}

fn reach_note(TooHard { why, bytes, first_line }: &TooHard) -> String {
    let (size, why) = (show_size(*bytes as u64), why.cause.lines().next().unwrap_or_default());
    format!(
        "the reference is too slow for an input of {size} that starts `{first_line}`, so the hunt \
         stayed at smaller ones\n  {why}\n  help: --reference-time-limit gives it longer; \
         --slowest tries the largest inputs, for crashes and time-outs"
    )
}

fn drop_note(why: &Error) -> String {
    format!("the first input to be dropped: {}", why.clone().without_quotes())
}

fn write_slowest(
    Slowest { input, result, .. }: &Slowest,
    limits: &Limits,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (time, memory) = (show_millis(result.cpu_ms), show_size(result.memory_kib * KIB));
    writeln!(
        out,
        "  the slowest takes {} of {}, and {memory}",
        time.bold(),
        show_time(limits.time)
    )?;
    for line in preview_section("input", &Data::of(input).preview(), Style::Terminal) {
        writeln!(out, "  {line}")?;
    }
    writeln!(out)
}

fn slowest_json(input: &[u8], result: &CaseResult) -> Value {
    json!({ "input": escape_invalid(input), "cpu_ms": result.cpu_ms, "memory_kib": result.memory_kib })
}

fn catch_json(Catch { smallest, got, .. }: &Catch) -> Value {
    let result = &smallest.result;
    let mut fields = json!({
        "input": escape_invalid(&smallest.input),
        "expected": escape_invalid(smallest.expected.as_deref().unwrap_or_default()),
        "got": escape_invalid(got),
        "verdict": result.verdict,
        "message": result.message,
    });
    if let Some(crash) = result.detail.as_ref().and_then(|detail| detail.crash.as_ref()) {
        fields["crash"] = json!(crash);
    }
    if let Some(reference) = &result.reference {
        fields["reference"] = json!(reference);
    }
    fields
}
