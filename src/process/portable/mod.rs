//! The runner for macOS, Windows and other systems: limits, and no isolation.
//!
//! Each system has a `Started` program, which `watch` keeps to its limits: on Unix from a process
//! of its own, and on Windows from a thread. The judge hears of its output and its end as `News`.

mod line_ends;
#[cfg(unix)]
mod unix;
mod watch;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{
    Backend, Capture, Child, Ended, Ending, HostOptions, Input, Measurements, RunRequest,
    cannot_start,
};
use crate::error::{Error, Result};
use crate::model::{Isolation, Protection, RunnerKind};
use line_ends::LineEnds;
#[cfg(unix)]
pub use unix::serve_if_keeper;
#[cfg(unix)]
use unix::{Stopper, start};
use watch::Terms;
#[cfg(windows)]
use windows::{Stopper, start};

const POLL: Duration = Duration::from_millis(10);
/// How long a descendant that has escaped can hold the pipes open after the program's end.
const DRAIN_TIME: Duration = Duration::from_secs(5);

pub struct PortableBackend(pub HostOptions);

/// What a system needs to start a program, beside its request.
struct Setup {
    environment: Vec<(OsString, OsString)>,
    /// Its standard input, output and error.
    streams: [Stdio; 3],
    terms: Terms,
}

struct Started {
    stopper: Stopper,
    /// Returns once the whole process tree has ended.
    wait: Box<dyn FnOnce() -> Result<Ended> + Send>,
}

impl Ended {
    /// For a program that did not start. A shortage of processes says nothing about the program.
    fn refused(error: io::Error) -> Result<Self> {
        match error.raw_os_error() {
            Some(number) if error.kind() != io::ErrorKind::WouldBlock => Ok(Self {
                ending: Ending::NotStarted(number),
                wall: Duration::ZERO,
                measured: Measurements::default(),
            }),
            _ => Err(cannot_start("a process")(error)),
        }
    }
}

impl Backend for PortableBackend {
    fn isolation(&mut self) -> Result<Isolation> {
        let (in_force, missing) = (Protection::ALL.into_iter())
            .partition(|protection| matches!(protection, Protection::Limits | Protection::Cleanup));
        let (mode, runner) = (self.0.sandbox, RunnerKind::Portable);
        Ok(Isolation { mode, runner, landlock_abi: 0, seccomp: false, in_force, missing })
    }

    fn is_alive(&self) -> bool {
        true
    }

    fn start(
        &mut self,
        request: &RunRequest,
        input: Input,
        scratch: &Path,
    ) -> Result<Box<dyn Child>> {
        let stdin = match input {
            Input::File(file) => file.into(),
            Input::Pipe(pipe) => pipe.into(),
        };
        let ((stdout, their_stdout), (stderr, their_stderr)) = (io::pipe()?, io::pipe()?);
        let setup = Setup {
            environment: request.environment(scratch, self.0.sandbox),
            streams: [stdin, their_stdout.into(), their_stderr.into()],
            terms: Terms::of(request, scratch),
        };
        let Started { stopper, wait } = start(request, setup)?;
        let (sender, news) = sync_channel(4);
        // Made first, so that dropping it ends the program if a thread cannot be started.
        let mut child = Box::new(PortableChild::new(stopper, news));
        forward(stdout, News::Output, sender.clone())?;
        forward(stderr, News::Error, sender.clone())?;
        child.waiter = Some(spawn(move || drop(sender.send(News::Ended(wait()))))?);
        Ok(child)
    }
}

/// No bytes mean that the stream has ended.
enum News {
    Output(Vec<u8>),
    Error(Vec<u8>),
    Ended(Result<Ended>),
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    std::thread::Builder::new().spawn(work).map_err(cannot_start("a thread"))
}

fn forward(
    mut pipe: io::PipeReader,
    wrap: fn(Vec<u8>) -> News,
    to: SyncSender<News>,
) -> Result<()> {
    let thread = spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        let mut line_ends = LineEnds::of_this_system();
        loop {
            let bytes = match pipe.read(&mut buffer) {
                Ok(length @ 1..) => line_ends.unify(&buffer[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
            };
            if !bytes.is_empty() && to.send(wrap(bytes)).is_err() {
                return;
            }
        }
        for last in line_ends.finish().into_iter().chain([Vec::new()]) {
            let _ = to.send(wrap(last));
        }
    });
    thread.map(drop)
}

struct PortableChild {
    stopper: Stopper,
    was_stopped: bool,
    news: Receiver<News>,
    waiter: Option<JoinHandle<()>>,
    unread: Cursor<Vec<u8>>,
    has_closed_output: bool,
    stderr: Capture,
    /// How it ended, and when the judge heard of that.
    end: Option<(Result<Ended>, Instant)>,
}

impl PortableChild {
    fn new(stopper: Stopper, news: Receiver<News>) -> Self {
        Self {
            stopper,
            was_stopped: false,
            news,
            waiter: None,
            unread: Cursor::default(),
            has_closed_output: false,
            stderr: Capture::default(),
            end: None,
        }
    }
}

impl Child for PortableChild {
    fn read_output(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        if let length @ 1.. = self.unread.read(buffer)? {
            return Ok(Some(length));
        }
        let is_late = self.end.as_ref().is_some_and(|(_, heard)| heard.elapsed() > DRAIN_TIME);
        match self.news.recv_timeout(POLL) {
            Ok(News::Output(bytes)) if bytes.is_empty() => self.has_closed_output = true,
            // Output that waits for a slow reader is never dropped, short of the output limit.
            Ok(News::Output(bytes)) if !(is_late && self.was_stopped) => {
                self.unread = Cursor::new(bytes);
            }
            Ok(News::Ended(ended)) => self.end = Some((ended, Instant::now())),
            Err(RecvTimeoutError::Disconnected) => return Ok(Some(0)),
            Ok(News::Error(bytes)) if !is_late => self.stderr.push(&bytes),
            _ if is_late => return Ok(Some(0)),
            _ => {}
        }
        Ok(None)
    }

    fn has_closed_output(&self) -> bool {
        self.has_closed_output
    }

    fn stop(&mut self) {
        if !std::mem::replace(&mut self.was_stopped, true) {
            self.stopper.stop();
        }
    }

    fn stderr(&self) -> &Capture {
        &self.stderr
    }

    fn ended(&self) -> Result<Ended> {
        let (ended, _) =
            self.end.as_ref().ok_or_else(|| Error::new("the program has not ended"))?;
        ended.clone()
    }
}

impl Drop for PortableChild {
    /// Nothing may still run when the scratch folder is emptied.
    fn drop(&mut self) {
        self.stop();
        // The waiter could be held up by a full channel.
        self.news = sync_channel(0).1;
        if let Some(waiter) = self.waiter.take() {
            let _ = waiter.join();
        }
    }
}
