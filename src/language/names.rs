//! Programs are built from copies. This turns the copies' names back into the user's own.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::stage::Staged;
use crate::files;

/// What Node escapes, besides all that is not ASCII, when it names an ES module by its URL.
const ESCAPED_IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?');

#[derive(Debug)]
pub struct Names(Vec<Alias>);

#[derive(Debug)]
struct Alias {
    /// One of the ways in which a compiler or a runtime may print a copy's path.
    printed: String,
    original: String,
}

impl Names {
    /// For the copies of `staged`, where they lie under `root`.
    pub(super) fn of(staged: &Staged, root: &Path) -> Self {
        let mut aliases = Vec::new();
        for file in &staged.originals {
            let whole = files::slashed(&root.join(&file.name));
            let relative = staged.as_seen_by_build(&file.name);
            let mut spellings = vec![
                format!("file://{}", utf8_percent_encode(&whole, ESCAPED_IN_URLS)),
                whole,
                files::slashed(&root.join(&staged.build_dir).join(&relative)),
                format!("./{}", files::slashed(&relative)),
                files::slashed(&relative),
            ];
            // Java's stack traces leave the folder out.
            if !staged.class.is_empty() {
                spellings.push(files::name_of(&file.name));
            }
            let original = files::shown(&file.path);
            aliases.extend(
                spellings.into_iter().map(|printed| Alias { printed, original: original.clone() }),
            );
        }
        Self(aliases)
    }

    pub fn restore(&self, text: &str) -> String {
        let mut restored = String::new();
        let mut rest = text;
        let mut inside_path = false;
        while let Some(next) = rest.chars().next() {
            match self.0.iter().find(|alias| !inside_path && alias.starts(rest)) {
                Some(alias) => {
                    restored.push_str(&alias.original);
                    rest = &rest[alias.printed.len()..];
                }
                None => {
                    restored.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
            inside_path = next.is_alphanumeric() || "/._-".contains(next);
        }
        restored
    }
}

impl Alias {
    /// A quoted `#include <name>` is the user's own text, and stays as it is.
    fn starts(&self, text: &str) -> bool {
        let after = text.strip_prefix(&self.printed);
        after.is_some_and(|after| !after.starts_with(|c: char| c.is_alphanumeric() || c == '>'))
    }
}
