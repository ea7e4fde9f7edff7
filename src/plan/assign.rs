//! Turns each candidate into a submission with one problem, and the command that repeats it.

use super::guess::{guess, with_choices};
use super::matching::{Candidate, Target};
use super::{Assignment, Plan, PlanRequest};
use crate::model::{Cancel, Commands, Event, SkipReason, Skipped, Submission};
use crate::text::shell_word;

/// Gives each candidate its problem. One whose problem cannot be guessed joins `plan.skipped`.
/// An interruption leaves none.
pub fn assign(
    plan: &mut Plan,
    candidates: Vec<Candidate>,
    request: &PlanRequest,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Vec<Assignment> {
    let (again, mut assignments) = (&request.again, Vec::new());
    for Candidate { path, source, person, target } in candidates {
        let mut submission = Submission { path, source, person, commands: None };
        let (problem, why) = match target {
            Target::Named(problem) => (problem, None),
            Target::Nothing(stand_in) if request.overrides.loose.make_inputs() => (stand_in, None),
            Target::Nothing(stand_in) => {
                let path = &submission.path;
                let note = format!(
                    "{path} names no problem, so nothing is compared; --problem gives it one"
                );
                emit(Event::ConsoleNote(note));
                (stand_in, None)
            }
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
        let arguments = arguments_for(path, why.is_some().then_some(name)) + &again.flags;
        let loaded = problem.problem.as_ref();
        submission.commands = Some(Commands {
            program: again.program.clone(),
            current: again.command,
            arguments,
            offers_shrinking: loaded
                .is_ok_and(|it| it.policy.drops_flawed_inputs && !it.references.is_empty()),
        });
        assignments.push(Assignment { submission, problem });
    }
    assignments
}

/// What grades `path` again, with no second guess.
fn arguments_for(path: &str, guessed_problem: Option<&String>) -> String {
    // It must not be taken for a flag.
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let mut arguments = shell_word(&path).into_owned();
    if let Some(name) = guessed_problem {
        arguments += &format!(" --problem {}", shell_word(name));
    }
    arguments
}
