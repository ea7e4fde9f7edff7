//! A program while it runs.

use std::io::{self, Read};
use std::path::PathBuf;

use super::machine::Conditions;
use super::{Budget, Capture, Child, Measurements, Outcome, RunRequest, Scratch, scratch};
use crate::error::Result;
use crate::files;
use crate::model::{Cancel, Stamp};

/// Reads as the program's standard output, which ends when the program does.
pub struct Running<'a> {
    child: Box<dyn Child + 'a>,
    scratch: &'a mut Scratch,
    scratch_before: Option<Stamp>,
    workdir: Option<PathBuf>,
    budget: Budget,
    cancel: Cancel,
    stopper: Cancel,
    limit_stderr: bool,
    is_solution: bool,
    stdout_bytes: u64,
    blocked: bool,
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

impl<'a> Running<'a> {
    pub(super) fn new(
        child: Box<dyn Child + 'a>,
        scratch: &'a mut Scratch,
        scratch_before: Option<Stamp>,
        request: &RunRequest,
    ) -> Self {
        Self {
            child,
            scratch,
            scratch_before,
            workdir: request.launch.workdir.clone(),
            budget: request.budget,
            cancel: request.cancel.clone(),
            stopper: request.cancel.child(),
            limit_stderr: request.limit_stderr,
            is_solution: request.is_solution,
            stdout_bytes: 0,
            blocked: false,
        }
    }

    /// Like `read`, but gives `None` when nothing came within a short while.
    pub fn read_briefly(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        let measured = self.with_output(Measurements::default());
        if self.budget.must_stop(&measured) || self.stopper.is_requested() {
            self.child.stop();
        }
        let length = self.child.read_output(buffer)?;
        self.stdout_bytes += length.unwrap_or(0) as u64;
        Ok(length)
    }

    pub fn has_closed_output(&self) -> bool {
        self.child.has_closed_output()
    }

    /// Records that its output could not be handed on in time, which ends it.
    pub fn mark_blocked(&mut self) {
        self.blocked = true;
    }

    /// Lets another thread end the program, which unlike cancelling still gives an outcome.
    pub fn stopper(&self) -> Cancel {
        self.stopper.clone()
    }

    /// Waits for the end, and keeps the start and the end of the output.
    pub fn capture(mut self) -> Result<(Outcome, Capture)> {
        let mut stdout = Capture::default();
        files::copy(&mut self, &mut stdout)?;
        Ok((self.finish()?, stdout))
    }

    /// Waits for the end, and discards the output that has not been read.
    pub fn finish(mut self) -> Result<Outcome> {
        files::copy(&mut self, &mut io::sink())?;
        self.cancel.check()?;
        let mut ended = self.child.ended()?;
        ended.measured = self.with_output(ended.measured);
        let stored = self.bytes_left_behind();
        ended.measured.scratch = ended.measured.scratch.max(stored);
        let conditions = Conditions {
            limits: self.budget.limits,
            scratch: self.scratch.path().to_owned(),
            scratch_before: self.scratch_before,
            workdir: self.workdir,
            stored,
            is_solution: self.is_solution,
        };
        let stderr = self.child.stderr().clone();
        Ok(Outcome { usage: self.budget.usage(ended), stderr, conditions })
    }

    /// Output is measured here, where it is read, on every system.
    fn with_output(&self, measured: Measurements) -> Measurements {
        let stderr_bytes = if self.limit_stderr { self.child.stderr().total() } else { 0 };
        Measurements { output: self.stdout_bytes + stderr_bytes, blocked: self.blocked, ..measured }
    }

    fn bytes_left_behind(&mut self) -> u64 {
        let limit = self.budget.limits.scratch;
        let in_workdir = self.workdir.as_ref().map_or(0, |dir| scratch::size(dir, limit));
        self.scratch.end(limit) + in_workdir
    }
}
