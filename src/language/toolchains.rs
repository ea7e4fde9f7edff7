//! Finds each language's real tools, behind whatever shim stands on PATH, once.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use super::toolchain::{Toolchain, find_in, matching, which};
use crate::cache::{self, Cache, Key, Snapshot};
use crate::config::{Language, Workspace};
use crate::error::{Error, Result};
use crate::model::units::MIB;
use crate::process::{self, Access};
use crate::{files, submission};

/// Files by which version managers choose a toolchain, in the workspace or above it.
const LOCAL_CHOICES: [&str; 8] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".tool-versions",
    ".node-version",
    ".java-version",
    "mise.toml",
    "go.mod",
];
const HOME_CHOICES: [&str; 6] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
    ".nodenv/version",
    ".jenv/version",
];

const LARGEST_SCRIPT: u64 = MIB;

pub struct Toolchains<'a> {
    workspace: &'a Workspace,
    /// `None` asks every tool afresh.
    cache: Option<&'a Cache>,
    access: Access,
    found: Mutex<HashMap<String, Result<Arc<Toolchain>>>>,
}

impl<'a> Toolchains<'a> {
    pub fn new(workspace: &'a Workspace, cache: Option<&'a Cache>, access: Access) -> Self {
        Self { workspace, cache, access, found: Mutex::default() }
    }

    pub fn of(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let mut found = self.found.lock().expect("no holder of the lock panics");
        let entry = found.entry(language.name.clone());
        entry.or_insert_with(|| self.assemble(language).map(Arc::new)).clone()
    }

    fn assemble(&self, language: &Language) -> Result<Toolchain> {
        let mut toolchain = self.own_tool(language)?;
        for needed in &language.needs {
            let other = match self.workspace.languages().iter().find(|other| other.name == *needed)
            {
                Some(other) => self.own_tool(other)?,
                None => Toolchain::around(self.require(needed, language)?),
            };
            toolchain.merge(&other);
        }
        Ok(toolchain)
    }

    fn own_tool(&self, language: &Language) -> Result<Toolchain> {
        let mut toolchain = match language.tool() {
            Some(tool) => self.first_that_works(tool, language)?,
            None => Toolchain::default(),
        };
        let mut env = BTreeMap::new();
        let mut paths = Vec::new();
        for pattern in &language.readable {
            let from_home =
                pattern.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
            paths.extend(matching(&from_home.unwrap_or_else(|| self.workspace.root.join(pattern))));
        }
        for variable in &language.search_paths {
            let folders = folders_in(variable);
            if !folders.is_empty() {
                let value = env::join_paths(&folders)?.to_string_lossy().into_owned();
                env.insert(variable.clone(), value);
                paths.extend(folders);
            }
        }
        for path in paths {
            self.open(path, &mut toolchain);
        }
        // The order in which a folder lists its entries must not matter.
        toolchain.opened.sort();

        env.extend(language.env.clone());
        if let Some(cache) = self.cache
            && !language.files.is_empty()
        {
            let entry = cache.folder_of(&language.files)?;
            for value in env.values_mut() {
                *value = value.replace("{files}", &files::slashed(&entry.dir));
            }
            toolchain.readable.push(entry.dir.clone());
            toolchain.files.clone_from(&entry.dir);
            toolchain.cached.push(entry);
        }
        toolchain.env.extend(env);
        Ok(toolchain)
    }

    /// On Windows `python3` is often only an advertisement for the Store, beside a working `py`.
    fn first_that_works(&self, tool: &str, language: &Language) -> Result<Toolchain> {
        let find = |name: &str| self.recall_or_probe(self.require(name, language)?, language);
        let toolchain = find(tool).or_else(|error| {
            language.other_tools.iter().find_map(|other| find(other).ok()).ok_or(error)
        });
        let mut toolchain = toolchain?;
        toolchain.called = Some(tool.to_owned());
        Ok(toolchain)
    }

    fn open(&self, path: PathBuf, toolchain: &mut Toolchain) {
        for tree in self.access.without_private(&path) {
            toolchain.snapshots.push(Snapshot::take(&tree, usize::MAX));
            let key = if Access::is_system(&tree) {
                Key::new().installed(&tree, usize::MAX)
            } else {
                Key::new().tree(&tree, usize::MAX)
            };
            toolchain.opened.push(key.bytes(files::name_of(&tree)).to_string());
        }
        toolchain.readable.push(path);
    }

    fn require(&self, tool: &str, language: &Language) -> Result<PathBuf> {
        let own_file = || {
            let found = find_in([self.workspace.root.clone()].into_iter(), tool.as_ref());
            found.map(|path| files::absolute(&path))
        };
        let found =
            if tool.contains(std::path::is_separator) { own_file() } else { which(tool.as_ref()) };
        found.ok_or_else(|| missing(language, format!("`{tool}` is not on PATH")))
    }

    fn recall_or_probe(&self, found: PathBuf, language: &Language) -> Result<Toolchain> {
        // A version manager's choices are in the key. What any other wrapper does is unknown.
        let is_managed = found.parent().is_some_and(|dir| dir.ends_with("shims"));
        let is_wrapper = !is_managed && submission::interpreter_of(&found).is_some();
        let Some(cache) = self.cache.filter(|_| !is_wrapper) else {
            return self.probe(found, language);
        };

        let key = self.choices(&found).value((&language.locate, &language.version));
        if let Some(recalled) = cache.load::<Toolchain>("toolchains", &key)
            && recalled.stamp.is_some()
            && recalled.stamp == files::stamp(&recalled.program)
        {
            return Ok(recalled);
        }
        let toolchain = self.probe(found, language)?;
        // Failing to remember only costs time.
        let _ = cache.store("toolchains", &key, &toolchain);
        Ok(toolchain)
    }

    /// The files and variables by which the shim at `found` may choose a version.
    fn choices(&self, found: &Path) -> Key {
        let mut paths = vec![found.to_owned()];
        for dir in self.workspace.root.ancestors() {
            paths.extend(LOCAL_CHOICES.map(|name| dir.join(name)));
        }
        if let Some(home) = env::home_dir() {
            paths.extend(HOME_CHOICES.map(|name| home.join(name)));
        }
        for (variable, name) in [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")] {
            paths.extend(env::var_os(variable).map(|dir| Path::new(&dir).join(name)));
        }
        let stamps: Vec<_> =
            paths.iter().filter_map(|path| Some((files::stamp(path)?, path))).collect();

        let mut variables: Vec<_> = env::vars_os().collect();
        variables.retain(|(name, _)| {
            let endings = ["VERSION", "TOOLCHAIN", "HOME", "ROOT", "BASE", "PATH"];
            endings.iter().any(|ending| name.as_encoded_bytes().ends_with(ending.as_bytes()))
        });
        variables.sort();
        Key::new().value((stamps, variables))
    }

    fn probe(&self, found: PathBuf, language: &Language) -> Result<Toolchain> {
        let ask = |program: &Path, args: &[String]| {
            process::probe(Command::new(program).args(args).current_dir(&self.workspace.root))
        };
        let mut toolchain = Toolchain::around(found.clone());
        if !language.locate.0.is_empty() {
            let broken =
                |error| missing(language, format!("{} does not work: {error}", found.display()));
            let [stdout, stderr] = ask(&found, &language.locate.0).map_err(broken)?;
            let java_home =
                stderr.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
            toolchain = located(&found, java_home.unwrap_or(&stdout)).unwrap_or(toolchain);
        }
        // Not every tool has a version to tell. Its date then stands in.
        let usual = ["--version".to_owned()];
        let args = language.version.as_ref().map_or(&usual[..], |version| &version.0);
        let answer = (!args.is_empty()).then(|| ask(&toolchain.program, args).ok()).flatten();
        let answer = answer.map(|streams| streams.concat()).unwrap_or_default();
        let lines =
            answer.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("Picked up"));
        toolchain.version = lines.take(2).collect::<Vec<_>>().join("\n");
        if toolchain.stamp.is_some_and(|stamp| stamp.size <= LARGEST_SCRIPT) {
            toolchain.digest = cache::digest_file(&toolchain.program).ok();
        }
        Ok(toolchain)
    }
}

/// The folders that an environment variable lists. An empty entry would mean the current one.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    let listed = env::split_paths(&value).filter(|path| !path.as_os_str().is_empty());
    listed.map(|path| files::absolute(&path)).collect()
}

/// Reads the answer to `locate`: the real program or its folder, then paths and `NAME=value` lines.
fn located(found: &Path, answer: &str) -> Option<Toolchain> {
    let mut lines = answer.lines();
    let first = PathBuf::from(lines.next()?.trim());
    let mut toolchain = if first.is_dir() {
        let program = find_in([first.join("bin")].into_iter(), found.file_name()?.as_ref())?;
        let mut toolchain = Toolchain::around(program);
        toolchain.readable.push(first);
        toolchain
    } else {
        Toolchain::around(Some(first).filter(|program| files::is_executable(program))?)
    };
    for line in lines {
        match line.split_once('=').filter(|_| Path::new(line).is_relative()) {
            Some((name, value)) => toolchain.env.push((name.to_owned(), value.to_owned())),
            None => toolchain.package_dirs.push(line.into()),
        }
    }
    toolchain.readable.extend_from_slice(&toolchain.package_dirs);
    Some(toolchain)
}

fn missing(language: &Language, cause: String) -> Error {
    let general = || format!("install it, or correct [languages.{}] in judge.toml", language.name);
    Error::new(format!("cannot use {}: {cause}", language.name))
        .help(language.install.clone().unwrap_or_else(general))
}
