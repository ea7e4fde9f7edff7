//! Turns each candidate into a submission with one problem, and the command that repeats it.

use super::guess::{guess, with_choices};
use super::matching::{Candidate, Target};
use super::{Assignment, CommandLine, Plan};
use crate::model::{Cancel, Event, SkipReason, Skipped, Submission};
use crate::text::shell_word;

/// Gives each candidate its problem. One whose problem cannot be guessed joins `plan.skipped`.
/// An interruption leaves none.
pub fn assign(
    plan: &mut Plan,
    candidates: Vec<Candidate>,
    again: &CommandLine,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Vec<Assignment> {
    let mut assignments = Vec::new();
    for Candidate { path, source, person, target } in candidates {
        let mut submission = Submission { path, source, person, command: String::new() };
        let (problem, why) = match target {
            Target::Named(problem) => (problem, None),
            Target::OnlyProblem(problem) => (problem, Some("the only problem".to_owned())),
            Target::OneOf(problems) => match guess(&plan.grader, &submission, &problems, cancel) {
                Ok((problem, passed)) => {
                    (problem, Some(format!("where it passes the most samples ({passed})")))
                }
                Err(error) if error.is_cancelled() => return Vec::new(),
                Err(error) => {
                    let reason = SkipReason::ProblemNotGuessed(with_choices(error, &problems));
                    plan.skipped.push(Skipped { path: submission.path, reason });
                    continue;
                }
            },
        };
        let (path, name) = (&submission.path, &problem.folder.name);
        if let Some(why) = &why {
            emit(Event::ConsoleNote(format!(
                "{path} names no problem, so it is graded on {name}, {why}"
            )));
        }
        submission.command = command_for(path, why.is_some().then_some(name), again);
        assignments.push(Assignment { submission, problem });
    }
    assignments
}

/// The command that grades `path` again, with no second guess.
fn command_for(path: &str, guessed_problem: Option<&String>, again: &CommandLine) -> String {
    // It must not be taken for a flag.
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let mut command = format!("{} {}", again.start, shell_word(&path));
    if let Some(name) = guessed_problem {
        command += &format!(" --problem {}", shell_word(name));
    }
    command + &again.flags
}
