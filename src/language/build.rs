//! Builds a program under limits of its own, once for each content, command and toolchain.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::command::{Heap, Placeholders};
use super::crates::Crates;
use super::spec::{BuildSpec, Method};
use super::step::Step;
use super::toolchain::Toolchain;
use super::{BuildError, Names, Program, Toolchains, compile};
use crate::cache::{self, Cache, Entry, Key};
use crate::config::{Language, Runtime, Workspace};
use crate::error::{Error, Result};
use crate::model::{Cancel, Isolation, Protection};
use crate::process::{Access, Launch, Link, Runner};
use crate::{files, submission};

pub struct Builder<'a> {
    pub(super) workspace: &'a Workspace,
    cache: &'a Cache,
    access: Access,
    pub(super) toolchains: Toolchains<'a>,
    pub(super) crates: Crates<'a>,
    /// A build made without the sandbox may have read anything, so it is cached apart.
    pub(super) protections: Vec<Protection>,
    /// The entries that this run uses, each behind a lock, so that equal sources are built once.
    entries: Mutex<HashMap<String, Arc<Mutex<Option<Entry>>>>>,
    /// How many have been built.
    programs: AtomicUsize,
    pub wants_warm_launches: bool,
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
            crates: Crates::new(&workspace.root),
            access,
            protections: isolation.in_force.clone(),
            entries: Mutex::default(),
            programs: AtomicUsize::new(0),
            wants_warm_launches: false,
        }
    }

    pub fn build(
        &self,
        mut spec: BuildSpec,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Program, BuildError> {
        // The one file, or the one folder, that is the program's own.
        let mut location = spec.main_file.clone();
        if !spec.footing.runs_in_place() {
            let contents = &spec.staged.contents;
            let entry = self.cached("builds", &spec.key, spec.toolchain(), contents, |root| {
                self.compile(&spec, root, runner, cancel)
            })?;
            location.clone_from(&entry.dir);
            spec.footing.build = Some(entry);
        }
        let [words, roomy_words] =
            [Heap::Safe, Heap::Roomy].map(|heap| run_words(&spec, &location, heap));
        let has_heap = words != roomy_words;
        let mut launch = self.launch(&spec, words)?;
        launch.links = links(&spec, &location);
        launch.stack_limit = spec.stack_limit;
        let of_debug = spec.debug.iter().flat_map(|debug| &debug.env);
        launch.env.extend(of_debug.map(|(name, value)| (name.clone(), value.into())));
        let names = Names::of(&spec, &location);
        launch.readable.push(location.clone());
        let added = self.add_archive(&spec, &mut launch, runner, cancel);
        let warm_launch = if self.wants_warm_launches && !spec.needs_fresh_process {
            self.warm_launch(&spec, &launch, &location, runner, cancel)
        } else {
            Ok(None)
        };
        Ok(Program {
            warm_launch,
            number: self.programs.fetch_add(1, Ordering::Relaxed),
            roomy_launch: has_heap
                .then(|| Launch { args: [&added, &roomy_words[1..]].concat(), ..launch.clone() }),
            launch,
            identity: spec.key.to_string(),
            is_native: matches!(spec.method, Method::Native),
            has_large_stack: has_large_stack(spec.language),
            limits: spec.limits,
            calling: spec.staged.calling,
            signature: spec.staged.signature,
            out_of_memory: spec
                .language
                .map_or_else(Vec::new, |language| language.out_of_memory.clone()),
            main_file: spec.main_file,
            footing: spec.footing,
            names,
            warnings: OnceLock::new(),
        })
    }

    /// The cached folder for `key`. If there is none, `make` works on a draft that holds `contents`.
    pub(super) fn cached(
        &self,
        kind: &str,
        key: &Key,
        toolchain: &Toolchain,
        contents: &BTreeMap<PathBuf, impl AsRef<[u8]>>,
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<Entry, BuildError> {
        let slot = Arc::clone(
            self.entries.lock().expect("no holder panics").entry(key.to_string()).or_default(),
        );
        let mut slot = slot.lock().expect("no holder panics");
        if let Some(entry) = &*slot {
            // It is not made again, because a sandbox that opened the old one would not open that.
            entry.require_intact()?;
            return Ok(entry.clone());
        }
        if let Some(entry) = self.cache.folder(kind, key) {
            return Ok(slot.insert(entry).clone());
        }

        let draft = self.cache.draft_with(contents)?;
        set_modes(draft.path())?;
        let made = make(draft.path());
        if !draft.path().exists() {
            return Err(cache::disturbed(draft.path()).into());
        }
        made?;
        set_modes(draft.path())?;
        // It may have read a library as that was for a moment only, so no later run may find it.
        let key =
            if toolchain.is_unchanged() { key } else { &key.clone().value(SystemTime::now()) };
        Ok(slot.insert(self.cache.publish(kind, key, draft)?).clone())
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
        let step = Step { builder: self, spec, root, dir: &dir, limits: spec.build_limits, cancel };
        match spec.method {
            Method::Code(language) => compile::compile(&step, language, runner),
            Method::OwnScripts => run_build_script(&step, runner),
            Method::Native | Method::Script(_) => Ok(()),
        }
    }

    pub(super) fn launch(&self, spec: &BuildSpec, words: Vec<OsString>) -> Result<Launch> {
        let toolchain = spec.toolchain();
        let mut words = words.into_iter();
        let first = words.next().unwrap_or_default();
        let Some(program) = toolchain.command(first.clone()) else {
            let error = Error::new(format!("`{}` is not on PATH", first.display()));
            return Err(error.help("install it, or correct the command"));
        };
        let of_site = spec.site_macro.map(|name| (name.to_owned(), "1".into()));
        let of_toolchain = toolchain.env.iter().map(|(name, value)| (name.clone(), value.into()));
        Ok(Launch {
            program,
            args: words.collect(),
            env: of_site.into_iter().chain(of_toolchain).collect(),
            is_foreign: spec.is_foreign,
            path: toolchain.path.clone(),
            readable: self.access.readable(toolchain.readable.iter().map(PathBuf::as_path)),
            ..Launch::default()
        })
    }
}

/// On Windows and macOS only a linker, or a runtime that makes its own thread, can give one.
fn has_large_stack(language: Option<&Language>) -> bool {
    cfg!(not(any(windows, target_os = "macos")))
        || language.is_some_and(|it| it.makes_executable() || it.runtime == Runtime::Jvm)
}

/// What a program that lies at `location` finds in its working folder.
fn links(spec: &BuildSpec, location: &Path) -> Vec<Link> {
    let staged = &spec.staged;
    let mut targets = BTreeMap::new();
    for file in &staged.data {
        // Beside its main file, or else at the top of its project.
        let mut folders =
            [staged.main.parent().unwrap_or(&staged.build_dir), &staged.build_dir].into_iter();
        if let Some(name) = folders.find_map(|folder| file.strip_prefix(folder).ok()) {
            targets.entry(name.to_owned()).or_insert_with(|| location.join(file));
        }
    }
    if staged.reads_relative_stdin && cfg!(unix) {
        targets.insert("dev/stdin".into(), "/dev/stdin".into());
    }
    targets.into_iter().map(|(name, target)| Link { name, target }).collect()
}

/// The command line of a program that is built, and lies at `location`.
fn run_words(spec: &BuildSpec, location: &Path, heap: Heap) -> Vec<OsString> {
    match &spec.method {
        Method::Native => vec![location.into()],
        Method::Script(args) => {
            let mut words = vec![spec.toolchain().program.clone().into()];
            words.extend_from_slice(args);
            words.push(files::join(location, &spec.staged.main).into());
            words
        }
        Method::Code(language) => {
            let dir = files::join(location, &spec.staged.build_dir);
            Placeholders { heap, ..Placeholders::new(language, spec, &dir) }
                .expand(spec.run_command(language))
        }
        Method::OwnScripts => script_words(&location.join("run")),
    }
}

fn run_build_script(step: &Step, runner: &mut Runner) -> Result<(), BuildError> {
    let script = step.dir.join("build");
    if script.is_file() {
        step.require(script_words(&script), runner)?;
    }
    if !step.dir.join("run").is_file() {
        return Err(BuildError::Compile(Error::new("its build script made no `run` file")));
    }
    Ok(())
}

/// A package's scripts need not have a `#!` line.
fn script_words(path: &Path) -> Vec<OsString> {
    match submission::interpreter_of(path) {
        _ if files::is_native(path) => vec![path.into()],
        Some(_) if cfg!(unix) => vec![path.into()],
        Some(interpreter) => vec![interpreter.into(), path.into()],
        None => vec!["sh".into(), path.into()],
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
