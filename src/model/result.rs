//! What grading found. These types are also the JSON report, so their field names are fixed.
//!
//! Text that came from a program is valid UTF-8 here and no more: each report escapes it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Award, Case, Detail, Diagnostic, Score, Status, Verdict};
use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub path: String,
    pub problem: String,
    pub language: String,
    pub verdict: Verdict,
    /// `None` on a pass-or-fail problem.
    #[serde(flatten)]
    pub score: Option<Score>,
    #[serde(default)]
    pub evidence: Evidence,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    /// Why it failed: the compiler's output, or the message of the first failed case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<ReportedLimits>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reused: bool,
    /// Whether it ran under `--debug`, so that its verdict is not a judge's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub debug: bool,
    /// The command that grades it again.
    #[serde(default)]
    pub command: String,
    /// The command that shrinks a failed case, given that with `--case`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrink_command: Option<String>,
    /// The command that is most likely to lead from its failure to the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_command: Option<String>,
    pub cases: Vec<CaseResult>,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The problem's own.
    #[default]
    Cases,
    /// Made by a library's generators and references.
    Generated,
    Examples,
}

impl Evidence {
    /// As in the JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Cases => "cases",
            Self::Generated => "generated",
            Self::Examples => "examples",
        }
    }
}

/// The limits that applied, allowances included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportedLimits {
    pub time_ms: f64,
    pub memory_kib: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: Arc<str>,
    pub verdict: Verdict,
    #[serde(default)]
    pub cpu_ms: f64,
    #[serde(default)]
    pub wall_ms: f64,
    #[serde(default)]
    pub memory_kib: u64,
    /// What it earned, if it has points of its own or a checker gave it some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// What `points` is worked out from.
    #[serde(skip)]
    pub award: Option<Award>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// On a wrong answer, the reference that wrote the expected one, where that may be wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    /// On a pass, the end of what it printed besides its answer. Only the terminal shows it.
    #[serde(skip)]
    pub chatter: Option<Box<str>>,
}

/// Why a case failed. The JSON report holds it in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Message {
    /// It says nothing that a diff does not, so it is left out beside one.
    OutputDiffers {
        line: u64,
    },
    Text(String),
}

const OUTPUT_DIFFERS: &str = "the output differs at line ";

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutputDiffers { line } => write!(f, "{OUTPUT_DIFFERS}{line}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl From<Message> for String {
    fn from(message: Message) -> Self {
        message.to_string()
    }
}

/// Reads the saved form.
impl From<String> for Message {
    fn from(saved: String) -> Self {
        match saved.strip_prefix(OUTPUT_DIFFERS).map(str::parse) {
            Some(Ok(line)) => Self::OutputDiffers { line },
            _ => Self::Text(saved),
        }
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SubmissionResult {
    pub fn status(&self) -> Status {
        let verdicts = || self.cases.iter().map(|case| case.verdict).chain([self.verdict]);
        if verdicts().any(|verdict| verdict == Verdict::JudgeError) {
            Status::Broken
        } else if verdicts().all(|verdict| verdict == Verdict::Accepted) {
            Status::Passed
        } else {
            Status::Failed
        }
    }

    /// Makes the first failed case's verdict and message its own.
    pub fn take_first_failure(&mut self) {
        if let Some(first) = self.cases.iter().find(|case| case.verdict.is_failure()) {
            self.verdict = first.verdict;
            self.message = Some(first.message_text());
        }
    }

    /// What sets its verdict apart from a judge's, in words.
    pub fn remark(&self) -> Option<String> {
        let debug = self.debug.then_some("debug run");
        let remarks: Vec<_> = self.unusual_evidence().into_iter().chain(debug).collect();
        (!remarks.is_empty()).then(|| remarks.join(", "))
    }

    /// What its verdict rests on, in words, if it ran on other cases than a problem's own.
    pub fn unusual_evidence(&self) -> Option<&'static str> {
        match self.evidence {
            _ if self.limits.is_none() => None,
            Evidence::Cases => None,
            Evidence::Generated => Some("generated cases"),
            Evidence::Examples => Some("examples only"),
        }
    }

    pub fn cases_passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict.is_failure())
    }

    /// The first case on which the judge itself failed.
    pub fn judge_error(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict == Verdict::JudgeError)
    }

    /// The failure that is easiest to work on: the smallest input that earned the verdict.
    pub fn featured_failure(&self) -> Option<&CaseResult> {
        self.failures()
            .filter(|case| case.verdict == self.verdict)
            .min_by_key(|case| case.input_bytes())
    }

    /// For one that ran and has skipped cases, in words that can follow "skipped".
    pub fn why_skipped(&self) -> Option<&'static str> {
        let skipped = self.cases.iter().position(|case| case.verdict == Verdict::Skipped)?;
        let mut earlier = self.cases[..skipped].iter().map(|case| case.verdict);
        Some(match earlier.rfind(|verdict| verdict.is_failure()) {
            _ if self.score.is_some() => "as their points were lost already",
            Some(Verdict::TimeLimit) => "after the first time-out",
            Some(Verdict::JudgeError) => "after a judge error",
            _ => "after the first failure",
        })
    }

    pub fn featured_crash(&self) -> Option<&Diagnostic> {
        self.featured_failure()?.detail.as_ref()?.crash.as_deref()
    }

    pub fn slowest_ms(&self) -> f64 {
        self.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0)
    }
}

impl CaseResult {
    /// The result of a case for which nothing was measured.
    pub fn unmeasured(case: &Case, verdict: Verdict) -> Self {
        Self {
            name: Arc::clone(&case.name),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            points: None,
            award: None,
            hidden: false,
            message: None,
            hint: None,
            reference: None,
            detail: None,
            chatter: None,
        }
    }

    /// The result of a case on which the judge itself failed.
    pub fn broken(case: &Case, error: &Error) -> Self {
        Self {
            hidden: case.hidden,
            message: Some(Message::Text(case.conceal(error.clone()).to_string())),
            ..Self::unmeasured(case, Verdict::JudgeError)
        }
    }

    /// Failures that earned the submission's `verdict` are read first, and of those the smallest.
    pub fn reading_order(&self, verdict: Verdict) -> (bool, u64) {
        (self.verdict != verdict, self.input_bytes())
    }

    /// For ordering failures. One with no details counts as the largest.
    pub fn input_bytes(&self) -> u64 {
        self.detail.as_ref().map_or(u64::MAX, |detail| detail.input.bytes)
    }

    /// The message in words; empty if there is none.
    pub fn message_text(&self) -> String {
        self.message.as_ref().map(Message::to_string).unwrap_or_default()
    }

    /// Removes everything that could give a hidden case away, the exit code included.
    pub fn conceal(&mut self) {
        self.hidden = true;
        self.hint = None;
        self.detail = None;
        self.chatter = None;
        if self.message.is_some() {
            self.message = Some(Message::Text(match self.verdict {
                // The first line of a judge error is the judge's own; program output follows it.
                Verdict::JudgeError => self.message_text().lines().take(1).collect(),
                verdict => format!("{} on a hidden case", verdict.in_words()),
            }));
        }
    }
}
