//! The Linux runner, as the judge sees it.
//!
//! Each worker owns a *starter*: a small, long-lived copy of this executable that starts and
//! supervises programs for it. Programs inherit its small peak memory instead of the judge's, and
//! its seccomp filter at no cost per run. It also outlives a killed judge just long enough to end
//! what it started.

mod affinity;
mod boot;
mod broker;
mod filter;
mod image;
mod ruleset;
mod spawn;
mod starter;
#[allow(unsafe_code)]
mod sys;
mod tree;
mod wire;

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::fs::{MemfdFlags, OFlags, SealFlags};
use rustix::io::Errno;

use super::{Backend, Capture, Child, Input, Options, Request, Usage};
use crate::model::{Isolation, Protection, RunnerKind, SandboxMode};
use affinity::Affinity;
pub use boot::{Process, serve_if_starter};
pub use image::unloadable_size;
use wire::{Hello, Job, Order, Setup};

/// Most runs are over within this, and then cost the judge one wake-up instead of three.
const QUIET_START: Duration = Duration::from_millis(2);
/// How often a waiting worker looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(20);
const LARGE_PIPE: usize = 1 << 20;

pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

pub fn seal(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?)
}

pub struct Starter {
    process: Process,
    options: Options,
    landlock_abi: u8,
    affinity: Affinity,
    home: usize,
    hello: Option<Hello>,
    alive: bool,
}

impl Starter {
    pub fn spawn(options: Options, scratch: &Path, spare: Option<Process>) -> Result<Self> {
        let sandboxed = options.sandbox != SandboxMode::Off;
        let landlock_abi =
            if sandboxed { sys::landlock_abi().min(options.landlock_cap) } else { 0 };
        let mut process = spare
            .map_or_else(Process::execute, Ok)
            .context("cannot start the runner, which needs /proc")?;
        process
            .channel
            .send(&Setup { sandboxed, landlock_abi, scratch: c_string(scratch)? }, &[])?;
        let affinity = Affinity::of_this_thread();
        let home = affinity.next_home();
        Ok(Self { home, process, options, landlock_abi, affinity, hello: None, alive: true })
    }

    fn hello(&mut self) -> Result<Hello> {
        if self.hello.is_none() {
            self.hello = Some(self.receive()?);
        }
        self.hello.context("the runner did not start")
    }

    fn receive<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        match self.process.channel.receive::<Result<T, String>>() {
            Ok(Some((reply, _))) => reply.map_err(|cause| anyhow!("the runner failed: {cause}")),
            Ok(None) | Err(_) => {
                self.alive = false;
                Err(anyhow!("the runner's process was killed"))
            }
        }
    }
}

impl Backend for Starter {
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
        request: &Request,
        input: Input,
        scratch: &Path,
    ) -> Result<Box<dyn Child + 'a>> {
        self.hello()?;
        let launch = request.launch;
        let args = launch.args.iter().chain(request.args).map(|arg| arg.as_os_str());
        let env = super::environment(launch, scratch, self.options.sandbox).into_iter();
        let job = Job {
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
            limits: request.limits,
            cutoff: request.cutoff,
            wall: request.wall,
            processor: self.home,
        };
        let stdin = match &input {
            Input::File(file) => file.as_fd(),
            Input::Pipe(pipe) => pipe.as_fd(),
        };
        let ((stdout, their_stdout), (stderr, their_stderr)) = (pipe()?, pipe()?);
        (self
            .process
            .channel
            .send(&Order::Run(job), &[stdin, their_stdout.as_fd(), their_stderr.as_fd()]))
        .inspect_err(|_| self.alive = false)
        .context("cannot reach the runner's process")?;
        Ok(Box::new(Remote {
            starter: self,
            stdout: Some(stdout),
            stderr: Some(stderr),
            captured: Capture::default(),
            phase: Phase::Fresh,
            enlarged: false,
        }))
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

enum Phase {
    Fresh,
    Running,
    Stopping,
    Ended(Result<Usage>),
}

/// A program that the starter is running. A pipe is dropped when it reaches its end.
struct Remote<'a> {
    starter: &'a mut Starter,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    captured: Capture,
    phase: Phase,
    enlarged: bool,
}

impl Remote<'_> {
    fn wait(&mut self) -> io::Result<()> {
        let channel = Some(self.starter.process.channel.as_fd());
        let [ended, _, complaining] = if matches!(self.phase, Phase::Fresh) {
            self.phase = Phase::Running;
            self.starter.affinity.pin(Some(self.starter.home));
            let ready = wire::wait([channel, None, None], QUIET_START);
            self.starter.affinity.pin(None);
            ready?
        } else {
            let [stdout, stderr] =
                [&self.stdout, &self.stderr].map(|it| it.as_ref().map(AsFd::as_fd));
            wire::wait([channel, stdout, stderr], PATIENCE)?
        };
        if ended {
            self.phase = Phase::Ended(self.starter.receive());
        }
        if complaining || ended {
            let mut buffer = [0; 4096];
            // Bounded, so that a flood cannot keep the worker from its other duties.
            for _ in 0..LARGE_PIPE / buffer.len() {
                match read(&mut self.stderr, &mut buffer)? {
                    0 => break,
                    length => self.captured.push(&buffer[..length]),
                }
            }
        }
        Ok(())
    }
}

/// What is ready in the pipe: 0 bytes when there is nothing, now or ever.
fn read(pipe: &mut Option<OwnedFd>, buffer: &mut [u8]) -> io::Result<usize> {
    let Some(open) = pipe else { return Ok(0) };
    match rustix::io::read(open, buffer) {
        Ok(0) => *pipe = None,
        Err(Errno::AGAIN | Errno::INTR) => {}
        other => return Ok(other?),
    }
    Ok(0)
}

impl Child for Remote<'_> {
    fn read_output(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        if matches!(self.phase, Phase::Fresh) {
            self.wait()?;
        }
        match read(&mut self.stdout, buffer)? {
            0 if matches!(self.phase, Phase::Ended(_)) => Ok(Some(0)),
            0 => self.wait().map(|()| None),
            length => {
                // Large pipes count against a quota for each user, so only large outputs get one.
                if length >= 16 * 1024 && !std::mem::replace(&mut self.enlarged, true) {
                    let _ = self
                        .stdout
                        .as_ref()
                        .map(|it| rustix::pipe::fcntl_setpipe_size(it, LARGE_PIPE));
                }
                Ok(Some(length))
            }
        }
    }

    fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
    }

    fn stop(&mut self) {
        if matches!(self.phase, Phase::Fresh | Phase::Running) {
            self.phase = Phase::Stopping;
            let _ = self.starter.process.channel.send(&Order::Stop, &[]);
        }
    }

    fn stderr(&self) -> &Capture {
        &self.captured
    }

    fn usage(&self) -> Result<Usage> {
        match &self.phase {
            Phase::Ended(Ok(usage)) => Ok(*usage),
            Phase::Ended(Err(error)) => Err(anyhow!("{error}")),
            _ => Err(anyhow!("the program has not ended")),
        }
    }
}

impl Drop for Remote<'_> {
    /// The starter's reply must be taken, or the next run would read it as its own.
    fn drop(&mut self) {
        if !matches!(self.phase, Phase::Ended(_)) {
            self.stop();
            let _ = self.starter.receive::<Usage>();
        }
    }
}
