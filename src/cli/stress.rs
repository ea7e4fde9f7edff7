//! `judge stress`.

use super::Context;
use super::args::StressArgs;
use crate::error::Result;
use crate::files;
use crate::model::{Event, Status};
use crate::plan::{self, PlanRequest, Selection};
use crate::report::stress::{StressReport, shrinking, starting};
use crate::stress::{self, HuntResult};
use crate::text::printable;

pub fn stress(context: &Context, args: &StressArgs) -> Result<Status> {
    let (console, cancel) = (&context.console, &context.cancel);
    let options = args.hunt_options();
    let mut session = context.open_session(&args.machine, args.judging.language.as_deref())?;
    session.libraries = context.open_libraries(&session.workspace, &args.judging.libraries)?;
    let request = PlanRequest {
        paths: vec![files::absolute(&args.file)],
        problem: args.judging.problem.as_deref(),
        examples: args.judging.examples,
        overrides: args.judging.overrides()?,
        requirement: if options.from_cases {
            stress::require_cases
        } else {
            stress::require_programs
        },
        needs_cases: options.from_cases,
        again: context.command_line("stress", args.repeated(options.seed)),
        selection: Selection { cases: &args.case, ..Selection::default() },
    };
    let plan = plan::plan(&session, &request, cancel, &mut |event| {
        // Notes are about the problem's own cases and other files, which a hunt does not use.
        if !matches!(event, Event::Note(_)) {
            console.tell(&event);
        }
    })?;
    console.end_progress();
    cancel.check()?;
    let job = plan.only_job(&request)?;
    let prepared = job.prepared.clone()?;
    if args.save {
        stress::require_writable(&prepared.problem)?;
    }

    console.note(&starting(&job.submission.path, &job.problem_name, &options));
    let on_found = |runs| console.note(&shrinking(runs));
    let result = stress::stress(
        &plan.grader,
        &prepared,
        &job.submission.source,
        &options,
        cancel,
        on_found,
    )?;

    let report = StressReport {
        result: &result,
        seed: options.seed,
        again: &job.submission.command,
        interrupted: cancel.is_requested(),
        saving: args.save,
    };
    if let Some(warning) = report.warning() {
        console.warning(warning);
    }
    console.text(|out| report.write(out));
    for note in report.notes() {
        console.note(note);
    }
    if let HuntResult::Found(catch) = &result
        && args.save
    {
        let path = stress::save(&prepared.problem, options.seed, &catch.smallest)?;
        console.line(format!("saved as {}", printable(&files::shown(&path))));
    }
    if args.json {
        console.data(|out| report.write_json(out));
    }
    Ok(if matches!(result, HuntResult::NoneFound { .. }) { Status::Passed } else { Status::Failed })
}
