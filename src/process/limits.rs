//! The one place that decides whether a run has broken a limit. Each system only measures.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Ended, Usage};
use crate::model::Limits;

/// How many times its wall limit a run may be excused for waiting on a busy machine.
const MOST_QUEUEING: u32 = 8;
/// Where others are seen to be the cause, it is excused for this long at least.
const MOST_CROWDING: Duration = Duration::from_secs(60);

/// What a run has used so far. What a system cannot measure stays at zero, and breaks no limit.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Measurements {
    /// Of the whole process tree.
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The main thread's share of that, if it was looked at.
    pub stack: u64,
    /// The most processes and threads at once.
    pub processes: u64,
    /// The most bytes in its files at once.
    pub scratch: u64,
    pub output: u64,
    /// How long after its start it was last seen running.
    pub seen_running: Duration,
    /// How much of that the judge was suspended, as by Ctrl-Z, and read no output.
    pub suspended: Duration,
    /// The longest that a thread which is still there was ready to run, and had no processor.
    pub queued: Duration,
    /// How long some part of it was ready to run while others could fill every processor. This
    /// covers the children that have ended.
    pub crowded: Duration,
    /// Whether its output could not be handed on before its wall time was up.
    pub blocked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exceeded {
    Output,
    Scratch,
    Memory,
    Processes,
    Cpu,
    Wall,
}

/// The limits of one run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    pub limits: Limits,
    /// The CPU time at which it is ended. Past the limit, this shows how close it was.
    pub cutoff: Duration,
    pub wall: Duration,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, cutoff: limits.time, wall: limits.wall() }
    }

    /// Whether a program that is still running must be ended now.
    pub(super) fn must_stop(&self, measured: &Measurements) -> bool {
        self.exceeded(measured, self.cutoff).is_some()
    }

    pub(super) fn usage(&self, ended: Ended) -> Usage {
        let Ended { ending, wall, measured } = ended;
        let exceeded = self.exceeded(&measured, self.limits.time);
        Usage {
            ending,
            exceeded,
            queued: measured.queued.max(measured.crowded),
            starved: exceeded == Some(Exceeded::Wall)
                && !measured.blocked
                && measured.seen_running <= self.wall + measured.suspended + measured.crowded,
            cpu: measured.cpu,
            wall,
            memory: measured.memory,
            deep_stack: measured.memory > self.limits.memory
                && measured.stack > self.limits.memory / 2,
        }
    }

    /// Of several limits that are broken, the first here counts.
    fn exceeded(&self, measured: &Measurements, cpu_limit: Duration) -> Option<Exceeded> {
        let limits = &self.limits;
        let most = self.wall * MOST_QUEUEING;
        let waited = measured.queued.min(most).max(measured.crowded.min(most.max(MOST_CROWDING)));
        let excused = measured.suspended + waited;
        if measured.output > limits.output {
            Some(Exceeded::Output)
        } else if measured.scratch > limits.scratch {
            Some(Exceeded::Scratch)
        } else if measured.memory > limits.memory {
            Some(Exceeded::Memory)
        } else if measured.processes > limits.processes {
            Some(Exceeded::Processes)
        } else if measured.cpu > cpu_limit {
            Some(Exceeded::Cpu)
        } else if measured.blocked || measured.seen_running > self.wall + excused {
            Some(Exceeded::Wall)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::process::Ending;

    const SECOND: Duration = Duration::from_secs(1);
    const LIMITS: Limits = Limits { time: SECOND, ..Limits::DEFAULT };

    fn exceeded(budget: Budget, measured: Measurements) -> Option<Exceeded> {
        budget.usage(Ended { ending: Ending::Exited(0), wall: SECOND, measured }).exceeded
    }

    #[test]
    fn a_limit_may_be_reached_and_the_first_that_is_passed_counts() {
        let mut measured = Measurements {
            cpu: LIMITS.time,
            memory: LIMITS.memory,
            processes: LIMITS.processes,
            scratch: LIMITS.scratch,
            output: LIMITS.output,
            seen_running: LIMITS.wall(),
            ..Measurements::default()
        };
        let verdict = |measured| exceeded(Budget::new(LIMITS), measured);
        assert_eq!(verdict(measured), None);
        measured.seen_running += SECOND;
        assert_eq!(verdict(measured), Some(Exceeded::Wall));
        measured.cpu = 2 * SECOND;
        assert_eq!(verdict(measured), Some(Exceeded::Cpu));
        measured.processes += 1;
        assert_eq!(verdict(measured), Some(Exceeded::Processes));
        measured.memory += 1;
        assert_eq!(verdict(measured), Some(Exceeded::Memory));
        measured.scratch += 1;
        assert_eq!(verdict(measured), Some(Exceeded::Scratch));
        measured.output += 1;
        assert_eq!(verdict(measured), Some(Exceeded::Output));
    }

    #[test]
    fn a_run_goes_on_to_its_cutoff_and_is_judged_by_its_limit() {
        let budget = Budget { cutoff: 3 * SECOND, ..Budget::new(LIMITS) };
        let measured = Measurements { cpu: 2 * SECOND, ..Measurements::default() };
        assert!(!budget.must_stop(&measured));
        assert_eq!(exceeded(budget, measured), Some(Exceeded::Cpu));
    }

    #[test]
    fn waiting_for_a_processor_is_excused_but_not_for_ever() {
        let budget = Budget::new(LIMITS);
        let queued_for = |queued| Measurements {
            seen_running: queued + SECOND,
            queued,
            ..Measurements::default()
        };
        assert!(!budget.must_stop(&queued_for(budget.wall * 8)));
        assert!(budget.must_stop(&queued_for(budget.wall * 9)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_busy_machine_neither_fails_a_program_nor_passes_one(
            own_ms in 0u64..6000,
            crowded_ms in 0u64..100_000,
        ) {
            let [own, crowded] = [own_ms, crowded_ms].map(Duration::from_millis);
            let measured =
                Measurements { seen_running: own + crowded, crowded, ..Measurements::default() };
            let usage = Budget::new(LIMITS).usage(Ended { ending: Ending::KILL, wall: own, measured });
            let is_blamed = usage.exceeded.is_some() && !usage.starved;
            prop_assert_eq!(is_blamed, own > LIMITS.wall());
        }
    }
}
