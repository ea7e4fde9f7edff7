//! Reads a TOML file, and says where and how it is wrong.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::de::DeValue;

use super::read_text;
use super::toml_value::{Mistake, TomlValue};
use crate::error::{Error, Result};
use crate::{files, text};

/// The parser's own limit.
const MOST_LEVELS: usize = 80;

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let source = read_text(path)?;
    let place = |offset: Option<usize>| {
        let offset = source.floor_char_boundary(offset.unwrap_or(0));
        let index = source[..offset].matches('\n').count();
        let line = source.lines().nth(index).unwrap_or_default();
        let setting = line.split(" #").next().unwrap_or(line).trim();
        (format!("{}:{}", files::shown(path), index + 1), setting)
    };
    let table = toml::de::DeTable::parse(&source).map_err(|error| {
        let (place, line) = place(error.span().map(|span| span.start));
        in_line(error.message(), line, help_for_syntax(line)).at(place)
    })?;
    let root = TomlValue { offset: 0, value: DeValue::Table(table.into_inner()) };
    T::deserialize(root).map_err(|error| {
        let (place, line) = place(error.offset);
        explain(error.mistake, line).at(place)
    })
}

fn explain(mistake: Mistake, line: &str) -> Error {
    match mistake {
        Mistake::UnknownKey { key, known } => {
            let is_limit = key.starts_with("time") || key.starts_with("memory");
            let fix = if is_limit && known.contains(&"limits") {
                "limits go under [limits], as in time = \"1s\" and memory = \"512MiB\"".to_owned()
            } else {
                suggest(&key, "keys", known)
            };
            Error::new(format!("unknown key `{key}`")).help(fix)
        }
        Mistake::UnknownValue { value, known } => {
            Error::new(format!("unknown value `{value}`")).help(suggest(&value, "values", known))
        }
        Mistake::MissingKey(key) => {
            in_line(&format!("missing field `{key}`"), line, "add that key to this table")
        }
        Mistake::WrongType(words) => in_line(&words, line, "give it a value of the expected kind"),
        Mistake::Refused(words) => Error::new(words).about(format!("`{}`", clipped(line))),
    }
}

fn suggest(word: &str, kind: &str, known: &[&str]) -> String {
    text::did_you_mean(word, known.iter().copied())
        .unwrap_or_else(|| format!("the {kind} here are {}", known.join(", ")))
}

fn help_for_syntax(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes, as in \"1s\""
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line holds a special space, as text from a web page does; type a plain one"
    } else if line.contains('\\') {
        "write paths with `/`, or between 'single quotes'"
    } else if line.matches(['[', '{', '.']).count() >= MOST_LEVELS {
        "nest tables and lists less than 80 deep"
    } else {
        "write `key = value` once for each key, with text in quotes, as in time = \"1s\""
    }
}

fn in_line(cause: &str, line: &str, fix: &str) -> Error {
    Error::new(format!("{} in `{}`", cause.trim_end(), clipped(line))).help(fix)
}

fn clipped(line: &str) -> std::borrow::Cow<'_, str> {
    text::clip(line, 70)
}
