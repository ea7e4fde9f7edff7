//! The generated inputs: which are new, which differ, and which are no longer listed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::update::{FileChange, LockChange, Update};
use crate::error::{Error, Result};
use crate::grade::{Grader, fill_arguments};
use crate::model::{Cancel, Case, Data, Finding, Problem};
use crate::problem::CaseFilter;
use crate::spec::Shortfall;
use crate::{files, problem};

/// An input that the generator has just made.
struct Generated {
    name: String,
    staged: PathBuf,
    shortfall: Option<Shortfall>,
}

/// Afterwards the problem's cases are those that it will have, with their staged inputs.
pub fn generate(
    grader: &Grader,
    problem: &mut Problem,
    update: &mut Update,
    cancel: &Cancel,
) -> Result<()> {
    let listed = run_generator(grader, problem, update, cancel)?;
    let old = Lock::load(&problem.dir)?;
    let mut new = Lock::default();

    if let Some((name, why)) = listed.iter().find_map(|it| Some((&it.name, it.shortfall?))) {
        update.findings.push(Finding::note(format!("for cases such as {name}, {why}")));
    }
    for Generated { name, staged, .. } in listed {
        let path = path_of(problem, &name, "in");
        let digest = digest_of(&staged)?;
        let is_a_case = problem.cases.iter().any(|case| *case.name == name);
        let is_fresh = path.exists() && digest_of(&path)? == digest;
        if !is_fresh {
            if (is_a_case || path.exists()) && !old.owns(&name) {
                let cause = format!(
                    "{} was not made by `judge regen`, and a generated case would replace it",
                    files::shown(&path)
                );
                return Err(
                    Error::new(cause).help("rename or delete it, or give the group another name")
                );
            }
            set_input(problem, &name, &staged);
            update.changes.push(FileChange { path, staged: Some(staged), diff: None });
        }
        // A case made by hand stays the user's, even if the generator makes the same input.
        if !is_a_case || old.owns(&name) {
            new.add(&name, &digest);
        }
    }
    for name in old.names().filter(|name| !new.owns(name)) {
        remove_unlisted(problem, name, &old, update)?;
    }
    if old != new {
        update.lock = Some(LockChange { old, new });
    }
    problem::regroup(problem)
}

/// Gives the case its new input, and adds the case if the problem lacks it.
fn set_input(problem: &mut Problem, name: &str, staged: &Path) {
    let input = Data::file(staged.to_owned());
    let case = match problem.cases.iter().position(|case| *case.name == *name) {
        Some(index) => Case { input, ..problem.cases.remove(index) },
        None => {
            let answer = path_of(problem, name, "out");
            let exists = answer.exists();
            Case::new(name, input, &problem.rules).with_answer_at(answer, exists)
        }
    };
    problem.stray_answers.retain(|stray| Some(stray) != case.answer_path.as_ref());
    problem.cases.push(case);
}

fn remove_unlisted(
    problem: &mut Problem,
    name: &str,
    lock: &Lock,
    update: &mut Update,
) -> Result<()> {
    let input = path_of(problem, name, "in");
    let mut paths = problem::answers_beside(&input);
    if input.exists() {
        if !lock.has_digest(name, &digest_of(&input)?) {
            let text =
                format!("{} was edited, so it stays as a case made by hand", files::shown(&input));
            update.findings.push(Finding::note(text));
            return Ok(());
        }
        paths.push(input);
    }
    problem.cases.retain(|case| *case.name != *name);
    problem.stray_answers.retain(|stray| !paths.contains(stray));
    update.changes.extend(paths.into_iter().map(|path| FileChange {
        path,
        staged: None,
        diff: None,
    }));
    Ok(())
}

fn run_generator(
    grader: &Grader,
    problem: &Problem,
    update: &Update,
    cancel: &Cancel,
) -> Result<Vec<Generated>> {
    if problem.generated.is_empty() {
        return Ok(Vec::new());
    }
    let mut generators = HashMap::new();
    let mut wanted = Vec::new();
    for group in &problem.generated {
        let Some(generator) = &group.generator else {
            let cause =
                format!("problem {} lists generated cases, and has no generator", problem.name);
            return Err(Error::new(cause).help("add input.spec, or generator.rs in any language"));
        };
        if let Entry::Vacant(place) = generators.entry(&generator.path) {
            place.insert(grader.worker().build_generator(problem, generator, cancel)?);
        }
        for &seed in &group.seeds {
            wanted.push((group, &generator.path, seed, update.staging_path(wanted.len(), "in")));
        }
    }
    let hidden = CaseFilter::new(&problem.hidden)?;
    grader.map(&wanted, cancel, |worker, (group, generator, seed, staged), cancel| {
        let (name, args) = (group.case_name(*seed), fill_arguments(&group.args, *seed, None));
        let shortfall = worker
            .generate_file(&generators[generator], &args, staged, cancel)
            .map_err(|error| if hidden.names(&name) { error.without_quotes() } else { error })?;
        Ok(Generated { name, staged: staged.clone(), shortfall })
    })
}

pub(super) fn path_of(problem: &Problem, case_name: &str, extension: &str) -> PathBuf {
    problem.cases_dir.join(format!("{case_name}.{extension}"))
}

fn digest_of(input: &Path) -> Result<String> {
    Data::file(input.to_owned()).digest(true)
}
