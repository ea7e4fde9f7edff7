//! What one source file offers to others, and what it asks of them.

use std::collections::HashSet;
use std::path::Path;

use super::syntax::{Strings, blank, class_names, identifiers};
use crate::config::{Language, Pattern};

#[derive(Default)]
pub struct Facts {
    pub is_program: bool,
    /// It defines the function of a function problem, so it can be a solution without a `main`.
    pub is_function: bool,
    /// It runs its program only when it is not imported, so it is meant as a module too.
    pub is_guarded: bool,
    pub defines: HashSet<String>,
    pub uses: HashSet<String>,
    /// Names of other files, and whether each is a module rather than included text.
    pub references: Vec<(String, bool)>,
}

impl Facts {
    pub fn of(text: &str, path: &Path, language: &Language, definition: &Pattern) -> Self {
        let (code, with_strings) =
            (blank(language, text, Strings::Blank), blank(language, text, Strings::Keep));
        let mut references: Vec<_> = language
            .includes
            .groups(&with_strings)
            .flatten()
            .map(|it| (it.to_owned(), false))
            .collect();
        for groups in language.imports.groups(&with_strings) {
            // `from a import b, c` may name the modules a.b and a.c as well as a.
            let Some((list, package)) = groups.split_last() else { continue };
            let prefix = package.first().map(|it| format!("{it}.")).unwrap_or_default();
            let names = list
                .split(',')
                .filter_map(|item| item.split_whitespace().next())
                .map(|it| format!("{prefix}{it}"));
            references.extend(
                names.map(|name| {
                    (name.replace(".*", if prefix.is_empty() { ".*" } else { "" }), true)
                }),
            );
        }
        let uses: Vec<_> = match () {
            () if language.defines.is_empty() => Vec::new(),
            () if language.classes => class_names(&code),
            () if language.uses.is_empty() => identifiers(&code).collect(),
            () => language.uses.groups(&code).flatten().collect(),
        };
        Self {
            is_program: !language.is_header(path) && language.entry.is_match(&code),
            is_function: !language.is_header(path) && definition.is_match(&code),
            is_guarded: ["if __name__", "require.main"].iter().any(|it| code.contains(it)),
            defines: language.defines.groups(&code).flatten().map(str::to_owned).collect(),
            uses: uses.into_iter().map(str::to_owned).collect(),
            references,
        }
    }
}
