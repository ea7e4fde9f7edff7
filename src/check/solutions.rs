//! Holds each of a problem's known solutions to the verdicts that it is declared to get.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::{cannot_build, left_out};
use crate::error::Result;
use crate::files;
use crate::grade::{Grader, Job, Reuse, Stop};
use crate::model::units::show_millis;
use crate::model::{
    Cancel, CaseResult, Event, Expectation, Finding, KnownSolution, Level, Problem, Source, Status,
    SubmissionResult, Verdict,
};
use crate::text::{self, MOST_NAMED};

pub fn check(
    grader: &Grader,
    problem: Problem,
    cancel: &Cancel,
    tell: &mut dyn FnMut(Finding),
) -> Result<()> {
    let known = problem.known_solutions.clone()?;
    known.unchecked.iter().map(left_out).for_each(&mut *tell);
    let (unlabelled, labelled): (Vec<_>, Vec<_>) =
        known.solutions.iter().partition(|solution| solution.expectations.is_empty());
    for solution in unlabelled {
        tell(names_no_verdict(&problem, solution));
    }
    let prepared = Arc::new(grader.prepare(problem, cancel)?);
    let problem = &prepared.problem;
    problem.notes.iter().map(Finding::note).for_each(&mut *tell);

    let mut jobs = Vec::new();
    for solution in &labelled {
        match grader.job_for(solution, &prepared, stop_for(solution, problem)) {
            Ok(job) => jobs.push(job),
            Err(error) => tell(cannot_build(problem, &solution.name, &solution.program, error)),
        }
    }
    for path in known.loose.iter().filter(|path| !jobs.iter().any(|job| uses(job, path))) {
        let path = files::shown(path);
        tell(left_out(format!("{path}: move it to a verdict's folder, such as accepted")));
    }
    if jobs.is_empty() {
        tell(Finding::unchecked(
            "no known solution ran, so it is not checked what the cases catch",
        ));
    }
    grader.grade(&jobs, Reuse::No, cancel, &mut |event| {
        if let Event::Graded(result) = event
            && let Some(solution) = labelled.iter().find(|solution| solution.name == result.path)
        {
            match shortfall(solution, &result) {
                Some(finding) => tell(finding),
                None => describe_success(solution, &result, tell),
            }
        }
    });
    Ok(cancel.check()?)
}

fn uses(job: &Job, path: &Path) -> bool {
    matches!(&job.submission.source, Source::Code(code) if code.used.iter().any(|file| file.path == path))
}

fn names_no_verdict(problem: &Problem, solution: &KnownSolution) -> Finding {
    let text = format!(
        "{}: its folder names no verdict, such as accepted, wrong_answer, time_limit_exceeded or run_time_error",
        solution.name
    );
    if problem.policy.strict { Finding::new(Level::Failed, "failed", text) } else { left_out(text) }
}

/// The cases after a time-out are slow to run, and are needed only if they could change the finding.
fn stop_for(solution: &KnownSolution, problem: &Problem) -> Stop {
    let is_decided_by_timeout = |expectation: &Expectation| match expectation {
        Expectation::Overall(_) => true,
        Expectation::InGroup { group, permitted, required } => {
            group.cases.len() == problem.cases.len()
                && (required.contains(&Verdict::TimeLimit)
                    || !permitted.contains(&Verdict::TimeLimit))
        }
    };
    if solution.expectations.iter().all(is_decided_by_timeout) {
        Stop::AtTimeout
    } else {
        Stop::Never
    }
}

/// An expectation that a result does not meet.
struct Unmet<'r> {
    wanted: String,
    /// The case that shows it, if one does.
    culprit: Option<&'r CaseResult>,
}

fn shortfall(solution: &KnownSolution, result: &SubmissionResult) -> Option<Finding> {
    let name = &solution.name;
    let message = result.message.as_deref().unwrap_or_default();
    if result.verdict == Verdict::CompileError {
        return Some(Finding::new(
            Level::Failed,
            "failed",
            format!("{name} does not compile: {message}"),
        ));
    }
    let Unmet { wanted, culprit } = match result.judge_error() {
        Some(case) => Unmet { wanted: "a verdict".to_owned(), culprit: Some(case) },
        None => solution.expectations.iter().find_map(|expectation| unmet(expectation, result))?,
    };
    let got = match culprit {
        Some(case) if case.message.is_none() => {
            format!("{} on {}: it passed", case.verdict.code(), case.name)
        }
        Some(case) => format!("{} on {}: {}", case.verdict.code(), case.name, case.message_text()),
        None if result.verdict == Verdict::Accepted => "AC: no case catches it".to_owned(),
        None => format!("{}: {message}", result.verdict.code()),
    };
    let level = if result.status() == Status::Broken { Level::Broken } else { Level::Failed };
    let finding =
        Finding::new(level, "failed", format!("{name} should get {wanted}, and gets {got}"));
    Some(finding.with(culprit.and_then(|case| case.detail.clone())))
}

fn unmet<'r>(expectation: &Expectation, result: &'r SubmissionResult) -> Option<Unmet<'r>> {
    match expectation {
        Expectation::Overall(verdicts) if verdicts.contains(&result.verdict) => None,
        Expectation::Overall(verdicts) => {
            Some(Unmet { wanted: either(verdicts), culprit: result.featured_failure() })
        }
        Expectation::InGroup { group, permitted, required } => {
            let members: HashSet<_> = group.cases.iter().collect();
            let mut ran: Vec<_> =
                result.cases.iter().filter(|case| members.contains(&case.name)).collect();
            ran.retain(|case| case.verdict != Verdict::Skipped);
            if let Some(case) = ran.iter().find(|case| !permitted.contains(&case.verdict)) {
                Some(Unmet { wanted: format!("only {}", either(permitted)), culprit: Some(case) })
            } else if !members.is_empty()
                && !ran.iter().any(|case| required.contains(&case.verdict))
            {
                Some(Unmet { wanted: either(required), culprit: None })
            } else {
                None
            }
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    if verdicts == Verdict::ANY_FAILURE {
        return "a failure".to_owned();
    }
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn describe_success(
    solution: &KnownSolution,
    result: &SubmissionResult,
    tell: &mut dyn FnMut(Finding),
) {
    let (name, slowest) = (&solution.name, result.slowest_ms());
    let catchers: Vec<_> = result.failures().map(|case| &*case.name).collect();
    let text = if catchers.is_empty() {
        format!("{name}, in {}", show_millis(slowest))
    } else {
        format!("{name}, caught by {}", text::some_of(catchers.iter()))
    };
    tell(Finding::new(Level::Good, result.verdict.code(), text));
    if catchers.len() > MOST_NAMED {
        tell(Finding::new(
            Level::Quiet,
            "",
            format!("also by {}", catchers[MOST_NAMED..].join(", ")),
        ));
    }
    if let Some(limits) = result.limits
        && solution.accepted
        && slowest > limits.time_ms / 2.0
    {
        let (used, limit) = (show_millis(slowest), show_millis(limits.time_ms));
        let text = format!("{name} uses {used}, over half of its time limit of {limit}");
        tell(Finding::new(Level::Warning, "warning", text));
    }
}
