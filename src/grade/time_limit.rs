//! Derives a time limit from a problem's own solutions, for a package that states none.

use std::sync::Arc;
use std::time::Duration;

use super::reuse::{KeptResults, Ticket};
use super::{Grader, Job, PreparedProblem, Reuse, Stop};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::model::units::{millis, show_millis, show_time};
use crate::model::{
    Cancel, CaseResult, KnownSolution, Status, SubmissionResult, TimeRule, Verdict,
};

/// How long a solution may take while the limit is still unknown.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

impl Grader<'_> {
    pub(super) fn derive_time_limit(
        &self,
        prepared: &mut PreparedProblem,
        rule: TimeRule,
        cancel: &Cancel,
    ) -> Result<()> {
        let slowest_ms = self.slowest_solution_ms(prepared, cancel)?;
        let problem = &mut prepared.problem;
        let origin = match slowest_ms {
            Some(slowest_ms) => {
                let steps =
                    (slowest_ms * rule.multiplier / millis(rule.resolution)).ceil().max(1.0);
                problem.limits.time = rule.resolution.mul_f64(steps);
                format!(
                    "from its slowest solution ({} × {})",
                    show_millis(slowest_ms),
                    rule.multiplier
                )
            }
            None => "the default, as the package gives none and has no accepted solution that \
                     passes here; --time-limit sets another"
                .to_owned(),
        };
        problem
            .notes
            .push(format!("the time limit is {}, {origin}", show_time(problem.limits.time)));
        problem.time_rule = None;
        Ok(())
    }

    /// Measured once, and then taken from the cache.
    fn slowest_solution_ms(
        &self,
        prepared: &PreparedProblem,
        cancel: &Cancel,
    ) -> Result<Option<f64>> {
        let known = prepared.problem.known_solutions.clone()?;
        let generous = Arc::new(prepared.changed(|problem| {
            problem.limits.time = MEASURING_LIMIT;
            problem.scoring = None;
        }));
        let (mut solutions, mut jobs) = (Vec::new(), Vec::new());
        for solution in &known.solutions {
            if solution.bounds_time
                && !solution.expectations.is_empty()
                && let Ok(job) = self.job_for(solution, &generous, Stop::AtTimeout)
            {
                solutions.push(solution);
                jobs.push(job);
            }
        }
        // The time depends on all that the solutions' results do.
        let kept = KeptResults::new(self, Reuse::Yes);
        let ticket = |job: &Job| {
            let spec =
                self.builder.specify(&generous.build_request(&job.submission.source, job.build));
            kept.ticket(job, &generous, &spec.ok()?)
        };
        let tickets: Vec<_> = jobs.iter().map(ticket).collect();
        let keys = tickets.iter().map(|ticket| ticket.as_ref().map(|it| it.key.to_string()));
        let key = Key::new().value(keys.collect::<Vec<_>>());
        if let Some(slowest) = self.cache.load("times", &key) {
            return Ok(Some(slowest));
        }

        let results = self.results_of(&jobs, cancel)?;
        let mut slowest = None;
        for (solution, result) in solutions.iter().zip(&results) {
            if solution.accepted && result.status() == Status::Broken {
                let why = result.judge_error().map(CaseResult::message_text);
                return Err(Error::new(format!(
                    "the time limit cannot be derived from {}",
                    result.path
                ))
                .quoting(&why.or(result.message.clone()).unwrap_or_default())
                .help("mend that, or give --time-limit"));
            }
            if tells_the_time(solution, result) {
                slowest = Some(result.slowest_ms().max(slowest.unwrap_or(0.0)));
            }
        }
        if let Some(slowest) = slowest
            && results.iter().all(|result| result.status() != Status::Broken)
            && tickets.iter().flatten().all(Ticket::is_valid)
        {
            // Failing to remember only costs time.
            let _ = self.cache.store("times", &key, &slowest);
        }
        Ok(slowest)
    }
}

/// A solution that fails here, where it should not, says nothing about the limit.
fn tells_the_time(solution: &KnownSolution, result: &SubmissionResult) -> bool {
    match result.verdict {
        Verdict::Accepted | Verdict::PartlyAccepted => true,
        Verdict::TimeLimit | Verdict::CompileError | Verdict::JudgeError => false,
        _ => !solution.accepted,
    }
}
