//! `judge run`, once or on every save.

use std::time::Instant;

use super::Context;
use super::args::RunArgs;
use super::output::Output;
use crate::error::Result;
use crate::model::units::millis;
use crate::model::{Cancel, Event, Report, Status, Summary};
use crate::plan::{self, LastFailure, PlanRequest, Selection};
use crate::{report, watch};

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
    let session = context.open_judging(&args.machine, &args.judging)?;
    let paths = session.workspace.paths_or_submissions(&args.paths);
    let flags = args.judging.repeated(&args.machine);
    let request = PlanRequest {
        selection: Selection {
            cases: &args.case,
            stop: args.stop(),
            shard: args.shard,
            skip_unmatched: args.skip_unmatched,
            last_failures,
        },
        ..context.request("run", flags, paths, &args.judging)?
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
    let mut last_failures = Vec::new();
    context.on_every_save(&args.paths, &args.judging, None, &args.output.report, |cancel| {
        let report = run(context, args, &last_failures, cancel)?;
        watch::remember_failures(&mut last_failures, &report);
        Ok(())
    })
}
