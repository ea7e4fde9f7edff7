//! Gathers the results of one job's cases, which come in any order.

use std::sync::Arc;

use super::score::{self, Losses};
use super::{Build, Job, PreparedProblem, Stop, Worker};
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

/// A case that an earlier one rules out is skipped, even if it has already run. That keeps the
/// result the same at any number of workers.
pub struct PendingResult<'a> {
    job: &'a Job,
    prepared: &'a PreparedProblem,
    results: Vec<Option<CaseResult>>,
    /// The next case to run.
    next: usize,
    started: usize,
    running: Vec<StartedCase>,
    /// The cases from here on are ruled out.
    end: usize,
    /// On a problem with scores, unless all cases are to be run.
    losses: Option<Losses<'a>>,
}

impl<'a> PendingResult<'a> {
    pub fn new(job: &'a Job, prepared: &'a PreparedProblem) -> Self {
        let (problem, end) = (&prepared.problem, job.cases().len());
        let scoring = problem.scoring.as_ref().filter(|_| job.stop != Stop::Never);
        let losses = scoring.map(|scoring| Losses::new(scoring, &problem.cases));
        let (results, running) = (vec![None; end], Vec::new());
        Self { job, prepared, results, next: 0, started: 0, running, end, losses }
    }

    pub fn start_next(&mut self, cancel: &Cancel) -> Option<StartedCase> {
        if self.next >= self.end {
            return None;
        }
        let case = StartedCase { index: self.next, cancel: cancel.child() };
        self.next += 1;
        self.started += 1;
        self.running.push(case.clone());
        self.pass_needless_cases();
        Some(case)
    }

    /// Takes `None` for a case that was cancelled.
    pub fn record(&mut self, index: usize, result: Option<CaseResult>) {
        self.running.retain(|case| case.index != index);
        let Some(result) = result else { return };
        // With scores, a time-out costs only its own subtasks.
        let goes_on = self.losses.is_some() && self.job.stop == Stop::AtTimeout;
        if self.job.stop.is_at(result.verdict) && !goes_on {
            self.end = self.end.min(index + 1);
        }
        for &twin in &self.prepared.twins()[index] {
            self.losses.iter_mut().for_each(|losses| losses.record(twin, &result));
            if twin != index {
                let name = Arc::clone(&self.job.cases()[twin].name);
                self.results[twin] = Some(CaseResult { name, ..result.clone() });
            }
        }
        self.results[index] = Some(result);
        for case in self.running.iter().filter(|case| !self.is_worth_running(case.index)) {
            case.cancel.request();
        }
        self.pass_needless_cases();
    }

    fn pass_needless_cases(&mut self) {
        while self.next < self.end && !self.is_worth_running(self.next) {
            self.next += 1;
        }
    }

    fn is_worth_running(&self, index: usize) -> bool {
        self.prepared.twins()[index].iter().any(|&twin| !self.is_ruled_out(twin))
    }

    fn is_ruled_out(&self, index: usize) -> bool {
        index >= self.end || self.losses.as_ref().is_some_and(|losses| losses.skips(index))
    }

    pub fn is_complete(&self) -> bool {
        self.running.is_empty() && self.next >= self.end
    }

    pub fn never_started(&self) -> usize {
        self.results.len() - self.started
    }

    /// The verdict is that of the first failed case. `worker` runs any custom grader.
    pub fn finish(
        mut self,
        limits: Limits,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> SubmissionResult {
        let mut result = all_skipped(self.job, Verdict::Accepted);
        for (index, case) in std::mem::take(&mut self.results).into_iter().enumerate() {
            if let Some(case) = case.filter(|_| !self.is_ruled_out(index)) {
                result.cases[index] = case;
            }
        }
        result.take_first_failure();
        worker.score(self.prepared, &mut result, cancel);
        result.limits =
            Some(ReportedLimits { time_ms: millis(limits.time), memory_kib: limits.memory / KIB });
        trim_details(&mut result);
        result
    }
}

/// The result of a submission that could not be run at all.
pub fn never_ran(job: &Job, verdict: Verdict, why: &Error) -> SubmissionResult {
    let scoring = job.prepared.as_ref().ok().and_then(|it| it.problem.scoring.as_ref());
    SubmissionResult {
        message: Some(why.to_string()),
        score: scoring.map(|scoring| score::unearned(scoring, verdict)),
        ..all_skipped(job, verdict)
    }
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
        score: None,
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
    detailed.sort_by_key(|case| case.reading_order(verdict));
    let mut spent = 0;
    for case in detailed {
        if spent > DETAIL_BUDGET {
            case.detail = None;
        }
        spent += case.detail.as_ref().map_or(0, |detail| detail.weight());
    }
}
