//! `judge run`, once or on every save.

use std::time::Instant;

use colored::Colorize;

use super::Context;
use super::args::RunArgs;
use super::output::Output;
use crate::config::Workspace;
use crate::error::Result;
use crate::model::units::millis;
use crate::model::{Cancel, Event, Report, Status, Summary};
use crate::plan::{self, LastFailure, PlanRequest, Selection};
use crate::watch::{Saves, Subject};
use crate::{files, problem, report, watch};

/// Even a run that cannot start writes its reports, so that none is left looking like a pass.
pub fn run(
    context: &Context,
    args: &RunArgs,
    last_failures: &[LastFailure],
    cancel: &Cancel,
) -> Result<Report> {
    let started = Instant::now();
    report::void(&args.output.report)?;
    let mut output = Output::new(&context.console, &args.output)?;
    let mut summary = Summary { skip_unmatched: args.skip_unmatched, ..Summary::default() };
    let graded =
        grade(context, args, last_failures, &mut summary, cancel, &mut |event| output.take(event));
    if let Err(error) = graded
        && !error.is_cancelled()
    {
        summary.errors.push(error.to_string());
    }
    summary.complete = !cancel.is_requested();
    summary.elapsed_ms = millis(started.elapsed());
    output.take(Event::Finished(summary));
    Ok(output.finish())
}

fn grade(
    context: &Context,
    args: &RunArgs,
    last_failures: &[LastFailure],
    summary: &mut Summary,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Result<()> {
    let mut session = context.open_session(&args.machine, args.judging.language.as_deref())?;
    session.libraries = context.open_libraries(&session.workspace, &args.judging.libraries)?;
    let request = PlanRequest {
        paths: session.workspace.paths_or_submissions(&args.paths),
        problem: args.judging.problem.as_deref(),
        examples: args.judging.examples,
        overrides: args.judging.overrides()?,
        requirement: problem::require_sound_cases,
        needs_cases: true,
        again: context.command_line("run", args.judging.repeated(&args.machine)),
        selection: Selection {
            cases: &args.case,
            stop: args.stop(),
            shard: args.shard,
            skip_unmatched: args.skip_unmatched,
            last_failures,
        },
    };
    let plan = plan::plan(&session, &request, cancel, emit)?;
    plan.record_in(summary);
    cancel.check()?;
    plan.require_something_found(&request)?;
    plan.grade(args.reuse(), cancel, emit);
    Ok(())
}

/// Ends only when it is interrupted.
pub fn watch(context: &Context, args: &RunArgs) -> Result<Status> {
    report::void(&args.output.report)?;
    let workspace = Workspace::find(files::current_dir())?;
    let subject = Subject {
        libraries: &context.open_libraries(&workspace, &args.judging.libraries)?,
        paths: &args.paths,
        problem: args.judging.problem.as_deref(),
        examples: args.judging.examples,
        checker: args.judging.checker.as_deref(),
        reports: &args.output.report,
    };
    let mut saves = Saves::watch(subject, &context.cancel)?;
    let mut last_failures = Vec::new();
    loop {
        let cancel = saves.until_next();
        let report = run(context, args, &last_failures, &cancel)?;
        watch::remember_failures(&mut last_failures, &report);
        if !cancel.is_requested() {
            context.console.line("watching for changes; Ctrl-C stops".dimmed());
        }
        saves.wait()?;
        context.console.clear();
        context.console.line(format!("\n{}", "── changed; grading again ──".dimmed()));
    }
}
