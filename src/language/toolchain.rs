//! Finds each language's real tools, behind whatever shim stands on PATH, once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache, Key};
use crate::config::{Language, Workspace};
use crate::model::advice;
use crate::process::{self, Access, SYSTEM_PATH};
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

/// The parts of an installation that its programs need. The rest of a prefix may be private.
const INSTALLED: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "build.txt"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    /// Folders that hold its commands.
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// Changes when it is upgraded in place.
    stamp: Option<(u64, u128)>,
    /// The digests of the headers that `readable` opens, which builds depend on too.
    #[serde(skip)]
    headers: Vec<String>,
    /// The folders in which its programs look for installed packages.
    package_dirs: Vec<PathBuf>,
    #[serde(skip)]
    packages: OnceLock<String>,
}

impl Toolchain {
    /// A plain command, with the installation that it belongs to.
    pub fn around(program: PathBuf) -> Self {
        let real = files::real(&program);
        let (mut readable, mut env) = (vec![real.clone()], Vec::new());
        let is_personal = |dir: &Path| {
            env::home_dir().is_some_and(|home| dir == home || dir == home.join(".local"))
        };
        for bin in [&program, &real].into_iter().filter_map(|file| file.parent()) {
            let prefix = bin.parent().filter(|prefix| bin.ends_with("bin") && !is_personal(prefix));
            if let Some(prefix) = prefix.filter(|_| !Access::is_system(bin)) {
                readable.extend(INSTALLED.map(|part| prefix.join(part)));
                // Compilers that bring their own system root keep it in a folder named for the target.
                readable.extend(matching(&prefix.join(format!("{}-*", env::consts::ARCH))));
                // conda's wrappers find the real tool by this, and the sandbox passes nothing on.
                if prefix.join("conda-meta").is_dir() {
                    env = vec![("CONDA_PREFIX".to_owned(), prefix.to_string_lossy().into_owned())];
                }
            }
        }
        let path = program.parent().map(Path::to_owned).into_iter().collect();
        Self { stamp: cache::stamp(&program), program, path, readable, env, ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.path.extend_from_slice(&other.path);
        self.readable.extend_from_slice(&other.readable);
        self.package_dirs.extend_from_slice(&other.package_dirs);
        self.env.splice(0..0, other.env.iter().cloned());
    }

    /// What a build depends on. Another machine with the same version has the same identity.
    pub fn identity(&self) -> String {
        format!("{} {:?} {:?}", self.version, self.stamp.map(|(size, _)| size), self.headers)
    }

    /// Changes when a package is installed or removed, which can change a result but no build.
    pub fn packages(&self) -> &str {
        self.packages.get_or_init(|| {
            let entries = self.package_dirs.iter().flat_map(|dir| files::list(dir)).flatten();
            entries.fold(Key::new(), |key, path| key.bytes(files::name_of(&path))).to_string()
        })
    }

    /// The path of a command: the tool itself, one installed beside it, or one on PATH.
    pub fn command(&self, word: OsString) -> Option<PathBuf> {
        if Path::new(&word).components().count() > 1 {
            let in_workspace = Path::new(&word).strip_prefix(".").unwrap_or(word.as_ref());
            return Some(if self.program.ends_with(in_workspace) {
                self.program.clone()
            } else {
                word.into()
            });
        }
        find_in(self.path.iter().cloned(), word.as_ref()).or_else(|| which(word.as_ref()))
    }
}

pub struct Toolchains<'a> {
    workspace: &'a Workspace,
    /// `None` asks every tool afresh.
    cache: Option<&'a Cache>,
    found: Mutex<HashMap<String, Result<Arc<Toolchain>, String>>>,
}

impl<'a> Toolchains<'a> {
    pub fn new(workspace: &'a Workspace, cache: Option<&'a Cache>) -> Self {
        Self { workspace, cache, found: Mutex::default() }
    }

    pub fn of(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let mut found = self.found.lock().expect("no holder of the lock panics");
        if !found.contains_key(&language.name) {
            let toolchain =
                self.assemble(language).map(Arc::new).map_err(|error| format!("{error:#}"));
            found.insert(language.name.clone(), toolchain);
        }
        found[&language.name].clone().map_err(|message| anyhow!(message))
    }

    fn assemble(&self, language: &Language) -> Result<Toolchain> {
        let mut toolchain = self.own_tool(language)?;
        for needed in &language.needs {
            toolchain.merge(
                &match self.workspace.languages().iter().find(|it| it.name == *needed) {
                    Some(other) => self.own_tool(other)?,
                    None => Toolchain::around(self.require(needed, language)?),
                },
            );
        }
        Ok(toolchain)
    }

    fn own_tool(&self, language: &Language) -> Result<Toolchain> {
        let mut toolchain = match language.tool() {
            Some(tool) => self.recall_or_probe(self.require(tool, language)?, language)?,
            None => Toolchain::default(),
        };
        for pattern in &language.readable {
            let from_home =
                pattern.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
            for path in matching(&from_home.unwrap_or_else(|| self.workspace.root.join(pattern))) {
                toolchain.headers.extend(header_digests(language, &path));
                toolchain.readable.push(path);
            }
        }
        let mut env = language.env.clone();
        if let Some(cache) = self.cache.filter(|_| !language.files.is_empty()) {
            let dir = cache.folder_of(&language.files)?;
            env.values_mut().for_each(|it| *it = it.replace("{files}", &files::slashed(&dir)));
            toolchain.readable.push(dir);
        }
        toolchain.env.extend(env);
        Ok(toolchain)
    }

    fn require(&self, tool: &str, language: &Language) -> Result<PathBuf> {
        let own_file = || {
            Some(files::absolute(&self.workspace.root.join(tool)))
                .filter(|it| files::is_executable(it))
        };
        let found = if tool.contains('/') { own_file() } else { which(tool.as_ref()) };
        found.ok_or_else(|| missing(language, format!("`{tool}` is not on PATH")))
    }

    fn recall_or_probe(&self, found: PathBuf, language: &Language) -> Result<Toolchain> {
        // A version manager's choices are in the key. What any other wrapper does is unknown.
        let is_managed = found.parent().is_some_and(|dir| dir.ends_with("shims"));
        let is_wrapper = !is_managed && submission::interpreter_of(&found).is_some();
        let Some(cache) = self.cache.filter(|_| !is_wrapper) else {
            return self.probe(found, language);
        };

        let local = self
            .workspace
            .root
            .ancestors()
            .flat_map(|dir| LOCAL_CHOICES.map(|name| dir.join(name)));
        let global =
            env::home_dir().into_iter().flat_map(|home| HOME_CHOICES.map(|name| home.join(name)));
        let moved = [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")];
        let moved = moved
            .into_iter()
            .filter_map(|(name, file)| Some(Path::new(&env::var_os(name)?).join(file)));
        let choices = local.chain(global).chain(moved).chain([found.clone()]);
        let stamps: Vec<_> =
            choices.filter_map(|path| Some((cache::stamp(&path)?, path))).collect();
        let is_choice = |name: &str| {
            ["VERSION", "TOOLCHAIN", "HOME", "ROOT", "BASE", "PATH"]
                .iter()
                .any(|it| name.ends_with(it))
        };
        let mut variables: Vec<_> =
            env::vars_os().filter(|it| is_choice(&it.0.to_string_lossy())).collect();
        variables.sort();
        let key = Key::new().value((stamps, variables, &language.locate, &language.version));

        let recalled = cache.load::<Toolchain>("toolchains", &key);
        if let Some(toolchain) =
            recalled.filter(|it| it.stamp.is_some() && cache::stamp(&it.program) == it.stamp)
        {
            return Ok(toolchain);
        }
        let toolchain = self.probe(found, language)?;
        // Failing to remember only costs time.
        let _ = cache.store("toolchains", &key, &toolchain);
        Ok(toolchain)
    }

    fn probe(&self, found: PathBuf, language: &Language) -> Result<Toolchain> {
        let ask = |program: &Path, args: &[String]| {
            process::probe(Command::new(program).args(args).current_dir(&self.workspace.root))
        };
        let mut toolchain = Toolchain::around(found.clone());
        if !language.locate.0.is_empty() {
            let broken =
                |error| missing(language, format!("{} does not work: {error:#}", found.display()));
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
        if toolchain.version.is_empty() {
            toolchain.version = format!("\n{:?}", toolchain.stamp);
        }
        Ok(toolchain)
    }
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

fn header_digests(language: &Language, dir: &Path) -> Vec<String> {
    if language.headers.is_empty() {
        return Vec::new();
    }
    let entries = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|it| language.is_header(it.path()))
        .filter_map(|it| cache::digest_file(it.path()).ok())
        .collect()
}

fn missing(language: &Language, cause: String) -> anyhow::Error {
    let general = || format!("install it, or correct [languages.{}] in judge.toml", language.name);
    advice(
        format!("cannot use {}: {cause}", language.name),
        language.install.clone().unwrap_or_else(general),
    )
}

pub fn which(command: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    // A relative entry could lead into the folder that is being graded.
    find_in(env::split_paths(&path).filter(|dir| dir.is_absolute()), command)
}

fn find_in(dirs: impl Iterator<Item = PathBuf>, command: &Path) -> Option<PathBuf> {
    let name = format!("{}{}", command.display(), env::consts::EXE_SUFFIX);
    dirs.map(|dir| dir.join(&name)).find(|path| files::is_executable(path))
}

/// The paths that a pattern with an optional final `*` stands for.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = files::name_of(pattern);
    let (Some(prefix), Some(dir)) = (name.strip_suffix('*'), pattern.parent()) else {
        return vec![pattern.to_owned()];
    };
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().starts_with(prefix))
        .map(|it| it.path())
        .collect()
}
