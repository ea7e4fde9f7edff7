//! Rebuilds a problem's generated inputs and its expected outputs.
//!
//! Everything is made and checked in a temporary folder first, so that a problem with any failure
//! is left as it was.

mod inputs;
mod lock;
mod outputs;
mod update;

use std::collections::HashSet;

use crate::error::Result;
use crate::grade::{Grader, Validator};
use crate::model::{Cancel, Case, Finding, GeneratedGroup, Level, Problem};
use crate::{files, problem};
pub use update::Update;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Write,
    /// Only say what is out of date.
    Check,
}

pub fn regen(
    grader: &Grader,
    problem: Problem,
    mode: Mode,
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    if mode == Mode::Write && problem.policy.read_only.is_none() {
        files::sweep_drafts(&problem.dir, usize::MAX);
    }
    if let Some(why) = reason_to_leave_alone(&problem) {
        let mut findings = vec![Finding::note(format!("left alone, because {why}"))];
        if mode == Mode::Check {
            findings.extend(missing_files(&problem));
        }
        return Ok(findings);
    }
    let mut update = work_out(grader, problem, cancel)?;
    if update.has_failures() {
        // `regen` could not do its job, which is more than a stale file.
        for finding in update.findings.iter_mut().filter(|finding| finding.level == Level::Failed) {
            finding.level = Level::Broken;
        }
        update.findings.push(Finding::note("nothing of this problem was written"));
        return Ok(update.findings);
    }
    let findings = update.describe(mode);
    if mode == Mode::Write {
        let unfinished = "some files may have been replaced already; the next run finishes the job";
        update.apply().map_err(|error| error.note(unfinished))?;
    }
    Ok(findings)
}

fn reason_to_leave_alone(problem: &Problem) -> Option<String> {
    match (problem.policy.read_only, problem.references.first()) {
        (Some(what), _) => Some(format!("it is {what}")),
        (None, None) => Some("it has no reference".to_owned()),
        (None, Some(_)) => None,
    }
}

/// For a problem with no reference: the outputs and the listed inputs that it lacks.
pub fn missing_files(problem: &Problem) -> Vec<Finding> {
    let mut missing = Vec::new();
    if !problem.task.is_interactive() {
        missing.extend(problem.cases.iter().filter_map(Case::missing_answer).map(files::shown));
    }
    for name in problem.ungenerated() {
        missing.push(files::shown(&inputs::path_of(problem, &name, "in")));
    }
    missing.into_iter().map(|path| Finding::new(Level::Failed, "missing", path)).collect()
}

/// What must change in a problem that has a reference. Nothing of the problem is written.
pub fn work_out(grader: &Grader, mut problem: Problem, cancel: &Cancel) -> Result<Update> {
    let mut update = Update::new(&problem.dir)?;
    inputs::generate(grader, &mut problem, &mut update, cancel)?;
    problem::require_sound_cases(&problem)?;

    let validators = grader.map(&problem.validators, cancel, |worker, validator, cancel| {
        worker.build_validator(&problem, validator, cancel)
    })?;
    // What a spec has just made, it need not read again.
    let own_spec = problem.validators.iter().find(|it| it.is_spec).map(|spec| &spec.path);
    let is_spec_made =
        |group: &&GeneratedGroup| group.generator.as_ref().map(|it| &it.path) == own_spec;
    let made: HashSet<_> = problem
        .generated
        .iter()
        .filter(is_spec_made)
        .flat_map(GeneratedGroup::case_names)
        .collect();
    let programs = &validators[validators.iter().take_while(|it| it.spec().is_some()).count()..];
    let validators_of =
        |case: &Case| if made.contains(&*case.name) { programs } else { &validators };
    let invalid = validate(grader, &problem, validators_of, cancel)?;
    update.inputs_are_valid = invalid.is_empty();
    update.findings.extend(invalid);
    if update.inputs_are_valid {
        outputs::solve(grader, problem, &mut update, cancel)?;
    }
    Ok(update)
}

/// Notes that the inputs which a new problem lists for generating, and has, are generated ones.
pub fn record_generated(problem: &Problem) -> Result<()> {
    let mut lock = lock::Lock::default();
    let listed: HashSet<_> = problem.listed_names().collect();
    for case in problem.cases.iter().filter(|case| listed.contains(&*case.name)) {
        lock.add(&case.name, &case.input.digest(true)?);
    }
    lock.save(&problem.dir)
}

/// A finding for each input that a validator refuses.
pub fn validate<'v>(
    grader: &Grader,
    problem: &Problem,
    validators_of: impl Fn(&Case) -> &'v [Validator] + Sync,
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    let findings = grader.map(&problem.cases, cancel, |worker, case, cancel| {
        let Some(why) = worker.validate(validators_of(case), case, cancel)? else {
            return Ok(None);
        };
        let why = if case.hidden { "a validator refuses this hidden case" } else { &why };
        let place = match case.input.path() {
            Some(path) if path.starts_with(&problem.cases_dir) => files::shown(path),
            _ => format!("generated case {}", case.name),
        };
        Ok(Some(Finding::new(Level::Failed, "invalid", format!("{place}: {why}"))))
    })?;
    Ok(findings.into_iter().flatten().collect())
}
