//! How the results of a problem's cases add up to a score.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Deserialize;

use super::JuryProgram;

#[derive(Clone, Debug, Default)]
pub struct Scoring {
    /// Each comes after its members, and the last is the whole problem.
    pub groups: Vec<ScoreGroup>,
    pub custom_grader: Option<JuryProgram>,
    pub testlib_unit: TestlibUnit,
    pub lower_is_better: bool,
}

#[derive(Clone, Debug)]
pub struct ScoreGroup {
    pub name: String,
    /// Whether reports show it.
    pub is_subtask: bool,
    pub members: Vec<Member>,
    pub rule: Rule,
    /// The best score, if one is known.
    pub max_score: Option<f64>,
    /// A score outside it is a judge error.
    pub range: RangeInclusive<f64>,
    /// The groups whose cases must all pass for this one to score.
    pub needs: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// `points` is what it earns for a pass. Without, it earns only what a checker gives.
    Case {
        name: Arc<str>,
        points: Option<f64>,
    },
    Group(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Sum,
    Min,
    /// `max_score` if every member passes.
    AllOrNothing,
    /// As in a legacy Kattis package.
    Graded(Grading),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grading {
    /// Whether the members after a rejected one do not count.
    pub breaks: bool,
    pub reject_score: f64,
    pub grader: GroupGrader,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GroupGrader {
    Default(GraderFlags),
    /// The problem's custom grader, with these arguments.
    Custom(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GraderFlags {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    pub ignore_sample: bool,
    pub accept_if_any_accepted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictMode {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

/// What the number after testlib's `points` is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TestlibUnit {
    /// From 0 to 1.
    #[default]
    Share,
    Percent,
    Points,
}

/// What a checker may give for a case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// Its problem has no scores, so less than full is wrong.
    #[default]
    Unscored,
    /// Whatever it gives has no effect.
    Ignored,
    /// It may only accept or reject.
    AllOrNothing,
    /// Up to so many points.
    OutOf(f64),
    /// Any points. Fewer than `full` are a part.
    Open { full: Option<f64> },
    /// It must give points, and there is no most.
    Unbounded,
}

/// What a checker gave for a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// From 0 to 1.
    Share(f64),
    Points(f64),
}

/// A subtask as problem.toml declares it.
#[derive(Clone, Debug)]
pub struct Subtask {
    /// `None` for the whole of a problem that has points and no subtasks.
    pub name: Option<String>,
    pub points: f64,
    /// Patterns of case names. With none, it has every case.
    pub cases: Vec<String>,
    pub sharing: Sharing,
    pub needs: Vec<String>,
    pub validator_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sharing {
    /// Its worst case decides.
    #[default]
    All,
    /// Each case has an equal part of the points.
    Each,
}

impl Scoring {
    /// Returns its position.
    pub fn add(&mut self, group: ScoreGroup) -> usize {
        self.groups.push(group);
        self.groups.len() - 1
    }

    pub fn max_score(&self) -> Option<f64> {
        self.groups.last()?.max_score
    }

    pub fn subtasks(&self) -> impl Iterator<Item = &ScoreGroup> {
        self.groups.iter().filter(|group| group.is_subtask)
    }

    /// Its own cases and those of the groups in it, in order.
    pub fn cases_in<'s>(&'s self, group: &'s ScoreGroup) -> Vec<&'s Arc<str>> {
        let cases = group.members.iter().flat_map(|member| match member {
            Member::Case { name, .. } => vec![name],
            Member::Group(inner) => self.cases_in(&self.groups[*inner]),
        });
        cases.collect()
    }
}

impl ScoreGroup {
    /// One that is no subtask, needs no other, and may get any score.
    pub fn new(name: &str, members: Vec<Member>, rule: Rule, max_score: Option<f64>) -> Self {
        Self {
            name: name.to_owned(),
            is_subtask: false,
            members,
            rule,
            max_score,
            range: f64::NEG_INFINITY..=f64::INFINITY,
            needs: Vec::new(),
        }
    }

    /// One whose `cases` are worth `points` together, by `rule`.
    pub fn of_cases(name: &str, cases: &[Arc<str>], rule: Rule, points: Option<f64>) -> Self {
        let parts = if rule == Rule::Sum { cases.len() as f64 } else { 1.0 };
        let each = points.map(|points| points / parts);
        let member = |name: &Arc<str>| Member::Case { name: Arc::clone(name), points: each };
        Self::new(name, cases.iter().map(member).collect(), rule, points)
    }

    pub fn inner_groups(&self) -> impl Iterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(inner) => Some(*inner),
            Member::Case { .. } => None,
        })
    }
}

impl GraderFlags {
    /// The members whose results it is given, less one that it ignores.
    pub fn counted<T>(self, members: &[T]) -> &[T] {
        &members[if self.ignore_sample { members.len().saturating_sub(1) } else { 0 }..]
    }
}

impl ScoreMode {
    /// 0 for no scores.
    pub fn apply(self, scores: &[f64]) -> f64 {
        let sum = scores.iter().fold(0.0, |sum, score| sum + score);
        match self {
            Self::Sum => sum,
            Self::Average => sum / scores.len().max(1) as f64,
            Self::Min => scores.iter().copied().reduce(f64::min).unwrap_or(0.0),
            Self::Max => scores.iter().copied().reduce(f64::max).unwrap_or(0.0),
        }
    }
}
