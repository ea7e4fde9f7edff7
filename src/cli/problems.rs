//! `judge regen`, `judge check` and `judge list`: the commands that go through problems.

use anyhow::Result;
use colored::Colorize;

use super::Context;
use super::args::ProblemsArgs;
use super::session::Session;
use crate::config::Workspace;
use crate::files;
use crate::grade::Grader;
use crate::model::units::{count, show_size, show_time};
use crate::model::{Finding, Judging, Problem, Status};
use crate::problem::{self, Catalog, Entry, Overrides};
use crate::report::findings;
use crate::text::{pad, printable, width};

pub fn regen(context: &Context, args: &ProblemsArgs, only_check: bool) -> Result<Status> {
    let outcome = if only_check { "up to date" } else { "done" };
    for_each(context, args, outcome, |grader, problem, tell| {
        crate::regen::regen(grader, problem, only_check, &context.cancel)?
            .into_iter()
            .for_each(tell);
        Ok(())
    })
}

pub fn check(context: &Context, args: &ProblemsArgs) -> Result<Status> {
    for_each(context, args, "sound", |grader, problem, tell| {
        crate::check::check(grader, problem, &context.cancel, tell)
    })
}

/// One broken problem does not stop the others.
fn for_each(
    context: &Context,
    args: &ProblemsArgs,
    outcome: &str,
    job: impl Fn(&Grader, Problem, &mut dyn FnMut(Finding)) -> Result<()>,
) -> Result<Status> {
    let (console, session) = (&context.console, Session::open(context, &args.machine, None)?);
    let entries =
        Catalog::of(&session.workspace).select(&[&args.names[..], &args.problem].concat())?;
    let grader = session.grader(&session.isolation(console)?, &entries, &[]);
    let mut statuses = Vec::new();
    for entry in &entries {
        console.text(|out| findings::heading(&entry.name, out));
        let mut status = Status::Passed;
        let done = problem::load(entry, &session.workspace, &args.limits.overrides()).and_then(
            |problem| {
                job(&grader, problem, &mut |finding| {
                    status = status.max(finding.status());
                    console.text(|out| findings::finding(&finding, console.verbosity, out));
                })
            },
        );
        context.cancel.check()?;
        statuses.push(
            done.inspect_err(|error| console.error(error)).map_or(Status::Broken, |()| status),
        );
    }
    let good = statuses.iter().filter(|status| **status == Status::Passed).count();
    let score = format!("{good} of {} {outcome}", count(statuses.len(), "problem"));
    console.line(format!(
        "\n{}",
        if good == statuses.len() { score.green() } else { score.red() }.bold()
    ));
    Ok(statuses.into_iter().max().unwrap_or(Status::Broken))
}

pub fn list(context: &Context) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let (mut rows, mut status) = (
        vec![
            ["problem", "cases", "time", "memory", "kind", "title and aliases"].map(str::to_owned),
        ],
        Status::Passed,
    );
    for entry in Catalog::of(&workspace).select(&[])? {
        match row_of(&entry, &workspace) {
            Ok(row) => rows.push(row.map(|cell| printable(&cell))),
            Err(error) => {
                context.console.error(&error);
                status = Status::Broken;
            }
        }
    }
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0))
        .collect();
    for (number, row) in rows.iter().enumerate() {
        let line: String =
            row.iter().zip(&widths).map(|(cell, width)| pad(cell, width + 2)).collect();
        context.console.line(if number == 0 {
            line.trim_end().bold()
        } else {
            line.trim_end().normal()
        });
    }
    Ok(status)
}

fn row_of(entry: &Entry, workspace: &Workspace) -> Result<[String; 6]> {
    let (problem, settings) =
        (problem::load(entry, workspace, &Overrides::default())?, entry.settings()?);
    let kind = match problem.judging {
        Judging::Interactor(_) => "interactive",
        _ if problem.function.is_some() => "function",
        Judging::Checkers(_) => "checker",
        Judging::Compare => "program",
    };
    let time = if problem.time_rule.is_some() {
        "derived".to_owned()
    } else {
        show_time(problem.limits.time)
    };
    let names: Vec<_> =
        settings.title.iter().chain(&settings.aliases).map(String::as_str).collect();
    Ok([
        problem.name,
        problem.cases.len().to_string(),
        time,
        show_size(problem.limits.memory),
        kind.to_owned(),
        names.join(", "),
    ])
}
