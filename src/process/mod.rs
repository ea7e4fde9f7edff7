//! Starts, limits, isolates and measures one program. Knows nothing of problems or verdicts.
//!
//! Each system has a `Backend`, which starts a program and supplies `Measurements`. What those
//! mean is decided in `limits`, the same way on every system.

// The portable runner has no use for some of what a request holds.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod access;
mod capture;
mod describe;
mod host;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
mod machine;
mod portable;
mod request;
mod running;
mod scratch;
mod stack;
mod trusted;
mod ulimit;

use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::Isolation;
pub use access::{Access, SYSTEM_PATH};
pub use capture::Capture;
pub use host::{EarlySupervisor, Host, HostOptions, Runner};
use limits::Measurements;
pub use limits::{Budget, Exceeded};
#[cfg(target_os = "linux")]
use linux::tasks_on_machine;
#[cfg(target_os = "linux")]
pub use linux::unloadable_size;
pub use request::{Input, Launch, Link, RunRequest};
pub use running::Running;
pub use scratch::Scratch;
pub use stack::enlarge_stack;
pub use trusted::{probe, run_in_view, run_trusted};
pub use ulimit::Ulimit;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signaled(i32),
    /// Windows ended it for an exception with this code.
    Faulted(u32),
    /// The system refused to start it, with this error number.
    NotStarted(i32),
}

impl Ending {
    pub const SEGMENTATION_FAULT: Self = Self::Signaled(11);
    pub const KILL: Self = Self::Signaled(9);
    pub const TERMINATE: Self = Self::Signaled(15);
    pub const FILE_TOO_LARGE: Self = Self::Signaled(25);
    pub const STACK_OVERFLOW: Self = Self::Faulted(0xC000_00FD);

    /// Whether the system ended it.
    pub fn is_abrupt(self) -> bool {
        matches!(self, Self::Signaled(_) | Self::Faulted(_))
    }
}

/// How a run ended, and what its whole process tree used.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub ending: Ending,
    pub exceeded: Option<Exceeded>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// Whether it was ended for its memory, and the stack was most of that.
    pub deep_stack: bool,
    /// How long it waited for a processor.
    pub queued: Duration,
    /// Whether it ran out of wall time for that reason alone.
    starved: bool,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.exited_with(&[0])
    }

    pub fn exited_with(&self, codes: &[i32]) -> bool {
        self.exceeded.is_none()
            && matches!(self.ending, Ending::Exited(code) if codes.contains(&code))
    }
}

pub struct Outcome {
    pub usage: Usage,
    pub stderr: Capture,
    conditions: machine::Conditions,
}

/// A way to run programs, one at a time.
trait Backend: Send {
    fn isolation(&mut self) -> Result<Isolation>;
    fn is_alive(&self) -> bool;
    /// The backend ends the program itself once `Budget::must_stop` says so.
    fn start<'a>(
        &'a mut self,
        request: &RunRequest,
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
    fn ended(&self) -> Result<Ended>;
}

/// What a backend saw of a run.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Ended {
    ending: Ending,
    wall: Duration,
    measured: Measurements,
}

/// If this process was executed to watch programs for a judge, does that and returns true.
pub fn serve_if_helper() -> bool {
    #[cfg(target_os = "linux")]
    if linux::serve_if_supervisor() {
        return true;
    }
    #[cfg(unix)]
    if portable::serve_if_keeper() {
        return true;
    }
    false
}

#[cfg(not(target_os = "linux"))]
fn tasks_on_machine() -> u64 {
    0
}

#[cfg(not(target_os = "linux"))]
pub fn unloadable_size(_program: &Path) -> Option<u64> {
    None
}

/// The error for a process or a thread that the system refuses.
pub fn cannot_start(what: &str) -> impl Fn(io::Error) -> Error {
    move |error| {
        let is_shortage = error.kind() == io::ErrorKind::WouldBlock;
        let error = Error::from(error).context(format_args!("cannot start {what}"));
        if is_shortage {
            error.help("raise `ulimit -u` or the container's limit on processes, or lower --jobs")
        } else {
            error
        }
    }
}
