//! Just enough of a language's syntax to tell its code from its comments and strings.

use std::collections::HashSet;

use crate::config::Language;

#[derive(PartialEq)]
pub enum Strings {
    Keep,
    Blank,
}

/// `text` with spaces in place of its comments, so that offsets and lines stay as they were.
pub fn blank(language: &Language, text: &str, strings: Strings) -> String {
    let Some(comment) = language.comment.as_deref().filter(|mark| !mark.is_empty()) else {
        return text.to_owned();
    };
    let (bytes, mut code, mut at) = (text.as_bytes(), text.as_bytes().to_vec(), 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let until = |end: &[u8], from: usize| {
            memchr::memmem::find(&rest[from..], end).map(|at| from + at + end.len())
        };
        let (length, quote) = if rest.starts_with(comment.as_bytes()) {
            (until(b"\n", 0).unwrap_or(rest.len()), 0)
        } else if comment == "//" && rest.starts_with(b"/*") {
            (until(b"*/", 2).unwrap_or(rest.len()), 0)
        } else if comment == "//"
            && let Some(length) = regex_length(&code[..at], rest)
        {
            (length, 1)
        } else if let Some(length) = string_length(rest)
            && !(language.char_quotes && is_stray_quote(&rest[..length]))
        {
            (length, 1)
        } else {
            at += 1;
            continue;
        };
        if quote == 0 || strings == Strings::Blank {
            for byte in &mut code[at + quote..at + length - quote] {
                if *byte != b'\n' {
                    *byte = b' ';
                }
            }
        }
        at += length;
    }
    String::from_utf8(code).unwrap_or_else(|_| text.to_owned())
}

/// As between two lifetimes in Rust, or in C++'s `1'000'000`.
fn is_stray_quote(quoted: &[u8]) -> bool {
    let is_one_character = || str::from_utf8(quoted).is_ok_and(|text| text.chars().count() == 3);
    quoted[0] == b'\'' && quoted[1] != b'\\' && !is_one_character()
}

/// JavaScript's `/…/`, which stands where no language could have a division.
fn regex_length(before: &[u8], rest: &[u8]) -> Option<usize> {
    if rest[0] != b'/' || !b"(,=:[!&|?{;".contains(before.trim_ascii_end().last()?) {
        return None;
    }
    let (mut at, mut in_class) = (1, false);
    loop {
        match rest.get(at)? {
            b'\n' => return None,
            b'/' if !in_class => return Some(at + 1),
            b'\\' => at += 1,
            bracket @ (b'[' | b']') => in_class = *bracket == b'[',
            _ => {}
        }
        at += 1;
    }
}

/// A quote that is not closed where it should be is no string.
fn string_length(rest: &[u8]) -> Option<usize> {
    let quote = [&b"\"\"\""[..], b"'''", b"\"", b"'", b"`"]
        .into_iter()
        .find(|quote| rest.starts_with(quote))?;
    let spans_lines = quote.len() == 3 || quote == b"`";
    let mut at = quote.len();
    while !rest.get(at..)?.starts_with(quote) {
        match rest.get(at)? {
            b'\n' if !spans_lines => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Some(at + quote.len())
}

pub fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let is_separator =
        |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '_' && c != '$');
    code.split(is_separator).filter(|word| !word.is_empty())
}

/// The words of Java code, less those that it gives only to its own variables and methods.
pub fn class_names(code: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut declared, mut classes) = (HashSet::new(), HashSet::new());
    for word in identifiers(code) {
        let at = word.as_ptr().addr() - code.as_ptr().addr();
        let (before, after) = (code[..at].trim_end(), code[at + word.len()..].trim_start());
        let previous = &before[before.trim_end_matches(is_word).len()..];
        // The names after the first in `int N, A, B;` follow a comma.
        let follows_type = !previous.is_empty() || before.ends_with([']', '>', ',']);
        if ["new", "extends", "implements", "throws", "instanceof"].contains(&previous)
            || after.starts_with(is_word)
        {
            classes.insert(word);
        } else if follows_type && after.starts_with(['=', ';', ',', '(', ')']) {
            declared.insert(word);
        }
    }
    identifiers(code).filter(|word| classes.contains(word) || !declared.contains(word)).collect()
}
