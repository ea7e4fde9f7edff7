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
    pub is_warm: bool,
}

impl HostOptions {
    /// What foreign programs get, if that is more than others do.
    fn for_foreign(self) -> Option<Self> {
        let is_weaker = self.sandbox == SandboxMode::Off
            || (cfg!(target_os = "linux") && self.runner == RunnerChoice::Portable);
        is_weaker.then_some(Self { sandbox: SandboxMode::Auto, runner: RunnerChoice::Auto, ..self })
    }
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

    pub fn can_keep_warm(&self) -> bool {
        cfg!(target_os = "linux") && self.options.runner == RunnerChoice::Auto
    }

    /// A runner for one program, whose launch starts a runtime that stays.
    pub fn warm_runner(&self) -> Result<Runner> {
        Runner::new(HostOptions { is_warm: true, ..self.options }, EarlySupervisor::default())
    }

    /// Keeps a runner for the next caller.
    pub fn give_back(&self, runner: Runner) {
        self.idle.lock().expect("no holder of the lock panics").push(runner);
    }

    pub fn isolation(&self) -> Result<Isolation> {
        self.isolation_of(false)
    }

    pub fn foreign_isolation(&self) -> Result<Isolation> {
        self.isolation_of(true)
    }

    fn isolation_of(&self, is_foreign: bool) -> Result<Isolation> {
        let mut runner = self.runner()?;
        let isolation = runner.backends.choose(is_foreign, runner.scratch.path())?.isolation()?;
        self.give_back(runner);
        Ok(isolation)
    }
}

struct Backends {
    options: HostOptions,
    usual: Box<dyn Backend>,
    /// Started when it is first needed.
    for_foreign: Option<Box<dyn Backend>>,
}

impl Backends {
    fn choose(&mut self, is_foreign: bool, scratch: &Path) -> Result<&mut dyn Backend> {
        let Some(options) = self.options.for_foreign().filter(|_| is_foreign) else {
            return Ok(&mut *self.usual);
        };
        let backend = match self.for_foreign.take() {
            Some(backend) => backend,
            None => start_backend(options, scratch, EarlySupervisor::default())?,
        };
        Ok(&mut **self.for_foreign.insert(backend))
    }

    fn are_alive(&self) -> bool {
        self.usual.is_alive() && self.for_foreign.as_ref().is_none_or(|it| it.is_alive())
    }
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn start_backend(
    options: HostOptions,
    scratch: &Path,
    early: EarlySupervisor,
) -> Result<Box<dyn Backend>> {
    Ok(match options.runner {
        #[cfg(target_os = "linux")]
        RunnerChoice::Auto if options.is_warm => Box::new(linux::WarmBackend::new(options)?),
        #[cfg(target_os = "linux")]
        RunnerChoice::Auto => Box::new(linux::LinuxBackend::new(options, scratch, early.0)?),
        _ => Box::new(portable::PortableBackend(options)),
    })
}

/// Runs one program at a time, in a scratch folder of its own.
pub struct Runner {
    // The backends are dropped first, so that nothing still runs when the folder is removed.
    backends: Backends,
    scratch: Scratch,
}

impl Runner {
    fn new(options: HostOptions, early: EarlySupervisor) -> Result<Self> {
        let scratch = Scratch::new()?;
        let usual = start_backend(options, scratch.path(), early)?;
        Ok(Self { backends: Backends { options, usual, for_foreign: None }, scratch })
    }

    /// The folder that programs start in. What one leaves there stays until the next starts.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// False once its supervisor was killed or its folder removed.
    pub fn is_alive(&self) -> bool {
        self.backends.are_alive() && !self.scratch.is_lost()
    }

    pub fn start(&mut self, request: &RunRequest, mut input: Input) -> Result<Running<'_>> {
        request.cancel.check()?;
        self.scratch.begin()?;
        for link in &request.launch.links {
            link.lay_in(self.scratch.path())?;
        }
        let mut given = request.lay_out_files(self.scratch.path())?;
        if let Some(name) = request.input_file {
            given += input.copy_to(&self.scratch.path().join(name))?;
        }
        let mut with_room;
        let mut request = request;
        if given > 0 {
            with_room = request.clone();
            // The program did not write them, so they do not count against the program.
            with_room.budget.limits.scratch += given;
            request = &with_room;
        }
        let scratch_before = files::stamp(self.scratch.path());
        let backend = self.backends.choose(request.launch.is_foreign, self.scratch.path())?;
        let child = backend.start(request, input, self.scratch.path())?;
        Ok(Running::new(child, &mut self.scratch, scratch_before, request))
    }
}
