//! The points and subtasks of our own layout.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::CaseFilter;
use crate::config::ProblemSettings;
use crate::error::{Error, Result};
use crate::model::units::round_points;
use crate::model::{
    CaseRules, Member, Problem, Rule, ScoreGroup, Scoring, Sharing, Subtask, Worth,
};
use crate::{files, text};

const USUAL_POINTS: f64 = 100.0;

/// Empty for a pass-or-fail problem.
pub fn declared(settings: &ProblemSettings) -> Result<Vec<Subtask>> {
    let sharing = settings.scoring.unwrap_or_default();
    if settings.subtask.is_empty() {
        let whole = Subtask {
            name: None,
            points: settings.points.unwrap_or(USUAL_POINTS),
            cases: Vec::new(),
            sharing,
            needs: Vec::new(),
            validator_args: Vec::new(),
        };
        let is_scored = settings.points.is_some() || settings.scoring.is_some();
        return Ok(Vec::from_iter(is_scored.then_some(whole)));
    }
    let sum = round_points(settings.subtask.iter().map(|subtask| subtask.points).sum());
    if let Some(points) = settings.points.filter(|&points| round_points(points) != sum) {
        return Err(Error::new(format!("it has `points = {points}`, and its subtasks have {sum}"))
            .help("remove `points`; a problem is worth the sum of its subtasks"));
    }
    let (mut names, mut subtasks) = (HashSet::new(), Vec::new());
    for listed in settings.subtask.iter().cloned() {
        if !names.insert(listed.name.clone()) {
            let cause = format!("two subtasks are called `{}`", listed.name);
            return Err(Error::new(cause).help("rename one"));
        }
        if listed.cases.is_empty() {
            return Err(Error::new(format!("subtask `{}` lists no cases", listed.name))
                .help("name a folder under cases/, or write cases = [\"*\"] for all"));
        }
        subtasks.push(Subtask {
            name: Some(listed.name),
            points: listed.points,
            cases: listed.cases,
            sharing: listed.scoring.unwrap_or(sharing),
            needs: listed.needs,
            validator_args: listed.validator_args,
        });
    }
    Ok(subtasks)
}

/// Gives the problem the scoring, and its cases the rules, that follow from its subtasks.
pub fn apply(problem: &mut Problem) -> Result<()> {
    if problem.subtasks.is_empty() {
        return Ok(());
    }
    let scoring = scoring_of(problem).map_err(|error| in_settings(problem, error))?;
    let usual = CaseRules { worth: Worth::Open { full: None }, ..(*problem.rules).clone() };
    let mut rules: HashMap<Arc<str>, CaseRules> = HashMap::new();
    for (subtask, group) in problem.subtasks.iter().zip(&scoring.groups) {
        for member in &group.members {
            let Member::Case { name, points } = member else { continue };
            let rules = rules.entry(Arc::clone(name)).or_insert_with(|| usual.clone());
            rules.subtask_args.push((group.name.clone(), subtask.validator_args.clone()));
            if let Some(points) = points.filter(|&it| it > 0.0 && rules.worth == usual.worth) {
                rules.worth = Worth::OutOf(points);
            }
        }
    }
    problem.rules = Arc::new(usual);
    for case in &mut problem.cases {
        case.rules = rules.remove(&case.name).map_or_else(|| Arc::clone(&problem.rules), Arc::new);
    }
    problem.scoring = Some(scoring);
    Ok(())
}

fn scoring_of(problem: &Problem) -> Result<Scoring> {
    let mut scoring = Scoring::default();
    for subtask in &problem.subtasks {
        let selected = CaseFilter::new(&subtask.cases)?.select(problem);
        let mut cases: Vec<_> = problem.cases.iter().map(|case| Arc::clone(&case.name)).collect();
        cases.retain(|name| selected.contains(name));
        let rule = match subtask.sharing {
            Sharing::All => Rule::Min,
            Sharing::Each => Rule::Sum,
        };
        let name = subtask.name.as_deref().unwrap_or(&problem.name);
        let group = ScoreGroup::of_cases(name, &cases, rule, Some(subtask.points));
        scoring.add(ScoreGroup { is_subtask: subtask.name.is_some(), ..group });
    }
    link_needs(&mut scoring, problem.subtasks.iter().map(|subtask| &subtask.needs[..]))?;
    let members = (0..scoring.groups.len()).map(Member::Group).collect();
    let sum = round_points(problem.subtasks.iter().map(|subtask| subtask.points).sum());
    scoring.add(ScoreGroup::new(&problem.name, members, Rule::Sum, Some(sum)));
    Ok(scoring)
}

/// `needs` has the names that each of the groups needs, in their order.
pub fn link_needs<'n>(
    scoring: &mut Scoring,
    needs: impl Iterator<Item = &'n [String]>,
) -> Result<()> {
    let names: Vec<_> = scoring.groups.iter().map(|group| group.name.clone()).collect();
    for (group, needs) in scoring.groups.iter_mut().zip(needs) {
        for needed in needs {
            group.needs.push(names.iter().position(|name| name == needed).ok_or_else(|| {
                let cause = format!("`{}` needs `{needed}`, which is no subtask", group.name);
                Error::new(cause).help(format!("choose from {}", names.join(", ")))
            })?);
        }
    }
    let mut waiting: HashSet<_> = (0..names.len()).collect();
    while !waiting.is_empty() {
        let before = waiting.clone();
        waiting.retain(|&group| scoring.groups[group].needs.iter().any(|it| before.contains(it)));
        if waiting.len() == before.len() {
            let stuck: Vec<_> =
                (0..names.len()).filter(|it| waiting.contains(it)).map(|it| &names[it]).collect();
            let cause = format!("the needs of {} go in a circle", text::some_of(stuck.iter()));
            return Err(Error::new(cause).help("let no subtask need itself, or one that needs it"));
        }
    }
    Ok(())
}

/// A slip in a pattern would give the points for fewer cases than were meant.
pub fn require_cases(problem: &Problem) -> Result<()> {
    let ungenerated = problem.ungenerated();
    for subtask in &problem.subtasks {
        let name = subtask.name.as_deref().unwrap_or_default();
        for pattern in &subtask.cases {
            let filter = CaseFilter::new(std::slice::from_ref(pattern))?;
            if filter.select(problem).is_empty() && !ungenerated.iter().any(|it| filter.names(it)) {
                let error = Error::new(format!("`{pattern}` of subtask `{name}` matches no case"))
                    .help("name a folder under cases/, or a pattern of case names");
                return Err(in_settings(problem, error));
            }
        }
    }
    Ok(())
}

pub fn note_on_cases_in_none(problem: &Problem) -> Option<String> {
    let outside = problem.cases.iter().filter(|it| !it.sample && it.rules.subtask_args.is_empty());
    let names: Vec<_> = outside.map(|case| &case.name).collect();
    (!problem.subtasks.is_empty() && !names.is_empty()).then(|| {
        format!(
            "no subtask has {}; such a case is run, and earns nothing",
            text::some_of(names.iter())
        )
    })
}

fn in_settings(problem: &Problem, error: Error) -> Error {
    error.at(files::shown(&problem.dir.join("problem.toml")))
}
