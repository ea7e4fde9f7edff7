//! Keeps a worker and its supervisor on one processor while a run is short.
//!
//! They take turns, and waking an idle processor for each turn costs more than the turn itself.
//! Programs are never confined: each gets the whole set back before it is executed.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub struct Affinity {
    /// The processors that the judge was given, if that could be told.
    pub all: Option<CpuSet>,
    pinned: Option<usize>,
}

impl Affinity {
    pub fn of_this_thread() -> Self {
        Self { all: sched_getaffinity(None).ok(), pinned: None }
    }

    pub fn processors(&self) -> u64 {
        self.all.map_or(1, |all| all.count().into())
    }

    /// A processor for one more worker: each in turn, from the one that the judge started on.
    pub fn next_home(&self) -> usize {
        static FIRST: LazyLock<usize> = LazyLock::new(sched_getcpu);
        static TURN: AtomicUsize = AtomicUsize::new(0);
        let Some(all) = self.all else { return 0 };
        let turn = TURN.fetch_add(1, Ordering::Relaxed) % (all.count() as usize).max(1);
        let mut given = (0..CpuSet::MAX_CPU)
            .map(|step| (*FIRST + step) % CpuSet::MAX_CPU)
            .filter(|&processor| all.is_set(processor));
        given.nth(turn).unwrap_or(0)
    }

    /// Confines this thread to one processor, or with `None` frees it. Failing only costs time.
    pub fn pin(&mut self, processor: Option<usize>) {
        let Some(mut set) = self.all.filter(|_| self.pinned != processor) else { return };
        if let Some(processor) = processor.filter(|&processor| processor < CpuSet::MAX_CPU) {
            set.clear();
            set.set(processor);
        }
        let _ = sched_setaffinity(None, &set);
        self.pinned = processor;
    }
}

/// Moves a new process off this thread's processor, where it would wait for us to pause.
pub fn send_elsewhere(process: Pid) {
    let Ok(all) = sched_getaffinity(None) else { return };
    let mut others = all;
    others.unset(sched_getcpu().min(CpuSet::MAX_CPU - 1));
    let _ = sched_setaffinity(Some(process), &others);
    let _ = sched_setaffinity(Some(process), &all);
}
