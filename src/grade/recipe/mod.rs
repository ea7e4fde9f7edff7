//! Makes the cases of problems that have only a recipe, once, and keeps them in the cache.

mod gaps;
mod maker;
mod stored;

use std::sync::mpsc::{self, RecvTimeoutError};

use super::checker::Role;
use super::pool::PROGRESS_EVERY;
use super::references::with_generous_limits;
use super::{Grader, problem_digest};
use crate::cache::Key;
use crate::error::{Cancelled, Result};
use crate::model::{Cancel, Event, JuryProgram, Limits, Problem, Recipe};
use crate::{files, process};
use maker::Maker;

/// A problem whose cases are not in the cache.
struct Order<'p> {
    position: usize,
    problem: &'p Problem,
    key: Key,
}

impl Grader<'_> {
    /// Each problem with its cases made, or its error. One without a recipe stays as it is.
    pub fn make_cases(
        &self,
        problems: &[&Problem],
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Vec<Result<Problem>>, Cancelled> {
        let (mut made, mut orders) = (Vec::new(), Vec::new());
        for (position, &problem) in problems.iter().enumerate() {
            cancel.check()?;
            if problem.recipe.is_none() {
                made.push((position, Ok(problem.clone())));
                continue;
            }
            match self.key_of_cases(problem) {
                Ok(key) => match stored::recall(self.cache, &key, problem) {
                    Some(found) => made.push((position, found)),
                    None => orders.push(Order { position, problem, key }),
                },
                Err(error) => made.push((position, Err(error))),
            }
        }
        if !orders.is_empty() {
            emit(Event::Preparing { problems: orders.len() });
            let fresh = self.fill_with_progress(&orders, cancel, emit)?;
            made.extend(orders.iter().map(|order| order.position).zip(fresh));
        }
        made.sort_by_key(|(position, _)| *position);
        Ok(made.into_iter().map(|(_, problem)| problem).collect())
    }

    pub fn make_cases_of(
        &self,
        problem: &Problem,
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Problem> {
        self.make_cases(&[problem], cancel, emit)?.remove(0)
    }

    /// Removes the problem's cases from the cache if any input was dropped, since a time-out need
    /// not happen again.
    pub fn forget_dropped_inputs(&self, problem: &Problem) -> Result<()> {
        if problem.recipe.is_none() {
            return Ok(());
        }
        let key = self.key_of_cases(problem)?;
        match stored::recall(self.cache, &key, problem) {
            None => Ok(()),
            Some(Ok(made)) if made.dropped.is_empty() => Ok(()),
            Some(_) => self.cache.discard(stored::KIND, &key),
        }
    }

    /// Covers the problem, and the toolchains of the programs that make its cases.
    fn key_of_cases(&self, problem: &Problem) -> Result<Key> {
        let (references, _) = self.usable_references(problem)?;
        // References have limits of their own, so a flag that sets others changes no case.
        let mut as_made = with_generous_limits(problem);
        // Where nothing may be dropped, a limit can stop the making and never change it.
        if !problem.policy.drops_flawed_inputs {
            as_made.limits = Limits::DEFAULT;
        }
        let mut key = problem_digest(&as_made, self.workspace)?.value(problem.tool_limits);
        for (role, program) in programs_of(problem, &references) {
            let identity = self.identity_of(problem, program);
            let cannot = || format!("cannot build the {role} {}", files::shown(&program.path));
            key = key.bytes(
                identity.map_err(|error| error.without_place().context(cannot()))?.to_string(),
            );
        }
        Ok(key)
    }

    fn fill_with_progress(
        &self,
        orders: &[Order],
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Vec<Result<Problem>>, Cancelled> {
        let (done, progress) = mpsc::channel();
        let fill = move || {
            if orders.len() <= self.workers {
                self.build_side_by_side(orders, cancel);
            }
            let tell = |made: Result<Problem>| {
                let _ = done.send(());
                made
            };
            let sifted =
                self.map(orders, cancel, |worker, Order { problem, key, .. }, cancel| {
                    let sifts = problem.policy.drops_flawed_inputs;
                    Ok(sifts.then(|| tell(Maker::make(worker, problem, key, cancel))))
                })?;
            // Each of the others keeps all the workers busy by itself.
            let made = orders.iter().zip(sifted).map(|(Order { problem, key, .. }, sifted)| {
                sifted.unwrap_or_else(|| tell(gaps::fill(self, problem, key, cancel)))
            });
            Ok(made.collect())
        };
        let made = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, fill);
            loop {
                match progress.recv_timeout(PROGRESS_EVERY) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    received => emit(Event::Progress(usize::from(received.is_ok()))),
                }
            }
            let thread = thread.map_err(process::cannot_start("a thread"))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        cancel.check()?;
        Ok(made.unwrap_or_else(|error| vec![Err(error); orders.len()]))
    }

    /// A few problems cannot keep the workers busy, but their builds can. A build that fails here
    /// fails again when it is needed, which says why.
    fn build_side_by_side(&self, orders: &[Order], cancel: &Cancel) {
        let mut builds = Vec::new();
        for Order { problem, .. } in orders {
            let references = self.usable_references(problem).unwrap_or_default().0;
            builds.extend(programs_of(problem, &references).into_iter().map(|it| (*problem, it)));
        }
        // A reference's limits differ from a tool's, and its build does not.
        let _ = self.map(&builds, cancel, |worker, (problem, (role, program)), cancel| {
            worker.build_tool(problem, role, program, cancel).map(drop)
        });
    }
}

/// Each with its role. The first two need different precompiled headers, and start together.
fn programs_of<'p>(
    problem: &'p Problem,
    references: &[&'p JuryProgram],
) -> Vec<(&'static str, &'p JuryProgram)> {
    // A package's inputs are validated by `check` alone.
    let validators = problem.validators.iter().filter(|_| problem.policy.drops_flawed_inputs);
    let mut programs = Vec::from_iter(validators.map(|it| ("validator", it)));
    programs.extend(references.iter().map(|&it| ("reference", it)));
    for generator in problem.recipe.iter().flat_map(Recipe::generators) {
        if programs.iter().all(|(_, listed)| listed.path != generator.path) {
            programs.push(("generator", generator));
        }
    }
    programs.extend(problem.task.interactor().map(|it| (Role::Interactor.name(), &it.program)));
    programs.extend(problem.checkers.iter().map(|it| (Role::Checker.name(), &it.program)));
    programs
}
