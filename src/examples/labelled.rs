//! Examples that are written as `Input: nums = [2,7], target = 9` and `Output: [0,1]`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::statement::{Call, Calls};
use super::values;
use crate::error::{Error, Result};
use crate::text::clip;

static INPUT: LazyLock<Regex> = LazyLock::new(|| label("Input|输入|입력"));
static OUTPUT: LazyLock<Regex> = LazyLock::new(|| label("Output|输出|출력"));
static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^([A-Za-z_]\w*)\s*=\s*"));

const LONGEST_QUOTE: usize = 40;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn label(words: &str) -> Regex {
    regex(&format!(r"(?m)^[ \t]*(?:{words})[ \t]*(?:[:：]|$)"))
}

/// What follows each label of an input, up to the next.
fn sections(text: &str) -> impl Iterator<Item = &str> {
    INPUT.split(text).skip(1).map(str::trim_start)
}

/// Whether the first input has the form that only LeetCode and its like give one.
pub fn has_named_values(text: &str) -> bool {
    sections(text).next().is_some_and(|first| NAME.is_match(first) || first.starts_with("[\""))
}

/// `None` unless it has both labels.
pub fn read(text: &str) -> Result<Option<Calls>> {
    if !OUTPUT.is_match(text) && !text.contains("Output:") {
        return Ok(None);
    }
    let mut calls: Option<Calls> = None;
    for (index, section) in sections(text).enumerate() {
        let in_example = |error: Error| error.about(format!("example {}", index + 1));
        let (names, call) = read_one(section).map_err(in_example)?;
        let calls = calls.get_or_insert_with(|| Calls { names: names.clone(), rows: Vec::new() });
        if names.len() != calls.names.len() {
            return Err(in_example(Error::new("has another number of arguments than the first")));
        }
        calls.rows.push(call);
    }
    Ok(calls)
}

fn read_one(section: &str) -> Result<(Vec<Option<String>>, Call)> {
    let (mut names, mut arguments, mut rest) = (Vec::new(), Vec::new(), section);
    let after_label = loop {
        if let Some(label) = OUTPUT.find(rest).filter(|label| label.start() == 0) {
            break rest[label.end()..].trim_start();
        }
        if rest.is_empty() {
            return Err(Error::new("has no output"));
        }
        let name = NAME.captures(rest);
        let written = &rest[name.as_ref().map_or(0, |name| name[0].len())..];
        let (value, after) = values::take(written).ok_or_else(|| no_value(written))?;
        names.push(name.map(|name| name[1].to_owned()));
        arguments.push(value);
        rest = after.trim_start().trim_start_matches(',').trim_start();
    };
    let (result, after) = values::take(after_label).ok_or_else(|| no_value(after_label))?;
    let rest_of_line = after.lines().next().unwrap_or_default().trim();
    if !rest_of_line.is_empty() && !rest_of_line.starts_with("Explanation") {
        let output = quote(after_label);
        return Err(Error::new(format!("has the output `{output}`, which needs a checker")));
    }
    Ok((names, Call { arguments, result }))
}

fn no_value(text: &str) -> Error {
    Error::new(format!("has `{}`, which is no JSON value", quote(text)))
}

pub fn quote(text: &str) -> String {
    clip(text.lines().next().unwrap_or_default(), LONGEST_QUOTE).into_owned()
}
