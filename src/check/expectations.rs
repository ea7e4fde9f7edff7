//! Whether a known solution's result is the one that it is declared to get.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::model::units::{round_points, show_points};
use crate::model::{
    Award, CaseResult, Expectation, Finding, Group, KnownSolution, Level, Score, Status,
    SubmissionResult, SubtaskResult, Verdict,
};

/// An expectation that a result does not meet.
struct Unmet<'r> {
    wanted: String,
    /// Set where the verdict would not show it.
    got: Option<String>,
    /// The case that shows it, if one does.
    culprit: Option<&'r CaseResult>,
}

impl<'r> Unmet<'r> {
    fn verdict(wanted: String, culprit: Option<&'r CaseResult>) -> Self {
        Self { wanted, got: None, culprit }
    }

    fn score(wanted: String, got: String) -> Self {
        Self { wanted, got: Some(got), culprit: None }
    }
}

pub fn shortfall(solution: &KnownSolution, result: &SubmissionResult) -> Option<Finding> {
    let name = &solution.name;
    let message = result.message.as_deref().unwrap_or_default();
    if result.verdict == Verdict::CompileError {
        let text = format!("{name} does not compile: {message}");
        return Some(Finding::new(Level::Failed, "failed", text));
    }
    let Unmet { wanted, got, culprit } = if result.status() == Status::Broken {
        Unmet::verdict("a verdict".to_owned(), result.judge_error())
    } else {
        solution.expectations.iter().find_map(|expectation| unmet(expectation, result))?
    };
    let got = got.unwrap_or_else(|| match culprit {
        Some(case) if case.message.is_none() => {
            format!("{} on {}: it passed", case.verdict.code(), case.name)
        }
        Some(case) => format!("{} on {}: {}", case.verdict.code(), case.name, case.message_text()),
        None if result.verdict == Verdict::Accepted => "AC: no case catches it".to_owned(),
        None => format!("{}: {message}", result.verdict.code()),
    });
    let level = if result.status() == Status::Broken { Level::Broken } else { Level::Failed };
    let finding =
        Finding::new(level, "failed", format!("{name} should get {wanted}, and gets {got}"));
    Some(finding.with(culprit.and_then(|case| case.detail.clone())))
}

fn unmet<'r>(expectation: &Expectation, result: &'r SubmissionResult) -> Option<Unmet<'r>> {
    match (expectation, &result.score) {
        (Expectation::Overall(verdicts), _) => overall(verdicts, result),
        (Expectation::InGroup { group, permitted, required }, _) => {
            in_group(group, permitted, required, result)
        }
        (_, None) => {
            Some(Unmet::score("points".to_owned(), "none, as the problem has none".to_owned()))
        }
        (Expectation::Partial, Some(score)) => partial(score),
        (Expectation::Score { subtask, range }, Some(score)) => {
            in_range(subtask.as_ref(), range, score)
        }
        (Expectation::Subtasks(names), Some(score)) => subtasks(names, score, result),
    }
}

/// A package's grader, a rejection behind a PA, or a PA with no points may give the verdict too.
fn overall<'r>(verdicts: &[Verdict], result: &'r SubmissionResult) -> Option<Unmet<'r>> {
    let rejection = result.cases.iter().map(|case| case.verdict).find(|it| it.is_rejection());
    let graded_as = result.score.as_ref().and_then(|score| score.graded_as);
    let has_a_zero = result.cases.iter().any(|case| case.award == Some(Award::Share(0.0)));
    let zero = has_a_zero.then_some(Verdict::WrongAnswer);
    let mut got = [Some(result.verdict), rejection, graded_as, zero].into_iter().flatten();
    let is_met = got.any(|verdict| verdicts.contains(&verdict));
    (!is_met).then(|| Unmet::verdict(either(verdicts), result.featured_failure()))
}

fn in_group<'r>(
    group: &Group,
    permitted: &[Verdict],
    required: &[Verdict],
    result: &'r SubmissionResult,
) -> Option<Unmet<'r>> {
    let members: HashSet<_> = group.cases.iter().collect();
    let mut ran: Vec<_> = result.cases.iter().filter(|case| members.contains(&case.name)).collect();
    ran.retain(|case| case.verdict != Verdict::Skipped);
    if let Some(case) = ran.iter().find(|case| !permitted.contains(&case.verdict)) {
        return Some(Unmet::verdict(format!("only {}", either(permitted)), Some(case)));
    }
    if members.is_empty() || ran.iter().any(|case| required.contains(&case.verdict)) {
        return None;
    }
    let is_part = members.len() < result.cases.len();
    let got = is_part.then(|| format!("none on {}", group.name));
    Some(Unmet { got, ..Unmet::verdict(either(required), None) })
}

fn partial<'r>(score: &Score) -> Option<Unmet<'r>> {
    let has_some = score.points != Some(0.0) || score.graded_as == Some(Verdict::Accepted);
    let is_met = has_some && !has_all(score);
    (!is_met).then(|| Unmet::score("a part of the points".to_owned(), score.in_words()))
}

fn has_all(score: &Score) -> bool {
    score.max_score.is_some_and(|most| score.points >= Some(round_points(most)))
}

fn in_range<'r>(
    subtask: Option<&String>,
    range: &RangeInclusive<f64>,
    score: &Score,
) -> Option<Unmet<'r>> {
    let (points, place) = match score.subtasks.iter().find(|it| Some(&it.name) == subtask) {
        Some(subtask) => (subtask.points, format!(" in {}", subtask.name)),
        None => (score.points?, String::new()),
    };
    let (least, most) = (round_points(*range.start()), round_points(*range.end()));
    let wanted = if most - least <= 0.1 {
        round_points(least.midpoint(most)).to_string()
    } else {
        format!("{least} to {most}")
    };
    let is_met = (least..=most).contains(&points);
    (!is_met).then(|| Unmet::score(format!("{wanted} points{place}"), points.to_string()))
}

fn subtasks<'r>(
    names: &[String],
    score: &Score,
    result: &'r SubmissionResult,
) -> Option<Unmet<'r>> {
    if let Some(lost) = score.subtasks.iter().find(|it| names.contains(&it.name) && !it.is_won()) {
        let culprit = result.cases.iter().find(|case| Some(&case.name) == lost.case.as_ref());
        let got = lost.needs.as_ref().map(|needed| format!("nothing, as it fails {needed}"));
        let got = got.filter(|_| culprit.is_none());
        return Some(Unmet { wanted: format!("subtask {}", lost.name), got, culprit });
    }
    let extra = paying_wins(score).find(|subtask| !names.contains(&subtask.name))?;
    let wanted = if names.is_empty() {
        "no subtask".to_owned()
    } else {
        format!("only {}", names.join(", "))
    };
    Some(Unmet::score(wanted, format!("{} too: no case there catches it", extra.name)))
}

fn paying_wins(score: &Score) -> impl Iterator<Item = &SubtaskResult> {
    score.subtasks.iter().filter(|subtask| subtask.is_won() && subtask.max_score != Some(0.0))
}

fn either(verdicts: &[Verdict]) -> String {
    if verdicts == Verdict::ANY_FAILURE {
        return "a failure".to_owned();
    }
    // A package's AC covers it.
    let named = verdicts.iter().filter(|verdict| **verdict != Verdict::PartlyAccepted);
    named.map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

/// For a solution that gets what it is declared to: what in its score is still worth a look.
pub fn surprise(solution: &KnownSolution, result: &SubmissionResult) -> Option<String> {
    let (name, score) = (&solution.name, result.score.as_ref()?);
    if solution.accepted {
        let falls_short =
            result.status() != Status::Passed || (score.max_score.is_some() && !has_all(score));
        return falls_short
            .then(|| format!("{name} is filed as right, and gets {}", score.in_words()));
    }
    let is_wrong = result
        .failures()
        .any(|case| matches!(case.verdict, Verdict::WrongAnswer | Verdict::RuntimeError));
    let is_declared = |subtask: &&SubtaskResult| {
        solution.expectations.iter().any(|expectation| match expectation {
            Expectation::Partial | Expectation::Score { .. } | Expectation::Subtasks(_) => true,
            Expectation::InGroup { group, .. } => group.name == subtask.name,
            Expectation::Overall(_) => false,
        })
    };
    let won: Vec<_> =
        paying_wins(score).filter(|it| !is_declared(it) && it.name != "sample").collect();
    let names: Vec<_> = won.iter().map(|subtask| subtask.name.as_str()).collect();
    (solution.is_mistaken() && is_wrong && !won.is_empty()).then(|| {
        let points = show_points(won.iter().map(|subtask| subtask.points).sum());
        let names = names.join(", ");
        format!(
            "{name} is wrong, and earns {points} points in subtask {names}\n\
             add a case there that catches it; or if it should, say `@EXPECTED_SUBTASKS@: {names}` in a comment"
        )
    })
}
