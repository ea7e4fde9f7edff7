//! The workspace and its settings.

mod command;
mod constants;
mod language;
mod languages;
mod library;
mod pattern;
mod settings;
mod toml_file;
mod toml_value;
mod yaml_file;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::model::units::MIB;
use crate::model::{Limits, RunnerChoice};
use crate::{files, text};
pub use command::CommandTemplate;
pub use constants::{Constants, fill_constants};
pub use language::{DebugBuild, FunctionSupport, Language, Runtime, Variant};
pub use languages::Languages;
pub use library::{LibraryChoice, LibraryPlace};
pub use pattern::Pattern;
use settings::WorkspaceSettings;
pub use settings::{CompareSettings, FileSettings, LimitSettings, ProblemSettings};
pub use toml_file::read_toml;
pub use yaml_file::{read_yaml, read_yaml_with};

pub const WORKSPACE_FILE: &str = "judge.toml";
const LARGEST_SETTINGS_FILE: u64 = MIB;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&files::read(path, LARGEST_SETTINGS_FILE)?))
}

pub struct Workspace {
    pub root: PathBuf,
    pub limits: LimitSettings,
    pub compare: CompareSettings,
    pub build_limits: Limits,
    pub runner: RunnerChoice,
    pub libraries: Vec<LibraryChoice>,
    /// Folders, and patterns of names.
    pub starter: Vec<String>,
    languages: OnceLock<Languages>,
}

impl Workspace {
    /// The nearest folder with a judge.toml, from `start` upward, or else `start` itself.
    pub fn find(start: &Path) -> Result<Self> {
        let found = start.ancestors().find(|dir| dir.join(WORKSPACE_FILE).exists());
        let root = found.unwrap_or(start).to_owned();
        let file = root.join(WORKSPACE_FILE);
        let settings: WorkspaceSettings =
            if found.is_some() { read_toml(&file)? } else { WorkspaceSettings::default() };
        let languages = if settings.languages.is_empty() {
            OnceLock::new()
        } else {
            Languages::extended(&file)?.into()
        };
        let runner = match std::env::var("JUDGE_RUNNER").unwrap_or_default().as_str() {
            "" => settings.runner,
            "auto" => RunnerChoice::Auto,
            "portable" => RunnerChoice::Portable,
            other => {
                let error = Error::new(format!("JUDGE_RUNNER is `{other}`"));
                return Err(error.help("set it to auto or portable"));
            }
        };
        let compare = settings.compare.located(&file)?;
        let build_limits = settings.build.apply(Limits::BUILD);
        let libraries = (settings.library.into_iter())
            .map(|library| library.choice(&root).map_err(|error| error.at(files::shown(&file))))
            .collect::<Result<_>>()?;
        let (limits, starter) = (settings.limits, settings.starter);
        Ok(Self { root, limits, compare, build_limits, runner, libraries, starter, languages })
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

    /// `paths` made absolute, or submissions/ if there are none.
    pub fn paths_or_submissions(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        if paths.is_empty() {
            vec![self.submissions_dir()]
        } else {
            paths.iter().map(|path| files::absolute(path)).collect()
        }
    }

    /// `path` by way of the root, if it reaches the workspace through a symbolic link.
    pub fn through_root(&self, path: &Path) -> PathBuf {
        if !path.starts_with(&self.root)
            && let Some(link) = path.ancestors().find(|dir| files::real(dir) == self.root)
            && let Ok(inside) = path.strip_prefix(link)
        {
            return files::join(&self.root, inside);
        }
        path.to_owned()
    }

    /// `path` below the root when it is inside the workspace, and whole otherwise.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let inside = |path: &Path| path.strip_prefix(&self.root).map(Path::to_owned).ok();
        inside(path).or_else(|| inside(&files::real(path))).unwrap_or_else(|| path.to_owned())
    }
}
