//! From the results of a submission's cases to its score.

mod graders;
mod losses;
mod tally;

use super::{PreparedProblem, Worker};
use crate::model::{Cancel, Score, Scoring, SubmissionResult, SubtaskResult, Verdict};
pub use losses::Losses;
use tally::Tally;

impl Worker<'_> {
    /// Gives a result on a problem with scores its score. If that fails, its verdict is JE.
    pub(super) fn score(
        &mut self,
        prepared: &PreparedProblem,
        result: &mut SubmissionResult,
        cancel: &Cancel,
    ) {
        let Some(scoring) = &prepared.problem.scoring else { return };
        let custom_grader = |args: &[String], members: &[graders::Outcome]| {
            self.ask_grader(prepared, args, members, cancel)
        };
        match Tally::of(scoring, &mut result.cases, custom_grader) {
            Ok(score) => {
                result.take_first_failure();
                let all = scoring.groups.last().map_or(0, |whole| scoring.cases_in(whole).len());
                if let Some(verdict) = score.graded_as.filter(|verdict| verdict.is_failure())
                    && result.cases_passed() == all
                {
                    result.verdict = verdict;
                    result.message = Some("every case passes, and the grader rejects it".into());
                }
                result.score = Some(score);
            }
            Err(error) => {
                result.score = Some(unearned(scoring, Verdict::JudgeError));
                result.verdict = Verdict::JudgeError;
                result.message = Some(error.to_string());
            }
        }
    }
}

/// The score of a submission that has `verdict`, and no case that counts.
pub fn unearned(scoring: &Scoring, verdict: Verdict) -> Score {
    let subtasks = scoring.subtasks().map(|subtask| SubtaskResult {
        name: subtask.name.clone(),
        points: 0.0,
        max_score: subtask.max_score,
        verdict: Verdict::Skipped,
        case: None,
        needs: None,
    });
    Score {
        points: (verdict != Verdict::JudgeError).then_some(0.0),
        max_score: scoring.max_score(),
        lower_is_better: scoring.lower_is_better,
        subtasks: subtasks.collect(),
        graded_as: None,
    }
}
