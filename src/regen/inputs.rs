//! The generated inputs: which are new, which differ, and which are no longer listed.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Change, Lock, Plan};
use crate::files;
use crate::grade::{Data, Grader, fill_arguments};
use crate::model::{Cancel, Case, Finding, Level, Problem, advice};

/// Afterwards the problem's cases are those that it will have, with their staged inputs.
pub fn generate(
    grader: &Grader,
    problem: &mut Problem,
    plan: &mut Plan,
    cancel: &Cancel,
) -> Result<()> {
    let listed = run_generator(grader, problem, plan, cancel)?;
    let (old, mut new) = (Lock::load(&problem.dir)?, Lock::default());
    let path_of = |problem: &Problem, name: &str, extension: &str| {
        problem.cases_dir.join(format!("{name}.{extension}"))
    };

    for (name, staged) in listed {
        let (input, digest) = (path_of(problem, &name, "in"), Data::File(&staged).digest(true)?);
        let known = problem.cases.iter().position(|case| *case.name == *name);
        let is_fresh = input.exists() && Data::File(&input).digest(true)? == digest;
        if (known.is_some() || input.exists()) && !is_fresh && !old.owns(&name) {
            let cause = format!(
                "{} was not made by `judge regen`, and a generated case would replace it",
                files::shown(&input)
            );
            return Err(advice(cause, "rename or delete it, or give the group another name"));
        }
        if !is_fresh {
            let answer = path_of(problem, &name, "out");
            let mut case = known.map(|index| problem.cases.remove(index)).unwrap_or_else(|| {
                let (name, rules) = (name.as_str().into(), Arc::clone(&problem.rules));
                Case {
                    name,
                    input: PathBuf::new(),
                    has_answer: answer.exists(),
                    answer,
                    sample: false,
                    hidden: false,
                    rules,
                }
            });
            case.input.clone_from(&staged);
            problem.strays.retain(|stray| *stray != case.answer);
            problem.cases.push(case);
            plan.changes.push(Change { path: input, staged: Some(staged), detail: None });
        }
        // A case made by hand stays the user's, even if the generator makes the same input.
        if known.is_none() || old.owns(&name) {
            new.0.insert((name, digest));
        }
    }

    let mut unlisted: Vec<_> =
        old.0.iter().map(|(name, _)| name).filter(|name| !new.owns(name)).collect();
    unlisted.dedup();
    for name in unlisted {
        let input = path_of(problem, name, "in");
        if input.exists() && !old.0.contains(&(name.clone(), Data::File(&input).digest(true)?)) {
            let text =
                format!("{} was edited, so it stays as a case made by hand", files::shown(&input));
            plan.findings.push(Finding::new(Level::Note, "note", text));
            continue;
        }
        problem.cases.retain(|case| *case.name != **name);
        let answers = crate::problem::answers_beside(&input);
        for path in answers.into_iter().chain(input.exists().then_some(input)) {
            problem.strays.retain(|stray| *stray != path);
            plan.changes.push(Change { path, staged: None, detail: None });
        }
    }
    plan.lock = (old != new).then_some((old, new));
    crate::problem::mark_hidden(problem)
}

/// Each listed case's name, and the file that holds its input.
fn run_generator(
    grader: &Grader,
    problem: &Problem,
    plan: &Plan,
    cancel: &Cancel,
) -> Result<Vec<(String, PathBuf)>> {
    if problem.generated.is_empty() {
        return Ok(Vec::new());
    }
    let missing = || {
        advice(
            format!("problem {} lists generated cases, and has no generator", problem.name),
            "add generator.rs, or one in another language",
        )
    };
    let generator = grader.worker().tool(
        problem,
        "generator",
        problem.generator.as_ref().ok_or_else(missing)?,
        cancel,
    )?;
    let wanted: Vec<_> = problem
        .generated
        .iter()
        .flat_map(|group| group.seeds.iter().map(move |&seed| (group, seed)))
        .enumerate()
        .collect();
    grader.map(&wanted, cancel, |worker, (index, (group, seed)), cancel| {
        let staged = plan.stage("in", *index);
        worker.generate_file(
            &generator,
            &fill_arguments(&group.args, *seed, None),
            &staged,
            cancel,
        )?;
        Ok((group.case_name(*seed), staged))
    })
}
