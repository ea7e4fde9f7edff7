//! The problems of a plan, each loaded once.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::{Assignment, PlanRequest};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::grade::{Grader, PreparedProblem};
use crate::model::{Cancel, Event, Evidence, Problem, describe_dropped};
use crate::problem::{self, CaseFilter, ProblemFolder};

pub struct LoadedProblem {
    pub folder: ProblemFolder,
    pub problem: Result<Problem>,
    /// Why it does not meet the request's requirement.
    unfit: Option<Error>,
}

impl LoadedProblem {
    /// The problem, if the command can work on it.
    pub fn usable(&self) -> Result<&Problem> {
        match (&self.problem, &self.unfit) {
            (Err(error), _) | (_, Some(error)) => Err(error.clone()),
            (Ok(problem), None) => Ok(problem),
        }
    }

    /// The problem with the selected cases, ready to grade on. Emits its notes.
    pub fn prepare(
        &self,
        grader: &Grader,
        filter: &CaseFilter,
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<PreparedProblem> {
        let mut prepared = grader.prepare(self.usable()?.clone(), cancel)?;
        // Only now, because a derived time limit comes from all the cases.
        let problem = &mut prepared.problem;
        let selected = filter.select(problem);
        if problem.scoring.is_some() && problem.cases.iter().any(|it| !selected.contains(&it.name))
        {
            problem.notes.push("the cases that --case leaves out earn no points".to_owned());
        }
        problem.cases.retain(|case| selected.contains(&case.name));
        if problem.evidence == Evidence::Generated && problem.cases.iter().all(|case| case.sample) {
            problem.evidence = Evidence::Examples;
        }
        let dropped = (!problem.dropped.is_empty()).then(|| describe_dropped(&problem.dropped));
        for note in problem.notes.iter().chain(&dropped) {
            emit(Event::Note(format!("{}: {note}", problem.name)));
        }
        if problem.cases.is_empty() && !filter.is_empty() {
            let cause = format!(
                "--case selects only inputs of {} that were dropped, or repeat others",
                problem.name
            );
            return Err(Error::new(cause).help("`judge run -v` lists its cases"));
        }
        Ok(prepared)
    }

    pub fn evidence(&self) -> Evidence {
        match (&self.problem, &self.folder.library) {
            (Ok(problem), _) => problem.evidence,
            (Err(_), Some(_)) => Evidence::Generated,
            (Err(_), None) if self.folder.is_beside_solution() => Evidence::Examples,
            (Err(_), None) => Evidence::Cases,
        }
    }
}

/// Gives each assignment whose problem has a recipe the problem that comes of it. Returns those.
pub fn make_cases(
    grader: &Grader,
    assignments: &mut [Assignment],
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Rc<LoadedProblem>>> {
    let mut seen = HashSet::new();
    let (mut folders, mut unmade) = (Vec::new(), Vec::new());
    for Assignment { problem: loaded, .. } in assignments.iter() {
        if let Ok(problem) = loaded.usable()
            && problem.recipe.is_some()
            && seen.insert(&loaded.folder.dir)
        {
            folders.push(loaded.folder.clone());
            unmade.push(problem);
        }
    }
    let mut by_dir = HashMap::new();
    for (folder, problem) in folders.into_iter().zip(grader.make_cases(&unmade, cancel, emit)?) {
        by_dir.insert(folder.dir.clone(), Rc::new(LoadedProblem { folder, problem, unfit: None }));
    }
    for Assignment { problem, .. } in assignments {
        if let Some(made) = by_dir.get(&problem.folder.dir) {
            *problem = Rc::clone(made);
        }
    }
    Ok(by_dir.into_values().collect())
}

pub struct Loader<'a> {
    workspace: &'a Workspace,
    request: &'a PlanRequest<'a>,
    by_key: HashMap<PathBuf, Rc<LoadedProblem>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, request: &'a PlanRequest) -> Self {
        Self { workspace, request, by_key: HashMap::new() }
    }

    pub fn load(&mut self, folder: &ProblemFolder) -> Rc<LoadedProblem> {
        Rc::clone(self.by_key.entry(folder.key().to_owned()).or_insert_with(|| {
            let problem = problem::load(folder, self.workspace, &self.request.overrides);
            let unfit = match &problem {
                Ok(problem) => (self.request.requirement)(problem).err(),
                Err(_) => None,
            };
            Rc::new(LoadedProblem { folder: folder.clone(), problem, unfit })
        }))
    }

    pub fn loaded(&self) -> impl Iterator<Item = &LoadedProblem> {
        self.by_key.values().map(|loaded| &**loaded)
    }

    pub fn into_loaded(self) -> Vec<Rc<LoadedProblem>> {
        self.by_key.into_values().collect()
    }
}
