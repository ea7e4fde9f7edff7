//! The expected outputs: runs the reference, and holds it against the samples and the checker.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Change, Plan};
use crate::grade::{Data, Exam, Grader, Trial, Worker};
use crate::language::Program;
use crate::model::{Cancel, Case, CaseResult, Detail, Finding, Judging, Level, Problem, Verdict};

enum State {
    Unchanged,
    /// An interactive case needs no output.
    Passed,
    Outdated(Option<Box<Detail>>),
    Failed(Finding),
}

pub fn solve(grader: &Grader, problem: Problem, plan: &mut Plan, cancel: &Cancel) -> Result<()> {
    let exam = grader.exam(problem, cancel)?;
    let reference = grader.worker().reference(
        &exam,
        exam.problem.reference.as_ref().context("there is no reference")?,
        cancel,
    )?;
    let cases: Vec<_> = exam
        .problem
        .cases
        .iter()
        .enumerate()
        .map(|(index, case)| (case, plan.stage("out", index)))
        .collect();
    let states = grader.map(&cases, cancel, |worker, (case, staged), cancel| {
        state_of(worker, &exam, &reference, case, staged, cancel)
    })?;

    for ((case, staged), state) in cases.into_iter().zip(states) {
        let shown = |detail: Option<Box<Detail>>| detail.filter(|_| !case.hidden);
        match state {
            State::Passed => {}
            State::Unchanged => plan.unchanged.push(case.answer.clone()),
            State::Failed(mut finding) => {
                plan.findings.push(Finding { detail: shown(finding.detail.take()), ..finding })
            }
            State::Outdated(detail) => {
                // A second copy of the answer would otherwise contradict the new one.
                let twins = crate::problem::answers_beside(&case.answer).into_iter();
                plan.changes.extend(twins.filter(|twin| *twin != case.answer).map(|path| Change {
                    path,
                    staged: Some(staged.clone()),
                    detail: None,
                }));
                plan.changes.push(Change {
                    path: case.answer.clone(),
                    staged: Some(staged),
                    detail: shown(detail),
                });
            }
        }
    }
    Ok(())
}

fn state_of(
    worker: &mut Worker,
    exam: &Exam,
    reference: &Program,
    case: &Case,
    staged: &Path,
    cancel: &Cancel,
) -> Result<State> {
    let (trial, output) = (Trial::of(case), Data::File(staged));
    if exam.is_interactive() {
        let result = worker.judge(exam, reference, &trial, cancel)?;
        return Ok(if result.verdict == Verdict::Accepted {
            State::Passed
        } else {
            reference_failed(result)
        });
    }
    if let Err(result) = worker.solve_to_file(exam, reference, &trial, staged, cancel)? {
        return Ok(reference_failed(result));
    }

    if case.has_answer {
        crate::files::open(&case.answer)?;
    }
    let is_ground_truth = case.sample && case.has_answer;
    if is_ground_truth || matches!(exam.problem.judging, Judging::Checkers(_)) {
        let against = if is_ground_truth {
            trial.clone()
        } else {
            Trial { answer: Some(output), ..trial.clone() }
        };
        if let Some((message, detail)) = worker.judge_output(exam, &against, output, cancel)? {
            let what =
                if is_ground_truth { "disagrees with the sample" } else { "is rejected on case" };
            let message = if case.hidden { "it is hidden" } else { &message };
            let text = format!("the reference {what} {}: {message}", case.name);
            return Ok(State::Failed(
                Finding::new(Level::Failed, "failed", text).with(Some(Box::new(detail))),
            ));
        }
    }
    Ok(match (is_ground_truth, case.has_answer) {
        (true, _) => State::Unchanged,
        (false, false) => State::Outdated(None),
        // An old output that cannot even be compared is simply out of date.
        (false, true) => match exam.difference(&trial, output) {
            Ok(None) => State::Unchanged,
            different => State::Outdated(different.ok().flatten().map(Box::new)),
        },
    })
}

fn reference_failed(result: CaseResult) -> State {
    let level = if result.verdict == Verdict::JudgeError { Level::Broken } else { Level::Failed };
    let (verdict, message) = (result.verdict.code(), result.message.unwrap_or_default());
    let text = format!("the reference gets {verdict} on case {}: {message}", result.name);
    State::Failed(Finding::new(level, "failed", text).with(result.detail))
}
