//! The Linux runner, as the judge sees it.
//!
//! Each runner has a *supervisor*: a small, long-lived copy of this executable that starts and
//! watches programs for it. Programs inherit its small peak memory instead of the judge's, and its
//! seccomp filter at no cost per run. It also outlives a killed judge just long enough to end what
//! it started.

mod affinity;
mod boot;
mod broker;
mod child;
mod filter;
mod image;
mod nameless;
mod pace;
mod ruleset;
mod spawn;
mod supervisor;
#[allow(unsafe_code)]
mod sys;
mod tree;
mod warm;
mod wire;

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{MemfdFlags, OFlags, SealFlags};

use super::{Backend, Child, HostOptions, Input, RunRequest};
use crate::error::{Context, Error, Result};
use crate::model::{Isolation, Protection, RunnerKind, SandboxMode};
use affinity::Affinity;
pub use boot::{SupervisorProcess, serve_if_supervisor};
use child::SupervisedChild;
pub use image::unloadable_size;
pub use sys::tasks_on_machine;
pub use tree::proportional_size;
pub use warm::WarmBackend;
use wire::{Hello, Order, RunOrder, Setup};

pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

pub fn seal(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?)
}

pub struct LinuxBackend {
    process: SupervisorProcess,
    options: HostOptions,
    landlock_abi: u8,
    affinity: Affinity,
    /// The processor that it shares with its supervisor.
    home: usize,
    hello: Option<Hello>,
    alive: bool,
}

impl LinuxBackend {
    pub fn new(
        options: HostOptions,
        scratch: &Path,
        early: Option<SupervisorProcess>,
    ) -> Result<Self> {
        let sandboxed = options.sandbox != SandboxMode::Off;
        let landlock_abi =
            if sandboxed { sys::landlock_abi().min(options.landlock_cap) } else { 0 };
        let mut process = early
            .map_or_else(SupervisorProcess::execute, Ok)
            .map_err(super::cannot_start("the runner, which needs /proc"))?;
        process
            .channel
            .send(&Setup { sandboxed, landlock_abi, scratch: c_string(scratch)? }, &[])?;
        let affinity = Affinity::of_this_thread();
        let home = affinity.next_home();
        Ok(Self { home, process, options, landlock_abi, affinity, hello: None, alive: true })
    }

    fn hello(&mut self) -> Result<Hello> {
        let hello = match self.hello {
            Some(hello) => hello,
            None => self.receive()?,
        };
        self.hello = Some(hello);
        Ok(hello)
    }

    /// Has the supervisor start a program, with `files` as `Order::Run` says.
    fn order(&mut self, request: &RunRequest, files: &[BorrowedFd], scratch: &Path) -> Result<()> {
        self.hello()?;
        let launch = request.launch;
        let args = launch.args.iter().chain(&request.args).map(|arg| arg.as_os_str());
        let env = request.environment(scratch, self.options.sandbox).into_iter();
        let order = RunOrder {
            argv: [launch.program.as_os_str()]
                .into_iter()
                .chain(args)
                .map(c_string)
                .collect::<Result<_>>()?,
            env: env
                .map(|(name, value)| c_string([name, value].join("=".as_ref())))
                .collect::<Result<_>>()?,
            readable: wire::join_paths(&launch.readable),
            workdir: launch.workdir.as_ref().map(c_string).transpose()?,
            budget: request.budget,
            stack_limit: launch.stack_limit.unwrap_or(request.budget.limits.memory),
            processor: self.home,
        };
        let sent = self.process.channel.send(&Order::Run(order), files);
        self.alive &= sent.is_ok();
        sent.context("cannot reach the runner's process")
    }

    fn receive<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        match self.process.channel.receive::<Result<T, String>>() {
            Ok(Some((reply, _))) => reply.map_err(Error::new).context("the runner failed"),
            Ok(None) | Err(_) => {
                self.alive = false;
                Err(Error::new("the runner's process was killed"))
            }
        }
    }
}

impl Backend for LinuxBackend {
    fn isolation(&mut self) -> Result<Isolation> {
        let (Hello { seccomp, broker }, abi) = (self.hello()?, self.landlock_abi);
        let (in_force, missing) =
            Protection::ALL.into_iter().partition(|protection| match protection {
                Protection::Read | Protection::Environment => abi >= 1,
                // Landlock covers truncation from ABI 3, and seccomp the modes, owners and times.
                Protection::Write => abi >= 3 && seccomp,
                Protection::Network => seccomp,
                Protection::Signals => {
                    abi >= 1 && seccomp && (abi >= ruleset::SCOPED_ABI || broker)
                }
                Protection::Limits | Protection::Cleanup => true,
            });
        let (mode, runner) = (self.options.sandbox, RunnerKind::Linux);
        Ok(Isolation { mode, runner, landlock_abi: abi, seccomp, in_force, missing })
    }

    fn is_alive(&self) -> bool {
        self.alive
    }

    fn start<'a>(
        &'a mut self,
        request: &RunRequest,
        input: Input,
        scratch: &Path,
    ) -> Result<Box<dyn Child + 'a>> {
        let stdin = match &input {
            Input::File(file) => file.as_fd(),
            Input::Pipe(pipe) => pipe.as_fd(),
        };
        let ((stdout, their_stdout), (stderr, their_stderr)) = (pipe()?, pipe()?);
        let streams = [stdin, their_stdout.as_fd(), their_stderr.as_fd()];
        self.order(request, &streams, scratch)?;
        Ok(Box::new(SupervisedChild::new(self, stdout, stderr)))
    }
}

fn c_string(text: impl AsRef<OsStr>) -> Result<CString> {
    CString::new(text.as_ref().as_bytes()).context("an argument holds a NUL byte")
}

/// A pipe whose reading end never blocks.
fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    Ok((reader, writer))
}
