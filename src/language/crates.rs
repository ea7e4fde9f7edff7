//! The crates that judge.toml offers to Rust programs. Cargo builds them once, and from then on
//! `rustc` alone is needed.
//!
//! The workspace chose them, so like a toolchain they are trusted, and are built with no sandbox.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use serde_json::Value;

use super::BuildError;
use super::step::Step;
use crate::cache::{Entry, Key};
use crate::config::Language;
use crate::error::{Context, Error, Result};
use crate::model::Data;
use crate::model::units::MIB;
use crate::process::{self, Scratch};
use crate::{files, text};

const LONGEST_BUILD: Duration = Duration::from_secs(1800);
/// In an entry: the file of each crate that programs may name.
const EXTERNS: &str = "externs.json";

/// rustc's codes for a name that could be a crate's.
const UNRESOLVED: [&str; 3] = ["[E0432]", "[E0433]", "[E0463]"];

pub fn is_missing_one(message: &str) -> bool {
    text::contains_any(message, &UNRESOLVED)
}

pub struct Crates<'a> {
    workspace_root: &'a Path,
    digests: Mutex<HashMap<String, String>>,
    /// So that a class waits only once for a download that fails.
    failures: Mutex<HashMap<String, Error>>,
}

impl<'a> Crates<'a> {
    pub fn new(workspace_root: &'a Path) -> Self {
        Self { workspace_root, digests: Mutex::default(), failures: Mutex::default() }
    }

    /// Covers the list, and the sources of the crates that are given by a path.
    pub fn digest_of(&self, language: &Language) -> String {
        let digest = || {
            let mut key = Key::new().value(&language.crates);
            for dir in language.crates.values().filter_map(|listed| self.folder_of(listed)) {
                let mut entries = files::list(&dir).unwrap_or_default();
                entries.retain(|path| !path.ends_with("target"));
                key = entries.iter().fold(key, |key, path| key.tree(path, usize::MAX));
            }
            key.to_string()
        };
        let mut digests = self.digests.lock().expect("no holder panics");
        digests.entry(language.name.clone()).or_insert_with(digest).clone()
    }

    fn folder_of(&self, listed: &toml::Value) -> Option<PathBuf> {
        Some(self.workspace_root.join(listed.get("path")?.as_str()?))
    }

    fn manifest(&self, language: &Language) -> Result<String> {
        let mut dependencies = language.crates.clone();
        for (_, listed) in &mut dependencies {
            if let Some(dir) = self.folder_of(listed) {
                listed["path"] = files::slashed(&dir).into();
            }
        }
        let mut manifest: toml::Table = toml::from_str(
            "package = { name = 'offered', version = '0.0.0', edition = '2021', resolver = '3' }\n\
             lib = { path = 'lib.rs' }\n\
             workspace = {}",
        )?;
        manifest.insert("dependencies".to_owned(), dependencies.into());
        Ok(manifest.to_string())
    }
}

pub fn build(step: &Step, language: &Language) -> Result<Entry, BuildError> {
    let (builder, toolchain) = (step.builder, step.spec.toolchain());
    let key = Key::new().bytes(builder.crates.digest_of(language)).bytes(toolchain.identity());
    let nothing = BTreeMap::<PathBuf, String>::new();
    builder.cached("crates", &key, toolchain, &nothing, |dir| {
        let mut failures = builder.crates.failures.lock().expect("no holder panics");
        if let Some(error) = failures.get(&language.name) {
            return Err(error.clone().into());
        }
        let what = format!("cannot build the crates of [languages.{}]", language.name);
        let built = build_in(dir, step, language).context(what);
        Ok(built
            .inspect_err(|error| drop(failures.insert(language.name.clone(), error.clone())))?)
    })
}

/// The flags that offer the crates in `entry` to rustc.
pub fn flags(entry: &Entry) -> Result<Vec<String>> {
    let externs: BTreeMap<String, String> =
        serde_json::from_slice(&files::read(&entry.dir.join(EXTERNS), MIB)?)?;
    let mut flags = vec![format!("-Ldependency={}", entry.dir.display())];
    for (name, file) in externs {
        flags.push(format!("--extern={name}={}", entry.dir.join(file).display()));
    }
    Ok(flags)
}

fn build_in(dir: &Path, step: &Step, language: &Language) -> Result<()> {
    let project = Scratch::new()?;
    let (manifest, target) = (project.path().join("Cargo.toml"), project.path().join("target"));
    files::replace(&manifest, step.builder.crates.manifest(language)?.as_bytes())?;
    files::replace(&project.path().join("lib.rs"), b"")?;
    let cargo = |args: &[&str]| run_cargo(step, &manifest, &target, args);

    // What Cargo has downloaded before serves with no network.
    let build = ["build", "--release", "--message-format=json-render-diagnostics"];
    let messages = cargo(&[&build[..], &["--offline"]].concat()).or_else(|_| cargo(&build))?;
    let metadata = ["metadata", "--format-version=1", "--filter-platform=host-tuple", "--offline"];
    let metadata: Value = serde_json::from_str(&cargo(&metadata)?)?;

    let libraries = copy_libraries(&messages, dir)?;
    let resolve = &metadata["resolve"];
    let root = items(&resolve["nodes"]).find(|node| node["id"] == resolve["root"]);
    let mut externs = BTreeMap::new();
    for dependency in root.into_iter().flat_map(|root| items(&root["deps"])) {
        let library = dependency["pkg"].as_str().and_then(|package| libraries.get(package));
        externs.extend(dependency["name"].as_str().zip(library));
    }
    files::replace(&dir.join(EXTERNS), &serde_json::to_vec(&externs)?)
}

/// Copies what Cargo's `messages` say that it built, and returns the library of each package.
fn copy_libraries(messages: &str, dir: &Path) -> Result<HashMap<String, String>> {
    let mut libraries = HashMap::new();
    for line in messages.lines() {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        let is_macro = message["target"]["kind"][0] == "proc-macro";
        // The others were built for a macro or a build script, and not for programs.
        if !is_macro && message["profile"]["opt_level"] == "0" {
            continue;
        }
        for path in items(&message["filenames"]).filter_map(Value::as_str).map(Path::new) {
            let name = files::name_of(path);
            Data::file(path.to_owned()).copy_to(&dir.join(&name), false)?;
            let extension = if is_macro { std::env::consts::DLL_EXTENSION } else { "rlib" };
            if let Some(package) = message["package_id"].as_str()
                && files::extension_of(path) == extension
            {
                libraries.insert(package.to_owned(), name);
            }
        }
    }
    Ok(libraries)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Returns its standard output.
fn run_cargo(step: &Step, manifest: &Path, target: &Path, args: &[&str]) -> Result<String> {
    let toolchain = step.spec.toolchain();
    let cargo = toolchain
        .command("cargo".into())
        .ok_or_else(|| Error::new("`cargo` is not on PATH").help("install it with rustup"))?;
    let mut command = Command::new(cargo);
    command.args(args).args(["--quiet", "--color=never", "--manifest-path"]).arg(manifest);
    // The workspace's own Cargo settings apply, such as those that name a mirror.
    command.current_dir(&step.builder.workspace.root);
    command.env("RUSTC", &toolchain.program).env("CARGO_TARGET_DIR", target);
    let (status, [stdout, stderr]) =
        process::run_trusted(&mut command, LONGEST_BUILD, step.cancel)?;
    if status.success() {
        return Ok(stdout);
    }
    Err(Error::new("Cargo failed")
        .quoting(&text::last_lines(&stderr, 12))
        .help("check their names and versions in judge.toml; the first build needs the network"))
}
