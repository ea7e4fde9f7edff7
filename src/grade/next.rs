//! What to type next about a result.

use super::{Grader, Job, PreparedProblem};
use crate::model::{CaseResult, Commands, Source, SubmissionResult, Verdict};
use crate::text::shell_word;

impl Grader<'_> {
    /// They depend on how the command was typed, so a result that is kept has none.
    pub(super) fn add_commands(&self, job: &Job, result: &mut SubmissionResult) {
        result.command = job.submission.command();
        let (Some(commands), Ok(prepared), Some(shown)) =
            (&job.submission.commands, &job.prepared, result.featured_failure())
        else {
            return;
        };
        result.next_command = self.next_command(job, prepared, commands, shown);
        result.shrink_command = commands.offers_shrinking.then(|| commands.typed("stress"));
    }

    fn next_command(
        &self,
        job: &Job,
        prepared: &PreparedProblem,
        commands: &Commands,
        shown: &CaseResult,
    ) -> Option<String> {
        let problem = &prepared.problem;
        let on_case = format!("{} --case {}", commands.typed("try"), shell_word(&shown.name));
        let has_checks = self.unused_debug_build(job).is_some();
        let has_line = shown.detail.as_ref().is_some_and(|detail| detail.crash.is_some());
        match shown.verdict {
            Verdict::JudgeError => None,
            _ if matches!(job.submission.source, Source::Answers(_)) => None,
            _ if shown.hidden => {
                let can_hunt = !problem.generators.is_empty() && !problem.references.is_empty();
                Some(commands.typed(if can_hunt { "stress" } else { "try" }))
            }
            _ if self.could_locate(job, shown) => Some(format!("{on_case} --debug")),
            Verdict::WrongAnswer if commands.current != "explain" && can_explain(prepared) => {
                Some(commands.typed("explain"))
            }
            // An overflow or a stray index often gives a wrong answer, and no crash.
            Verdict::WrongAnswer | Verdict::RuntimeError if has_checks && !has_line => {
                Some(format!("{on_case} --debug"))
            }
            _ => Some(on_case),
        }
    }
}

/// A library's wrong solutions seldom say what their mistakes are.
fn can_explain(prepared: &PreparedProblem) -> bool {
    let problem = &prepared.problem;
    let knows_mistakes = problem.origin.library.is_none() && problem.wrong_solutions().count() > 0;
    knows_mistakes || prepared.explaining_reference().is_some()
}
