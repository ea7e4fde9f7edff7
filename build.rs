//! Embeds the bundled workspace for `judge init`, and a digest of the sources for cache keys.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

const EXAMPLES: [&str; 4] =
    ["judge.toml", "submissions/example", "submissions/polyglot", "submissions/mistakes"];

/// A problem is bundled if its folder holds this file. The checkout is a workspace too, and the
/// problems that a user adds there, with their hidden cases, must not end up in the executable.
const MARKER: &str = ".bundled";

fn main() {
    let mut table = String::from("&[\n");
    let roots = bundled_problems().into_iter().chain(EXAMPLES.map(PathBuf::from));
    for path in roots.flat_map(|root| files_under(&root)) {
        let name = path.to_string_lossy().replace('\\', "/");
        let whole = std::path::absolute(&path).expect("the current folder is known");
        writeln!(table, "({name:?}, include_bytes!({whole:?})),").expect("a String takes writes");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("bundled.rs"), table + "]").expect("OUT_DIR can be written");

    // Two builds of one version can judge differently, so they must not share cached results.
    let mut digest = DefaultHasher::new();
    for path in files_under(Path::new("src")) {
        fs::read(path).expect("the sources can be read").hash(&mut digest);
    }
    println!("cargo::rustc-env=JUDGE_SOURCE_DIGEST={:016x}", digest.finish());
}

fn bundled_problems() -> Vec<PathBuf> {
    let folders = WalkDir::new("problems").min_depth(1).max_depth(1).sort_by_file_name();
    let paths = folders.into_iter().flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|folder| folder.join(MARKER).exists()).collect()
}

fn files_under(root: &Path) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={}", root.display());
    WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.expect("the package's files can be listed"))
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}
