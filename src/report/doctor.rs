//! What a person sees of `judge doctor`.

use std::io::{self, Write};
use std::path::Path;

use colored::Colorize;

use super::findings;
use super::terminal::Verbosity;
use crate::error::{Error, Result};
use crate::language::Toolchain;
use crate::model::{Finding, Isolation, Level, Protection, RunnerKind};
use crate::text::pad;

const NAME_WIDTH: usize = 11;

pub fn heading(title: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{}", title.bold())
}

pub fn sandbox(isolation: &Isolation, out: &mut dyn Write) -> io::Result<()> {
    if isolation.runner == RunnerKind::Portable {
        return no_sandbox(isolation, out);
    }
    let landlock = match isolation.landlock_abi {
        0 => "no Landlock".to_owned(),
        abi => format!("Landlock ABI {abi}"),
    };
    let seccomp = if isolation.seccomp { "seccomp" } else { "no seccomp" };
    writeln!(out, "{} (linux runner, {landlock}, {seccomp})", "Sandbox".bold())?;
    for protection in Protection::ALL {
        let deed = protection.prevents();
        if isolation.in_force.contains(&protection) {
            line(Level::Good, "ok", &format!("a submission cannot {deed}"), out)?;
        } else {
            line(Level::Warning, "missing", &format!("a submission can {deed}"), out)?;
        }
    }
    if !isolation.missing.is_empty() {
        line(Level::Note, "help", isolation.remedy(), out)?;
    }
    Ok(())
}

fn no_sandbox(isolation: &Isolation, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} (portable runner)", "Sandbox".bold())?;
    line(Level::Good, "ok", "limits are enforced, and a program's processes end with it", out)?;
    let gap = "there is no sandbox: a submission can use your files and the network";
    line(Level::Warning, "missing", gap, out)?;
    line(Level::Note, "help", isolation.remedy(), out)
}

pub fn toolchain(
    language: &str,
    found: Result<&Toolchain, &Error>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let name = pad(language, NAME_WIDTH);
    match found {
        Ok(toolchain) => {
            let version = toolchain.version.lines().next().unwrap_or_default();
            let text = format!("{name} {}  {version}", toolchain.program.display());
            line(Level::Good, "ok", text.trim_end(), out)
        }
        Err(error) => {
            let mut text = format!("{name} {}", error.cause);
            for fix in &error.help {
                text += &format!("\n{:NAME_WIDTH$} help: {fix}", "");
            }
            line(Level::Warning, "missing", &text, out)
        }
    }
}

/// `cache` is an error if it cannot be written.
pub fn folders(workspace: &Path, cache: Result<&Path>, out: &mut dyn Write) -> io::Result<()> {
    heading("Folders", out)?;
    line(Level::Note, "workspace", &workspace.display().to_string(), out)?;
    match cache {
        Ok(cache) => line(Level::Note, "cache", &cache.display().to_string(), out),
        Err(error) => line(Level::Warning, "cache", &error.to_string(), out),
    }
}

fn line(level: Level, label: &'static str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    findings::finding(&Finding::new(level, label, text), Verbosity::Normal, out)
}
