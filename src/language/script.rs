//! `#!` scripts: finds the interpreter, and the toolchains that a script is likely to call.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Toolchains;
use super::toolchain::{Toolchain, which};
use crate::config::{Language, Languages};
use crate::error::{Error, Result};
use crate::files;
use crate::model::is_checktestdata;
use crate::process::Access;
use crate::submission::{Shebang, identifiers, interpreter_of};

/// DOMjudge's program, and the one on PyPI.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];

pub struct Interpreter<'a> {
    pub toolchain: Toolchain,
    /// What comes before the script's path.
    pub args: Vec<OsString>,
    /// Whose allowances apply.
    pub language: Option<&'a Language>,
}

impl Interpreter<'_> {
    /// Fails unless it is the system's or a language's. Any other would open a tool of the user's.
    pub fn require_ordinary(&self, script: &Path) -> Result<()> {
        let program = &self.toolchain.program;
        if self.language.is_some() || Access::is_system(program) || is_checktestdata(script) {
            return Ok(());
        }
        let cause = format!("a library may not name the command {}", files::shown(program));
        Err(Error::new(cause)
            .at(files::shown(script))
            .help("to allow it, set it up under [languages] in judge.toml, with `shebangs`"))
    }
}

pub fn interpreter<'a>(
    script: &Path,
    text: &str,
    languages: &'a Languages,
    toolchains: &Toolchains,
) -> Result<Interpreter<'a>> {
    if is_checktestdata(script) {
        return checktestdata(languages, toolchains);
    }
    let Shebang { command, args } =
        Shebang::parse(text).unwrap_or(Shebang { command: "sh".into(), args: Vec::new() });
    let name = files::name_of(&command);
    let language = languages.for_interpreter(&name);
    let on_path = which(name.as_ref());

    let mut toolchain = match language {
        Some(language)
            if command.is_relative() || !command.exists() || on_path.as_ref() == Some(&command) =>
        {
            Toolchain::clone(&*toolchains.of(language)?)
        }
        // A `#!` line is the submission's own text, so it opens up only what is on PATH.
        _ if command.is_absolute() && command.exists() && on_path.as_ref() != Some(&command) => {
            let mut closed = Toolchain::default();
            closed.stamp = files::stamp(&command);
            closed.program = command;
            closed
        }
        _ => Toolchain::around(on_path.ok_or_else(|| {
            let cause = format!("{} needs `{name}`, which is not on PATH", files::shown(script));
            let is_shell = cfg!(windows) && ["sh", "bash"].contains(&name.as_str());
            Error::new(cause).help(if is_shell {
                "Windows has no such shell; run judge in Git Bash, which comes with Git for Windows"
            } else {
                "install it, or correct the script's #! line"
            })
        })?),
    };
    toolchain.path.retain(|dir| !Access::is_system(dir));
    add_mentioned(&mut toolchain, text, languages, toolchains);
    Ok(Interpreter { toolchain, args: args.into_iter().map(OsString::from).collect(), language })
}

fn checktestdata<'a>(languages: &Languages, toolchains: &Toolchains) -> Result<Interpreter<'a>> {
    let program = CHECKTESTDATA.iter().find_map(|name| which(name.as_ref())).ok_or_else(|| {
        Error::new("checktestdata is not on PATH").help("install it: pip install checktestdata")
    })?;
    let is_in_python = interpreter_of(&program).is_some();
    let mut toolchain = Toolchain::around(program);
    if is_in_python {
        toolchain.merge(&*toolchains.of(languages.named("python")?)?);
    }
    Ok(Interpreter { toolchain, args: Vec::new(), language: None })
}

/// A shell script may hand over to python3 or java, wherever they are installed.
pub fn add_mentioned(
    toolchain: &mut Toolchain,
    text: &str,
    languages: &Languages,
    toolchains: &Toolchains,
) {
    let words: Vec<_> = identifiers(text).collect();
    for language in languages.iter() {
        let mut commands =
            language.tool().into_iter().chain(language.run.0.first().map(String::as_str));
        if commands.any(|command| words.contains(&command))
            && let Ok(other) = toolchains.of(language)
        {
            toolchain.merge(&other);
        }
    }
    // The system's folders are searched last in any case, and must not hide a toolchain's own.
    toolchain.path.sort_by_key(|dir: &PathBuf| Access::is_system(dir));
}
