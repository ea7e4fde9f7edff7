//! What a runner is asked to start.

use std::ffi::OsString;
use std::fs::File;
use std::io::{PipeReader, Seek};
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use super::linux;
use super::{Budget, SYSTEM_PATH, scratch};
use crate::error::Result;
use crate::files;
use crate::model::{Cancel, CaseFile, Data, SandboxMode};

/// Older versions of macOS lack the first.
const LOCALE: &str = if cfg!(not(target_os = "macos")) { "C.UTF-8" } else { "en_US.UTF-8" };
/// By these, Apple's `gcc` and `g++` find the real compiler and its headers.
const XCODE_CHOICES: [&str; 2] = ["DEVELOPER_DIR", "SDKROOT"];

/// How to start a program, and what it may read.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Folders to search for commands, before the system's own.
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// A folder to start in and keep, in place of the scratch folder.
    pub workdir: Option<PathBuf>,
    /// What it finds in its scratch folder.
    pub links: Vec<Link>,
    /// By default, the memory limit.
    pub stack_limit: Option<u64>,
    /// Whether it gets the best sandbox that there is, whatever was chosen for other programs.
    pub is_foreign: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    /// A relative path.
    pub name: PathBuf,
    pub target: PathBuf,
}

impl Link {
    pub(super) fn lay_in(&self, dir: &Path) -> Result<()> {
        let path = dir.join(&self.name);
        files::create_dir(path.parent().unwrap_or(dir))?;
        #[cfg(unix)]
        let laid = std::os::unix::fs::symlink(&self.target, &path);
        #[cfg(not(unix))]
        let laid = std::fs::copy(&self.target, &path).map(drop);
        laid.map_err(|error| files::failed("create", &path, error))
    }
}

/// One run of a program.
#[derive(Clone)]
pub struct RunRequest<'a> {
    pub launch: &'a Launch,
    /// They follow those of the launch.
    pub args: Vec<OsString>,
    /// One more for its environment.
    pub variable: Option<(&'a str, &'a str)>,
    pub budget: Budget,
    /// Whether standard error counts towards the output limit too.
    pub limit_stderr: bool,
    /// Whether it may go on in silence after a write has failed, as solutions do and tools do not.
    pub is_solution: bool,
    /// The name under which it finds a copy of its input in its working folder.
    pub input_file: Option<&'a str>,
    /// It finds copies of these there too.
    pub files: &'a [CaseFile],
    pub cancel: &'a Cancel,
}

impl<'a> RunRequest<'a> {
    pub fn new(launch: &'a Launch, budget: Budget, cancel: &'a Cancel) -> Self {
        Self {
            launch,
            args: Vec::new(),
            variable: None,
            budget,
            limit_stderr: false,
            is_solution: false,
            input_file: None,
            files: &[],
            cancel,
        }
    }

    pub fn with_args(self, args: &[impl Clone + Into<OsString>]) -> Self {
        Self { args: args.iter().cloned().map(Into::into).collect(), ..self }
    }

    /// Returns the room that the copies take.
    pub(super) fn lay_out_files(&self, scratch: &Path) -> Result<u64> {
        let dir = self.launch.workdir.as_deref().unwrap_or(scratch);
        for CaseFile { name, data } in self.files {
            let path = dir.join(name);
            files::create_dir(path.parent().unwrap_or(dir))?;
            // A link to one of the program's data files may have that name.
            files::remove(&path)?;
            data.copy_to(&path, false)?;
        }
        Ok(if self.files.is_empty() { 0 } else { scratch::size(dir, u64::MAX - 1) })
    }

    /// A small fixed environment, or with the sandbox off the judge's own.
    pub(super) fn environment(
        &self,
        scratch: &Path,
        sandbox: SandboxMode,
    ) -> Vec<(OsString, OsString)> {
        let mut path = self.launch.path.clone();
        let mut variables = Vec::new();
        // Windows programs cannot start without much of their environment.
        if sandbox == SandboxMode::Off || cfg!(windows) {
            variables.extend(std::env::vars_os());
            path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        } else {
            variables.extend([("HOME".into(), scratch.into()), ("USER".into(), "judge".into())]);
            // LeakSanitizer traces its own process, which the sandbox forbids.
            variables.push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
            path.extend(SYSTEM_PATH.map(PathBuf::from));
            if cfg!(target_os = "macos") {
                let of_xcode =
                    |(name, _): &(OsString, _)| XCODE_CHOICES.iter().any(|it| name == it);
                variables.extend(std::env::vars_os().filter(of_xcode));
            }
        }
        let mut set = |name: &str, value: OsString| {
            variables.retain(|(other, _)| other != name);
            variables.push((name.into(), value));
        };
        set("PATH", std::env::join_paths(path).unwrap_or_default());
        set("TMPDIR", scratch.into());
        if cfg!(windows) {
            set("TEMP", scratch.into());
            set("TMP", scratch.into());
        }
        set("LC_ALL", LOCALE.into());
        set("ONLINE_JUDGE", "1".into());
        for (name, value) in &self.launch.env {
            set(name, value.clone());
        }
        if let Some((name, value)) = self.variable {
            set(name, value.into());
        }
        variables
    }
}

/// A program's standard input.
pub enum Input {
    File(File),
    Pipe(PipeReader),
}

impl Input {
    pub fn empty() -> Result<Self> {
        Self::written_by(|_| Ok(()))
    }

    pub fn of(data: &Data, clean: bool) -> Result<Self> {
        let mut content = data.open(clean)?;
        Self::written_by(|file| {
            files::copy(&mut content, file).map_err(|error| data.failed_to("copy", error))
        })
    }

    /// Returns the size of the copy. A pipe has nothing to copy.
    pub(super) fn copy_to(&mut self, path: &Path) -> Result<u64> {
        let Self::File(file) = self else { return Ok(0) };
        // A link to one of the program's data files may have that name.
        files::remove(path)?;
        files::spool(file, path)?;
        let size = file.stream_position()?;
        file.rewind()?;
        Ok(size)
    }

    /// A private copy, so that reopening `/dev/stdin` leads to nothing else.
    pub fn written_by(fill: impl FnOnce(&mut File) -> Result<()>) -> Result<Self> {
        #[cfg(target_os = "linux")]
        let mut file = linux::memory_file()?;
        #[cfg(not(target_os = "linux"))]
        let mut file = tempfile::tempfile()?;
        fill(&mut file)?;
        #[cfg(target_os = "linux")]
        linux::seal(&file)?;
        file.rewind()?;
        Ok(Self::File(file))
    }
}
