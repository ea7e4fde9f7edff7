//! This machine, as a source of runners.

use std::path::Path;
use std::sync::Mutex;

#[cfg(target_os = "linux")]
use super::linux;
use super::{Backend, Input, RunRequest, Running, Scratch, machine, portable};
use crate::error::Result;
use crate::files;
use crate::model::{Isolation, RunnerChoice, SandboxMode};

#[derive(Clone, Copy)]
pub struct HostOptions {
    pub sandbox: SandboxMode,
    pub runner: RunnerChoice,
    /// Behave as on a kernel with at most this Landlock ABI.
    pub landlock_cap: u8,
}

/// The first runner's process. It is forked before the arguments are read, to get ready meanwhile.
#[derive(Default)]
pub struct EarlySupervisor(#[cfg(target_os = "linux")] Option<linux::SupervisorProcess>);

impl EarlySupervisor {
    pub fn start() -> Self {
        Self(
            #[cfg(target_os = "linux")]
            linux::SupervisorProcess::fork(),
        )
    }
}

pub struct Host {
    options: HostOptions,
    idle: Mutex<Vec<Runner>>,
}

impl Host {
    /// Starts the first runner at once, so that it gets ready while the caller finds its work.
    pub fn new(options: HostOptions, early: EarlySupervisor) -> Result<Self> {
        machine::oom_kills_at_start();
        Ok(Self { options, idle: Mutex::new(vec![Runner::new(options, early)?]) })
    }

    pub fn runner(&self) -> Result<Runner> {
        let idle = self.idle.lock().expect("no holder of the lock panics").pop();
        match idle {
            Some(runner) => Ok(runner),
            None => Runner::new(self.options, EarlySupervisor::default()),
        }
    }

    /// Keeps a runner for the next caller.
    pub fn give_back(&self, runner: Runner) {
        self.idle.lock().expect("no holder of the lock panics").push(runner);
    }

    pub fn isolation(&self) -> Result<Isolation> {
        let mut runner = self.runner()?;
        let isolation = runner.backend.isolation()?;
        self.give_back(runner);
        Ok(isolation)
    }
}

/// Runs one program at a time, in a scratch folder of its own.
pub struct Runner {
    // The backend is dropped first, so that nothing still runs when the folder is removed.
    backend: Box<dyn Backend>,
    scratch: Scratch,
}

impl Runner {
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn new(options: HostOptions, early: EarlySupervisor) -> Result<Self> {
        let scratch = Scratch::new()?;
        let backend: Box<dyn Backend> = match options.runner {
            #[cfg(target_os = "linux")]
            RunnerChoice::Auto => {
                Box::new(linux::LinuxBackend::new(options, scratch.path(), early.0)?)
            }
            _ => Box::new(portable::PortableBackend(options)),
        };
        Ok(Self { backend, scratch })
    }

    /// The folder that programs start in. What one leaves there stays until the next starts.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// False once its supervisor was killed or its folder removed.
    pub fn is_alive(&self) -> bool {
        self.backend.is_alive() && !self.scratch.is_lost()
    }

    pub fn start(&mut self, request: &RunRequest, input: Input) -> Result<Running<'_>> {
        request.cancel.check()?;
        self.scratch.begin()?;
        for link in &request.launch.links {
            link.lay_in(self.scratch.path())?;
        }
        let scratch_before = files::stamp(self.scratch.path());
        let child = self.backend.start(request, input, self.scratch.path())?;
        Ok(Running::new(child, &mut self.scratch, scratch_before, request))
    }
}
