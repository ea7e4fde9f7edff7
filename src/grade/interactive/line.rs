//! The judge's end of the pipe into one side of a conversation.
//!
//! A runner enforces limits and notices Ctrl-C while its output is being read. A relay that waited
//! for ever on a full pipe would stop reading, so a write has a deadline.

use std::io::{self, ErrorKind, PipeWriter, Write};
use std::time::{Duration, Instant};

use crate::model::Cancel;

/// The pipe was still full at the deadline.
pub struct OutOfTime;

pub struct Line<'a> {
    pipe: Option<PipeWriter>,
    /// False once the reader has ended or has been given up on.
    open: bool,
    deadline: Instant,
    cancel: &'a Cancel,
    jammed: bool,
}

impl<'a> Line<'a> {
    pub fn new(pipe: PipeWriter, patience: Duration, cancel: &'a Cancel) -> io::Result<Self> {
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            open: true,
            deadline: Instant::now() + patience,
            cancel,
            jammed: false,
        })
    }

    /// What an ended reader cannot take is dropped: how it ended is its own affair.
    pub fn send(&mut self, mut bytes: &[u8]) -> Result<(), OutOfTime> {
        let Some(mut pipe) = self.pipe.as_ref() else { return Ok(()) };
        while self.open && !bytes.is_empty() {
            match pipe.write(bytes) {
                Ok(length) => (bytes, self.jammed) = (&bytes[length..], false),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.jammed = true;
                    wait_for_room(pipe);
                    if Instant::now() >= self.deadline || self.cancel.is_requested() {
                        self.open = false;
                        return Err(OutOfTime);
                    }
                }
                Err(_) => self.open = false,
            }
        }
        Ok(())
    }

    /// The reader sees the end of its input.
    pub fn close(&mut self) {
        self.pipe = None;
    }

    /// Whether the pipe was full when it was last tried.
    pub fn is_jammed(&self) -> bool {
        self.jammed
    }
}

#[cfg(unix)]
fn wait_for_room(pipe: &PipeWriter) {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let moment = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    // The next write tells the outcome.
    let _ = poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&moment));
}

/// Elsewhere a write waits by itself, until the reader's own limits end it.
#[cfg(not(unix))]
fn wait_for_room(_: &PipeWriter) {}
