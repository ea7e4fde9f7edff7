//! Builds a program under limits of its own, once for each content, command and toolchain.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use super::command::{EXECUTABLE, Values};
use super::plan::{Method, Plan};
use super::step::Step;
use super::toolchain::{Toolchain, Toolchains};
use super::{BuildError, Names, Program};
use crate::cache::{Cache, Key};
use crate::config::{Language, Workspace};
use crate::model::{Cancel, Isolation, Limits};
use crate::process::{Access, Launch, Runner};
use crate::{files, submission};

/// A preparation gets the time of several builds: Go's compiles its standard library.
const PREPARATION_TIMES: u32 = 5;

pub struct Builder<'a> {
    pub(super) workspace: &'a Workspace,
    cache: &'a Cache,
    access: Access,
    pub(super) toolchains: Toolchains<'a>,
    /// A build made without the sandbox may have read anything, so it is kept apart.
    pub(super) isolation: String,
    /// One lock for each entry, so that equal sources are built once.
    in_progress: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        workspace: &'a Workspace,
        cache: &'a Cache,
        access: Access,
        isolation: &Isolation,
    ) -> Self {
        let toolchains = Toolchains::new(workspace, Some(cache));
        let isolation = format!("{:?}", isolation.in_force);
        Self { workspace, cache, access, toolchains, isolation, in_progress: Mutex::default() }
    }

    pub fn build(
        &self,
        plan: Plan,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Program, BuildError> {
        let dir = match plan.staged.files.is_empty() {
            true => None,
            false => Some(self.cached("builds", &plan.key, &plan.staged.files, |dir| {
                self.compile(&plan, dir, runner, cancel)
            })?),
        };
        let own = dir.clone().unwrap_or_else(|| plan.main_file.clone());
        let words = match &plan.method {
            Method::Native => vec![own.clone().into()],
            Method::Script(args) => {
                let script =
                    dir.as_ref().map_or_else(|| own.clone(), |dir| dir.join(&plan.staged.main));
                [&[plan.toolchain.program.clone().into()], &args[..], &[script.into()]].concat()
            }
            Method::Code(language) => {
                let values = Values {
                    language,
                    staged: &plan.staged,
                    dir: &own,
                    prepared: None,
                    limits: plan.limits,
                };
                values.expand(
                    plan.driven(language, |function| &function.run).unwrap_or(&language.run),
                )
            }
            Method::OwnScripts => own_script(&own.join("run")),
        };
        let mut launch = self.launch(&plan.toolchain, words)?;
        launch.readable.push(own.clone());
        Ok(Program {
            launch,
            identity: plan.key.to_string(),
            is_native: matches!(plan.method, Method::Native),
            limits: plan.limits,
            calling: plan.staged.calling,
            wanted: plan.staged.wanted,
            out_of_memory: plan
                .language
                .map(|language| language.out_of_memory.clone())
                .unwrap_or_default(),
            main_file: plan.main_file,
            names: Names { dir: own.to_string_lossy().into_owned(), pairs: plan.names },
        })
    }

    /// The cached folder for `key`. If there is none, `make` works on a draft that holds `contents`.
    fn cached(
        &self,
        kind: &str,
        key: &Key,
        contents: &[(PathBuf, Vec<u8>)],
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let turn = Arc::clone(
            self.in_progress.lock().expect("no holder panics").entry(key.to_string()).or_default(),
        );
        let _turn = turn.lock();
        if let Some(dir) = self.cache.folder(kind, key) {
            return Ok(dir);
        }
        let draft = self.cache.draft_with(contents.iter().map(|(name, bytes)| (name, bytes)))?;
        set_modes(draft.path())?;
        make(draft.path())?;
        set_modes(draft.path())?;
        Ok(self.cache.publish(kind, key, draft)?)
    }

    fn compile(
        &self,
        plan: &Plan,
        dir: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(), BuildError> {
        let step = Step { builder: self, plan, dir, limits: self.workspace.build_limits, cancel };
        match plan.method {
            Method::Code(language) => {
                let prepared = self.prepare(plan, language, runner, cancel);
                let (staged, prepared) = (&plan.staged, prepared.as_deref());
                let values =
                    Values { language, staged, dir: Path::new("."), prepared, limits: plan.limits };
                let command =
                    plan.driven(language, |function| &function.build).unwrap_or(&language.build);
                if let Some(failure) = step.run(values.expand(command), prepared, runner)? {
                    let worth_retrying = !failure.broke_limit && !language.fallback.0.is_empty();
                    if !worth_retrying
                        || step.run(values.expand(&language.fallback), None, runner)?.is_some()
                    {
                        return Err(plan.compile_error(failure, dir));
                    }
                }
                if language.run.0[0] == "{exe}" && !dir.join(EXECUTABLE).is_file() {
                    return Err(BuildError::Compile("the build made no program".to_owned()));
                }
            }
            Method::OwnScripts => {
                let script = dir.join("build");
                if script.is_file()
                    && let Some(failure) = step.run(own_script(&script), None, runner)?
                {
                    return Err(plan.compile_error(failure, dir));
                }
                if !dir.join("run").is_file() {
                    return Err(BuildError::Compile(
                        "its build script made no `run` file".to_owned(),
                    ));
                }
            }
            Method::Native | Method::Script(_) => {}
        }
        Ok(())
    }

    /// Without this a build is slower and no different, so a failure here is passed over.
    fn prepare(
        &self,
        plan: &Plan,
        language: &Language,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Option<PathBuf> {
        let preparation = language.prepare.as_ref()?;
        let mut texts =
            plan.staged.files.iter().filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        texts.find(|text| preparation.when.is_match(text))?;
        let key = Key::new().value((preparation, &language.flags, plan.toolchain.identity()));
        let contents: Vec<_> =
            preparation.files.iter().map(|(name, it)| (name.clone(), it.clone().into())).collect();
        let make = |dir: &Path| {
            let values = Values {
                language,
                staged: &plan.staged,
                dir: Path::new("."),
                prepared: None,
                limits: plan.limits,
            };
            let usual = self.workspace.build_limits;
            let limits = Limits { time: usual.time * PREPARATION_TIMES, ..usual };
            let failure = Step { builder: self, plan, dir, limits, cancel }.run(
                values.expand(&preparation.command),
                None,
                runner,
            )?;
            failure.map_or(Ok(()), |failure| Err(BuildError::Compile(failure.message)))
        };
        self.cached("prepared", &key, &contents, make).ok()
    }

    pub(super) fn launch(&self, toolchain: &Toolchain, words: Vec<OsString>) -> Result<Launch> {
        let mut words = words.into_iter();
        let first = words.next().unwrap_or_default();
        let missing = || {
            anyhow!(
                "`{}` is not on PATH\n  help: install it, or correct the command",
                first.display()
            )
        };
        Ok(Launch {
            program: toolchain.command(first.clone()).ok_or_else(missing)?,
            args: words.collect(),
            env: toolchain.env.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            path: toolchain.path.clone(),
            readable: self.access.readable(toolchain.readable.iter().map(PathBuf::as_path)),
            workdir: None,
        })
    }
}

/// A package's scripts need not have a `#!` line.
fn own_script(path: &Path) -> Vec<OsString> {
    let runs_itself = files::is_native(path) || submission::interpreter_of(path).is_some();
    (!runs_itself).then(|| "sh".into()).into_iter().chain([path.into()]).collect()
}

/// `chmod` may have no effect in the sandbox, so what a build made executable is marked here.
fn set_modes(dir: &Path) -> Result<()> {
    for entry in WalkDir::new(dir).min_depth(1) {
        let entry = entry.map_err(files::walk_failed)?;
        if !entry.path_is_symlink() {
            files::set_mode(entry.path(), 0o755)
                .map_err(|error| files::failed("prepare", entry.path(), error))?;
        }
    }
    Ok(())
}
