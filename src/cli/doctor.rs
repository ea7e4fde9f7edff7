//! `judge doctor`: what this machine offers, and the fix for what it lacks.

use anyhow::Result;
use colored::Colorize;

use super::Context;
use super::args::MachineArgs;
use super::session::{Session, remedy};
use crate::language::Toolchains;
use crate::model::{Finding, Level, Protection, RunnerKind, Status};
use crate::report::findings;
use crate::report::terminal::Verbosity;
use crate::text::pad;

pub fn doctor(context: &Context) -> Result<Status> {
    let (console, session) =
        (&context.console, Session::open(context, &MachineArgs::default(), None)?);
    let tell = |level, label, text: String| {
        console.text(|out| {
            findings::finding(&Finding::new(level, label, text), Verbosity::Normal, out)
        })
    };

    let isolation = session.host.isolation()?;
    let landlock = if isolation.landlock_abi == 0 {
        "no Landlock".to_owned()
    } else {
        format!("Landlock ABI {}", isolation.landlock_abi)
    };
    let seccomp = if isolation.seccomp { "seccomp" } else { "no seccomp" };
    let runner = if isolation.runner == RunnerKind::Linux { "linux" } else { "portable" };
    console.line(format!("{} ({runner} runner, {landlock}, {seccomp})", "Sandbox".bold()));
    for protection in Protection::ALL {
        match isolation.in_force.contains(&protection) {
            true => {
                tell(Level::Good, "ok", format!("a submission cannot {}", protection.prevents()))
            }
            false => tell(
                Level::Warning,
                "missing",
                format!("a submission can {}", protection.prevents()),
            ),
        }
    }
    if !isolation.missing.is_empty() {
        tell(Level::Note, "help", remedy(&isolation).to_owned());
    }

    console.line(format!("\n{}", "Toolchains".bold()));
    let toolchains = Toolchains::new(&session.workspace, None);
    let mut languages: Vec<_> = session.workspace.languages().iter().collect();
    languages.sort_by_key(|language| &language.name);
    for language in languages {
        let name = pad(&language.name, 11);
        match toolchains.of(language) {
            Ok(found) => {
                let version = found.version.lines().next().unwrap_or_default();
                tell(
                    Level::Good,
                    "ok",
                    format!("{name} {}  {version}", found.program.display()).trim_end().to_owned(),
                );
            }
            Err(error) => tell(
                Level::Warning,
                "missing",
                format!("{name} {}", format!("{error:#}").replace("\n  ", "\n            ")),
            ),
        }
        context.cancel.check()?;
    }

    console.line(format!("\n{}", "Folders".bold()));
    tell(Level::Note, "workspace", session.workspace.root.display().to_string());
    match session.cache.draft() {
        Ok(_) => tell(Level::Note, "cache", session.cache.root().display().to_string()),
        Err(error) => tell(Level::Warning, "cache", format!("{error:#}")),
    }
    Ok(Status::Passed)
}
