use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::{GIB, MIB};

/// What one run may use. Every limit covers the whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes on standard output, and for some runs on standard error.
    pub output: u64,
    /// Processes and threads alive at once.
    pub processes: u64,
    /// Bytes in the scratch folder.
    pub scratch: u64,
    /// Open files of each process.
    pub open_files: u64,
}

/// What a problem says of the builds of its solutions. The workspace decides the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildLimits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

impl BuildLimits {
    pub fn apply(self, base: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(base.time),
            memory: self.memory.unwrap_or(base.memory),
            ..base
        }
    }
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(2),
        memory: 512 * MIB,
        output: 64 * MIB,
        processes: 128,
        scratch: 64 * MIB,
        open_files: 256,
    };

    pub const BUILD: Self = Self {
        time: Duration::from_secs(30),
        memory: 2 * GIB,
        output: 4 * MIB,
        processes: 512,
        scratch: 512 * MIB,
        open_files: 1024,
    };

    /// For checkers, interactors, generators and validators.
    pub const TOOL: Self = Self {
        time: Duration::from_secs(10),
        memory: 2 * GIB,
        output: GIB,
        scratch: 256 * MIB,
        ..Self::DEFAULT
    };

    pub fn with_more_time(self, factor: f64, extra: Duration) -> Self {
        Self { time: self.time.mul_f64(factor) + extra, ..self }
    }

    pub fn with_more_memory(self, factor: f64, extra: u64) -> Self {
        Self { memory: (self.memory as f64 * factor) as u64 + extra, ..self }
    }

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
