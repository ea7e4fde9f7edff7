//! Why a submission did not pass, as plain lines for Markdown and for annotations.

use super::detail::{Style, case_lines, commands, safe_lines};
use crate::model::{CaseResult, SubmissionResult};
use crate::text::printable;

pub fn explanation(result: &SubmissionResult) -> Vec<String> {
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
    [featured].into_iter().chain(broken).flat_map(lines).collect()
}
