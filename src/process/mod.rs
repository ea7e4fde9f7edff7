//! Starts, limits, isolates and measures one program. Knows nothing of problems or verdicts.

// The portable runner has no use for some of what a request holds.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod access;
mod capture;
mod describe;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod scratch;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::{Cancel, Isolation, Limits, RunnerChoice, SandboxMode};
pub use access::{Access, SYSTEM_PATH};
pub use capture::Capture;
#[cfg(target_os = "linux")]
pub use linux::{serve_if_starter, unloadable_size};
pub use portable::probe;
pub use scratch::Scratch;

/// How to start a program, and what it may read.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Folders to search for commands, before the system's own.
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// A folder to start in and keep, in place of the scratch folder.
    pub workdir: Option<PathBuf>,
}

/// One run of a program.
pub struct Request<'a> {
    pub launch: &'a Launch,
    pub args: &'a [OsString],
    pub limits: Limits,
    /// The CPU time at which it is ended. Past the limit, this shows how close it was.
    pub cutoff: Duration,
    pub wall: Duration,
    /// Whether standard error counts towards the output limit too.
    pub limit_stderr: bool,
    pub cancel: &'a Cancel,
}

impl<'a> Request<'a> {
    pub fn new(
        launch: &'a Launch,
        args: &'a [OsString],
        limits: Limits,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            launch,
            args,
            limits,
            cutoff: limits.time,
            wall: limits.wall(),
            limit_stderr: false,
            cancel,
        }
    }
}

/// A program's standard input.
pub enum Input {
    File(File),
    Pipe(PipeReader),
}

impl Input {
    /// A private copy, so that reopening `/dev/stdin` leads to nothing else.
    pub fn copy_of(data: &mut dyn Read) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let mut file = linux::memory_file()?;
        #[cfg(not(target_os = "linux"))]
        let mut file = tempfile::tempfile()?;
        copy(data, &mut file)?;
        #[cfg(target_os = "linux")]
        linux::seal(&file)?;
        file.rewind()?;
        Ok(Self::File(file))
    }
}

/// Copies with a buffer that grows with the data, so that tiny and huge inputs are both cheap.
pub fn copy(from: &mut dyn Read, to: &mut dyn io::Write) -> io::Result<u64> {
    let (mut buffer, mut total) = (vec![0; 1024], 0);
    loop {
        let length = from.read(&mut buffer)?;
        if length == 0 {
            return Ok(total);
        }
        to.write_all(&buffer[..length])?;
        total += length as u64;
        if total > buffer.len() as u64 && buffer.len() < 256 * 1024 {
            buffer.resize(buffer.len() * 16, 0);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signaled(i32),
    /// The system refused to start it, with this error number.
    NotStarted(i32),
}

impl Ending {
    pub const SEGMENTATION_FAULT: Self = Self::Signaled(11);
}

/// The limits, with the one that takes precedence first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Exceeded {
    Output,
    Scratch,
    Memory,
    Processes,
    Cpu,
    Wall,
}

/// What a runner saw of a whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub exceeded: Option<Exceeded>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// Whether the stack was most of that memory.
    pub deep_stack: bool,
}

impl Usage {
    fn unmeasured(ending: Ending, wall: Duration) -> Self {
        Self { ending, exceeded: None, cpu: Duration::ZERO, wall, memory: 0, deep_stack: false }
    }

    fn exceed(&mut self, limit: Exceeded) {
        self.exceeded = Some(self.exceeded.map_or(limit, |other| other.min(limit)));
    }

    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.ending == Ending::Exited(0)
    }
}

pub struct Outcome {
    pub usage: Usage,
    pub stderr: Capture,
}

/// A way to run programs, one at a time.
trait Backend: Send {
    fn isolation(&mut self) -> Result<Isolation>;
    fn is_alive(&self) -> bool;
    fn start<'a>(
        &'a mut self,
        request: &Request,
        input: Input,
        scratch: &Path,
    ) -> Result<Box<dyn Child + 'a>>;
}

/// A program that has been started.
trait Child: Send {
    /// Waits a short while for standard output. `Some(0)` means that the program has ended.
    fn read_output(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>>;
    /// Whether its standard output is known to have ended, though it may still be running.
    fn has_closed_output(&self) -> bool {
        false
    }
    /// Asks for the program's end, which `read_output` then reports.
    fn stop(&mut self);
    fn stderr(&self) -> &Capture;
    fn usage(&self) -> Result<Usage>;
}

#[derive(Clone, Copy)]
pub struct Options {
    pub sandbox: SandboxMode,
    pub runner: RunnerChoice,
    /// Behave as on a kernel with at most this Landlock ABI.
    pub landlock_cap: u8,
}

/// A process that is made before the arguments are read, and gets ready to be the first runner.
#[derive(Default)]
pub struct Spare(#[cfg(target_os = "linux")] Option<linux::Process>);

impl Spare {
    pub fn start() -> Self {
        Self(
            #[cfg(target_os = "linux")]
            linux::Process::fork(),
        )
    }
}

/// This machine, as a source of runners.
pub struct Host {
    options: Options,
    idle: Mutex<Vec<Runner>>,
}

impl Host {
    /// Starts the first runner at once, so that it gets ready while the caller finds its work.
    pub fn new(options: Options, spare: Spare) -> Result<Self> {
        Ok(Self { options, idle: Mutex::new(vec![Runner::new(options, spare)?]) })
    }

    pub fn runner(&self) -> Result<Runner> {
        let idle = self.idle.lock().expect("no holder of the lock panics").pop();
        idle.map_or_else(|| Runner::new(self.options, Spare::default()), Ok)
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

pub struct Runner {
    // The backend goes first, so that nothing still runs when the folder is removed.
    backend: Box<dyn Backend>,
    scratch: Scratch,
}

impl Runner {
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn new(options: Options, spare: Spare) -> Result<Self> {
        let scratch = Scratch::new()?;
        let backend: Box<dyn Backend> = match options.runner {
            #[cfg(target_os = "linux")]
            RunnerChoice::Auto => {
                Box::new(linux::Starter::spawn(options, scratch.path(), spare.0)?)
            }
            _ => Box::new(portable::Portable(options)),
        };
        Ok(Self { backend, scratch })
    }

    /// The folder that programs start in. What one leaves there stays until the next starts.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// False once its helper process has been killed, as a program can do with the sandbox off.
    pub fn is_alive(&self) -> bool {
        self.backend.is_alive()
    }

    pub fn start(&mut self, request: &Request, input: Input) -> Result<Running<'_>> {
        request.cancel.check()?;
        self.scratch.begin()?;
        Ok(Running {
            child: self.backend.start(request, input, self.scratch.path())?,
            scratch: &mut self.scratch,
            workdir: request.launch.workdir.clone(),
            limits: request.limits,
            cancel: request.cancel.clone(),
            stopper: request.cancel.child(),
            limit_stderr: request.limit_stderr,
            output: 0,
        })
    }
}

/// Reads as the program's standard output, which ends when the program does.
pub struct Running<'a> {
    child: Box<dyn Child + 'a>,
    scratch: &'a mut Scratch,
    workdir: Option<PathBuf>,
    limits: Limits,
    cancel: Cancel,
    stopper: Cancel,
    limit_stderr: bool,
    output: u64,
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(length) = self.read_briefly(buffer)? {
                return Ok(length);
            }
        }
    }
}

impl Running<'_> {
    /// Like `read`, but gives `None` when nothing came within a short while.
    pub fn read_briefly(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        if self.wrote_too_much() || self.stopper.is_requested() {
            self.child.stop();
        }
        let length = self.child.read_output(buffer)?;
        self.output += length.unwrap_or(0) as u64;
        Ok(length)
    }

    pub fn has_closed_output(&self) -> bool {
        self.child.has_closed_output()
    }

    fn wrote_too_much(&self) -> bool {
        let stderr = if self.limit_stderr { self.child.stderr().total() } else { 0 };
        self.output + stderr > self.limits.output
    }

    /// Lets another thread end the program, which unlike cancelling still gives an outcome.
    pub fn stopper(&self) -> Cancel {
        self.stopper.clone()
    }

    /// Waits for the end, and keeps the start and the end of the output.
    pub fn capture(mut self) -> Result<(Outcome, Capture)> {
        let mut stdout = Capture::default();
        copy(&mut self, &mut stdout)?;
        Ok((self.finish()?, stdout))
    }

    /// Waits for the end, and discards the output that has not been read.
    pub fn finish(mut self) -> Result<Outcome> {
        copy(&mut self, &mut io::sink())?;
        self.cancel.check()?;
        let mut outcome =
            Outcome { usage: self.child.usage()?, stderr: self.child.stderr().clone() };
        if self.wrote_too_much() {
            outcome.usage.exceed(Exceeded::Output);
        }
        let limit = self.limits.scratch;
        if self.scratch.end(limit) + self.workdir.take().map_or(0, |dir| scratch::size(&dir, limit))
            > limit
        {
            outcome.usage.exceed(Exceeded::Scratch);
        }
        Ok(outcome)
    }
}

/// A small fixed environment, or with the sandbox off the judge's own.
fn environment(launch: &Launch, scratch: &Path, sandbox: SandboxMode) -> Vec<(OsString, OsString)> {
    let mut path = launch.path.clone();
    let mut variables = Vec::new();
    // Windows programs cannot start without much of their environment.
    if sandbox == SandboxMode::Off || cfg!(windows) {
        variables.extend(std::env::vars_os());
        path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    } else {
        variables.extend([("HOME".into(), scratch.into()), ("USER".into(), "judge".into())]);
        path.extend(SYSTEM_PATH.map(PathBuf::from));
    }
    let fixed = [
        ("PATH", std::env::join_paths(path).unwrap_or_default()),
        ("TMPDIR", scratch.into()),
        ("LC_ALL", "C.UTF-8".into()),
        ("ONLINE_JUDGE", "1".into()),
    ];
    for (name, value) in
        fixed.into_iter().chain(launch.env.iter().map(|(name, it)| (&**name, it.clone())))
    {
        variables.retain(|(other, _)| other != name);
        variables.push((name.into(), value));
    }
    variables
}

/// The largest stack that a program can be given, if whoever started the judge has set one.
pub fn stack_ceiling() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    #[cfg(not(target_os = "linux"))]
    return None;
}

#[cfg(not(target_os = "linux"))]
pub fn unloadable_size(_program: &Path) -> Option<u64> {
    None
}
