//! `judge stress`.

use super::Context;
use super::args::StressArgs;
use crate::error::Result;
use crate::files;
use crate::model::Status;
use crate::plan::{PlanRequest, Selection};
use crate::problem::save;
use crate::report::stress::{StressReport, shrinking, starting};
use crate::stress::{self, HuntResult};
use crate::text::printable;

pub fn stress(context: &Context, args: &StressArgs) -> Result<Status> {
    let (console, cancel) = (&context.console, &context.cancel);
    let options = args.hunt_options();
    let session = context.open_judging(&args.machine, &args.judging)?;
    let (flags, paths) = (args.repeated(options.seed), vec![files::absolute(&args.file)]);
    let request = PlanRequest {
        requirement: if options.from_cases {
            stress::require_cases
        } else {
            stress::require_programs
        },
        needs_cases: options.from_cases,
        selection: Selection { cases: &args.case, ..Selection::default() },
        ..context.request("stress", flags, paths, &args.judging)?
    };
    let plan = context.plan_one(&session, &request, cancel)?;
    let job = plan.only_job(&request)?;
    let prepared = job.prepared.clone()?;
    if args.save {
        save::require_writable(&prepared.problem)?;
    }

    console.note(&starting(job, &options));
    let on_found = |runs| console.note(&shrinking(runs));
    let result = stress::stress(&plan.grader, &prepared, job, &options, cancel, on_found)?;

    let report = StressReport {
        result: &result,
        seed: options.seed,
        again: &job.submission.command(),
        interrupted: cancel.is_requested(),
        saving: args.save,
        is_debug: args.judging.debug,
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
        let path = catch.smallest.save(&prepared.problem, options.seed)?;
        console.line(format!("saved as {}", printable(&files::shown(&path))));
    }
    if args.json {
        console.data(|out| report.write_json(out));
    }
    Ok(if matches!(result, HuntResult::NoneFound { .. }) { Status::Passed } else { Status::Failed })
}
