//! One run of a program in its runtime, as the worker sees it.

use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{LONGEST_REPLY, WarmBackend, move_all};
use crate::error::{Error, Result};
use crate::model::units::KIB;
use crate::process::linux::child;
use crate::process::linux::pace::SAMPLE_EVERY;
use crate::process::linux::wire::{self, Order};
use crate::process::{Budget, Capture, Child, Ended, Ending, Measurements};

/// A lap that is no longer wanted gets this long to finish, which is cheaper than a new runtime.
const GRACE: Duration = Duration::from_millis(50);

/// If the runtime ends instead of replying, it counts as killed.
pub struct Lap<'a> {
    backend: &'a mut WarmBackend,
    scratch: PathBuf,
    started: Instant,
    budget: Budget,
    /// Whether the supervisor has been told to measure it, as it does any run that lasts.
    is_watched: bool,
    is_reusable: bool,
    ended: Option<Ended>,
    captured: Capture,
}

impl<'a> Lap<'a> {
    pub fn new(backend: &'a mut WarmBackend, scratch: &Path, budget: Budget) -> Self {
        Self {
            backend,
            scratch: scratch.to_owned(),
            started: Instant::now(),
            budget,
            is_watched: false,
            is_reusable: false,
            ended: None,
            captured: Capture::default(),
        }
    }

    fn wait(&mut self) -> io::Result<()> {
        let WarmBackend { backend, runtime: Some(runtime), .. } = &mut *self.backend else {
            return Ok(());
        };
        let [stdout, stderr, replies] = [&runtime.stdout, &runtime.stderr, &runtime.replies]
            .map(|it| it.as_ref().map(AsFd::as_fd));
        let files = [Some(backend.process.channel.as_fd()), replies, stderr, stdout];
        let [has_ended, has_reply, has_stderr, _] = wire::wait(files, SAMPLE_EVERY)?;
        if has_stderr || has_reply {
            child::drain(&mut runtime.stderr, &mut self.captured)?;
        }
        let mut reply = [0; LONGEST_REPLY];
        let length = if has_reply { child::read(&mut runtime.replies, &mut reply)? } else { 0 };
        match parse_reply(&reply[..length]) {
            Some([code, peak_kib, is_reusable])
                if move_all(self.backend.home.path(), &self.scratch).is_ok() =>
            {
                self.is_reusable = is_reusable == 1;
                self.end(Ending::Exited(code as i32), u64::from(peak_kib) * KIB);
            }
            _ if has_ended || length > 0 => self.abandon(),
            _ => {}
        }
        Ok(())
    }

    fn keep_time(&mut self) {
        let elapsed = self.started.elapsed();
        if elapsed > self.budget.wall {
            self.abandon();
        } else if elapsed >= SAMPLE_EVERY && !self.is_watched {
            self.is_watched = true;
            self.backend.tell(Order::Watch(self.budget.cutoff));
        }
    }

    fn end(&mut self, ending: Ending, memory: u64) {
        let measured = Measurements { memory, ..Measurements::default() };
        self.ended = Some(Ended { ending, wall: self.started.elapsed(), measured });
    }

    fn abandon(&mut self) {
        self.backend.end_runtime();
        self.end(Ending::KILL, 0);
    }
}

/// The exit code, the peak memory in KiB, and 1 if the runtime can take another order.
fn parse_reply(reply: &[u8]) -> Option<[u32; 3]> {
    let words = str::from_utf8(reply).ok()?.strip_suffix('\n')?.split(' ');
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Child for Lap<'_> {
    fn read_output(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        if self.ended.is_none() {
            self.keep_time();
        }
        let Some(runtime) = &mut self.backend.runtime else { return Ok(Some(0)) };
        match child::read(&mut runtime.stdout, buffer)? {
            0 if self.ended.is_some() => Ok(Some(0)),
            0 => self.wait().map(|()| None),
            length => Ok(Some(length)),
        }
    }

    fn stop(&mut self) {
        if self.started.elapsed() > GRACE {
            self.abandon();
        }
    }

    fn stderr(&self) -> &Capture {
        &self.captured
    }

    fn ended(&self) -> Result<Ended> {
        self.ended.ok_or_else(|| Error::new("the program has not ended"))
    }
}

impl Drop for Lap<'_> {
    fn drop(&mut self) {
        if !self.is_reusable {
            self.backend.end_runtime();
        } else if self.is_watched {
            self.backend.tell(Order::Rest);
        }
    }
}
