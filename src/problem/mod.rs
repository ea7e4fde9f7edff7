//! Reads each layout of a problem into the one model. Knows nothing of running.

mod cases;
mod catalog;
mod matching;
mod naming;
mod native;
mod package;

use std::path::PathBuf;

use anyhow::Result;

use crate::config::{CompareSettings, LimitSettings, Workspace};
use crate::model::{Expectation, KnownSolution, Layout, Problem, Verdict, advice};
use crate::{files, text};
pub use cases::CaseFilter;
pub use catalog::{Catalog, Entry};
pub use matching::Named;
pub use naming::answers_beside;

/// What flags say, which beats every file.
#[derive(Clone, Default)]
pub struct Overrides {
    pub limits: LimitSettings,
    pub compare: CompareSettings,
}

impl Overrides {
    /// Without its interactor, a program would be graded on an input that it should never see.
    fn refuse_for_interactive(&self, name: &str, is_interactive: bool) -> Result<()> {
        let flag = match &self.compare {
            CompareSettings { checker: Some(_), .. } if is_interactive => "--checker",
            CompareSettings { tolerance: Some(_), .. } if is_interactive => "--tolerance",
            _ => return Ok(()),
        };
        Err(advice(
            format!("{flag} does not apply to {name}, whose interactor gives the verdict"),
            "leave the flag out",
        ))
    }
}

pub fn load(entry: &Entry, workspace: &Workspace, overrides: &Overrides) -> Result<Problem> {
    let settings = entry.settings()?;
    overrides.refuse_for_interactive(&entry.name, settings.compare.interactor.is_some())?;
    let mut problem = match package::is_package(&entry.dir) {
        true => package::load(entry, settings, workspace, overrides)?,
        false => native::load(entry, settings, workspace, overrides)?,
    };
    problem.limits = overrides.limits.apply(problem.limits);
    problem.time_rule = problem.time_rule.filter(|_| overrides.limits.time.is_none());
    mark_hidden(&mut problem)?;
    Ok(problem)
}

pub fn mark_hidden(problem: &mut Problem) -> Result<()> {
    if !problem.hidden.is_empty() {
        let filter = CaseFilter::new(&problem.hidden)?;
        problem.cases.iter_mut().for_each(|case| case.hidden = filter.selects(&case.name));
    }
    Ok(())
}

/// Refuses a problem on whose cases no verdict could be trusted.
pub fn require_sound_cases(problem: &Problem) -> Result<()> {
    if !problem.strays.is_empty() {
        let strays = text::some_of(problem.strays.iter().map(|path| files::shown(path)));
        let fix = match problem.cases.iter().find(|case| !case.has_answer) {
            Some(lone) => format!(
                "if it goes with {}, rename it to {}; or else add the input, or delete the output",
                files::shown(&lone.input),
                files::name_of(&lone.answer)
            ),
            None => "add the input, or delete the output".to_owned(),
        };
        return Err(advice(format!("there is no input for {strays}"), fix));
    }
    // A slip here would publish the cases that were meant to stay hidden.
    if let Some(pattern) = CaseFilter::first_unused(&problem.hidden, problem.cases.iter())? {
        let file = files::shown(&problem.dir.join("problem.toml"));
        let cause = format!("{file}: hidden `{pattern}` matches no case");
        return Err(advice(cause, "name a folder under cases/, or a pattern of case names"));
    }
    if problem.cases.is_empty() {
        let fix = if problem.layout != Layout::Native {
            "add a pair such as secret/1.in and secret/1.ans there, or run the package's generators"
        } else if problem.generated.is_empty() {
            "add a pair such as 1.in and 1.out there"
        } else {
            "run `judge regen`"
        };
        return Err(advice(
            format!(
                "problem {} has no cases in {}",
                problem.name,
                files::shown(&problem.cases_dir)
            ),
            fix,
        ));
    }
    Ok(())
}

/// The programs that come with a problem.
pub struct Known {
    pub solutions: Vec<KnownSolution>,
    /// The names of those for which nothing states a verdict.
    pub unlabelled: Vec<String>,
    /// Demands on them that are not checked, in words.
    pub unheeded: Vec<String>,
}

pub fn known_solutions(problem: &Problem) -> Result<Known> {
    let is_package = problem.layout != Layout::Native;
    let root = problem.dir.join(if is_package { "submissions" } else { "solutions" });
    let (mut solutions, mut unlabelled, mut unheeded) = (Vec::new(), Vec::new(), Vec::new());
    for folder in files::list(&root)?.into_iter().filter(|path| path.is_dir()) {
        let group = files::name_of(&folder);
        for path in programs_in(&folder)? {
            let name = format!("{group}/{}", files::name_of(&path));
            let expectations =
                verdicts_of_folder(&group).map(Expectation::Overall).into_iter().collect();
            solutions.push(KnownSolution {
                path,
                name,
                expectations,
                bounds_time: group == "accepted",
            });
        }
    }
    if problem.layout == (Layout::Package { legacy: false }) {
        unheeded = package::apply_expectations(problem, &root, &mut solutions)?;
    }
    solutions.retain(|solution| {
        unlabelled.extend(solution.expectations.is_empty().then(|| solution.name.clone()));
        !solution.expectations.is_empty()
    });
    Ok(Known { solutions, unlabelled, unheeded })
}

fn verdicts_of_folder(name: &str) -> Option<Vec<Verdict>> {
    use Verdict::*;
    Some(match name {
        "accepted" => vec![Accepted],
        "wrong_answer" => vec![WrongAnswer, OutputLimit],
        "time_limit_exceeded" => vec![TimeLimit],
        "run_time_error" => vec![RuntimeError, MemoryLimit],
        "memory_limit_exceeded" => vec![MemoryLimit],
        "output_limit_exceeded" => vec![OutputLimit],
        _ => return None,
    })
}

/// Each file or folder in `dir` that is meant as a program.
fn programs_in(dir: &std::path::Path) -> Result<Vec<PathBuf>> {
    let is_companion = |path: &PathBuf| {
        ["md", "txt", "yaml", "h", "hpp", "class", "pyc"]
            .contains(&files::extension_of(path).as_str())
    };
    Ok(files::list(dir)?
        .into_iter()
        .filter(|path| !is_companion(path) && files::name_of(path) != "README")
        .collect())
}
