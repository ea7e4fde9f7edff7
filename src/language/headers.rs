//! Libraries of headers that are installed where every compiler looks.

use std::collections::BTreeSet;
use std::path::Path;

use crate::cache::Key;
use crate::config::Pattern;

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
            let tops = names.filter_map(|name| name.split('/').next());
            libraries.extend(tops.filter(|top| !matches!(*top, "" | "." | "..")).map(String::from));
        }
    }
    for library in &libraries {
        for dir in dirs {
            key = key.installed(&dir.as_ref().join(library), usize::MAX);
        }
    }
    key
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
