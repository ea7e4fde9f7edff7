//! The workspace and its settings.

mod language;
mod parse;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};

use crate::files;
use crate::model::{Limits, RunnerChoice};
pub use language::{Command, FunctionSupport, Language, Languages, Pattern};
pub use parse::{fill_constants, read_text, read_toml, read_yaml, read_yaml_with};
use settings::WorkspaceSettings;
pub use settings::{CompareSettings, LimitSettings, ProblemSettings};

pub const WORKSPACE_FILE: &str = "judge.toml";

pub struct Workspace {
    pub root: PathBuf,
    pub limits: LimitSettings,
    pub compare: CompareSettings,
    pub build_limits: Limits,
    pub runner: RunnerChoice,
    languages: OnceLock<Languages>,
}

impl Workspace {
    /// The nearest folder with a judge.toml, from `start` upward, or else `start` itself.
    pub fn find(start: &Path) -> Result<Self> {
        let file = start.ancestors().map(|dir| dir.join(WORKSPACE_FILE)).find(|file| file.exists());
        let root = file.as_deref().and_then(Path::parent).unwrap_or(start).to_owned();
        let settings: WorkspaceSettings =
            file.as_deref().map(read_toml).transpose()?.unwrap_or_default();
        let languages = match file.as_deref().filter(|_| !settings.languages.is_empty()) {
            Some(file) => Languages::extended(file)?.into(),
            None => OnceLock::new(),
        };
        let runner = match std::env::var("JUDGE_RUNNER").unwrap_or_default().as_str() {
            "" => settings.runner,
            "auto" => RunnerChoice::Auto,
            "portable" => RunnerChoice::Portable,
            other => bail!("JUDGE_RUNNER is `{other}`\n  help: set it to auto or portable"),
        };
        let compare = settings.compare.located(&root.join(WORKSPACE_FILE))?;
        let build_limits = settings.build.apply(Limits::BUILD);
        Ok(Self { root, limits: settings.limits, compare, build_limits, runner, languages })
    }

    /// The built-in table is read when it is first needed, which lets the runner start sooner.
    pub fn languages(&self) -> &Languages {
        self.languages.get_or_init(Languages::built_in)
    }

    pub fn prefer_language(&mut self, name: &str) -> Result<()> {
        let mut languages = self.languages.take().unwrap_or_else(Languages::built_in);
        languages.prefer(name)?;
        self.languages = languages.into();
        Ok(())
    }

    pub fn problems_dir(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn submissions_dir(&self) -> PathBuf {
        self.root.join("submissions")
    }

    /// `path` by way of the root, if it reaches the workspace through a symbolic link.
    pub fn through_root(&self, path: &Path) -> PathBuf {
        let mut links = path.ancestors().filter(|_| !path.starts_with(&self.root));
        let inside = links
            .find(|dir| files::real(dir) == self.root)
            .and_then(|dir| path.strip_prefix(dir).ok());
        inside.map_or_else(|| path.to_owned(), |inside| self.root.iter().chain(inside).collect())
    }

    /// `path` below the root when it is inside the workspace, and whole otherwise.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let inside = |path: &Path| path.strip_prefix(&self.root).map(Path::to_owned).ok();
        inside(path).or_else(|| inside(&files::real(path))).unwrap_or_else(|| path.to_owned())
    }
}
