//! Gathers the results of one job's cases, which come in any order.

use super::{Build, Job};
use crate::error::Error;
use crate::model::units::{KIB, millis};
use crate::model::{Cancel, Case, CaseResult, Limits, ReportedLimits, SubmissionResult, Verdict};

/// The memory for one submission's inputs and diffs, so that a whole class fits.
const DETAIL_BUDGET: usize = 24 * 1024;

#[derive(Clone)]
pub struct StartedCase {
    pub index: usize,
    pub cancel: Cancel,
}

pub struct PendingResult<'a> {
    job: &'a Job,
    results: Vec<Option<CaseResult>>,
    started: usize,
    running: Vec<StartedCase>,
    /// The cases from here on are skipped, even those that have already run. That keeps the result
    /// the same at any number of workers.
    end: usize,
}

impl<'a> PendingResult<'a> {
    pub fn new(job: &'a Job) -> Self {
        let end = job.cases().len();
        Self { job, results: vec![None; end], started: 0, running: Vec::new(), end }
    }

    pub fn start_next(&mut self, cancel: &Cancel) -> Option<StartedCase> {
        if self.started >= self.end {
            return None;
        }
        let case = StartedCase { index: self.started, cancel: cancel.child() };
        self.started += 1;
        self.running.push(case.clone());
        Some(case)
    }

    /// Takes `None` for a case that was cancelled.
    pub fn record(&mut self, index: usize, result: Option<CaseResult>) {
        if result.as_ref().is_some_and(|result| self.job.stop.is_at(result.verdict)) {
            self.end = self.end.min(index + 1);
            for later in self.running.iter().filter(|case| case.index > index) {
                later.cancel.request();
            }
        }
        self.results[index] = result;
        self.running.retain(|case| case.index != index);
    }

    pub fn is_complete(&self) -> bool {
        self.running.is_empty() && self.started >= self.end
    }

    pub fn never_started(&self) -> usize {
        self.results.len() - self.started
    }

    /// The verdict is that of the first failed case.
    pub fn finish(mut self, limits: Limits) -> SubmissionResult {
        let mut result = all_skipped(self.job, Verdict::Accepted);
        self.results.truncate(self.end);
        for (slot, case) in result.cases.iter_mut().zip(self.results) {
            if let Some(case) = case {
                *slot = case;
            }
        }
        if let Some(first) = result.cases.iter().find(|case| case.verdict.is_failure()) {
            result.verdict = first.verdict;
            result.message = Some(first.message_text());
        }
        result.limits =
            Some(ReportedLimits { time_ms: millis(limits.time), memory_kib: limits.memory / KIB });
        trim_details(&mut result);
        result
    }
}

/// The result of a submission that could not be run at all.
pub fn never_ran(job: &Job, verdict: Verdict, why: &Error) -> SubmissionResult {
    SubmissionResult { message: Some(why.to_string()), ..all_skipped(job, verdict) }
}

fn all_skipped(job: &Job, verdict: Verdict) -> SubmissionResult {
    let skipped = |case: &Case| CaseResult {
        hidden: case.hidden,
        ..CaseResult::unmeasured(case, Verdict::Skipped)
    };
    let submission = &job.submission;
    SubmissionResult {
        path: submission.path.clone(),
        problem: job.problem_name.clone(),
        language: submission.source.language().to_owned(),
        verdict,
        evidence: job.evidence,
        person: submission.person.clone(),
        message: None,
        limits: None,
        reused: false,
        debug: job.build == Build::Debug,
        command: String::new(),
        shrink_command: None,
        next_command: None,
        cases: job.cases().iter().map(skipped).collect(),
    }
}

/// Keeps the details of the failures that are most worth reading: the smallest inputs.
fn trim_details(result: &mut SubmissionResult) {
    let verdict = result.verdict;
    let mut detailed: Vec<_> =
        result.cases.iter_mut().filter(|case| case.detail.is_some()).collect();
    detailed.sort_by_key(|case| (case.verdict != verdict, case.input_bytes()));
    let mut spent = 0;
    for case in detailed {
        if spent > DETAIL_BUDGET {
            case.detail = None;
        }
        spent += case.detail.as_ref().map_or(0, |detail| detail.weight());
    }
}
