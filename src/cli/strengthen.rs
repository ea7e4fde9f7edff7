//! `judge strengthen`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Context;
use super::args::StrengthenArgs;
use crate::error::{Error, Result};
use crate::files;
use crate::grade::{Grader, Job, PreparedProblem};
use crate::model::{Problem, Status};
use crate::plan::PlanRequest;
use crate::problem::{self, CaseFilter, save};
use crate::report::strengthen::{self as report, StrengthenReport};
use crate::session::Session;
use crate::strengthen::{self, Findings, Progress};
use crate::stress::needs;

pub fn strengthen(context: &Context, args: &StrengthenArgs) -> Result<Status> {
    let (console, cancel, options) = (&context.console, &context.cancel, args.options());
    let session = context.open_judging(&args.machine, &args.judging())?;
    let (mut grader, prepared, submissions) = gather(context, &session, args)?;
    let problem = &prepared.problem;
    if args.save {
        save::require_writable(problem)?;
    }
    if !args.hunt.fresh {
        grader.keep_runtimes_warm();
    }

    let time =
        options.time.map(|time| format!(" for up to {} s", time.as_secs_f64())).unwrap_or_default();
    console.note(&format!("strengthening {}{time}, with seed {}", problem.name, options.seed));
    let tell = |progress: Progress| match progress {
        Progress::Survived(_) => console.note(&report::progress(&progress)),
        _ => console.show_status(report::progress(&progress)),
    };
    let findings =
        strengthen::strengthen(&grader, &prepared, &submissions, &options, cancel, &tell);
    console.end_progress();
    let findings = findings?;

    let saved = if args.save { save_all(&findings, problem)? } else { Vec::new() };
    let again = context.command_line("strengthen", args.repeated(options.seed, findings.runs));
    let report = StrengthenReport {
        findings: &findings,
        problem: &problem.name,
        problem_dir: &problem.dir,
        cases: problem.cases.len(),
        seed: options.seed,
        again: &format!("{} {} {}", again.program, again.command, again.flags),
        saved: &saved,
        interrupted: cancel.is_requested(),
        verbosity: console.verbosity,
    };
    console.text(|out| report.write(out));
    report.notes().into_iter().chain(grader.fallbacks()).for_each(|note| console.note(&note));
    if args.json {
        console.data(|out| report.write_json(out));
    }
    if !findings.lacking.is_empty() {
        return Ok(Status::Failed);
    }
    cancel.check()?;
    if findings.is_conclusive() {
        Ok(Status::Passed)
    } else {
        Err(inconclusive(&findings, problem))
    }
}

/// The problem, and the submissions that were named for it.
fn gather<'s>(
    context: &Context,
    session: &'s Session,
    args: &StrengthenArgs,
) -> Result<(Grader<'s>, Arc<PreparedProblem>, Vec<Job>)> {
    let (cancel, judging) = (&context.cancel, args.judging());
    if args.paths.is_empty() {
        let mut tell = |event| context.console.tell(&event);
        let folder = session.catalog()?.find(&args.problem)?;
        let grader = session.grader([&folder], &[], &mut tell)?;
        let problem = problem::load(&folder, &session.workspace, &judging.overrides()?)?;
        needs::require_cases(&problem)?;
        if let Some(error) = problem::missing_cases(&problem, &CaseFilter::new(&[])?) {
            context.console.warning(&error.to_string());
        }
        let prepared =
            grader.prepare(grader.make_cases_of(&problem, cancel, &mut tell)?, cancel)?;
        return Ok((grader, Arc::new(prepared), Vec::new()));
    }

    let paths = args.paths.iter().map(|path| files::absolute(path)).collect();
    let usual = context.request("run", String::new(), paths, &judging)?;
    let request =
        PlanRequest { problem: Some(&args.problem), requirement: needs::require_cases, ..usual };
    let plan = context.plan_one(session, &request, cancel)?;
    let prepared =
        plan.jobs.first().map_or_else(|| plan.only_job(&request), Ok)?.prepared.clone()?;
    plan.errors.iter().for_each(|error| context.console.warning(&error.to_string()));
    for skipped in &plan.skipped {
        context.console.warning(&format!("{} is left out: {}", skipped.path, skipped.reason));
    }
    Ok((plan.grader, prepared, plan.jobs))
}

fn save_all(findings: &Findings, problem: &Problem) -> Result<Vec<PathBuf>> {
    let save = |case| strengthen::save(case, &report::record(case, &problem.dir), problem);
    findings.lacking.iter().map(save).collect()
}

fn inconclusive(findings: &Findings, problem: &Problem) -> Error {
    if !findings.has_suspects() {
        let fix = "add another right solution in C, C++, Rust, Java or Python to solutions/accepted, or name submissions";
        return Error::new("there is no variant and no submission to try").help(fix);
    }
    if !findings.has_tried_cases {
        return Error::new("the time ran out while the cases were tried")
            .help("give it more with --seconds");
    }
    match needs::require_generator(problem) {
        Err(error) => error.context("no new input could be tried"),
        Ok(()) => Error::new("no new input could be tried")
            .help("give it more with --seconds, or see the notes above"),
    }
}
