//! A command of the language table.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::error::Error;

const PLACEHOLDERS: [&str; 14] = [
    "source",
    "sources",
    "exe",
    "dir",
    "class",
    "flags",
    "prepared",
    "files",
    "memory_mib",
    "heap_mib",
    "stack_kib",
    "driver",
    "site",
    "debug",
];

/// Words with placeholders, written as a list or as one line. No shell is involved.
#[derive(Debug, Default)]
pub struct CommandTemplate(pub Vec<String>);

impl CommandTemplate {
    pub fn has_word(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

impl<'de> Deserialize<'de> for CommandTemplate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words: Option<Vec<String>> = match Value::deserialize(deserializer)? {
            Value::String(line) => shlex::split(&line),
            list => list.try_into().ok(),
        };
        let Some(words) = words else {
            let fix = "write one line with balanced quotes, or a list of words";
            return Err(D::Error::custom(Error::new("is not a command").help(fix)));
        };
        for name in words.iter().flat_map(|word| placeholders_in(word)) {
            if !PLACEHOLDERS.contains(&name) {
                let error = Error::new(format!("has the unknown placeholder {{{name}}}"));
                let fix = format!("use {{{}}}", PLACEHOLDERS.join("}, {"));
                return Err(D::Error::custom(error.help(fix)));
            }
        }
        Ok(Self(words))
    }
}

/// Each lower-case `{name}` in a word. `${name}` belongs to a shell that the command starts.
fn placeholders_in(word: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (at, _) in word.match_indices('{') {
        if let Some((name, _)) = word[at + 1..].split_once('}')
            && !word[..at].ends_with('$')
            && !name.is_empty()
            && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        {
            names.push(name);
        }
    }
    names
}
