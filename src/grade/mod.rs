//! One case to one verdict, and many of them at once. Knows nothing of how results look.
//!
//! `run`, `regen`, `check` and `stress` all build, run and compare through a `Worker`.

mod case;
mod checker;
mod data;
mod digest;
mod exam;
mod failure;
mod function;
mod guess;
mod hints;
mod interactive;
mod parallel;
mod pool;
mod produce;
mod sheet;
mod worker;

use std::sync::RwLock;

use crate::cache::Cache;
use crate::config::Workspace;
use crate::language::Builder;
use crate::model::{Isolation, Protection};
use crate::process::{Access, Host};
pub use case::Trial;
pub use data::Data;
pub use digest::{problem_digest, source_digest};
pub use exam::Exam;
pub use guess::MOST_CANDIDATES;
pub use pool::{Entry, Reuse, Stop};
pub use produce::{Validator, fill_arguments};
pub use worker::Worker;

pub struct Grader<'a> {
    pub workspace: &'a Workspace,
    host: &'a Host,
    cache: &'a Cache,
    builder: Builder<'a>,
    jobs: usize,
    sandboxed: bool,
    /// Every run holds this for reading, so that one which must be alone can hold it for writing.
    machine: RwLock<()>,
}

impl<'a> Grader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        host: &'a Host,
        cache: &'a Cache,
        access: Access,
        isolation: &Isolation,
        jobs: usize,
    ) -> Self {
        let builder = Builder::new(workspace, cache, access, isolation);
        let sandboxed = [Protection::Read, Protection::Network]
            .iter()
            .any(|it| isolation.in_force.contains(it));
        Self { workspace, host, cache, builder, jobs, sandboxed, machine: RwLock::default() }
    }
}
