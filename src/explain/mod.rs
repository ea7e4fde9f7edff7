//! Why a solution fails: the known mistake that it matches, and how the right answer comes about.
//!
//! Hidden cases take no part in either.

mod agreement;
mod description;
mod mistake;

use std::sync::Arc;

use serde::Serialize;

use crate::error::Result;
use crate::grade::{Grader, PreparedProblem};
use crate::model::{Cancel, CaseResult, SubmissionResult, Verdict};
pub use mistake::{Mistake, find_mistake};

/// A reference's account of one case.
#[derive(Serialize)]
pub struct Walkthrough {
    pub case: Arc<str>,
    pub text: String,
}

/// The one that `run` shows, unless that is hidden.
pub fn smallest_failure(result: &SubmissionResult) -> Option<&CaseResult> {
    let is_telling = |case: &&CaseResult| !case.hidden && case.verdict != Verdict::JudgeError;
    let others = || result.failures().filter(is_telling).min_by_key(|case| case.input_bytes());
    result.featured_failure().filter(is_telling).or_else(others)
}

/// `None` if no reference offers one.
pub fn walk_through(
    grader: &Grader,
    prepared: &PreparedProblem,
    failed: &CaseResult,
    cancel: &Cancel,
) -> Result<Option<Walkthrough>> {
    let case = prepared.problem.cases.iter().find(|case| case.name == failed.name);
    let Some((reference, case)) = prepared.explaining_reference().zip(case) else {
        return Ok(None);
    };
    let text = grader.worker().walk_through(prepared, reference, case, cancel)?;
    Ok((!text.trim().is_empty()).then(|| Walkthrough { case: Arc::clone(&case.name), text }))
}
