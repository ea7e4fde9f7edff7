//! What a hunt needs of its problem.

use crate::error::{Error, Result};
use crate::model::Problem;
use crate::{files, problem};

/// Refuses a problem that has no way to make inputs or answers.
pub fn require_programs(problem: &Problem) -> Result<()> {
    require_generator(problem)?;
    require_reference(problem)
}

/// For a hunt that can do without a reference.
pub fn require_inputs(problem: &Problem) -> Result<()> {
    require_generator(problem)?;
    if problem.references.is_empty() { Ok(()) } else { require_reference(problem) }
}

pub fn require_generator(problem: &Problem) -> Result<()> {
    let (name, dir) = (&problem.name, files::shown(&problem.dir));
    if problem.generators.is_empty() {
        if problem.origin.library.is_some() {
            return Err(lacking_in_library(problem, "generator"));
        }
        if let Some(what) = problem.policy.read_only {
            return Err(Error::new(format!("problem {name} has no generator, being {what}")).help(
                "give --spec or --generator, and a right solution as --reference; `judge new NAME` starts \
                 a problem that keeps them",
            ));
        }
        return Err(Error::new(format!("problem {name} has no generator")).help(format!(
            "describe its input in {dir}/input.spec, or add a generator.rs there (any language will do) that \
             prints one input, given a seed and a size; --spec and --generator take loose files"
        )));
    }
    Ok(())
}

/// Refuses a problem whose cases cannot be shrunk.
pub fn require_cases(problem: &Problem) -> Result<()> {
    require_reference(problem)?;
    problem::require_sound_cases(problem)
}

fn require_reference(problem: &Problem) -> Result<()> {
    if !problem.references.is_empty() || problem.task.is_interactive() {
        return problem.obstacle.clone().map_or(Ok(()), Err);
    }
    if problem.origin.library.is_some() {
        return Err(lacking_in_library(problem, "reference"));
    }
    let (name, dir) = (&problem.name, files::shown(&problem.dir));
    Err(Error::new(format!("problem {name} has no reference")).help(format!(
        "add a right solution as {dir}/reference.rs, or in another language; or give --reference"
    )))
}

fn lacking_in_library(problem: &Problem, role: &str) -> Error {
    let name = &problem.name;
    Error::new(format!("the library has no {role} for {name}")).help(format!(
        "give --{role}; or `judge new NAME --from {name}` makes a copy that you can add one to"
    ))
}
