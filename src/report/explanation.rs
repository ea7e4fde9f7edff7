//! Why a submission did not pass, as plain lines for Markdown and for annotations.

use super::detail::{Style, case_lines, commands, next_command, safe_lines};
use super::subtasks;
use crate::model::{CaseResult, SubmissionResult};
use crate::text::printable;

pub fn explanation(result: &SubmissionResult) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(score) = result.score.as_ref().filter(|_| result.limits.is_some()) {
        lines.push(score.in_words());
        lines.extend(subtasks::table(score, Style::Plain));
    }
    [lines, failure_lines(result)].concat()
}

fn failure_lines(result: &SubmissionResult) -> Vec<String> {
    let Some(featured) = result.featured_failure() else {
        return safe_lines(result.message.as_deref().unwrap_or_default()).collect();
    };
    // A judge error decides the exit code, so it is shown even behind another failure.
    let broken = result.judge_error().filter(|case| case.verdict != featured.verdict);
    let lines = |case: &CaseResult| {
        [format!("case {}", printable(&case.name))]
            .into_iter()
            .chain(case_lines(case, Style::Plain))
            .chain(commands(result, case, Style::Plain))
    };
    let next = next_command(result, Style::Plain);
    lines(featured).chain(next).chain(broken.into_iter().flat_map(lines)).collect()
}
