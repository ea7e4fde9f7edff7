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
mod portable;
mod request;
mod running;
mod scratch;

use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::Isolation;
pub use access::{Access, SYSTEM_PATH};
pub use capture::Capture;
pub use host::{EarlySupervisor, Host, HostOptions, Runner};
use limits::Measurements;
pub use limits::{Budget, Exceeded};
#[cfg(target_os = "linux")]
pub use linux::{serve_if_supervisor, unloadable_size};
pub use portable::probe;
pub use request::{Input, Launch, RunRequest};
pub use running::Running;
pub use scratch::Scratch;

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
}

impl Usage {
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
