//! What the page shows before anything is opened. data.js has the same types.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::model::{Report, Score, SetProblem, Status, SubmissionResult, Summary, Verdict};
use crate::report::marks::{Marks, Row, State, Ungraded};
use crate::report::standings::notes_on_roster;
use crate::text::natural_order;

const HARDEST_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct Overview<'a> {
    /// The exit code.
    status: u8,
    summary: &'a Summary,
    /// What the missing protections of the sandbox left open.
    unprotected: Vec<&'static str>,
    /// Whether there are enough people for a table of them.
    is_class: bool,
    has_points: bool,
    roster_notes: Vec<String>,
    people: Vec<PersonRow<'a>>,
    problems: Vec<ProblemRow<'a>>,
    submissions: Vec<SubmissionRow<'a>>,
}

#[derive(Serialize)]
struct PersonRow<'a> {
    name: &'a str,
    late: bool,
    is_off_roster: bool,
    total: Option<f64>,
    /// One for each problem.
    cells: Vec<MarkCell<'a>>,
}

#[derive(Serialize)]
struct MarkCell<'a> {
    state: State,
    /// The ids of submissions, with the one that counts first.
    attempts: &'a [usize],
    ungraded: &'a [Ungraded<'a>],
}

#[derive(Serialize)]
struct SubmissionRow<'a> {
    id: usize,
    path: &'a str,
    person: Option<&'a str>,
    problem: &'a str,
    verdict: Verdict,
    solved: bool,
    /// Such as "25/100 points".
    score: Option<String>,
    points: Option<f64>,
    passed: usize,
    cases: usize,
    time_ms: f64,
    memory_kib: u64,
    reused: bool,
    /// What its verdict rests on, if that is not a problem's own cases.
    remark: Option<String>,
    /// The judge's own failure, even behind another verdict.
    fault: Option<String>,
    /// The case to open first.
    featured: Option<&'a str>,
    why_skipped: Option<&'static str>,
}

#[derive(Serialize)]
struct ProblemRow<'a> {
    name: &'a str,
    attempted: usize,
    solved: usize,
    hardest: Vec<HardCase<'a>>,
    /// How many more cases fail as many as the last of `hardest`.
    tied: usize,
}

#[derive(Serialize)]
struct HardCase<'a> {
    name: &'a str,
    hidden: bool,
    /// The ids of the submissions that count and fail it.
    failed: Vec<usize>,
}

impl<'a> Overview<'a> {
    pub fn of(report: &'a Report, marks: &'a Marks) -> Self {
        let (results, is_class) = (&report.submissions[..], marks.is_class());
        let cells = marks.rows.iter().flat_map(|row| &row.cells).filter(|_| is_class);
        let outdone: HashSet<_> = cells.flat_map(|cell| cell.attempts.iter().skip(1)).collect();
        let mut by_problem: HashMap<&str, Vec<usize>> = HashMap::new();
        for id in (0..results.len()).filter(|id| !outdone.contains(id)) {
            by_problem.entry(&results[id].problem).or_default().push(id);
        }
        let problem = |problem: &'a SetProblem| {
            let ids = by_problem.remove(&*problem.name).unwrap_or_default();
            ProblemRow::of(&problem.name, &ids, results)
        };
        let submission = |(id, result)| SubmissionRow::of(id, result);
        let missing = report.summary.sandbox.iter().flat_map(|sandbox| &sandbox.missing);
        Self {
            status: report.status() as u8,
            summary: &report.summary,
            unprotected: missing.map(|protection| protection.prevents()).collect(),
            is_class,
            has_points: marks.has_points,
            roster_notes: notes_on_roster(marks),
            people: marks.rows.iter().map(|row| PersonRow::of(row, marks)).collect(),
            problems: marks.problems.iter().map(problem).collect(),
            submissions: results.iter().enumerate().map(submission).collect(),
        }
    }
}

impl<'a> PersonRow<'a> {
    fn of(row: &'a Row, marks: &Marks) -> Self {
        let cells = row.cells.iter().map(|cell| MarkCell {
            state: cell.state(),
            attempts: &cell.attempts,
            ungraded: &cell.ungraded,
        });
        Self {
            name: &row.person.name,
            late: row.person.late,
            is_off_roster: marks.is_off_roster(row.person),
            total: row.total(),
            cells: cells.collect(),
        }
    }
}

impl<'a> SubmissionRow<'a> {
    fn of(id: usize, result: &'a SubmissionResult) -> Self {
        let fault = (result.status() == Status::Broken).then(|| match result.judge_error() {
            Some(case) => case.message_text(),
            None => result.message.clone().unwrap_or_default(),
        });
        Self {
            id,
            path: &result.path,
            person: result.person.as_deref(),
            problem: &result.problem,
            verdict: result.verdict,
            solved: result.status() == Status::Passed,
            score: result.score.as_ref().map(Score::in_words),
            points: result.score.as_ref().and_then(|score| score.points),
            passed: result.cases_passed(),
            cases: result.cases.len(),
            time_ms: result.slowest_ms(),
            memory_kib: result.peak_memory_kib(),
            reused: result.reused,
            remark: result.remark(),
            fault,
            featured: result.featured_failure().map(|case| &*case.name),
            why_skipped: result.why_skipped(),
        }
    }
}

impl<'a> ProblemRow<'a> {
    fn of(name: &'a str, ids: &[usize], results: &'a [SubmissionResult]) -> Self {
        let mut cases = HashMap::new();
        for &id in ids {
            // A judge error says nothing about how hard a case is.
            for case in results[id].failures().filter(|case| case.verdict != Verdict::JudgeError) {
                let new = || HardCase { name: &case.name, hidden: case.hidden, failed: Vec::new() };
                cases.entry(&case.name).or_insert_with(new).failed.push(id);
            }
        }
        let mut hardest: Vec<_> = cases.into_values().collect();
        hardest.sort_by(|a, b| natural_order(a.name, b.name));
        hardest.sort_by_key(|case| Reverse(case.failed.len()));
        let rest = hardest.split_off(HARDEST_SHOWN.min(hardest.len()));
        let fewest = hardest.last().map(|case| case.failed.len());
        let tied = rest.iter().filter(|case| Some(case.failed.len()) == fewest).count();
        let solved = ids.iter().filter(|&&id| results[id].status() == Status::Passed).count();
        Self { name, attempted: ids.len(), solved, hardest, tied }
    }
}
