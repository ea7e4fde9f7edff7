//! The values that every other module speaks in. Nothing here touches a file or a process.

mod cancel;
mod event;
mod finding;
mod isolation;
mod limits;
mod problem;
mod result;
mod signature;
mod source;
pub mod units;
mod verdict;

pub use cancel::{Cancel, Cancelled};
pub use event::{Event, Report, Shard, ShardStamp, Skipped, Summary};
pub use finding::{Finding, Level};
pub use isolation::{Isolation, Protection, RunnerChoice, RunnerKind, SandboxMode};
pub use limits::Limits;
pub use problem::{
    Case, CaseRules, Comparison, Expectation, External, GeneratedGroup, Judging, KnownSolution,
    Layout, Problem, Protocol, Spacing, StressPlan, TimeRule, Tolerance, is_sample,
};
pub use result::{CaseResult, Change, Detail, DiffLine, Preview, ReportedLimits, SubmissionResult};
pub use signature::{Scalar, Signature, Type};
pub use source::{Source, Submission};
pub use verdict::{Status, Verdict};

/// An error that names its cause and, on a line of its own, the fix.
pub fn advice(cause: impl std::fmt::Display, fix: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!("{cause}\n  help: {fix}")
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
