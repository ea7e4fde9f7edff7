//! Decides which files a sandboxed program may read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files;

pub const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Installed software. A workspace can lie under one of these.
const SYSTEM_TREES: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

/// What runtimes look at when they start. None of it is private.
const SYSTEM_FILES: [&str; 15] = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// No program could start if one of these were closed for being someone's home.
const ESSENTIAL: [&str; 5] = ["/usr", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local/bin"];

#[derive(Clone)]
pub struct Access {
    private: Vec<PathBuf>,
    system: Vec<PathBuf>,
}

impl Access {
    /// `private` folders stay closed even where they lie under a folder that is opened.
    pub fn new(private: impl IntoIterator<Item = PathBuf>) -> Self {
        let always = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
        let mut private: Vec<_> =
            private.into_iter().chain(always).map(|path| files::real(&path)).collect();
        private.retain(|path| !ESSENTIAL.iter().any(|essential| path == Path::new(essential)));
        private.sort();
        private.dedup();
        let mut access = Self { private, system: Vec::new() };
        let trees = access.readable(SYSTEM_TREES.map(Path::new));
        access.system = trees.into_iter().chain(SYSTEM_FILES.map(PathBuf::from)).collect();
        access
    }

    /// The system's own files and `paths`, less the private folders under them.
    pub fn readable<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
        let mut open = self.system.clone();
        for path in paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()) {
            self.add(path, &mut open);
        }
        open
    }

    /// What opening `path` would let a program read.
    pub fn without_private(&self, path: &Path) -> Vec<PathBuf> {
        let mut open = Vec::new();
        self.add(files::real(path), &mut open);
        open
    }

    pub fn is_system(path: &Path) -> bool {
        SYSTEM_TREES.iter().any(|tree| path.starts_with(tree))
    }

    fn add(&self, path: PathBuf, open: &mut Vec<PathBuf>) {
        if self.private.contains(&path) || open.iter().any(|tree| path.starts_with(tree)) {
            return;
        }
        if !self.private.iter().any(|private| private.starts_with(&path)) {
            return open.push(path);
        }
        // Landlock can only allow, so a folder with an exception is opened entry by entry.
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.add(entry.path(), open);
            }
        }
    }
}
