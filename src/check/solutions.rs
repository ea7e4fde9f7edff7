//! Holds each of a problem's known solutions to the verdicts that it is declared to get.

use std::path::Path;
use std::sync::Arc;

use super::expectations::{shortfall, surprise};
use super::{cannot_build, left_out};
use crate::error::Result;
use crate::grade::{Grader, Job, PreparedProblem, Reuse, Stop};
use crate::model::units::show_millis;
use crate::model::{
    Cancel, Event, Expectation, Finding, KnownSolution, Level, Problem, Source, SubmissionResult,
    Verdict,
};
use crate::text::{self, MOST_NAMED};
use crate::{files, problem};

/// How a known solution did. The result's path is its name.
pub struct CheckedSolution {
    pub result: SubmissionResult,
    pub is_as_declared: bool,
}

pub fn check(
    grader: &Grader,
    prepared: &Arc<PreparedProblem>,
    cancel: &Cancel,
    tell: &mut dyn FnMut(Finding),
) -> Result<Vec<CheckedSolution>> {
    let problem = &prepared.problem;
    let known = problem.known_solutions.clone()?;
    known.unchecked.iter().map(left_out).for_each(&mut *tell);
    let declared = known.solutions.into_iter().filter_map(|it| declared(problem, it, tell));
    let declared: Vec<_> = declared.collect();
    problem.notes.iter().map(Finding::note).for_each(&mut *tell);

    let mut jobs = Vec::new();
    for solution in &declared {
        match grader.job_for(solution, prepared, stop_for(solution, problem)) {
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
    let mut checked = Vec::new();
    grader.grade(&jobs, Reuse::No, cancel, &mut |event| {
        if let Event::Graded(result) = event
            && let Some(solution) = declared.iter().find(|solution| solution.name == result.path)
        {
            let shortfall = shortfall(solution, &result);
            let is_as_declared = shortfall.is_none();
            match shortfall {
                Some(finding) => tell(finding),
                None => describe_success(solution, &result, tell),
            }
            checked.push(CheckedSolution { result, is_as_declared });
        }
    });
    cancel.check()?;
    Ok(checked)
}

/// The solution with what its labels add, unless there is nothing to hold it to.
fn declared(
    problem: &Problem,
    mut solution: KnownSolution,
    tell: &mut dyn FnMut(Finding),
) -> Option<KnownSolution> {
    let mut object = |why: &str| {
        let text = format!("{}: {why}", solution.name);
        tell(if problem.policy.strict {
            Finding::new(Level::Failed, "failed", text)
        } else {
            left_out(text)
        });
    };
    let mut labelled = Vec::new();
    match problem.scoring.as_ref().map(|scoring| problem::labelled_expectations(&solution, scoring))
    {
        Some(Ok(expectations)) => labelled = expectations,
        Some(Err(error)) => object(&error.to_string()),
        None if solution.expectations.iter().any(|it| matches!(it, Expectation::Partial)) => {
            object("it is filed as partly right, and the problem has no points");
            return None;
        }
        None => {}
    }
    if solution.expectations.is_empty() && labelled.is_empty() {
        object(
            "its folder names no verdict, such as accepted, wrong_answer, time_limit_exceeded or run_time_error",
        );
        return None;
    }
    solution.expectations.extend(labelled);
    Some(solution)
}

fn uses(job: &Job, path: &Path) -> bool {
    matches!(&job.submission.source, Source::Code(code) if code.used.iter().any(|file| file.path == path))
}

/// The cases after a time-out, or in a lost subtask, are needed only if they could change the finding.
fn stop_for(solution: &KnownSolution, problem: &Problem) -> Stop {
    let can_skip = |expectation: &Expectation| match expectation {
        Expectation::InGroup { group, permitted, required } => {
            let goes_on_after =
                |verdict: &Verdict| verdict.is_rejection() && *verdict != Verdict::TimeLimit;
            group.cases.len() == problem.cases.len()
                && (required.contains(&Verdict::TimeLimit)
                    || !permitted.contains(&Verdict::TimeLimit))
                && !(problem.scoring.is_some() && permitted.iter().any(goes_on_after))
        }
        _ => true,
    };
    if solution.expectations.iter().all(can_skip) { Stop::AtTimeout } else { Stop::Never }
}

fn describe_success(
    solution: &KnownSolution,
    result: &SubmissionResult,
    tell: &mut dyn FnMut(Finding),
) {
    let (name, slowest) = (&solution.name, result.slowest_ms());
    let catchers: Vec<_> = result.failures().map(|case| &*case.name).collect();
    let score = result.score.as_ref().map(|score| format!(", {}", score.in_words()));
    let score = score.unwrap_or_default();
    let text = if catchers.is_empty() {
        format!("{name}{score}, in {}", show_millis(slowest))
    } else {
        format!("{name}{score}, caught by {}", text::some_of(catchers.iter()))
    };
    tell(Finding::new(Level::Good, result.verdict.code(), text));
    if catchers.len() > MOST_NAMED {
        tell(Finding::new(
            Level::Quiet,
            "",
            format!("also by {}", catchers[MOST_NAMED..].join(", ")),
        ));
    }
    if let Some(text) = surprise(solution, result) {
        tell(Finding::new(Level::Warning, "warning", text));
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
