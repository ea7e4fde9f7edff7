//! What one thread needs to run programs, and the rule that keeps its timing fair.

use std::time::Duration;

use anyhow::Result;

use super::Grader;
use crate::language::{BuildError, Plan, Program};
use crate::model::{Cancel, Limits};
use crate::process::{Exceeded, Host, Runner, Scratch, Usage};

/// Times inflate when cases run side by side, by up to about this much.
const CROWDING: f64 = 1.5;

pub struct Worker<'a> {
    pub(super) grader: &'a Grader<'a>,
    /// Whether other workers run beside it.
    crowded: bool,
    pub(super) runner: Borrowed<'a>,
    /// For checkers and interactors.
    pub(super) assistant: Borrowed<'a>,
    /// Where the files that they read are laid out.
    desk: Option<Scratch>,
}

/// A runner that is taken from the host when it is first needed, and then given back.
pub(super) struct Borrowed<'a>(&'a Host, Option<Runner>);

impl Borrowed<'_> {
    pub fn get(&mut self) -> Result<&mut Runner> {
        let runner = self.1.take().filter(Runner::is_alive).map_or_else(|| self.0.runner(), Ok)?;
        Ok(self.1.insert(runner))
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        if let Some(runner) = self.1.take().filter(Runner::is_alive) {
            self.0.give_back(runner);
        }
    }
}

impl Grader<'_> {
    /// A worker for a thread that runs on its own.
    pub fn worker(&self) -> Worker<'_> {
        self.worker_among(1)
    }

    pub(super) fn worker_among(&self, workers: usize) -> Worker<'_> {
        let (runner, assistant) = (Borrowed(self.host, None), Borrowed(self.host, None));
        Worker { grader: self, crowded: workers > 1, runner, assistant, desk: None }
    }
}

impl Worker<'_> {
    pub(super) fn build(&mut self, plan: Plan, cancel: &Cancel) -> Result<Program, BuildError> {
        let _sharing = self.grader.machine.read();
        self.grader.builder.build(plan, self.runner.get()?, cancel)
    }

    /// An empty folder that no submission can reach.
    pub(super) fn clear_desk(&mut self) -> Result<std::path::PathBuf> {
        let desk = self.desk.take().map_or_else(Scratch::new, Ok)?;
        let desk = self.desk.insert(desk);
        desk.begin()?;
        Ok(desk.path().to_owned())
    }

    /// Calls `attempt` with the CPU time at which to end the program. If other runs could be to
    /// blame for a time-out, it waits for them, and decides by a second attempt alone.
    pub(super) fn fairly<T>(
        &mut self,
        limits: &Limits,
        mut attempt: impl FnMut(&mut Self, Duration) -> Result<(T, Usage)>,
    ) -> Result<T> {
        let machine = &self.grader.machine;
        if self.crowded {
            let cutoff = limits.time.mul_f64(CROWDING);
            let _sharing = machine.read();
            let (result, usage) = attempt(self, cutoff)?;
            if !matches!(usage.exceeded, Some(Exceeded::Cpu | Exceeded::Wall)) || usage.cpu > cutoff
            {
                return Ok(result);
            }
        }
        let _alone = machine.write();
        Ok(attempt(self, limits.time)?.0)
    }
}
