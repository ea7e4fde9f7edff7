//! `judge run`, once or on every save.

use std::time::Instant;

use super::Context;
use super::args::RunArgs;
use super::output::{self, Output};
use crate::error::{Error, Result};
use crate::model::units::millis;
use crate::model::{Cancel, Event, Report, Status, Summary};
use crate::plan::{self, ClassRequest, LastFailure, PlanRequest, Selection};
use crate::watch;

/// Even a run that cannot start writes its reports, so that none is left looking like a pass.
pub fn run(
    context: &Context,
    args: &RunArgs,
    last_failures: &[LastFailure],
    cancel: &Cancel,
) -> Result<Report> {
    let started = Instant::now();
    output::void(&args.output, &[])?;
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
    let class = &args.output.class;
    if class.wants_marks() && args.judging.debug {
        return Err(Error::new("a run with --debug gives no marks").help("leave that flag out"));
    }
    if class.wants_marks() && !args.case.is_empty() {
        emit(Event::Note("the marks rest only on the cases that --case selects".to_owned()));
    }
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
        class: ClassRequest {
            expected: class.expected(),
            set: &args.set,
            starter: &args.starter,
            feedback_dir: class.feedback.as_deref(),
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
    output::void(&args.output, &[])?;
    let mut last_failures = Vec::new();
    context.on_every_save(&args.paths, &args.judging, None, &args.output.report, |cancel| {
        let report = run(context, args, &last_failures, cancel)?;
        watch::remember_failures(&mut last_failures, &report);
        Ok(())
    })
}
