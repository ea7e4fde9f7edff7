//! Each person's mark for each problem. Every table, page and file of marks is made from this.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::model::units::{round_points, show_points};
use crate::model::{FULL_MARKS, Person, Report, SetProblem, Status, SubmissionResult, Verdict};
use crate::text::{MOST_NAMED, natural_order};

pub struct Marks<'r> {
    pub problems: Vec<SetProblem>,
    pub rows: Vec<Row<'r>>,
    /// Whether tables show marks, and not just what is solved.
    pub has_points: bool,
    pub has_roster: bool,
}

pub struct Row<'r> {
    pub person: &'r Person,
    /// One for each problem.
    pub cells: Vec<Cell<'r>>,
    /// Their files that could not be graded, whether or not a mark depends on one.
    pub skipped: Vec<Ungraded<'r>>,
}

pub struct Cell<'r> {
    /// Positions in the report, with the best first.
    pub attempts: Vec<usize>,
    pub best: Option<&'r SubmissionResult>,
    /// Work that could have earned more than `best`, and has no verdict of its own making.
    pub ungraded: Vec<Ungraded<'r>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Ungraded<'r> {
    pub path: Option<&'r str>,
    pub reason: &'r str,
}

/// As in the JSON.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Passed,
    Failed,
    NotGraded,
    NotHandedIn,
}

impl<'r> Marks<'r> {
    pub fn of(report: &'r Report) -> Self {
        let (summary, problems) = (&report.summary, problems_of(report));
        let mut attempts: HashMap<_, Vec<_>> = HashMap::new();
        for (position, result) in report.submissions.iter().enumerate() {
            attempts.entry((result.person.as_ref(), &result.problem)).or_default().push(position);
        }
        let graded: HashSet<_> = report.submissions.iter().map(|result| &result.path).collect();
        let skipped: HashSet<_> = summary.skipped.iter().map(|file| &*file.path).collect();
        let row = |person: &'r Person| {
            let mut pending: HashMap<_, Vec<_>> = HashMap::new();
            for hand_in in person.hand_ins.iter().filter(|it| !graded.contains(&it.path)) {
                let reason =
                    hand_in.reason.as_deref().unwrap_or_else(|| why_it_was_not_run(report));
                let ungraded = Ungraded { path: Some(&hand_in.path), reason };
                pending.entry(hand_in.problem.as_ref()).or_default().push(ungraded);
            }
            let for_any = pending.remove(&None).unwrap_or_default();
            let cell = |problem: &SetProblem| {
                let attempts = attempts.get(&(Some(&person.name), &problem.name));
                let pending = pending.get(&Some(&problem.name));
                let mut cell = Cell::of(
                    report,
                    attempts.cloned().unwrap_or_default(),
                    pending.cloned().unwrap_or_default(),
                );
                if cell.state() == State::NotHandedIn {
                    cell.ungraded = doubts_of_absence(report, person, &for_any);
                }
                cell
            };
            let cells = problems.iter().map(cell).collect();
            let mut skipped_work = Vec::from_iter(pending.into_values().flatten().chain(for_any));
            skipped_work.retain(|it| it.path.is_some_and(|path| skipped.contains(path)));
            skipped_work.sort_by_key(|it| it.path);
            Row { person, cells, skipped: skipped_work }
        };
        let mut rows: Vec<_> = summary.people.iter().map(row).collect();
        rows.sort_by(|a, b| natural_order(&a.person.name, &b.person.name));
        let has_scores = report.submissions.iter().any(|result| result.score.is_some());
        let has_roster = summary.people.iter().any(|person| person.roster.is_some());
        Self { rows, has_points: has_scores || summary.with_marks, has_roster, problems }
    }

    /// Whether there are enough people for a table of them.
    pub fn is_class(&self) -> bool {
        self.rows.len() > 1 || self.has_roster
    }

    pub fn max_total(&self) -> Option<f64> {
        self.problems.iter().map(|problem| problem.max_score).sum::<Option<_>>().map(round_points)
    }

    pub fn is_off_roster(&self, person: &Person) -> bool {
        self.has_roster && person.roster.is_none()
    }
}

/// Those that were set, and any other that someone has a result for.
fn problems_of(report: &Report) -> Vec<SetProblem> {
    let mut problems = report.summary.problems.clone();
    let mut names: HashSet<_> = report.summary.problems.iter().map(|it| &it.name).collect();
    for result in &report.submissions {
        if names.insert(&result.problem) {
            let max_score = result.score.as_ref().map_or(Some(FULL_MARKS), |score| score.max_score);
            problems.push(SetProblem { name: result.problem.clone(), title: None, max_score });
        }
    }
    problems.sort_by(|a, b| natural_order(&a.name, &b.name));
    problems
}

impl Ungraded<'_> {
    /// Without any help, which is for whoever grades.
    pub fn in_words(&self) -> String {
        let reason = self.reason.lines().next().unwrap_or_default();
        self.path.map_or(reason.to_owned(), |path| format!("{path}: {reason}"))
    }
}

impl Row<'_> {
    /// `None` if any of its marks is empty.
    pub fn total(&self) -> Option<f64> {
        self.cells.iter().map(Cell::mark).sum::<Option<_>>().map(round_points)
    }

    pub fn solved(&self) -> usize {
        self.cells.iter().filter(|cell| cell.state() == State::Passed).count()
    }

    pub fn is_absent(&self) -> bool {
        self.cells.iter().all(|cell| cell.state() == State::NotHandedIn)
    }
}

impl<'r> Cell<'r> {
    /// `ungraded` are the hand-ins for its problem that have no result.
    fn of(report: &'r Report, mut attempts: Vec<usize>, mut ungraded: Vec<Ungraded<'r>>) -> Self {
        let results = &report.submissions;
        // Of those with the most merit, the first counts.
        attempts.sort_by(|&a, &b| {
            merit(&results[b]).partial_cmp(&merit(&results[a])).expect("points are numbers")
        });
        let best = attempts.first().map(|&at| &results[at]);
        for result in attempts.iter().map(|&at| &results[at]) {
            if result.status() == Status::Broken {
                ungraded
                    .push(Ungraded { path: Some(&result.path), reason: "the judge failed on it" });
            }
        }
        if best.is_some_and(has_full_marks) {
            ungraded.clear();
        }
        Self { attempts, best, ungraded }
    }

    pub fn state(&self) -> State {
        match self.best.map(SubmissionResult::status) {
            _ if !self.ungraded.is_empty() => State::NotGraded,
            None => State::NotHandedIn,
            Some(Status::Passed) => State::Passed,
            Some(_) => State::Failed,
        }
    }

    /// `None` if it is not graded.
    pub fn mark(&self) -> Option<f64> {
        match (self.state(), self.best.and_then(|best| best.score.as_ref())) {
            (State::NotGraded, _) => None,
            (_, Some(score)) => score.points,
            (State::Passed, None) => Some(FULL_MARKS),
            (State::Failed | State::NotHandedIn, None) => Some(0.0),
        }
    }

    /// For a table.
    pub fn text(&self) -> String {
        let is_graded = self.ungraded.is_empty();
        let Some(best) = self.best.filter(|best| is_graded || best.status() == Status::Broken)
        else {
            return if is_graded { "-" } else { "not graded" }.to_owned();
        };
        let score = match best.score.as_ref().and_then(|score| score.points) {
            Some(points) if is_graded => format!(" {} pts", show_points(points)),
            _ if best.status() == Status::Passed || best.cases.is_empty() => String::new(),
            _ => format!(" {}/{}", best.cases_passed(), best.cases.len()),
        };
        let tries = match self.attempts.len() {
            1 => String::new(),
            tries => format!(" (best of {tries})"),
        };
        let broken = !is_graded && best.verdict != Verdict::JudgeError;
        format!("{}{score}{tries}{}", best.verdict.code(), if broken { ", JE" } else { "" })
    }
}

/// Why someone with no work for a problem may still have handed it in.
fn doubts_of_absence<'r>(
    report: &Report,
    person: &Person,
    for_any: &[Ungraded<'r>],
) -> Vec<Ungraded<'r>> {
    let reason = if !for_any.is_empty() {
        return for_any.iter().copied().take(MOST_NAMED).collect();
    } else if person.doubt.is_some() {
        "it cannot be told which work is theirs"
    } else if !report.summary.complete {
        "the run did not finish"
    } else {
        return Vec::new();
    };
    vec![Ungraded { path: None, reason }]
}

fn why_it_was_not_run(report: &Report) -> &'static str {
    match &report.summary {
        summary if !summary.complete => "the run did not finish",
        summary if summary.shard.is_some() => "it is in another shard",
        _ => "it was not run",
    }
}

fn has_full_marks(result: &SubmissionResult) -> bool {
    result.status() == Status::Passed
        && result.score.as_ref().is_none_or(|score| score.points == score.max_score)
}

#[derive(PartialEq, PartialOrd)]
struct Merit {
    points: Option<f64>,
    solved: bool,
    passed: usize,
}

fn merit(result: &SubmissionResult) -> Merit {
    let solved = result.status() == Status::Passed;
    let points = result.score.as_ref().and_then(|score| match score.lower_is_better {
        // A failure's 0 is not the best of scores.
        true => score.points.filter(|_| solved).map(|points| -points),
        false => score.points,
    });
    Merit { points, solved, passed: result.cases_passed() }
}

/// An empty mark is empty text.
pub fn show_mark(mark: Option<f64>) -> String {
    mark.map(show_points).unwrap_or_default()
}
