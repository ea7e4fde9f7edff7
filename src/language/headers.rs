//! Libraries of headers that lie outside a program's own files, and so are not copied into its build.

use std::collections::BTreeSet;
use std::path::Path;

use crate::cache::Key;
use crate::config::{Language, Pattern};

pub const SYSTEM_HEADERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// Adds each library in `dirs` that the `sources` include from. The others are too many to look at.
pub fn add_installed<'s>(
    mut key: Key,
    sources: impl Iterator<Item = &'s [u8]>,
    includes: &Pattern,
    dirs: &[impl AsRef<Path>],
) -> Key {
    let mut libraries = BTreeSet::new();
    for source in sources {
        let text = String::from_utf8_lossy(source);
        for line in text.lines().filter(|line| line.contains('#')) {
            let names = includes.groups(line).flatten();
            libraries.extend(names.filter_map(library_of).map(String::from));
        }
    }
    for library in &libraries {
        for dir in dirs {
            key = key.installed(&dir.as_ref().join(library), usize::MAX);
        }
    }
    key
}

/// Adds the folders that a language's flags name, which only a build with no sandbox can read.
pub fn add_flagged(key: Key, language: &Language) -> Key {
    let words = language.flags.0.iter().chain(&language.build.0).chain(&language.fallback.0);
    let paths = words.map(|word| Path::new(word.strip_prefix("-I").unwrap_or(word)));
    let dirs: BTreeSet<_> = paths.filter(|path| path.is_absolute() && path.is_dir()).collect();
    dirs.into_iter().fold(key, |key, dir| key.installed(dir, usize::MAX))
}

/// `atcoder` for `atcoder/all`. A whole path stands for itself.
fn library_of(included: &str) -> Option<&str> {
    match included.split('/').next()? {
        "" => Some(included).filter(|path| Path::new(path).is_file()),
        "." | ".." => None,
        top => Some(top),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_to_an_included_library_changes_the_key() {
        let dir = tempfile::tempdir().unwrap();
        let install = |name: &str, text: &str| {
            let path = dir.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
            let source = "#include <atcoder/all>\n#include <../mine.h>".as_bytes();
            let includes = Pattern::from("#include <(.*)>".to_owned());
            add_installed(Key::new(), [source].into_iter(), &includes, &[dir.path()]).to_string()
        };
        let first = install("atcoder/dsu.hpp", "old");
        assert_eq!(install("other/all", "new"), first);
        assert_ne!(install("atcoder/dsu.hpp", "newer"), first);
    }
}
