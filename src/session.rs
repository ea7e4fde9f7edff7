//! What a command that runs programs needs: the workspace, the cache and this machine's runners.

use std::path::PathBuf;

use crate::cache::Cache;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::files;
use crate::grade::Grader;
use crate::model::units::show_size;
use crate::model::{Event, Isolation, Library, Limits, RunnerKind, SandboxMode};
use crate::problem::{Catalog, ProblemFolder};
use crate::process::{Access, EarlySupervisor, Host, HostOptions, Ulimit};

#[derive(Default)]
pub struct SessionOptions<'a> {
    pub sandbox: SandboxMode,
    /// How many programs run at once; by default, the number of cores.
    pub workers: Option<usize>,
    /// The language to prefer where several could apply.
    pub language: Option<&'a str>,
}

pub struct Session {
    pub workspace: Workspace,
    pub libraries: Vec<Library>,
    pub cache: Cache,
    pub host: Host,
    pub sandbox: SandboxMode,
    workers: usize,
}

impl Session {
    pub fn open(options: &SessionOptions, early: EarlySupervisor) -> Result<Self> {
        let mut workspace = Workspace::find(files::current_dir())?;
        let sandbox = options.sandbox;
        let host_options = HostOptions {
            sandbox,
            runner: workspace.runner,
            landlock_cap: landlock_cap()?,
            is_warm: false,
        };
        let host = Host::new(host_options, early)?;
        if let Some(language) = options.language {
            workspace.prefer_language(language)?;
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let workers = options.workers.unwrap_or_else(cores);
        Ok(Self {
            workspace,
            libraries: Vec::new(),
            cache: Cache::locate()?,
            host,
            sandbox,
            workers,
        })
    }

    pub fn catalog(&self) -> Result<Catalog<'_>> {
        Catalog::new(&self.workspace, &self.libraries)
    }

    /// A grader whose programs cannot read `problems` or what was `submitted`, wherever those lie.
    /// A protection that this machine lacks is a warning, or with `--sandbox require` an error.
    pub fn grader<'p>(
        &self,
        problems: impl IntoIterator<Item = &'p ProblemFolder>,
        submitted: &[PathBuf],
        emit: &mut dyn FnMut(Event),
    ) -> Result<Grader<'_>> {
        let problems: Vec<_> = problems.into_iter().collect();
        let mut private: Vec<_> = problems.iter().flat_map(|it| it.private_paths()).collect();
        for path in submitted {
            let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
            private.push(folder.to_owned());
        }
        let access = self.access(private);
        let isolation = self.host.isolation()?;
        warn_of_small_stacks(emit);
        check_isolation(&isolation, emit)?;
        if problems.iter().any(|problem| problem.library.is_some()) {
            warn_of_foreign_programs(&self.host.foreign_isolation()?, emit);
        }
        Ok(Grader::new(&self.workspace, &self.host, &self.cache, access, isolation, self.workers))
    }

    /// The workspace and the cache are always private.
    pub fn access(&self, mut private: Vec<PathBuf>) -> Access {
        private.extend([self.workspace.root.clone(), self.cache.root().to_owned()]);
        Access::new(private)
    }
}

fn landlock_cap() -> Result<u8> {
    match std::env::var("JUDGE_LANDLOCK_ABI").unwrap_or_default().as_str() {
        "" => Ok(u8::MAX),
        text => text.parse().map_err(|_| {
            Error::new(format!("JUDGE_LANDLOCK_ABI is `{text}`"))
                .help("set it to a number such as 4, or 0 for none")
        }),
    }
}

fn warn_of_small_stacks(emit: &mut dyn FnMut(Event)) {
    if let Some(ceiling) = Ulimit::Stack.ceiling()
        && ceiling < Limits::DEFAULT.memory
    {
        let cause = format!(
            "stacks are limited to {} here, so a deep recursion will crash",
            show_size(ceiling)
        );
        let warning = Error::new(cause).help("use a shell in which `ulimit -Hs` is unlimited");
        emit(Event::Warning(warning.to_string()));
    }
}

fn warn_of_foreign_programs(isolation: &Isolation, emit: &mut dyn FnMut(Event)) {
    if !isolation.missing.is_empty() {
        let warning = "a library's programs cannot be fully sandboxed here; use only libraries that you trust";
        emit(Event::Warning(warning.to_owned()));
    }
}

fn check_isolation(isolation: &Isolation, emit: &mut dyn FnMut(Event)) -> Result<()> {
    let gap = match (isolation.runner, isolation.mode) {
        _ if isolation.missing.is_empty() => return Ok(()),
        // The user asked for just that.
        (RunnerKind::Linux, SandboxMode::Off) => return Ok(()),
        (RunnerKind::Linux, _) => {
            let open: Vec<_> =
                isolation.missing.iter().map(|protection| protection.prevents()).collect();
            format!(
                "the sandbox is incomplete on this system: a submission can {}",
                open.join("; ")
            )
        }
        (RunnerKind::Portable, SandboxMode::Require) => {
            "the portable runner enforces the limits, and has no sandbox".to_owned()
        }
        // Nothing on this system would mend that, so only `doctor` and the JSON tell of it.
        (RunnerKind::Portable, _) => return Ok(()),
    };
    if isolation.mode == SandboxMode::Require {
        return Err(Error::new(gap).context("--sandbox require").help(isolation.remedy()));
    }
    emit(Event::Warning(format!("{gap} (see `judge doctor`)")));
    Ok(())
}
