//! `judge regen`, `judge check` and `judge list`: the commands that go through problems.

use super::Context;
use super::args::{LibraryArgs, ProblemsArgs};
use crate::check::CheckedSolution;
use crate::config::Workspace;
use crate::error::Result;
use crate::grade::Grader;
use crate::model::{Finding, Problem, Status};
use crate::problem::{self, Catalog, Overrides};
use crate::process::Scratch;
use crate::report::check::{CheckedProblem, write_json, write_table};
use crate::report::findings::{self, Tally};
use crate::report::list;
use crate::text::printable;
use crate::{check, files, regen};

pub fn regen(context: &Context, args: &ProblemsArgs, only_check: bool) -> Result<Status> {
    let (mode, when_good) =
        if only_check { (regen::Mode::Check, "up to date") } else { (regen::Mode::Write, "done") };
    let problems = for_each(context, args, when_good, |grader, problem, tell| {
        regen::regen(grader, problem, mode, &context.cancel)?.into_iter().for_each(tell);
        Ok(Vec::new())
    })?;
    Ok(worst_of(&problems))
}

pub fn check(context: &Context, args: &ProblemsArgs, json: bool) -> Result<Status> {
    let problems = for_each(context, args, "sound", |grader, problem, tell| {
        check::check(grader, problem, &context.cancel, tell)
    })?;
    let status = worst_of(&problems);
    if json {
        context.console.data(|out| write_json(&problems, status, out));
    }
    Ok(status)
}

fn worst_of(problems: &[CheckedProblem]) -> Status {
    problems.iter().map(|problem| problem.tally.status).max().unwrap_or(Status::Broken)
}

/// One broken problem does not stop the others. `when_good` ends the summary: "2 of 3 problems …".
fn for_each(
    context: &Context,
    args: &ProblemsArgs,
    when_good: &str,
    work: impl Fn(&Grader, Problem, &mut dyn FnMut(Finding)) -> Result<Vec<CheckedSolution>>,
) -> Result<Vec<CheckedProblem>> {
    let console = &context.console;
    let mut session = context.open_session(&args.machine, None)?;
    let names = [&args.names[..], &args.problem].concat();
    // Work on the workspace's own problems must not wait for a clone.
    let is_own = |name: &String| session.workspace.problems_dir().join(name).is_dir();
    if !args.libraries.library.is_empty() || !names.iter().all(is_own) {
        session.libraries = context.open_libraries(&session.workspace, &args.libraries)?;
    }
    let folders = session.catalog()?.select(&names)?;
    Scratch::sweep();
    let grader = session.grader(&folders, &[], &mut |event| console.tell(&event))?;
    let mut problems = Vec::new();
    for folder in &folders {
        console.text(|out| findings::heading(&folder.name, out));
        let (mut tally, mut findings) = (Tally::CLEAN, Vec::new());
        let mut tell = |finding: Finding| {
            tally.add(&finding);
            console.text(|out| findings::finding(&finding, console.verbosity, out));
            findings.push(finding);
        };
        let problem = problem::load(folder, &session.workspace, &args.limits.overrides());
        let done = problem.and_then(|problem| work(&grader, problem, &mut tell));
        context.cancel.check()?;
        let error = done.as_ref().err().cloned();
        if let Some(error) = &error {
            console.error(error);
            tally.status = Status::Broken;
        }
        let solutions = done.unwrap_or_default();
        console.text(|out| write_table(&solutions, console.verbosity, out));
        problems.push(CheckedProblem {
            name: folder.name.clone(),
            tally,
            findings,
            solutions,
            error,
        });
    }
    let tallies: Vec<_> = problems.iter().map(|problem| problem.tally).collect();
    console.text(|out| findings::summary(&tallies, when_good, out));
    Ok(problems)
}

pub fn list(context: &Context, words: &[String], libraries: &LibraryArgs) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let libraries = context.open_libraries(&workspace, libraries)?;
    let folders = problem::search(Catalog::new(&workspace, &libraries)?.all()?, words);
    if folders.is_empty() {
        context.console.line(printable(&format!("no problem has `{}`", words.join(" "))));
        return Ok(Status::Passed);
    }
    let mut rows = Vec::new();
    let mut status = Status::Passed;
    for folder in folders {
        context.cancel.check()?;
        match problem::load(&folder, &workspace, &Overrides::default()) {
            Ok(problem) => rows.push(list::Row::of(&problem)),
            Err(error) => {
                context.console.error(&error);
                status = Status::Broken;
            }
        }
    }
    context.console.text(|out| list::write(&rows, out));
    Ok(status)
}
