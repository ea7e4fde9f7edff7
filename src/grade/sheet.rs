//! The results of one submission as they come in, in any order.

use std::sync::Arc;

use super::{Entry, Stop};
use crate::model::units::{KIB, millis};
use crate::model::{Cancel, CaseResult, Limits, ReportedLimits, SubmissionResult, Verdict};

/// The memory for one submission's inputs and diffs, so that a whole class fits.
const DETAIL_BUDGET: usize = 24 * 1024;

pub struct Sheet<'a> {
    entry: &'a Entry,
    results: Vec<Option<CaseResult>>,
    started: usize,
    running: Vec<(usize, Cancel)>,
    /// The cases from here on are skipped, even those that have already run.
    end: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        let end = entry.cases().len();
        Self { entry, results: vec![None; end], started: 0, running: Vec::new(), end }
    }

    pub fn start_next(&mut self, cancel: &Cancel) -> Option<(usize, Cancel)> {
        (self.started < self.end).then(|| {
            let task = (self.started, cancel.child());
            self.started += 1;
            self.running.push(task.clone());
            task
        })
    }

    /// Takes `None` for a case that was cancelled. Returns whether the sheet is now complete.
    pub fn record(&mut self, case: usize, result: Option<CaseResult>) -> bool {
        let stops = |result: &CaseResult| match self.entry.stop {
            Stop::Never => false,
            Stop::AtTimeout => result.verdict == Verdict::TimeLimit,
            Stop::AtFailure => result.verdict.is_failure(),
        };
        if result.as_ref().is_some_and(stops) {
            self.end = self.end.min(case + 1);
            self.running
                .iter()
                .filter(|(other, _)| *other > case)
                .for_each(|(_, later)| later.request());
        }
        self.results[case] = result;
        self.running.retain(|(other, _)| *other != case);
        self.running.is_empty() && self.started >= self.end
    }

    pub fn never_started(&self) -> usize {
        self.results.len() - self.started
    }

    /// The result of a submission that could not be run at all.
    pub fn refuse(&self, verdict: Verdict, message: String) -> SubmissionResult {
        let skipped = |case: &crate::model::Case| CaseResult {
            hidden: case.hidden,
            ..CaseResult::unmeasured(Arc::clone(&case.name), Verdict::Skipped, None)
        };
        let submission = self.entry.submission.clone();
        SubmissionResult {
            path: submission.path,
            problem: self.entry.problem.clone(),
            language: submission.source.language().to_owned(),
            verdict,
            person: submission.person,
            message: Some(message),
            limits: None,
            reused: false,
            command: submission.command,
            cases: self.entry.cases().iter().map(skipped).collect(),
        }
    }

    pub fn finish(self, limits: Limits) -> SubmissionResult {
        let mut result = self.refuse(Verdict::Accepted, String::new());
        for (slot, case) in result.cases.iter_mut().zip(self.results).take(self.end) {
            *slot = case.unwrap_or_else(|| slot.clone());
        }
        let first = result.failures().next().map(|case| (case.verdict, case.message.clone()));
        (result.verdict, result.message) = first.unwrap_or((Verdict::Accepted, None));
        result.limits =
            Some(ReportedLimits { time_ms: millis(limits.time), memory_kib: limits.memory / KIB });
        trim_details(&mut result);
        result
    }
}

/// Keeps the details of the failures that are most worth reading: the smallest inputs.
fn trim_details(result: &mut SubmissionResult) {
    let verdict = result.verdict;
    let mut detailed: Vec<_> =
        result.cases.iter_mut().filter(|case| case.detail.is_some()).collect();
    detailed.sort_by_key(|case| {
        (case.verdict != verdict, case.detail.as_ref().map(|detail| detail.input.bytes))
    });
    let mut spent = 0;
    for case in detailed {
        case.detail.take_if(|_| spent > DETAIL_BUDGET);
        spent += case.detail.as_ref().map_or(0, |detail| detail.weight());
    }
}
