//! What one student is told of one problem. It is for their eyes, so it has nothing of a hidden
//! case, not even its name, and none of the judge's own errors, which may quote one.

use serde::Serialize;

use super::marks::{Cell, Marks, Row, State};
use crate::model::units::{KIB, count, show_millis, show_size};
use crate::model::{
    CaseResult, Message, Person, SetProblem, Status, SubmissionResult, SubtaskResult, Verdict,
    out_of,
};

const MOST_FAILURES_SHOWN: usize = 3;

#[derive(Serialize)]
pub struct Advice<'r> {
    pub problem: &'r SetProblem,
    pub state: State,
    pub mark: Option<f64>,
    /// Such as "30/100".
    pub fraction: String,
    /// Such as "wrong answer".
    pub outcome: &'static str,
    /// One line on what to fix.
    pub fix: Option<String>,
    /// Sentences on what was handed in, and how it ran.
    pub facts: Vec<String>,
    /// The compiler's, or why else it failed as a whole.
    pub message: Option<String>,
    pub subtasks: Vec<SubtaskAdvice<'r>>,
    pub failures: Vec<CaseResult>,
}

#[derive(Serialize)]
pub struct SubtaskAdvice<'r> {
    pub name: &'r str,
    pub fraction: String,
    pub outcome: String,
}

impl<'r> Advice<'r> {
    pub fn on_each_problem(marks: &'r Marks, row: &Row<'r>) -> Vec<Self> {
        marks
            .problems
            .iter()
            .zip(&row.cells)
            .map(|(problem, cell)| Self::of(problem, cell).for_author(row.person))
            .collect()
    }

    fn of(problem: &'r SetProblem, cell: &Cell<'r>) -> Self {
        let mut advice = Self {
            problem,
            state: cell.state(),
            mark: cell.mark(),
            fraction: fraction(cell.mark(), problem.max_score),
            outcome: "not handed in",
            fix: None,
            facts: Vec::new(),
            message: None,
            subtasks: Vec::new(),
            failures: Vec::new(),
        };
        if let Some(best) = cell.best.filter(|best| best.status() != Status::Broken) {
            advice.add_result(best, cell.attempts.len());
        }
        if let Some(first) = cell.ungraded.first() {
            advice.outcome = "not graded";
            advice.fix = Some(first.in_words());
            advice
                .facts
                .extend(cell.ungraded.iter().map(|it| format!("Not graded: {}.", it.in_words())));
            advice.facts.push("It has no mark yet, which is not a 0. Ask your teacher.".to_owned());
        } else if cell.best.is_none() {
            advice.fix = Some("nothing was handed in for it".to_owned());
        }
        advice
    }

    /// Calls their files what they called them. Inputs and outputs stay as they are.
    fn for_author(mut self, person: &Person) -> Self {
        let mut texts: Vec<_> =
            self.facts.iter_mut().chain(&mut self.fix).chain(&mut self.message).collect();
        for case in &mut self.failures {
            if let Some(Message::Text(message)) = &mut case.message {
                texts.push(message);
            }
            if let Some(detail) = &mut case.detail {
                texts.push(&mut detail.stderr);
                texts.extend(
                    detail
                        .crash
                        .as_deref_mut()
                        .into_iter()
                        .chain(&mut detail.warnings)
                        .map(|it| &mut it.file),
                );
            }
        }
        for text in texts {
            *text = person.in_own_words(text);
        }
        self
    }

    fn add_result(&mut self, result: &'r SubmissionResult, attempts: usize) {
        self.outcome = result.verdict.in_words();
        let among = if attempts > 1 { format!(", the best of {attempts}") } else { String::new() };
        let remark = result.remark().map(|remark| format!("; {remark}")).unwrap_or_default();
        self.facts.push(format!("Graded: {} ({}){among}{remark}.", result.path, result.language));
        let Some(limits) = result.limits else {
            self.message.clone_from(&result.message);
            self.fix = result.message.as_deref().and_then(first_error).map(str::to_owned);
            return;
        };
        let (time, memory) =
            (show_millis(limits.time_ms), show_size(limits.memory_kib.saturating_mul(KIB)));
        let (passed, cases) = (result.cases_passed(), count(result.cases.len(), "case"));
        self.facts
            .push(format!("It passes {passed} of {cases}, under limits of {time} and {memory}."));

        let (hidden, mut open): (Vec<_>, Vec<_>) = result.failures().partition(|case| case.hidden);
        open.sort_by_key(|case| case.reading_order(result.verdict));
        self.fix = match (open.first(), hidden.first()) {
            (Some(case), _) => Some(first_line_on(case)),
            (None, Some(case)) => Some(format!("{} on a hidden case", case.verdict.in_words())),
            (None, None) => result.message.clone(),
        };
        if !hidden.is_empty() {
            self.facts.push(format!(
                "It fails {}, which cannot be shown.",
                count(hidden.len(), "hidden case")
            ));
        }
        if open.len() > MOST_FAILURES_SHOWN {
            let failed = open.len();
            self.facts.push(format!(
                "Of {failed} failed cases, the {MOST_FAILURES_SHOWN} smallest follow."
            ));
        }
        let skipped = result.cases.iter().filter(|case| case.verdict == Verdict::Skipped).count();
        self.facts.extend(
            result.why_skipped().map(|why| format!("Skipped, {why}: {}.", count(skipped, "case"))),
        );
        self.failures = open.into_iter().take(MOST_FAILURES_SHOWN).cloned().collect();
        self.subtasks =
            result.score.iter().flat_map(|score| &score.subtasks).map(SubtaskAdvice::of).collect();
    }
}

impl<'r> SubtaskAdvice<'r> {
    fn of(subtask: &'r SubtaskResult) -> Self {
        let outcome = match &subtask.needs {
            Some(needed) if subtask.case.is_none() => format!("needs {needed}"),
            _ => subtask.verdict.in_words().to_owned(),
        };
        Self { name: &subtask.name, fraction: subtask.fraction(), outcome }
    }
}

/// The files of theirs that were not graded, and that no mark depends on.
pub fn also_ungraded(row: &Row) -> Vec<String> {
    let is_told = |file| row.cells.iter().any(|cell| cell.ungraded.contains(file));
    let others = row.skipped.iter().filter(|file| !is_told(file));
    others.map(|file| row.person.in_own_words(&file.in_words())).collect()
}

pub fn fraction(mark: Option<f64>, most: Option<f64>) -> String {
    mark.map_or("no mark".to_owned(), |mark| out_of(mark, most))
}

fn first_error(message: &str) -> Option<&str> {
    let error = message.lines().find(|line| line.to_lowercase().contains("error"));
    error.or(message.lines().next()).map(str::trim)
}

fn first_line_on(case: &CaseResult) -> String {
    let crash = case.detail.as_ref().and_then(|detail| detail.crash.as_ref());
    let cause = match (crash, &case.hint) {
        (Some(crash), _) => format!("{}, at {}:{}", crash.message, crash.file, crash.line),
        (None, Some(hint)) => hint.clone(),
        (None, None) => case.message_text(),
    };
    format!("on case {}, {}", case.name, cause.lines().next().unwrap_or_default())
}
