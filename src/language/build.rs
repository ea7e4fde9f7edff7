//! Builds a program under limits of its own, once for each content, command and toolchain.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use walkdir::WalkDir;

use super::command::{EXECUTABLE, Placeholders};
use super::spec::{BuildSpec, Method};
use super::step::Step;
use super::toolchain::Toolchain;
use super::{BuildError, Names, Program, Toolchains};
use crate::cache::{Cache, Key};
use crate::config::{Language, Workspace};
use crate::error::{Error, Result};
use crate::model::{Cancel, Isolation, Limits, Protection};
use crate::process::{Access, Launch, Runner};
use crate::{files, submission};

/// A preparation gets the time of several builds: Go's compiles its standard library.
const PREPARATION_TIMES: u32 = 5;

pub struct Builder<'a> {
    pub(super) workspace: &'a Workspace,
    cache: &'a Cache,
    access: Access,
    pub(super) toolchains: Toolchains<'a>,
    /// A build made without the sandbox may have read anything, so it is cached apart.
    pub(super) protections: Vec<Protection>,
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
        Self {
            workspace,
            cache,
            toolchains: Toolchains::new(workspace, Some(cache), access.clone()),
            access,
            protections: isolation.in_force.clone(),
            in_progress: Mutex::default(),
        }
    }

    pub fn build(
        &self,
        spec: BuildSpec,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Program, BuildError> {
        // The one file, or the one folder, that is the program's own.
        let location = if spec.staged.contents.is_empty() {
            spec.main_file.clone()
        } else {
            self.cached("builds", &spec.key, &spec.staged.contents, |root| {
                self.compile(&spec, root, runner, cancel)
            })?
        };
        let mut launch = self.launch(&spec.toolchain, run_words(&spec, &location))?;
        let names = Names::of(&spec.staged, &location);
        launch.readable.push(location);
        Ok(Program {
            launch,
            identity: spec.key.to_string(),
            is_native: matches!(spec.method, Method::Native),
            limits: spec.limits,
            calling: spec.staged.calling,
            signature: spec.staged.signature,
            out_of_memory: spec
                .language
                .map_or_else(Vec::new, |language| language.out_of_memory.clone()),
            main_file: spec.main_file,
            names,
        })
    }

    /// The cached folder for `key`. If there is none, `make` works on a draft that holds `contents`.
    fn cached(
        &self,
        kind: &str,
        key: &Key,
        contents: &BTreeMap<PathBuf, impl AsRef<[u8]>>,
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let turn = Arc::clone(
            self.in_progress.lock().expect("no holder panics").entry(key.to_string()).or_default(),
        );
        let _turn = turn.lock();
        if let Some(dir) = self.cache.folder(kind, key) {
            return Ok(dir);
        }
        let draft = self.cache.draft_with(contents)?;
        set_modes(draft.path())?;
        make(draft.path())?;
        set_modes(draft.path())?;
        Ok(self.cache.publish(kind, key, draft)?)
    }

    fn compile(
        &self,
        spec: &BuildSpec,
        root: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(), BuildError> {
        let dir = files::join(root, &spec.staged.build_dir);
        files::create_dir(&dir)?;
        let step = Step {
            builder: self,
            spec,
            root,
            dir: &dir,
            limits: self.workspace.build_limits,
            cancel,
        };
        match spec.method {
            Method::Code(language) => self.compile_code(&step, language, runner),
            Method::OwnScripts => run_build_script(&step, runner),
            Method::Native | Method::Script(_) => Ok(()),
        }
    }

    fn compile_code(
        &self,
        step: &Step,
        language: &Language,
        runner: &mut Runner,
    ) -> Result<(), BuildError> {
        let spec = step.spec;
        let prepared = self.prepare(step, language, runner);
        let prepared = prepared.as_deref();
        let placeholders = Placeholders { language, spec, dir: Path::new("."), prepared };
        let words = placeholders.expand(spec.build_command(language));
        if let Some(failure) = step.run(words, prepared, runner)? {
            let worth_retrying = !failure.broke_limit && !language.fallback.0.is_empty();
            if !worth_retrying
                || step.run(placeholders.expand(&language.fallback), None, runner)?.is_some()
            {
                return Err(step.compile_error(failure));
            }
        }
        if language.makes_executable() && !step.dir.join(EXECUTABLE).is_file() {
            return Err(BuildError::Compile(Error::new("the build made no program")));
        }
        Ok(())
    }

    /// Without this a build is slower and no different, so a failure here is passed over.
    fn prepare(&self, build: &Step, language: &Language, runner: &mut Runner) -> Option<PathBuf> {
        let (spec, preparation) = (build.spec, language.prepare.as_ref()?);
        let mut texts =
            spec.staged.contents.values().filter_map(|bytes| str::from_utf8(bytes).ok());
        if !texts.any(|text| preparation.when.is_match(text)) {
            return None;
        }
        let key = Key::new().value((preparation, &language.flags, spec.toolchain.identity()));
        let placeholders = Placeholders { language, spec, dir: Path::new("."), prepared: None };
        let limits = Limits { time: build.limits.time * PREPARATION_TIMES, ..build.limits };
        let prepared = self.cached("prepared", &key, &preparation.files, |dir| {
            let step = Step { root: dir, dir, limits, ..*build };
            match step.run(placeholders.expand(&preparation.command), None, runner)? {
                Some(failure) => Err(step.compile_error(failure)),
                None => Ok(()),
            }
        });
        prepared.ok()
    }

    pub(super) fn launch(&self, toolchain: &Toolchain, words: Vec<OsString>) -> Result<Launch> {
        let mut words = words.into_iter();
        let first = words.next().unwrap_or_default();
        let Some(program) = toolchain.command(first.clone()) else {
            let error = Error::new(format!("`{}` is not on PATH", first.display()));
            return Err(error.help("install it, or correct the command"));
        };
        Ok(Launch {
            program,
            args: words.collect(),
            env: toolchain.env.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            path: toolchain.path.clone(),
            readable: self.access.readable(toolchain.readable.iter().map(PathBuf::as_path)),
            workdir: None,
        })
    }
}

/// The command line of a program that is built, and lies at `location`.
fn run_words(spec: &BuildSpec, location: &Path) -> Vec<OsString> {
    match &spec.method {
        Method::Native => vec![location.into()],
        Method::Script(args) => {
            let mut words = vec![spec.toolchain.program.clone().into()];
            words.extend_from_slice(args);
            words.push(files::join(location, &spec.staged.main).into());
            words
        }
        Method::Code(language) => {
            let dir = files::join(location, &spec.staged.build_dir);
            Placeholders { language, spec, dir: &dir, prepared: None }
                .expand(spec.run_command(language))
        }
        Method::OwnScripts => script_words(&location.join("run")),
    }
}

fn run_build_script(step: &Step, runner: &mut Runner) -> Result<(), BuildError> {
    let script = step.dir.join("build");
    if script.is_file()
        && let Some(failure) = step.run(script_words(&script), None, runner)?
    {
        return Err(step.compile_error(failure));
    }
    if !step.dir.join("run").is_file() {
        return Err(BuildError::Compile(Error::new("its build script made no `run` file")));
    }
    Ok(())
}

/// A package's scripts need not have a `#!` line.
fn script_words(path: &Path) -> Vec<OsString> {
    if files::is_native(path) || submission::interpreter_of(path).is_some() {
        vec![path.into()]
    } else {
        vec!["sh".into(), path.into()]
    }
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
