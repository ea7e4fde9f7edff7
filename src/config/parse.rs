//! Reads settings files, and says where and how one is wrong.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

use crate::model::units::{MIB, show_size};
use crate::model::{advice, closest};
use crate::{files, text};

const LARGEST_FILE: u64 = MIB;
const DEEPEST_YAML: usize = 32;
const MOST_YAML_NODES: usize = 50_000;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&files::read(path, LARGEST_FILE)?))
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let source = read_text(path)?;
    toml::from_str(&source).map_err(|error| {
        let offset = source.floor_char_boundary(error.span().map_or(0, |span| span.start));
        let number = source[..offset].matches('\n').count() + 1;
        let line = source.lines().nth(number - 1).unwrap_or_default();
        let line = text::clip(line.split(" #").next().unwrap_or(line).trim(), 70);
        let (place, message) = (format!("{}:{number}", files::shown(path)), error.message());
        // Our own messages read on from the setting, and bring their fix.
        if message.contains("help:") {
            return anyhow!("{place}: `{line}` {message}");
        }
        let (cause, fix) = explain(message, &line);
        advice(format!("{place}: {cause}"), fix)
    })
}

fn explain(message: &str, line: &str) -> (String, String) {
    // serde quotes the word that it did not know, and then the words that it does.
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let unknown = [("unknown field", "key"), ("unknown variant", "value")];
    let kind = unknown.into_iter().find(|(start, _)| message.starts_with(start));
    if let (Some((_, kind)), [word, known @ ..]) = (kind, &quoted[..]) {
        let fix = match closest(word, known.iter().copied()) {
            _ if known.contains(&"limits")
                && LIMIT_KEYS.iter().any(|key| word.starts_with(key)) =>
            {
                "limits go under [limits], as in time = \"1s\" and memory = \"512MiB\"".to_owned()
            }
            Some(likely) => format!("did you mean `{likely}`?"),
            None => format!("the {kind}s here are {}", known.join(", ")),
        };
        return (format!("unknown {kind} `{word}`"), fix);
    }
    let fix = match () {
        () if line.contains(['“', '”', '‘', '’']) => "use straight quotes, as in \"1s\"",
        () if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "this line holds a special space, as text from a web page does; type a plain one"
        }
        () if line.contains('\\') => "write paths with `/`, or between 'single quotes'",
        () if message.starts_with("missing field") => "add that key to this table",
        () if message.starts_with("invalid type") => "give it a value of the expected kind",
        () if message.contains("recurs") => "nest tables and lists less than 80 deep",
        () => "write `key = value` once for each key, with text in quotes, as in time = \"1s\"",
    };
    (format!("{} in `{line}`", message.trim_end()), fix.to_owned())
}

const LIMIT_KEYS: [&str; 2] = ["time", "memory"];

/// An empty file reads as the defaults.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_yaml_with(path, &BTreeMap::new())
}

/// `text` with the value of each constant in place of its `{{name}}`.
pub fn fill_constants(text: String, constants: &BTreeMap<String, String>) -> String {
    if constants.is_empty() { text } else { filled(&text, constants).concat() }
}

/// The pieces of the filled text. One pass, so that constants cannot multiply each other.
fn filled<'a>(text: &'a str, constants: &'a BTreeMap<String, String>) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    for piece in text.split_inclusive("}}") {
        let named = piece.strip_suffix("}}").and_then(|it| it.rsplit_once("{{"));
        match named.and_then(|(before, name)| Some([before, constants.get(name)?])) {
            Some(replaced) => pieces.extend(replaced),
            None => pieces.push(piece),
        }
    }
    pieces
}

pub fn read_yaml_with<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &BTreeMap<String, String>,
) -> Result<T> {
    let (source, largest) = (read_text(path)?, show_size(LARGEST_FILE));
    let pieces = filled(&source, constants);
    if pieces.iter().map(|piece| piece.len() as u64).sum::<u64>() > LARGEST_FILE {
        let cause =
            format!("{} is larger than {largest} with its constants filled in", files::shown(path));
        return Err(advice(cause, "shorten the constants in problem.yaml"));
    }
    let source = pieces.concat();
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_YAML,
            max_nodes: MOST_YAML_NODES,
            max_total_scalar_bytes: LARGEST_FILE as usize,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_YAML_NODES },
        // An argument such as `n`, `off` or `007` must reach its program as it is written.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str_with_options(&source, options);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let fix = format!(
            "it must be YAML as the package format describes it, at most {DEEPEST_YAML} levels deep \
             and with at most {MOST_YAML_NODES} values and {largest} once aliases are expanded"
        );
        // The parser's own advice is for programmers.
        let cause = text::first_lines(&error.to_string(), 1).replace(", set DuplicateKeyPolicy in Options if acceptable", "");
        advice(format!("{}: {cause}", files::shown(path)), fix)
    })
}
