//! `judge try`: one solution on one input, beside the reference if there is one.

use crate::error::{Error, Result};
use crate::grade::{Grader, Job, PreparedProblem, Tryout, Worker, require_fit};
use crate::language::Program;
use crate::model::units::count;
use crate::model::{Cancel, Case, Data, Problem, Status, Verdict};
use crate::problem::save::{NewCase, Saved};
use crate::{files, text};

pub struct Trial {
    pub case: Case,
    pub tryout: Tryout,
    /// Set if the problem should have given an answer to compare with, and did not.
    pub unanswered: Option<Unanswered>,
}

pub enum Unanswered {
    /// With the validator's words.
    Invalid(String),
    /// The reference fails on it, or the references disagree.
    Unsolved(String),
    Broken(Error),
}

/// The one case that `--case` has left in the problem.
pub fn chosen_case(problem: &Problem, wanted: &str) -> Result<Case> {
    let by_name = problem.cases.iter().find(|case| *case.name == *wanted);
    let case = match (by_name, &problem.cases[..]) {
        (Some(case), _) | (None, [case]) => case,
        (None, all) => {
            let names = text::some_of(all.iter().map(|case| &case.name));
            let cause = format!("--case {wanted} selects {}: {names}", count(all.len(), "case"));
            return Err(Error::new(cause).help("name one; `judge run` takes several"));
        }
    };
    require_visible(case)?;
    Ok(case.clone())
}

fn require_visible(case: &Case) -> Result<()> {
    if case.hidden {
        let error = Error::new(format!("{} is hidden, and trying it would show it", case.name));
        return Err(error.help("name another case, or give an input of your own"));
    }
    Ok(())
}

pub fn name_is_taken(problem: &Problem, name: &str) -> Error {
    let cause = format!("{} has a case {name} already", files::shown(&problem.cases_dir));
    Error::new(cause).help("choose another name")
}

/// A case with no name, for an input of the user's own.
pub fn case_of(problem: &Problem, input: Data) -> Result<Case> {
    if let Some(path) = input.path().map(files::real) {
        let is_same = |case: &&Case| {
            case.hidden && case.input.path().map(files::real).as_ref() == Some(&path)
        };
        problem.cases.iter().filter(is_same).try_for_each(require_visible)?;
    }
    let case = Case::new("", input, &problem.rules);
    problem.task.signature().iter().try_for_each(|signature| require_fit(signature, &case))?;
    Ok(case)
}

impl Trial {
    pub fn run(
        grader: &Grader,
        job: &Job,
        program: &Program,
        case: Case,
        cancel: &Cancel,
        announce: impl FnOnce(String),
    ) -> Result<Self> {
        let (prepared, mut worker) = (job.prepared.clone()?, grader.worker());
        let (case, unanswered) = match answered(&mut worker, &prepared, case.clone(), cancel) {
            Ok(Ok(answered)) => (answered, None),
            Ok(Err(why)) => (case, Some(why)),
            // The program's own output is still worth seeing.
            Err(error) => (case, Some(Unanswered::Broken(error))),
        };
        cancel.check()?;
        let mut tryout = worker.try_out(&prepared, program, &case, cancel)?;
        worker.second_look(job, &case, &mut tryout.result, cancel, announce);
        Ok(Self { case, tryout, unanswered })
    }

    pub fn status(&self) -> Status {
        match (self.tryout.result.verdict, &self.unanswered) {
            (Verdict::JudgeError, _) | (_, Some(Unanswered::Broken(_))) => Status::Broken,
            (Verdict::Accepted, _) => Status::Passed,
            _ => Status::Failed,
        }
    }

    /// The answer is the reference's, and never that of the program under trial.
    pub fn save(&self, problem: &Problem, name: &str) -> Result<Saved> {
        if self.unanswered.is_some() {
            return Err(Error::new(format!("{name} is not saved, because it has no sound answer")));
        }
        let input = self.case.input.read(self.case.rules.clean)?;
        let answer = self.case.answer.as_ref().map(|answer| answer.read(false)).transpose()?;
        let new = NewCase { input: &input, answer: answer.as_deref() };
        new.save(problem, [name.to_owned()])?.ok_or_else(|| name_is_taken(problem, name))
    }
}

/// The case with the references' answer, unless it has its own or there is no reference.
fn answered(
    worker: &mut Worker,
    prepared: &PreparedProblem,
    case: Case,
    cancel: &Cancel,
) -> Result<Result<Case, Unanswered>> {
    let problem = &prepared.problem;
    if case.answer.is_some() {
        return Ok(Ok(case));
    }
    let validators = worker.build_validators(problem, cancel)?;
    if let Some(why) = worker.validate(&validators, &case, cancel)? {
        return Ok(Err(Unanswered::Invalid(why)));
    }
    if let Some(obstacle) = &problem.obstacle {
        return Ok(Err(Unanswered::Unsolved(obstacle.cause.clone())));
    }
    if problem.references.is_empty() || problem.task.is_interactive() {
        return Ok(Ok(case));
    }
    let answered = worker.build_references(prepared, cancel)?.answer(case, worker, cancel)?;
    Ok(answered.map_err(|flaw| Unanswered::Unsolved(flaw.cause)))
}
