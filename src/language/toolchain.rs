//! A language's installed tools, and what they need to read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::cache::{Entry, Key, Snapshot};
use crate::files;
use crate::model::Stamp;
use crate::process::{Access, SYSTEM_PATH};

/// The parts of an installation that its programs need. The rest of a prefix may be private.
const INSTALLED: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "build.txt"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    /// What commands call it, which need not be its own name.
    #[serde(skip)]
    pub called: Option<String>,
    /// The folder of the language's `files`.
    #[serde(skip)]
    pub files: PathBuf,
    /// Folders that hold its commands.
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// Changes when it is upgraded in place.
    pub stamp: Option<Stamp>,
    /// Of the tool itself, if it is small enough to be a script.
    pub digest: Option<String>,
    /// A digest of each path that the language's settings open, and of each tool that it needs.
    #[serde(skip)]
    pub opened: Vec<String>,
    /// Those paths, as they were before they were digested.
    #[serde(skip)]
    pub snapshots: Vec<Snapshot>,
    /// What it keeps in the cache.
    #[serde(skip)]
    pub cached: Vec<Entry>,
    /// The folders in which its programs look for installed packages.
    pub package_dirs: Vec<PathBuf>,
    #[serde(skip)]
    packages: OnceLock<(Vec<Snapshot>, String)>,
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
        Self { stamp: files::stamp(&program), program, path, readable, env, ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.path.extend_from_slice(&other.path);
        self.readable.extend_from_slice(&other.readable);
        self.package_dirs.extend_from_slice(&other.package_dirs);
        self.opened.push(other.identity());
        self.snapshots.extend_from_slice(&other.snapshots);
        self.cached.extend_from_slice(&other.cached);
        self.env.splice(0..0, other.env.iter().cloned());
    }

    /// What a build depends on. Another machine with the same version has the same identity.
    pub fn identity(&self) -> String {
        let Self { version, digest, opened, env, .. } = self;
        // A tool that was never asked for its version is known by its date.
        let file =
            self.stamp.map(|stamp| (stamp.size, version.is_empty().then_some(stamp.modified)));
        format!("{version} {file:?} {digest:?} {opened:?} {env:?}")
    }

    /// Changes with the installed packages, which can change a result but no build.
    pub fn packages(&self) -> &str {
        let (_, digest) = self.packages.get_or_init(|| {
            let dirs = &self.package_dirs;
            let snapshots = dirs.iter().map(|dir| Snapshot::take(dir, 0)).collect();
            let key = dirs.iter().fold(Key::new(), |key, dir| key.installed(dir, usize::MAX));
            (snapshots, key.to_string())
        });
        digest
    }

    /// Whether `identity` and `packages` have been true of it ever since they were worked out.
    pub fn is_unchanged(&self) -> bool {
        let of_packages = self.packages.get().into_iter().flat_map(|(snapshots, _)| snapshots);
        files::stamp(&self.program) == self.stamp
            && self.snapshots.iter().chain(of_packages).all(Snapshot::is_current)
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
        let is_own = self.called.as_deref().is_some_and(|called| word == called);
        find_in(self.path.iter().cloned(), word.as_ref())
            .or_else(|| is_own.then(|| self.program.clone()))
            .or_else(|| which(word.as_ref()))
    }
}

pub fn which(command: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    // A relative entry could lead into the folder that is being graded.
    find_in(env::split_paths(&path).filter(|dir| dir.is_absolute()), command)
}

pub fn find_in(dirs: impl Iterator<Item = PathBuf>, command: &Path) -> Option<PathBuf> {
    let spellings = |path: PathBuf| {
        let extensions = files::WINDOWS_PROGRAMS.iter().filter(|_| cfg!(windows));
        let with_extension: Vec<_> = extensions.map(|it| path.with_added_extension(it)).collect();
        [path].into_iter().chain(with_extension)
    };
    dirs.flat_map(|dir| spellings(dir.join(command))).find(|path| files::is_executable(path))
}

/// The paths that a pattern with an optional final `*` stands for.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = files::name_of(pattern);
    let (Some(prefix), Some(dir)) = (name.strip_suffix('*'), pattern.parent()) else {
        return vec![pattern.to_owned()];
    };
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect()
}
