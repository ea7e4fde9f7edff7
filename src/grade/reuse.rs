//! Results that are kept for later runs. A reused result must equal a fresh one, so:
//!
//! - its key covers all that a run can depend on;
//! - it is kept only if none of that changed between making the key and the end of the run;
//! - a judge error is never kept, as its cause may be gone next time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::{Grader, Job, PreparedProblem, Reuse};
use crate::cache::{Key, Snapshot, digest_file};
use crate::language::{BuildSpec, Footing, SYSTEM_HEADERS};
use crate::model::{Protection, Status, SubmissionResult};
use crate::process::{SYSTEM_PATH, Ulimit};
use crate::submission::Classes;

const SYSTEM_LIBRARIES: &str = "/etc/ld.so.cache";

/// Starts of the variables that name a terminal or a CI job, and so differ on every run.
const FLEETING: [&str; 13] = [
    "_",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "TERM",
    "TMUX",
    "SSH_",
    "XDG_SESSION",
    "WINDOWID",
    "SLURM",
    "GITHUB_",
    "RUNNER_",
    "CI_",
];

/// The key of one job's result, with the means to tell whether that key still holds.
pub struct Ticket<'a> {
    pub key: Key,
    prepared: &'a PreparedProblem,
    footing: Footing,
    folders: Vec<Arc<Folder>>,
}

impl Ticket<'_> {
    pub fn is_valid(&self) -> bool {
        self.prepared.is_unchanged()
            && self.footing.is_unchanged()
            && self.folders.iter().all(|folder| folder.snapshot.is_current())
    }
}

/// The files around a program that runs where it lies, and has no sandbox to keep it from them.
struct Folder {
    snapshot: Snapshot,
    digest: String,
}

pub struct KeptResults<'a> {
    grader: &'a Grader<'a>,
    reuse: Reuse,
    machine: OnceLock<Key>,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
}

impl<'a> KeptResults<'a> {
    pub fn new(grader: &'a Grader<'a>, reuse: Reuse) -> Self {
        Self { grader, reuse, machine: OnceLock::new(), folders: Mutex::default() }
    }

    /// `None` if the result is neither looked up nor kept.
    pub fn ticket<'p>(
        &self,
        job: &Job,
        prepared: &'p PreparedProblem,
        spec: &BuildSpec,
    ) -> Option<Ticket<'p>> {
        if self.reuse == Reuse::No {
            return None;
        }
        let checkers = prepared.checker_programs().map(|it| (&it.footing, &*it.main_file));
        let programs = checkers.chain([(&spec.footing, job.submission.source.main_file())]);
        let folders: Vec<_> = programs
            .filter(|(footing, _)| footing.runs_in_place() && !self.is_confined())
            .map(|(_, main_file)| self.folder_around(main_file))
            .collect();

        let key = (self.machine.get_or_init(|| self.machine_key()).clone())
            .bytes(prepared.digest(self.grader.workspace)?.to_string())
            .bytes(spec.run_key().ok()?.to_string())
            .value((&job.submission.path, job.stop, job.build))
            .value(folders.iter().map(|folder| &folder.digest).collect::<Vec<_>>());
        Some(Ticket { key, prepared, footing: spec.footing.clone(), folders })
    }

    pub fn recall(&self, job: &Job, ticket: Option<&Ticket>) -> Option<SubmissionResult> {
        if self.reuse != Reuse::Yes {
            return None;
        }
        let kept: SubmissionResult = self.grader.cache.load("results", &ticket?.key)?;
        Some(SubmissionResult { reused: true, person: job.submission.person.clone(), ..kept })
    }

    pub fn remember(&self, ticket: Option<&Ticket>, result: &SubmissionResult) {
        if let Some(ticket) = ticket
            && result.status() != Status::Broken
            && ticket.is_valid()
        {
            // Failing to remember only costs time.
            let _ = self.grader.cache.store("results", &ticket.key, result);
        }
    }

    fn is_confined(&self) -> bool {
        self.grader.isolation.in_force.contains(&Protection::Read)
    }

    /// Covers the system's software, and what programs inherit from the judge.
    fn machine_key(&self) -> Key {
        let mut key = Key::new()
            .value(digest_file(Path::new(SYSTEM_LIBRARIES)).ok())
            .value([Ulimit::Stack, Ulimit::AddressSpace, Ulimit::Data].map(Ulimit::ceiling));
        for dir in SYSTEM_PATH.iter().chain(&SYSTEM_HEADERS) {
            key = key.installed(Path::new(dir), 1);
        }
        if !self.is_confined() {
            let mut variables: Vec<_> = std::env::vars_os().collect();
            variables.retain(|(name, _)| {
                !FLEETING.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
            });
            variables.sort();
            key = key.value(variables);
        }
        key
    }

    /// Its person's folder, or else the files beside it.
    fn folder_around(&self, program: &Path) -> Arc<Folder> {
        let (dir, depth) = match Classes::of(self.grader.workspace).person_dir_of(program) {
            Some(dir) => (dir, usize::MAX),
            None => (program.with_file_name(""), 1),
        };
        let mut folders = self.folders.lock().expect("no holder of the lock panics");
        Arc::clone(folders.entry(dir).or_insert_with_key(|dir| {
            let snapshot = Snapshot::take(dir, depth);
            Arc::new(Folder { snapshot, digest: Key::new().tree(dir, depth).to_string() })
        }))
    }
}
