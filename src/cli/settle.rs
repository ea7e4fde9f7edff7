//! Loads a roster's problems, and settles which one each submission is graded on.

use anyhow::Result;

use super::Context;
use super::args::JudgingArgs;
use super::session::Session;
use crate::grade::Grader;
use crate::model::{Cancel, Problem, Skipped, Submission, advice};
use crate::problem;
use crate::roster::{Choice, Roster};
use crate::text::shell_word;

/// Each of the roster's problems, or why it cannot be graded on.
pub type Loaded = Vec<Result<Problem, String>>;

pub fn load(roster: &Roster, session: &Session, judging: &JudgingArgs) -> Result<Loaded> {
    let overrides = judging.overrides()?;
    Ok(roster
        .problems
        .iter()
        .map(|entry| {
            problem::load(entry, &session.workspace, &overrides).map_err(|it| format!("{it:#}"))
        })
        .collect())
}

/// Settles the problem of each submission, and gives it the command that repeats that choice.
pub fn settle(
    context: &Context,
    grader: &Grader,
    roster: &mut Roster,
    problems: &Loaded,
    cancel: &Cancel,
) -> Result<Vec<(Submission, usize)>> {
    let mut settled = Vec::new();
    for (mut submission, choice) in std::mem::take(&mut roster.submissions) {
        let path = &submission.path;
        let (index, why) = match choice {
            Choice::Named(index) => (index, None),
            Choice::Only(index) => (index, Some("the only problem".to_owned())),
            Choice::Unknown => match guess(grader, roster, problems, &submission, cancel) {
                Ok((index, samples)) => {
                    (index, Some(format!("where it passes the most samples ({samples})")))
                }
                Err(error) => {
                    cancel.check()?;
                    roster
                        .skipped
                        .push(Skipped { path: submission.path, reason: format!("{error:#}") });
                    continue;
                }
            },
        };
        let name = &roster.problems[index].name;
        let mut command =
            shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.clone() })
                .into_owned();
        if let Some(why) = why {
            context
                .console
                .note(&format!("{path} names no problem, so it is graded on {name}, {why}"));
            command += &format!(" --problem {}", shell_word(name));
        }
        submission.command = command;
        settled.push((submission, index));
    }
    Ok(settled)
}

fn guess(
    grader: &Grader,
    roster: &Roster,
    problems: &Loaded,
    submission: &Submission,
    cancel: &Cancel,
) -> Result<(usize, usize)> {
    let usable = |&index: &usize| {
        Some((index, problems[index].clone().ok().filter(|it| !it.cases.is_empty())?))
    };
    let (indices, candidates): (Vec<_>, Vec<_>) =
        roster.candidates.iter().filter_map(usable).unzip();
    let (winner, samples) = grader.guess(submission, &candidates, cancel).map_err(|error| {
        let names: Vec<_> =
            roster.candidates.iter().map(|&index| roster.problems[index].name.as_str()).collect();
        let broken = roster.candidates.iter().filter_map(|&index| problems[index].as_ref().err());
        let broken: String = broken.map(|error| format!("\nnot tried: {error}")).collect();
        advice(
            format!("its path names no problem, and {error}{broken}"),
            format!("choose with --problem: {}", names.join(", ")),
        )
    })?;
    Ok((indices[winner], samples))
}
