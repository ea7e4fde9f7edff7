//! What the commands that run programs have in common.

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use super::args::MachineArgs;
use super::console::Console;
use crate::cache::Cache;
use crate::config::Workspace;
use crate::files;
use crate::grade::Grader;
use crate::model::units::show_size;
use crate::model::{Isolation, Limits, RunnerKind, SandboxMode, advice};
use crate::problem::Entry;
use crate::process::{self, Access, Host, Options};

pub struct Session {
    pub workspace: Workspace,
    pub cache: Cache,
    pub host: Host,
    jobs: usize,
}

impl Session {
    pub fn open(context: &Context, machine: &MachineArgs, language: Option<&str>) -> Result<Self> {
        let mut workspace = Workspace::find(files::current_dir())?;
        let landlock_cap = match std::env::var("JUDGE_LANDLOCK_ABI").unwrap_or_default().as_str() {
            "" => u8::MAX,
            text => text.parse().map_err(|_| {
                advice(
                    format!("JUDGE_LANDLOCK_ABI is `{text}`"),
                    "set it to a number such as 4, or 0 for none",
                )
            })?,
        };
        let options = Options { sandbox: machine.sandbox, runner: workspace.runner, landlock_cap };
        let host = Host::new(options, context.spare.take())?;
        language.into_iter().try_for_each(|name| workspace.prefer_language(name))?;
        let jobs = machine.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        );
        Ok(Self { workspace, cache: Cache::locate()?, host, jobs })
    }

    /// The protections in force. What is missing is a warning, or with `require` an error.
    pub fn isolation(&self, console: &Console) -> Result<Isolation> {
        let isolation = self.host.isolation()?;
        if let Some(ceiling) = process::stack_ceiling().filter(|&it| it < Limits::DEFAULT.memory) {
            console.warning(&format!("stacks are limited to {} here, so a deep recursion will crash\n  help: use a shell in which `ulimit -Hs` is unlimited", show_size(ceiling)));
        }
        let open: Vec<_> =
            isolation.missing.iter().map(|protection| protection.prevents()).collect();
        let gap = match isolation.runner {
            RunnerKind::Portable => {
                "the portable runner enforces wall time and output limits only, and has no sandbox"
                    .to_owned()
            }
            RunnerKind::Linux => format!(
                "the sandbox is incomplete on this system: a submission can {}",
                open.join("; ")
            ),
        };
        match isolation.mode {
            _ if open.is_empty() => {}
            SandboxMode::Require => {
                return Err(advice(format!("--sandbox require: {gap}"), remedy(&isolation)));
            }
            SandboxMode::Off if isolation.runner == RunnerKind::Linux => {}
            SandboxMode::Auto | SandboxMode::Off => {
                console.warning(&format!("{gap} (see `judge doctor`)"))
            }
        }
        Ok(isolation)
    }

    /// Programs cannot read `problems`, `submitted` or the workspace, wherever those lie.
    pub fn grader(
        &self,
        isolation: &Isolation,
        problems: &[Entry],
        submitted: &[PathBuf],
    ) -> Grader<'_> {
        let problems = problems.iter().flat_map(Entry::places);
        let folders = submitted
            .iter()
            .map(|path| path.parent().filter(|_| !path.is_dir()).unwrap_or(path).to_owned());
        let own = [self.workspace.root.clone(), self.cache.root().to_owned()];
        let access = Access::new(problems.chain(folders).chain(own));
        Grader::new(&self.workspace, &self.host, &self.cache, access, isolation, self.jobs)
    }
}

/// How to get the protections that are missing.
pub fn remedy(isolation: &Isolation) -> &'static str {
    match isolation {
        Isolation { runner: RunnerKind::Portable, .. } => {
            "use Linux, in a container or a VM if need be, with `runner` and JUDGE_RUNNER left at auto"
        }
        Isolation { landlock_abi: 0, .. } => {
            "use Linux 6.2 or newer with Landlock turned on (the lsm= boot parameter), and a container profile that allows it"
        }
        Isolation { landlock_abi: 1 | 2, .. } => {
            "use Linux 6.2 or newer, where Landlock covers truncation"
        }
        Isolation { seccomp: false, .. } => {
            "use a kernel with seccomp filters, on x86-64, AArch64 or RISC-V"
        }
        _ => {
            "use Linux 6.12 or newer, or run outside the container that holds the seccomp listener"
        }
    }
}
