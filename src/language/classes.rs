//! Finds the classes in Java code whose comments and strings have been blanked.

use std::ops::Range;

use crate::submission::identifiers;

pub struct Classes {
    pub package: Option<String>,
    /// The top-level class that the file must be named for.
    pub public: Option<String>,
    all: Vec<Class>,
}

struct Class {
    /// As the JVM knows it.
    name: String,
    body: Range<usize>,
}

impl Classes {
    pub fn of(code: &str) -> Self {
        let header = code.split(';').next().unwrap_or_default().trim();
        let package =
            header.strip_prefix("package").map(|name| name.split_whitespace().collect::<String>());
        let mut found = Self { package, public: None, all: Vec::new() };
        // For each open brace, the class whose body it starts.
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut start = 0;
        for (at, mark) in code.match_indices(['{', '}', ';']) {
            if mark == "{" {
                let outer = open.iter().rev().flatten().next().copied();
                open.push(found.declare(&code[start..at], at, outer));
            } else if mark == "}"
                && let Some(Some(class)) = open.pop()
            {
                found.all[class].body.end = at;
            }
            start = at + 1;
        }
        found
    }

    fn declare(&mut self, heading: &str, at: usize, outer: Option<usize>) -> Option<usize> {
        let declaration = if heading.contains(".class") { "" } else { heading };
        let words: Vec<_> = identifiers(declaration).collect();
        let is_kind = |word: &&str| ["class", "interface", "enum"].contains(word);
        let modifiers = ["public", "private", "protected", "static", "final"];
        // `record` is also a common name for a method or a variable.
        let record = || {
            words
                .iter()
                .position(|word| !modifiers.contains(word))
                .filter(|&at| words[at] == "record")
        };
        let kind = words.iter().position(is_kind).or_else(record)?;
        let name = *words.get(kind + 1)?;
        if outer.is_none() && words[..kind].contains(&"public") {
            self.public.get_or_insert(name.to_owned());
        }
        let whole = outer.map_or_else(
            || self.qualified(name),
            |outer| format!("{}${name}", self.all[outer].name),
        );
        self.all.push(Class { name: whole, body: at..usize::MAX });
        Some(self.all.len() - 1)
    }

    pub fn qualified(&self, name: &str) -> String {
        self.package.as_ref().map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"))
    }

    /// The innermost class around a place in the code.
    pub fn around(&self, at: usize) -> Option<&str> {
        self.all.iter().rfind(|class| class.body.contains(&at)).map(|class| class.name.as_str())
    }
}

/// How surely the JVM would start the `main` whose name and parenthesis are at `entry`. Only newer
/// ones start any but the classic form.
pub fn entry_rank(code: &str, entry: Range<usize>) -> impl Ord + Copy + use<> {
    let modifiers = code[..entry.start].rsplit(['{', '}', ';']).next().unwrap_or_default();
    let has = |modifier| identifiers(modifiers).any(|word| word == modifier);
    let params = code[entry.end..].split(')').next().unwrap_or_default();
    let takes_arguments = identifiers(params).any(|word| word == "String")
        && params.contains(['[', '.'])
        && !params.contains(',');
    (takes_arguments && has("static") && has("public"), takes_arguments || params.trim().is_empty())
}
