//! The limits that the judge itself was started under, which it cannot lift for a program.

use super::{Ending, Exceeded, Outcome};
use crate::error::{Error, Result};
use crate::model::units::show_size;
use crate::text::contains_any;

// What runtimes and compilers say when they meet one.
const NO_MEMORY: [&str; 14] = [
    "Cannot allocate memory",
    "out of memory",
    "OutOfMemory",
    "MemoryError",
    "bad_alloc",
    "memory allocation of",
    "memory exhausted",
    "Could not reserve",
    "Could not allocate",
    "insufficient memory",
    "os::commit_memory",
    "Not enough space",
    "ailed to reserve",
    "failed to map segment",
];
const NO_TASK: [&str; 6] = [
    "Resource temporarily unavailable",
    "EAGAIN",
    "Cannot fork",
    "can't start new thread",
    "create native thread",
    "failed to create new OS thread",
];
const NO_FILE: [&str; 3] = ["Too many open files", "too many open files", "EMFILE"];
const TOO_LARGE: [&str; 5] =
    ["File size limit exceeded", "File too large", "file too large", "EFBIG", "SIGXFSZ"];

#[derive(Clone, Copy, Debug)]
pub enum Ulimit {
    FileSize,
    CpuTime,
    AddressSpace,
    Data,
    Processes,
    OpenFiles,
    Stack,
}

impl Ulimit {
    pub const ALL: [Self; 7] = [
        Self::FileSize,
        Self::CpuTime,
        Self::AddressSpace,
        Self::Data,
        Self::Processes,
        Self::OpenFiles,
        Self::Stack,
    ];

    /// The most that a program can get; `None` if that is unlimited.
    pub fn ceiling(self) -> Option<u64> {
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Resource, geteuid, getrlimit};
            match self {
                // The runner sets these anew, up to their hard limits.
                Self::FileSize => getrlimit(Resource::Fsize).maximum,
                Self::CpuTime => getrlimit(Resource::Cpu).maximum,
                Self::Processes => {
                    getrlimit(Resource::Nproc).maximum.filter(|_| !geteuid().is_root())
                }
                Self::OpenFiles => getrlimit(Resource::Nofile).maximum,
                Self::Stack => getrlimit(Resource::Stack).maximum,
                // Programs inherit these.
                Self::AddressSpace => getrlimit(Resource::As).current,
                Self::Data => getrlimit(Resource::Data).current,
            }
        }
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Fails if this limit could be why the run failed.
    pub(super) fn require_innocent(self, outcome: &Outcome, said: &str) -> Result<()> {
        match self.ceiling() {
            Some(ceiling) if self.explains(ceiling, outcome, said) => Err(self.blamed(ceiling)),
            _ => Ok(()),
        }
    }

    fn explains(self, ceiling: u64, outcome: &Outcome, said: &str) -> bool {
        let (usage, limits) = (&outcome.usage, &outcome.conditions.limits);
        let is_signal = matches!(usage.ending, Ending::Signaled(_));
        let is_segfault = usage.ending == Ending::SEGMENTATION_FAULT;
        match self {
            Self::FileSize => {
                ceiling < limits.scratch
                    && matches!(usage.exceeded, None | Some(Exceeded::Scratch))
                    && (usage.ending == Ending::FILE_TOO_LARGE
                        || contains_any(said, &TOO_LARGE)
                        || outcome.used_scratch())
            }
            _ if usage.exceeded.is_some() => false,
            // The kernel kills by a count of clock ticks. That runs a little ahead of the time that
            // it reports, and on a busy machine far ahead.
            Self::CpuTime => {
                let is_killed = usage.ending == Ending::KILL;
                let counted = if is_killed { usage.cpu.max(usage.wall) } else { usage.cpu };
                counted.as_secs_f64() > ceiling as f64 * 0.9 && !usage.succeeded()
            }
            // Runtimes reserve far more than they use, so no such limit is surely enough.
            Self::AddressSpace | Self::Data => {
                is_segfault || contains_any(said, &NO_MEMORY) || contains_any(said, &NO_TASK)
            }
            // It counts the user's other processes too.
            Self::Processes => {
                ceiling < super::tasks_on_machine() + limits.processes
                    && (contains_any(said, &NO_TASK) || (ceiling < limits.processes && is_signal))
            }
            Self::OpenFiles => {
                ceiling < limits.open_files && (is_segfault || contains_any(said, &NO_FILE))
            }
            Self::Stack => ceiling < limits.memory && is_signal && usage.memory > ceiling / 10 * 9,
        }
    }

    fn blamed(self, ceiling: u64) -> Error {
        let (flag, amount) = match self {
            Self::FileSize => ('f', format!("files of {}", show_size(ceiling))),
            Self::CpuTime => ('t', format!("{ceiling} s of CPU time")),
            Self::AddressSpace => ('v', format!("{} of address space", show_size(ceiling))),
            Self::Data => ('d', format!("{} of data", show_size(ceiling))),
            Self::Processes => ('u', format!("{ceiling} processes")),
            Self::OpenFiles => ('n', format!("{ceiling} open files")),
            Self::Stack => ('s', format!("a stack of {}", show_size(ceiling))),
        };
        Error::new(format!("`ulimit -{flag}` allows only {amount}, which may be why it failed"))
            .help(format!("use a shell in which `ulimit -{flag}` is higher, or unlimited"))
    }
}
