//! `judge explain`.

use std::io;

use super::Context;
use super::args::ExplainArgs;
use super::console::Forgiving;
use crate::error::{Cancelled, Result};
use crate::explain::{self, Mistake, Walkthrough};
use crate::grade::{Grader, Job, Reuse};
use crate::model::units::count;
use crate::model::{Event, Status, SubmissionResult};
use crate::plan::{self, PlanRequest, Selection};
use crate::report::explain as report;
use crate::report::terminal::Terminal;
use crate::{files, text};

#[derive(Default)]
struct Explanation {
    mistake: Option<Mistake>,
    walkthrough: Option<Walkthrough>,
}

pub fn explain(context: &Context, args: &ExplainArgs) -> Result<Status> {
    let (console, cancel) = (&context.console, &context.cancel);
    let session = context.open_judging(&args.machine, &args.judging)?;
    let flags = args.judging.repeated(&args.machine);
    let request = PlanRequest {
        locates_crashes: true,
        selection: Selection { cases: &args.case, ..Selection::default() },
        ..context.request("explain", flags, vec![files::absolute(&args.file)], &args.judging)?
    };
    let plan = plan::plan(&session, &request, cancel, &mut |event| console.tell(&event))?;
    cancel.check()?;
    let job = plan.only_job(&request)?;

    let (mut terminal, mut graded) = (Terminal::new(console.verbosity), None);
    plan.grade(Reuse::No, cancel, &mut |mut event| {
        console.tell(&event);
        if let Event::Graded(result) = &mut event {
            console.end_progress();
            graded = Some(result.clone());
            // It follows the explanation.
            result.next_command = None;
        }
        console.text(|out| terminal.show(&event, out, &mut Forgiving(io::stderr())));
    });
    let result = graded.ok_or(Cancelled)?;
    plan.errors.iter().for_each(|error| console.error(error));
    let status = if plan.errors.is_empty() { result.status() } else { Status::Broken };

    let Explanation { mistake, walkthrough } = explanation(context, &plan.grader, job, &result)?;
    console.text(|out| report::write_next_command(&result, out));
    if args.json {
        let (mistake, walkthrough) = (mistake.as_ref(), walkthrough.as_ref());
        console.data(|out| report::write_json(&result, mistake, walkthrough, status, out));
    }
    Ok(status)
}

/// Shows each part as it is found. A fault of the problem's here changes no exit code.
fn explanation(
    context: &Context,
    grader: &Grader,
    job: &Job,
    result: &SubmissionResult,
) -> Result<Explanation> {
    let (console, cancel) = (&context.console, &context.cancel);
    let (Ok(prepared), Some(failed)) = (&job.prepared, explain::smallest_failure(result)) else {
        if result.failures().any(|case| case.hidden) {
            console.note("it fails on hidden cases only, which are not explained");
        }
        return Ok(Explanation::default());
    };

    let on_start =
        |known| console.note(&format!("comparing with {}", count(known, "known mistake")));
    let search = explain::find_mistake(grader, job, result, cancel, on_start)?;
    if let Some(first) = search.untried.first() {
        let (untried, why) = (count(search.untried.len(), "known mistake"), first.to_string());
        console
            .warning(&format!("{untried} could not be compared: {}", text::first_lines(&why, 3)));
    }
    if let Some(mistake) = &search.mistake {
        console.text(|out| report::write_mistake(mistake, out));
    }

    let walked = explain::walk_through(grader, prepared, failed, cancel);
    cancel.check()?;
    let walkthrough =
        walked.inspect_err(|error| console.warning(&error.to_string())).ok().flatten();
    match &walkthrough {
        Some(walkthrough) => console.text(|out| report::write_walkthrough(walkthrough, out)),
        None if search.mistake.is_none() => {
            console.note("this problem has no more to tell about it")
        }
        None => {}
    }
    Ok(Explanation { mistake: search.mistake, walkthrough })
}
