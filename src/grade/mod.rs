//! One case to one verdict, and many of them at once. Knows nothing of how results look.
//!
//! `run`, `regen`, `check` and `stress` all build, run and compare through a `Worker`.

mod answers;
mod arguments;
mod award;
mod calls;
mod case;
mod checker;
mod crash;
mod diagnose;
mod digest;
mod failure;
mod function;
mod generate;
mod hint;
mod interactive;
mod job;
mod jury;
mod named_files;
mod next;
mod parallel;
mod passes;
mod pending;
mod pool;
mod prepare;
mod probe;
mod produce;
mod recipe;
mod references;
mod returned;
mod reuse;
mod score;
mod second_look;
mod time_limit;
mod tryout;
mod twins;
mod validate;
mod walkthrough;
mod warm;
mod worker;

use std::sync::RwLock;

use crate::cache::Cache;
use crate::config::Workspace;
use crate::language::Builder;
use crate::model::{Isolation, Protection};
use crate::process::{Access, Host};
pub use case::difference;
pub use digest::{cases_digest, problem_digest, source_digest};
pub use function::require_fit;
pub use generate::{Generator, fill_arguments};
pub use job::{Build, Job, Reuse, Stop};
pub use prepare::PreparedProblem;
pub use probe::Probe;
pub use references::References;
pub use tryout::Tryout;
pub use validate::Validator;
use warm::WarmRuntimes;
pub use warm::Warmth;
pub use worker::Worker;

pub struct Grader<'a> {
    pub workspace: &'a Workspace,
    pub isolation: Isolation,
    host: &'a Host,
    cache: &'a Cache,
    builder: Builder<'a>,
    /// How many programs may run at once.
    workers: usize,
    /// Every run holds this for reading, so that one which must be alone can hold it for writing.
    machine: RwLock<()>,
    warm: WarmRuntimes,
}

impl<'a> Grader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        host: &'a Host,
        cache: &'a Cache,
        access: Access,
        isolation: Isolation,
        workers: usize,
    ) -> Self {
        let builder = Builder::new(workspace, cache, access, &isolation);
        let (machine, warm) = Default::default();
        Self { workspace, isolation, host, cache, builder, workers, machine, warm }
    }

    /// Whether the sandbox could be why a program failed.
    fn is_sandboxed(&self) -> bool {
        let in_force = &self.isolation.in_force;
        in_force.contains(&Protection::Read) || in_force.contains(&Protection::Network)
    }
}
