//! Tells the machine's failures from a program's.
//!
//! The limits are a promise. Where the machine could not keep it, a run that failed says nothing
//! about the program.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::ulimit::Ulimit;
use super::{Ending, Exceeded, Outcome};
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::{KIB, MIB};
use crate::model::{Limits, Stamp};
use crate::text::contains_any;

/// With less room than this, not even a small file could be written.
const FULL: u64 = 16 * KIB;
/// With more room than this, a complaint of a full disk is only text that the program printed.
const AMPLE: u64 = 512 * MIB;

const DISK_FULL: [&str; 6] = [
    "No space left on device",
    "ENOSPC",
    "Disk quota exceeded",
    // Linkers write through a mapping, where a full disk is a fault.
    "Bus error",
    "SIGBUS",
    "unexpected fault address",
];
/// What a compiler's driver says when one of its stages was killed.
const STAGE_KILLED: [&str; 3] =
    ["Killed signal terminated program", "terminated with signal 9", "signal: 9, SIGKILL"];

/// What a run was promised, and where it could write.
pub(super) struct Conditions {
    pub limits: Limits,
    pub scratch: PathBuf,
    /// The stamp of the scratch folder when the run began.
    pub scratch_before: Option<Stamp>,
    pub workdir: Option<PathBuf>,
    /// The bytes that it left in them.
    pub stored: u64,
    pub is_solution: bool,
}

impl Outcome {
    /// For a run that is about to be blamed: fails if the machine could be the cause. `printed` is
    /// what the program said besides its standard error.
    pub fn require_fair(&self, printed: &str) -> Result<()> {
        let said = format!("{printed}{}", self.stderr.text());
        if self.usage.starved {
            return Err(Error::new("the machine is so busy that the program hardly got to run")
                .help("run the command again when it has less to do"));
        }
        for ulimit in Ulimit::ALL {
            ulimit.require_innocent(self, &said)?;
        }
        if !matches!(self.usage.exceeded, None | Some(Exceeded::Wall | Exceeded::Cpu)) {
            return Ok(());
        }
        let was_killed = self.usage.exceeded.is_none() && self.usage.ending == Ending::KILL;
        if (was_killed || contains_any(&said, &STAGE_KILLED)) && oom_kills() > oom_kills_at_start()
        {
            return Err(Error::new("the machine ran out of memory, and the program was killed")
                .help("give the machine or its container more memory, or lower --jobs"));
        }
        self.require_room(&said)
    }

    /// Whether it is a solution that made or removed a file, and so may have failed to write one.
    pub(super) fn used_scratch(&self) -> bool {
        let Conditions { scratch, scratch_before, stored, is_solution, .. } = &self.conditions;
        *is_solution && (*stored > 0 || files::stamp(scratch) != *scratch_before)
    }

    fn require_room(&self, said: &str) -> Result<()> {
        let Conditions { limits, scratch, workdir, stored, .. } = &self.conditions;
        if !scratch.exists() {
            let cause = format!("the scratch folder {} was removed", files::shown(scratch));
            return Err(Error::new(cause).help("run the command again; TMPDIR moves such folders"));
        }
        let is_short = |dir: &Path| {
            files::room_on_disk(dir).is_some_and(|room| {
                room < FULL
                    || (room < AMPLE && contains_any(said, &DISK_FULL))
                    || (room.saturating_add(*stored) < limits.scratch && self.used_scratch())
            })
        };
        for (dir, setting) in [(workdir.as_ref(), "JUDGE_CACHE_DIR"), (Some(scratch), "TMPDIR")] {
            if let Some(dir) = dir.filter(|dir| is_short(dir)) {
                let parent = files::shown(dir.parent().unwrap_or(dir));
                return Err(Error::new(format!("the disk that holds {parent} is full, or nearly"))
                    .help(format!("free some space there, or set {setting} to another place")));
            }
        }
        Ok(())
    }
}

/// Must be called once before any program runs.
pub(super) fn oom_kills_at_start() -> u64 {
    static AT_START: OnceLock<u64> = OnceLock::new();
    *AT_START.get_or_init(oom_kills)
}

/// How many processes Linux has killed for lack of memory, in the machine or in a container.
fn oom_kills() -> u64 {
    let counters = std::fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
