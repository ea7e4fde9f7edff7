//! The expected outputs: runs the reference, and holds it against the samples and the checker.

use std::path::Path;

use super::update::{FileChange, Update};
use crate::error::{Error, Result};
use crate::grade::{self, Grader, PreparedProblem, Worker};
use crate::language::Program;
use crate::model::{Cancel, Case, CaseResult, Data, Detail, Finding, Level, Problem, Verdict};
use crate::problem;

/// What the reference shows about one case's expected output.
enum Answer {
    Unchanged,
    /// An interactive case needs none.
    NotNeeded,
    /// With its diff against the new one, if it has one.
    Outdated(Option<Box<Detail>>),
    ReferenceFailed(Finding),
}

pub fn solve(
    grader: &Grader,
    problem: Problem,
    update: &mut Update,
    cancel: &Cancel,
) -> Result<()> {
    let prepared = grader.prepare(problem, cancel)?;
    let reference =
        prepared.problem.references.first().ok_or_else(|| Error::new("there is no reference"))?;
    let reference = grader.worker().build_reference(&prepared, reference, cancel)?;
    let numbered = prepared.problem.cases.iter().enumerate();
    let cases: Vec<_> =
        numbered.map(|(index, case)| (case, update.staging_path(index, "out"))).collect();
    let answers = grader.map(&cases, cancel, |worker, (case, staged), cancel| {
        examine(worker, &prepared, &reference, case, staged, cancel)
    })?;

    for ((case, staged), answer) in cases.into_iter().zip(answers) {
        let unless_hidden = |detail: Option<Box<Detail>>| detail.filter(|_| !case.hidden);
        match (answer, &case.answer_path) {
            (Answer::ReferenceFailed(finding), _) => {
                update.findings.push(Finding { detail: unless_hidden(finding.detail), ..finding });
            }
            (Answer::NotNeeded, _) | (_, None) => {}
            (Answer::Unchanged, Some(path)) => update.unchanged.push(path.clone()),
            (Answer::Outdated(diff), Some(path)) => {
                // A second copy of the answer would otherwise contradict the new one.
                for twin in problem::answers_beside(path).into_iter().filter(|twin| twin != path) {
                    update.changes.push(FileChange {
                        path: twin,
                        staged: Some(staged.clone()),
                        diff: None,
                    });
                }
                update.changes.push(FileChange {
                    path: path.clone(),
                    staged: Some(staged),
                    diff: unless_hidden(diff),
                });
            }
        }
    }
    Ok(())
}

fn examine(
    worker: &mut Worker,
    prepared: &PreparedProblem,
    reference: &Program,
    case: &Case,
    staged: &Path,
    cancel: &Cancel,
) -> Result<Answer> {
    let problem = &prepared.problem;
    if problem.task.is_interactive() {
        let result = worker.judge(prepared, reference, case, cancel)?;
        return Ok(if result.verdict == Verdict::Accepted {
            Answer::NotNeeded
        } else {
            reference_failed(result)
        });
    }
    if let Err(result) = worker.solve_to_file(prepared, reference, case, staged, cancel)? {
        return Ok(reference_failed(*result));
    }
    let output = Data::file(staged.to_owned());

    if let Some(old) = &case.answer {
        // One that cannot be read is an error, and is not just replaced.
        old.open(false)?;
        if case.sample {
            return Ok(match worker.judge_output(prepared, case, &output, cancel)? {
                Some((why, detail)) => {
                    rejected("disagrees with the sample", case, &why.to_string(), detail)
                }
                None => Answer::Unchanged,
            });
        }
    }
    if !problem.checkers.is_empty() {
        let against_itself = Case { answer: Some(output.clone()), ..case.clone() };
        if let Some((why, detail)) =
            worker.judge_output(prepared, &against_itself, &output, cancel)?
        {
            return Ok(rejected("is rejected on case", case, &why.to_string(), detail));
        }
    }
    Ok(match grade::difference(problem, case, &output) {
        Ok(None) => Answer::Unchanged,
        Ok(Some(diff)) => Answer::Outdated(Some(Box::new(diff))),
        // It is missing, or so wrong that it cannot be compared.
        Err(_) => Answer::Outdated(None),
    })
}

fn rejected(how: &str, case: &Case, why: &str, detail: Detail) -> Answer {
    let why = if case.hidden { "it is hidden" } else { why };
    let finding =
        Finding::new(Level::Failed, "failed", format!("the reference {how} {}: {why}", case.name));
    Answer::ReferenceFailed(finding.with(Some(Box::new(detail))))
}

fn reference_failed(result: CaseResult) -> Answer {
    let level = if result.verdict == Verdict::JudgeError { Level::Broken } else { Level::Failed };
    let text = format!(
        "the reference gets {} on case {}: {}",
        result.verdict.code(),
        result.name,
        result.message_text()
    );
    Answer::ReferenceFailed(Finding::new(level, "failed", text).with(result.detail))
}
