//! What the page shows before anything is opened. data.js has the same types.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::model::{Report, Score, Status, SubmissionResult, Summary, Verdict};
use crate::report::standings::merit;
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
    problems: Vec<ProblemRow<'a>>,
    submissions: Vec<SubmissionRow<'a>>,
}

#[derive(Serialize)]
struct SubmissionRow<'a> {
    id: usize,
    path: &'a str,
    person: Option<&'a str>,
    problem: &'a str,
    verdict: Verdict,
    solved: bool,
    /// Whether it is the one that stands for its person.
    counts: bool,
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
}

#[derive(Serialize)]
struct ProblemRow<'a> {
    name: &'a str,
    attempted: usize,
    solved: usize,
    hardest: Vec<HardCase<'a>>,
}

#[derive(Serialize)]
struct HardCase<'a> {
    name: &'a str,
    hidden: bool,
    /// The ids of the submissions that count and fail it.
    failed: Vec<usize>,
}

impl<'a> Overview<'a> {
    pub fn of(report: &'a Report) -> Self {
        let results = &report.submissions[..];
        let people: HashSet<_> =
            results.iter().filter_map(|result| result.person.as_deref()).collect();
        let is_class = people.len() > 1;
        let counted = if is_class { best_of_each(results) } else { (0..results.len()).collect() };

        let mut by_problem: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for &id in &counted {
            by_problem.entry(&results[id].problem).or_default().push(id);
        }
        let mut problems: Vec<_> =
            by_problem.into_iter().map(|(name, ids)| ProblemRow::of(name, &ids, results)).collect();
        problems.sort_by(|a, b| natural_order(a.name, b.name));

        let submission =
            |(id, result)| SubmissionRow::of(id, result, counted.binary_search(&id).is_ok());
        let missing = report.summary.sandbox.iter().flat_map(|sandbox| &sandbox.missing);
        Self {
            status: report.status() as u8,
            summary: &report.summary,
            unprotected: missing.map(|protection| protection.prevents()).collect(),
            is_class,
            problems,
            submissions: results.iter().enumerate().map(submission).collect(),
        }
    }
}

/// The id of each person's best submission to each problem, in order.
fn best_of_each(results: &[SubmissionResult]) -> Vec<usize> {
    let mut best = HashMap::new();
    for (id, result) in results.iter().enumerate() {
        let leader = best.entry((&result.person, &result.problem)).or_insert(id);
        if merit(result) > merit(&results[*leader]) {
            *leader = id;
        }
    }
    let mut ids: Vec<_> = best.into_values().collect();
    ids.sort_unstable();
    ids
}

impl<'a> SubmissionRow<'a> {
    fn of(id: usize, result: &'a SubmissionResult, counts: bool) -> Self {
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
            counts,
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
        hardest.truncate(HARDEST_SHOWN);
        let solved = ids.iter().filter(|&&id| results[id].status() == Status::Passed).count();
        Self { name, attempted: ids.len(), solved, hardest }
    }
}
