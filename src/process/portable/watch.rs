//! Keeps a process tree to its limits, by looking at it every few milliseconds.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use crate::process::{Budget, Ended, Ending, Measurements, RunRequest, scratch};

const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Long enough for Windows, whose CPU clocks tick every 16 ms.
const WINDOW: Duration = Duration::from_millis(250);
/// A tree that uses this much CPU time in a window wants to run, and is not asleep.
const AWAKE: Duration = Duration::from_millis(10);

/// What a program is allowed, and where.
#[derive(Serialize, Deserialize)]
pub struct Terms {
    pub budget: Budget,
    pub stack_limit: u64,
    #[serde(skip)]
    pub scratch: PathBuf,
    #[serde(skip)]
    pub workdir: Option<PathBuf>,
}

impl Terms {
    pub fn of(request: &RunRequest, scratch: &Path) -> Self {
        Self {
            budget: request.budget,
            stack_limit: request.launch.stack_limit.unwrap_or(request.budget.limits.memory),
            scratch: scratch.to_owned(),
            workdir: request.launch.workdir.clone(),
        }
    }

    pub fn start_dir(&self) -> &Path {
        self.workdir.as_deref().unwrap_or(&self.scratch)
    }

    fn stored(&self) -> u64 {
        let size = |dir: &PathBuf| scratch::size(dir, self.budget.limits.scratch);
        self.workdir.iter().chain([&self.scratch]).map(size).sum()
    }
}

/// What a tree has used so far.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub processes: u64,
}

/// A program with all its descendants, as a system knows them.
pub trait Tree {
    fn sample(&mut self) -> Sample;
    /// Whether the judge has asked for its end, or has gone.
    fn is_unwanted(&mut self) -> bool;
    /// Whether the judge is stopped, as by Ctrl-Z, and reads no output.
    fn is_judge_suspended(&mut self) -> bool {
        false
    }
    /// Ends what still runs. `is_reaped` says that the main process has been waited for.
    fn end(&mut self, is_reaped: bool);
    /// The system's own account, once the main process has been waited for.
    fn total(&mut self) -> Sample;
    fn ending(status: ExitStatus) -> Ending;
}

pub fn watch<T: Tree>(main: &mut Child, tree: &mut T, terms: &Terms) -> io::Result<Ended> {
    let started = Instant::now();
    let mut clock = Clock::default();
    let mut measured = Measurements::default();
    let own_end = loop {
        match main.wait_timeout(SAMPLE_EVERY) {
            Ok(None) => {}
            ended => break ended,
        }
        // Read first, so that a slow sample is not taken for time that the program was running.
        let now = started.elapsed();
        record(tree.sample(), &mut measured);
        measured.scratch = measured.scratch.max(terms.stored());
        clock.advance(now, tree.is_judge_suspended(), &mut measured);
        if terms.budget.must_stop(&measured) || tree.is_unwanted() {
            break Ok(None);
        }
    };
    let wall = started.elapsed();
    tree.end(matches!(own_end, Ok(Some(_))));
    let ending = own_end?.map_or(Ending::KILL, T::ending);
    main.wait()?;
    record(tree.total(), &mut measured);
    if ending == Ending::FILE_TOO_LARGE {
        measured.scratch = measured.scratch.max(terms.budget.limits.scratch + 1);
    }
    Ok(Ended { ending, wall, measured })
}

fn record(sample: Sample, measured: &mut Measurements) {
    measured.cpu = measured.cpu.max(sample.cpu);
    measured.memory = measured.memory.max(sample.memory);
    measured.processes = measured.processes.max(sample.processes);
}

/// These systems do not say how long a program waited for a processor. So one that is awake is
/// taken to have waited whenever it did not run, which leaves its CPU time to decide.
#[derive(Default)]
struct Clock {
    window_start: Duration,
    cpu_before: Duration,
}

impl Clock {
    fn advance(&mut self, now: Duration, is_suspended: bool, measured: &mut Measurements) {
        if is_suspended {
            measured.suspended += now - measured.seen_running;
        }
        measured.seen_running = now;
        let (passed, used) = (now - self.window_start, measured.cpu - self.cpu_before);
        if passed >= WINDOW {
            if used >= AWAKE {
                measured.queued += passed.saturating_sub(used);
            }
            *self = Self { window_start: now, cpu_before: measured.cpu };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Limits;

    /// When a program that gets this share of a processor is ended, under a limit of 1 s.
    fn lifetime(share: f64) -> Duration {
        let budget = Budget::new(Limits { time: Duration::from_secs(1), ..Limits::DEFAULT });
        let (mut clock, mut measured) = (Clock::default(), Measurements::default());
        while !budget.must_stop(&measured) {
            let now = measured.seen_running + SAMPLE_EVERY;
            measured.cpu = now.mul_f64(share);
            clock.advance(now, false, &mut measured);
        }
        measured.seen_running
    }

    #[test]
    fn a_program_on_a_busy_machine_gets_its_cpu_time_and_a_sleeper_no_more_than_its_wall_time() {
        assert_eq!(lifetime(0.1).as_secs(), 10);
        assert_eq!(lifetime(0.001).as_secs(), 3);
    }
}
