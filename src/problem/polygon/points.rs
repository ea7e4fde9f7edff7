//! A package's points, which its tests have one by one or its groups as a whole.

use std::sync::Arc;

use super::descriptor::{Group, Test, Testset};
use super::programs::any_mentions;
use crate::error::{Error, Result};
use crate::model::units::{check_points, round_points};
use crate::model::{Case, Member, Problem, Rule, ScoreGroup, Scoring, TestlibUnit, Worth};
use crate::problem::subtasks::link_needs;

/// Does nothing to a package without points.
pub fn add(problem: &mut Problem, testset: &Testset, points_are_percent: bool) -> Result<()> {
    let (tests, groups) = (&testset.tests.items, &testset.groups.items);
    let stated: Vec<_> = tests
        .iter()
        .filter_map(|it| it.points)
        .chain(groups.iter().filter_map(|it| it.points))
        .collect();
    for &points in &stated {
        check_points(points).map_err(|error| error.about(format!("`points=\"{points}\"`")))?;
    }
    // With no points for any test, the checker's are all that there is.
    let is_unbounded = stated.iter().all(|&points| points == 0.0);
    let deciders =
        Vec::from_iter(problem.checkers.iter().chain(problem.task.interactor()).cloned());
    if stated.is_empty()
        || (is_unbounded && (points_are_percent || !any_mentions(&deciders, &["quitp"])))
    {
        return Ok(());
    }

    let testlib_unit = if points_are_percent { TestlibUnit::Percent } else { TestlibUnit::Points };
    let mut scoring = Scoring { testlib_unit, ..Scoring::default() };
    let members_of = |name: Option<&String>| {
        let own = tests.iter().zip(&problem.cases).filter(|(test, _)| test.group.as_ref() == name);
        let member = |(test, case): (&Test, &Case)| Member::Case {
            name: Arc::clone(&case.name),
            points: (!is_unbounded).then(|| test.points.unwrap_or(0.0)),
        };
        own.map(member).collect::<Vec<_>>()
    };
    let mut needs = Vec::new();
    for name in tests.iter().filter_map(|test| test.group.as_ref()) {
        if scoring.groups.iter().all(|group| group.name != *name) {
            let declared = groups.iter().find(|group| group.name == *name);
            scoring.add(subtask(name, members_of(Some(name)), declared)?);
            let dependencies = declared.iter().flat_map(|group| &group.dependencies.items);
            needs.push(dependencies.map(|it| it.group.clone()).collect::<Vec<_>>());
        }
    }
    link_needs(&mut scoring, needs.iter().map(Vec::as_slice))?;

    let mut members = members_of(None);
    let of_groups: Option<f64> = scoring.groups.iter().map(|group| group.max_score).sum();
    let max_score = of_groups.zip(sum_of(&members)).map(|(a, b)| round_points(a + b));
    members.extend((0..scoring.groups.len()).map(Member::Group));
    scoring.add(ScoreGroup::new(&problem.name, members, Rule::Sum, max_score));
    set_worths(problem, &scoring);
    problem.scoring = Some(scoring);
    Ok(())
}

fn subtask(name: &str, mut members: Vec<Member>, declared: Option<&Group>) -> Result<ScoreGroup> {
    let mut max_score = sum_of(&members);
    let rule = match declared.and_then(|group| group.points_policy.as_deref()) {
        None | Some("each-test") => Rule::Sum,
        Some("complete-group") => Rule::Min,
        Some(other) => {
            return Err(Error::new(format!("the points-policy `{other}` is not supported")));
        }
    };
    if rule == Rule::Min {
        max_score = max_score.map(|sum| declared.and_then(|group| group.points).unwrap_or(sum));
        for member in &mut members {
            if let Member::Case { points, .. } = member {
                *points = max_score;
            }
        }
    }
    Ok(ScoreGroup { is_subtask: true, ..ScoreGroup::new(name, members, rule, max_score) })
}

fn sum_of(cases: &[Member]) -> Option<f64> {
    let points = cases.iter().map(|member| match member {
        Member::Case { points, .. } => *points,
        Member::Group(_) => None,
    });
    points.sum::<Option<f64>>().map(round_points)
}

fn set_worths(problem: &mut Problem, scoring: &Scoring) {
    Arc::make_mut(&mut problem.rules).worth = Worth::Open { full: None };
    for member in scoring.groups.iter().flat_map(|group| &group.members) {
        if let Member::Case { name, points } = member
            && let Some(case) = problem.cases.iter_mut().find(|case| case.name == *name)
        {
            Arc::make_mut(&mut case.rules).worth = match *points {
                Some(0.0) if scoring.testlib_unit == TestlibUnit::Points => Worth::Ignored,
                Some(points) if points > 0.0 => Worth::OutOf(points),
                _ => Worth::Open { full: None },
            };
        }
    }
}
