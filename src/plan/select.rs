//! Which submissions `--case` leaves in a plan, and their order under `--watch`.

use std::collections::HashSet;
use std::sync::Arc;

use super::Assignment;
use crate::error::{Error, Result};
use crate::grade::{Job, Stop};
use crate::model::Event;
use crate::model::units::count;
use crate::problem::CaseFilter;

/// The case that was shown when a submission last failed.
pub struct LastFailure {
    pub path: String,
    pub case: Arc<str>,
}

/// Leaves out the submissions for which `filter` selects no case. A pattern that selects no case of
/// any problem is an error.
pub fn keep_those_with_cases(
    assignments: &mut Vec<Assignment>,
    filter: &CaseFilter,
    emit: &mut dyn FnMut(Event),
) -> Result<()> {
    let mut seen = HashSet::new();
    let mut problems = Vec::new();
    let mut is_any_broken = false;
    for Assignment { problem, .. } in assignments.iter() {
        if seen.insert(&problem.folder.dir) {
            match problem.usable() {
                Ok(problem) => problems.push(problem),
                Err(_) => is_any_broken = true,
            }
        }
    }
    // The pattern could be meant for a problem that is broken, which is then the error to show.
    if !is_any_broken && let Some(pattern) = filter.first_unused(&problems) {
        let example = problems.iter().find_map(|it| it.case_names().next()).unwrap_or_default();
        return Err(Error::new(format!("--case {pattern} selects no case"))
            .help(format!("cases have names such as {example}; `judge run -v` lists them")));
    }

    problems.retain(|problem| filter.select(problem).is_empty());
    let without_cases: HashSet<_> = problems.iter().map(|problem| problem.dir.clone()).collect();
    let before = assignments.len();
    assignments.retain(|it| !it.problem.usable().is_ok_and(|its| without_cases.contains(&its.dir)));
    if assignments.len() < before {
        let left_out = count(before - assignments.len(), "submission");
        emit(Event::Note(format!("--case selects no case for {left_out}")));
    }
    Ok(())
}

/// Someone who is mending a failure wants to hear at once whether it is still there.
pub fn put_last_failures_first(jobs: &mut [Job], last_failures: &[LastFailure]) {
    for failure in last_failures.iter().rev() {
        if let Some(position) = jobs.iter().position(|job| job.submission.path == failure.path) {
            jobs[..=position].rotate_right(1);
            start_with_case(&mut jobs[0], &failure.case);
        }
    }
}

fn start_with_case(job: &mut Job, name: &str) {
    let Ok(prepared) = &mut job.prepared else { return };
    // A score takes every subtask, in order.
    if prepared.problem.scoring.is_none()
        && let Some(position) = prepared.problem.cases.iter().position(|case| *case.name == *name)
    {
        *prepared =
            Arc::new(prepared.changed(|problem| problem.cases[..=position].rotate_right(1)));
        if job.stop != Stop::Never {
            job.stop = Stop::AtFailure;
        }
    }
}
