//! Finds the problem of a program that names none, by trying it on each problem's samples.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Entry, Grader, Reuse, Stop};
use crate::model::{Cancel, Event, Problem, Submission, SubmissionResult, Verdict};

/// With more problems than this, nothing is tried.
pub const MOST_CANDIDATES: usize = 20;

const SHORT_TIME: Duration = Duration::from_millis(500);
const MOST_SAMPLES: usize = 10;

impl Grader<'_> {
    /// The index of the problem of whose samples it passes the most, and how many those are.
    pub fn guess(
        &self,
        submission: &Submission,
        problems: &[Problem],
        cancel: &Cancel,
    ) -> Result<(usize, usize)> {
        let entry = |problem: &Problem| {
            let mut problem = problem.clone();
            // A problem without samples is known by its first cases.
            let samples = problem.cases.iter().filter(|case| case.sample).count();
            problem.cases.truncate(if samples == 0 { 3 } else { samples.min(MOST_SAMPLES) });
            (problem.limits.time, problem.time_rule) = (problem.limits.time.min(SHORT_TIME), None);
            let name = problem.name.clone();
            let exam = self.exam(problem, cancel).map(Arc::new).map_err(|error| error.to_string());
            Entry {
                submission: submission.clone(),
                problem: name,
                exam,
                stop: Stop::AtTimeout,
                is_own: false,
            }
        };
        let mut results = Vec::new();
        self.grade(
            &problems.iter().map(entry).collect::<Vec<_>>(),
            Reuse::No,
            cancel,
            &mut |event| {
                if let Event::Graded(result) = event {
                    results.push(result);
                }
            },
        );
        cancel.check()?;

        let most = results.iter().map(SubmissionResult::cases_passed).max().unwrap_or(0);
        let winners: Vec<_> =
            (0..results.len()).filter(|&index| results[index].cases_passed() == most).collect();
        let never_ran = results
            .iter()
            .all(|it| [Verdict::CompileError, Verdict::JudgeError].contains(&it.verdict));
        match (most, &winners[..]) {
            (1.., [winner]) => Ok((*winner, most)),
            (0, _) if never_ran => {
                let why = results.iter().rev().find_map(|result| result.message.as_deref());
                bail!("it could not be tried on their samples:\n{}", why.unwrap_or_default())
            }
            (0, _) => bail!("it passes no sample of any problem"),
            _ => {
                let names: Vec<_> =
                    winners.iter().map(|&index| results[index].problem.as_str()).collect();
                bail!("it passes as many samples of {}", names.join(" as of "))
            }
        }
    }
}
