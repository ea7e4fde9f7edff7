//! The `{{name}}` constants of a Kattis package.

use std::collections::BTreeMap;

use memchr::memmem;

pub type Constants = BTreeMap<String, String>;

/// `text` with the value of each constant in place of its `{{name}}`.
pub fn fill_constants(text: &[u8], constants: &Constants) -> Vec<u8> {
    filled_pieces(text, constants).concat()
}

/// The pieces of the filled text. One pass, so that constants cannot multiply each other.
pub(super) fn filled_pieces<'a>(text: &'a [u8], constants: &'a Constants) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(close) = memmem::find(rest, b"}}") {
        let constant = memmem::rfind(&rest[..close], b"{{").and_then(|open| {
            let name = str::from_utf8(&rest[open + 2..close]).ok()?;
            Some((open, constants.get(name)?))
        });
        match constant {
            Some((open, value)) => pieces.extend([&rest[..open], value.as_bytes()]),
            None => pieces.push(&rest[..close + 2]),
        }
        rest = &rest[close + 2..];
    }
    pieces.push(rest);
    pieces
}
