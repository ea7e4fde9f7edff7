//! What the pool is given.

use std::sync::Arc;

use super::PreparedProblem;
use crate::error::Result;
use crate::model::{Case, Evidence, Submission, Verdict};

/// A submission, and all that is needed to grade it.
pub struct Job {
    pub submission: Submission,
    pub problem_name: String,
    pub evidence: Evidence,
    /// An error here becomes the submission's JE.
    pub prepared: Result<Arc<PreparedProblem>>,
    pub stop: Stop,
    pub build: Build,
    /// Whether a crash is run once more, as a debug build, to find its line.
    pub locates_crash: bool,
}

/// How a solution is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Ordinary,
    Debug,
    /// As one of the problem's own, with its data files and constants.
    Jury,
}

impl Job {
    pub(super) fn cases(&self) -> &[Case] {
        self.prepared.as_ref().map_or(&[], |prepared| &prepared.problem.cases)
    }
}

/// After which result the later cases of a submission are skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stop {
    Never,
    /// On a problem with scores, the cases of lost subtasks are skipped instead.
    #[default]
    AtTimeout,
    AtFailure,
}

impl Stop {
    pub(super) fn is_at(self, verdict: Verdict) -> bool {
        match self {
            Self::Never => false,
            Self::AtTimeout => verdict == Verdict::TimeLimit,
            Self::AtFailure => verdict.is_failure(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    No,
    /// Grade everything, and keep the results for a later run.
    Record,
    Yes,
}
