//! `--save`: adds an input to a problem's cases. Nothing is ever overwritten.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::model::{Data, Evidence, Problem, is_sample};

pub struct NewCase<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// The path of a case's input.
pub enum Saved {
    New(PathBuf),
    /// The problem has this input already.
    Existing(PathBuf),
}

pub fn require_writable(problem: &Problem) -> Result<()> {
    match problem.policy.read_only {
        Some(what) if problem.origin.library.is_some() => {
            Err(Error::new(format!("--save cannot write into {what}"))
                .help(format!("`judge new NAME --from {}` makes a copy of your own", problem.name)))
        }
        Some(what) => Err(Error::new(format!("--save cannot write into {what}"))),
        None if problem.is_stand_in() => Ok(()),
        // A new folder of cases would take the place of the examples.
        None if problem.evidence == Evidence::Examples && !problem.cases_dir.is_dir() => {
            Err(Error::new("--save cannot add to the examples beside a solution")
                .help("`judge import` makes a problem of them"))
        }
        None => Ok(()),
    }
}

/// `typed` as the name of a case. The error has no subject.
pub fn case_name(typed: &str) -> Result<String> {
    let name = Path::new(typed.strip_suffix(".in").unwrap_or(typed));
    let is_plain = |part| match part {
        Component::Normal(part) => part.to_str().is_some_and(|part| {
            !files::is_litter(part)
                && !files::is_passed_over(part)
                && !part.contains(char::is_control)
        }),
        _ => false,
    };
    if name.as_os_str().is_empty() || !name.components().all(is_plain) {
        return Err(Error::new("is not a name for a case").help("write one such as edge/empty"));
    }
    let name = files::slashed(&name.components().collect::<PathBuf>());
    if is_sample(&name) {
        return Err(
            Error::new("would make a sample, which is ground truth").help("choose another name")
        );
    }
    Ok(name)
}

impl NewCase<'_> {
    /// Under the first of `names` that is free. `None` if none is. With no problem, it goes in the
    /// current folder.
    pub fn save(
        &self,
        problem: &Problem,
        names: impl IntoIterator<Item = String>,
    ) -> Result<Option<Saved>> {
        let digest = Data::of(self.input).digest(true)?;
        for case in &problem.cases {
            // Naming a hidden case would say what its input is.
            if let Some(path) = case.input.path().filter(|_| !case.hidden)
                && case.input.digest(true).is_ok_and(|other| other == digest)
            {
                return Ok(Some(Saved::Existing(path.to_owned())));
            }
        }
        for name in names {
            let input = if problem.is_stand_in() {
                files::current_dir().join(format!("{}.in", name.replace('/', "-")))
            } else {
                problem.cases_dir.join(format!("{name}.in"))
            };
            let answer = input.with_extension("out");
            let is_taken = answer.exists() || problem.has_case(&name);
            if !is_taken && files::create_new(&input, self.input)? {
                if let Some(bytes) = self.answer {
                    files::create_new(&answer, bytes)?;
                }
                return Ok(Some(Saved::New(input)));
            }
        }
        Ok(None)
    }
}
