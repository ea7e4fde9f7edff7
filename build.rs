//! Embeds the bundled workspace for `judge init`, and a digest of the sources for cache keys.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

const BUNDLED: [&str; 7] = [
    "judge.toml",
    "problems/teen-shark",
    "problems/surveillance",
    "problems/moving-carts",
    "submissions/example",
    "submissions/polyglot",
    "submissions/mistakes",
];

fn main() {
    let mut table = String::from("&[\n");
    for path in BUNDLED.into_iter().flat_map(files_under) {
        let name = path.to_string_lossy().replace('\\', "/");
        let whole = std::path::absolute(&path).expect("the current folder is known");
        writeln!(table, "({name:?}, include_bytes!({whole:?})),").expect("a String takes writes");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("bundled.rs"), table + "]").expect("OUT_DIR can be written");

    // Two builds of one version can judge differently, so they must not share cached results.
    let mut digest = DefaultHasher::new();
    for path in files_under("src") {
        fs::read(path).expect("the sources can be read").hash(&mut digest);
    }
    println!("cargo::rustc-env=JUDGE_SOURCE_DIGEST={:016x}", digest.finish());
}

fn files_under(root: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={root}");
    (WalkDir::new(Path::new(root)).sort_by_file_name().into_iter())
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.expect("the package's files can be listed"))
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}
