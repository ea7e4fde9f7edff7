//! The problems of a plan, each loaded once.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::PlanRequest;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::grade::{Grader, PreparedProblem};
use crate::model::{Cancel, Event, Problem};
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
        problem.cases.retain(|case| selected.contains(&case.name));
        for note in &problem.notes {
            emit(Event::Note(format!("{}: {note}", problem.name)));
        }
        Ok(prepared)
    }
}

pub struct Loader<'a> {
    workspace: &'a Workspace,
    request: &'a PlanRequest<'a>,
    by_dir: HashMap<PathBuf, Rc<LoadedProblem>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, request: &'a PlanRequest) -> Self {
        Self { workspace, request, by_dir: HashMap::new() }
    }

    pub fn load(&mut self, folder: &ProblemFolder) -> Rc<LoadedProblem> {
        Rc::clone(self.by_dir.entry(folder.dir.clone()).or_insert_with(|| {
            let problem = problem::load(folder, self.workspace, &self.request.overrides);
            let unfit = match &problem {
                Ok(problem) => (self.request.requirement)(problem).err(),
                Err(_) => None,
            };
            Rc::new(LoadedProblem { folder: folder.clone(), problem, unfit })
        }))
    }

    pub fn into_loaded(self) -> Vec<Rc<LoadedProblem>> {
        self.by_dir.into_values().collect()
    }
}
