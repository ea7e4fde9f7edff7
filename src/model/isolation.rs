use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    /// Use what the kernel offers, and say what is missing
    #[default]
    Auto,
    /// Exit 2 unless every protection is in force
    Require,
    /// Keep the limits only
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protection {
    Read,
    Write,
    Network,
    Environment,
    Signals,
    Limits,
    Cleanup,
}

impl Protection {
    pub const ALL: [Self; 7] = [
        Self::Read,
        Self::Write,
        Self::Network,
        Self::Environment,
        Self::Signals,
        Self::Limits,
        Self::Cleanup,
    ];

    /// What a program can do when this protection is missing.
    pub fn prevents(self) -> &'static str {
        match self {
            Self::Read => "read answers and your files",
            Self::Write => "change files outside its scratch folder",
            Self::Network => "use the network and local sockets",
            Self::Environment => "see the judge's environment",
            Self::Signals => "signal or trace other processes",
            Self::Limits => "exceed CPU, memory, process and scratch limits",
            Self::Cleanup => "leave processes behind",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunnerKind {
    Linux,
    Portable,
}

/// What was in force for a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Isolation {
    pub mode: SandboxMode,
    pub runner: RunnerKind,
    /// 0 without Landlock.
    pub landlock_abi: u8,
    pub seccomp: bool,
    pub in_force: Vec<Protection>,
    pub missing: Vec<Protection>,
}

impl Isolation {
    /// How to get the protections that are missing.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self { runner: RunnerKind::Portable, .. } => {
                "for code that you do not trust, use Linux, in a container or a VM if need be, with `runner` and JUDGE_RUNNER left at auto"
            }
            Self { landlock_abi: 0, .. } => {
                "use Linux 6.2 or newer with Landlock turned on (the lsm= boot parameter), and a container profile that allows it"
            }
            Self { landlock_abi: 1 | 2, .. } => {
                "use Linux 6.2 or newer, where Landlock covers truncation"
            }
            Self { seccomp: false, .. } => {
                "use a kernel with seccomp filters, on x86-64, AArch64 or RISC-V"
            }
            _ => {
                "use Linux 6.12 or newer, or run outside the container that holds the seccomp listener"
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunnerChoice {
    /// The full runner on Linux, and the portable one elsewhere.
    #[default]
    Auto,
    Portable,
}
