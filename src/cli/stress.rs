//! `judge stress`.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use colored::Colorize;
use serde_json::json;

use super::Context;
use super::args::StressArgs;
use super::session::Session;
use super::settle::{load, settle};
use crate::files;
use crate::grade::Exam;
use crate::model::units::{count, show_size};
use crate::model::{Layout, SandboxMode, Status, Submission, advice};
use crate::report::{findings, json};
use crate::roster::Roster;
use crate::stress::{self, Counterexample, Options, Outcome};
use crate::text::{escape_invalid, printable};

const USUAL_TIME: Duration = Duration::from_secs(10);

pub fn stress(context: &Context, args: &StressArgs) -> Result<Status> {
    let (console, cancel) = (&context.console, &context.cancel);
    let session = Session::open(context, &args.machine, args.judging.language.as_deref())?;
    let paths = [files::absolute(&args.file)];
    let mut roster = Roster::draw_up(
        &session.workspace,
        &paths,
        args.judging.problem.as_deref(),
        args.machine.sandbox == SandboxMode::Off,
        cancel,
    )?;
    let mut problems = load(&roster, &session, &args.judging)?;
    let grader = session.grader(&session.isolation(console)?, &roster.problems, &paths);
    let settled = settle(context, &grader, &mut roster, &problems, cancel)?;
    let (submission, index) = the_one(settled, &roster, args)?;
    let problem = problems.swap_remove(index).map_err(|error| anyhow!(error))?;
    stress::require_programs(&problem)?;
    if args.save && problem.layout != Layout::Native {
        bail!("--save cannot write into a package");
    }
    let exam = grader.exam(problem, cancel)?;

    let options = Options {
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000),
        runs: args.runs.map(usize::from),
        time: args.seconds.or(args.runs.is_none().then_some(USUAL_TIME)),
        shrink_time: args.shrink_seconds,
    };
    console.note(&format!(
        "trying {} on generated inputs for {}, with seed {}",
        submission.path, exam.problem.name, options.seed
    ));
    let on_found = |runs| {
        console
            .note(&format!("input {runs} fails; shrinking it (Ctrl-C shows the smallest so far)"))
    };
    let outcome = stress::stress(&grader, &exam, &submission.source, &options, cancel, on_found)?;
    let again = format!(
        "{} stress {}{} --seed {}",
        context.program,
        submission.command,
        args.judging.repeated(&args.machine),
        options.seed
    );
    let runs = args.runs.map(|runs| format!(" --runs {runs}"));
    let seconds = args.seconds.map(|time| format!(" --seconds {}", time.as_secs_f64()));
    let again: String = [again].into_iter().chain(runs).chain(seconds).collect();
    show(context, args, &exam, &outcome, (options.seed, &again))?;

    let passed = matches!(outcome, Outcome::NoneFound { .. });
    if args.json {
        console.data(|out| {
            json::write_value(
                &as_json(&outcome, passed && !cancel.is_requested(), options.seed),
                out,
            )
        });
    }
    Ok(if passed { Status::Passed } else { Status::Failed })
}

fn the_one(
    mut settled: Vec<(Submission, usize)>,
    roster: &Roster,
    args: &StressArgs,
) -> Result<(Submission, usize)> {
    if settled.len() == 1 {
        return Ok(settled.remove(0));
    }
    let skipped = roster.skipped.first().map(|it| format!("{}: {}", it.path, it.reason));
    match roster.errors.first().cloned().or(skipped).filter(|_| settled.is_empty()) {
        Some(cause) => Err(anyhow!(cause)),
        None => Err(advice(
            format!("{} holds {}", files::shown(&args.file), count(settled.len(), "program")),
            "name one file",
        )),
    }
}

fn show(
    context: &Context,
    args: &StressArgs,
    exam: &Exam,
    outcome: &Outcome,
    (seed, again): (u64, &str),
) -> Result<()> {
    let console = &context.console;
    match outcome {
        Outcome::NoneFound { runs, varied } => {
            if *runs > 1 && !varied {
                console.warning(
                    "the generator printed the same input every time; it must use its seed",
                );
            }
            let label =
                if context.cancel.is_requested() { "STOPPED".yellow() } else { "PASS".green() };
            console.line(format!(
                "{}  no difference on {} (seed {seed})",
                label.bold(),
                count(*runs, "input")
            ));
        }
        Outcome::DoesNotCompile(message) => {
            console.line(format!("{}  compile error\n", "FAIL".red().bold()));
            message.lines().for_each(|line| console.line(format!("  {}", printable(line))));
        }
        Outcome::Found { runs, smallest, first_size, note, .. } => {
            let Counterexample { input, result, .. } = smallest;
            let sizes = [*first_size, input.len()].map(|bytes| show_size(bytes as u64));
            let shrunk = if input.len() < *first_size {
                format!(", shrunk from {} to {}", sizes[0], sizes[1])
            } else {
                String::new()
            };
            console.line(format!(
                "{}  {} on input {runs} of seed {seed}{shrunk}\n",
                "FAIL".red().bold(),
                result.verdict.in_words().red()
            ));
            console.text(|out| findings::counterexample(result, out));
            console.line(format!("  {} {}\n", "again:".dimmed(), printable(again)));
            note.iter().for_each(|note| console.note(note));
            if args.save {
                console.line(format!(
                    "saved as {}",
                    printable(&files::shown(&stress::save(exam, seed, smallest)?))
                ));
            } else if result.detail.as_ref().is_some_and(|detail| detail.input.cut) {
                console.note("--save or --json gives the whole input");
            }
        }
    }
    Ok(())
}

fn as_json(outcome: &Outcome, passed: bool, seed: u64) -> serde_json::Value {
    let mut report = json!({ "version": json::VERSION, "passed": passed, "runs": 0, "seed": seed });
    match outcome {
        Outcome::NoneFound { runs, .. } => report["runs"] = json!(runs),
        Outcome::DoesNotCompile(message) => report["message"] = json!(message),
        Outcome::Found { runs, smallest, got, .. } => {
            report["runs"] = json!(runs);
            report["counterexample"] = json!({
                "input": escape_invalid(&smallest.input),
                "expected": escape_invalid(&smallest.expected),
                "got": escape_invalid(got),
                "verdict": smallest.result.verdict,
                "message": smallest.result.message,
            });
        }
    }
    report
}
