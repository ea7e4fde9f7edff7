//! `--save`: adds a counterexample to the problem's cases.

use std::path::PathBuf;

use super::Counterexample;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Data, Problem};

pub fn require_writable(problem: &Problem) -> Result<()> {
    match problem.policy.read_only {
        Some(what) if problem.origin.library.is_some() => {
            Err(Error::new(format!("--save cannot write into {what}"))
                .help(format!("`judge new NAME --from {}` makes a copy of your own", problem.name)))
        }
        Some(what) => Err(Error::new(format!("--save cannot write into {what}"))),
        None => Ok(()),
    }
}

/// Returns the path of its input, which may be that of a case that the problem has already.
pub fn save(problem: &Problem, seed: u64, found: &Counterexample) -> Result<PathBuf> {
    let digest = Data::of(&found.input).digest(true)?;
    for case in &problem.cases {
        // Naming a hidden case would say what its input is.
        if let Some(path) = case.input.path().filter(|_| !case.hidden)
            && case.input.digest(true).is_ok_and(|other| other == digest)
        {
            return Ok(path.to_owned());
        }
    }
    let mut name = format!("stress/{seed}");
    let mut attempt = 1;
    loop {
        let input = problem.cases_dir.join(format!("{name}.in"));
        let answer = input.with_extension("out");
        if !answer.exists() && files::create_new(&input, &found.input)? {
            if !problem.task.is_interactive() {
                files::create_new(&answer, &found.expected)?;
            }
            return Ok(input);
        }
        attempt += 1;
        name = format!("stress/{seed}-{attempt}");
    }
}
