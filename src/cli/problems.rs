//! `judge regen`, `judge check` and `judge list`: the commands that go through problems.

use super::Context;
use super::args::{LibraryArgs, ProblemsArgs};
use crate::config::Workspace;
use crate::error::Result;
use crate::grade::Grader;
use crate::model::{Finding, Problem, Status};
use crate::problem::{self, Catalog, Overrides};
use crate::process::Scratch;
use crate::report::findings::{self, Tally};
use crate::report::list;
use crate::text::printable;
use crate::{check, files, regen};

pub fn regen(context: &Context, args: &ProblemsArgs, only_check: bool) -> Result<Status> {
    let (mode, when_good) =
        if only_check { (regen::Mode::Check, "up to date") } else { (regen::Mode::Write, "done") };
    for_each(context, args, when_good, |grader, problem, tell| {
        regen::regen(grader, problem, mode, &context.cancel)?.into_iter().for_each(tell);
        Ok(())
    })
}

pub fn check(context: &Context, args: &ProblemsArgs) -> Result<Status> {
    for_each(context, args, "sound", |grader, problem, tell| {
        check::check(grader, problem, &context.cancel, tell)
    })
}

/// One broken problem does not stop the others. `when_good` ends the summary: "2 of 3 problems …".
fn for_each(
    context: &Context,
    args: &ProblemsArgs,
    when_good: &str,
    work: impl Fn(&Grader, Problem, &mut dyn FnMut(Finding)) -> Result<()>,
) -> Result<Status> {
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
    let mut tallies = Vec::new();
    for folder in &folders {
        console.text(|out| findings::heading(&folder.name, out));
        let mut tally = Tally::CLEAN;
        let mut tell = |finding: Finding| {
            tally.add(&finding);
            console.text(|out| findings::finding(&finding, console.verbosity, out));
        };
        let problem = problem::load(folder, &session.workspace, &args.limits.overrides());
        let done = problem.and_then(|problem| work(&grader, problem, &mut tell));
        context.cancel.check()?;
        if let Err(error) = done {
            console.error(&error);
            tally.status = Status::Broken;
        }
        tallies.push(tally);
    }
    console.text(|out| findings::summary(&tallies, when_good, out));
    Ok(tallies.iter().map(|tally| tally.status).max().unwrap_or(Status::Broken))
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
