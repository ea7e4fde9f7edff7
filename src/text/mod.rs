//! Bytes as people save them and programs print them, turned into text that is safe to use.

mod clean;
mod decode;
mod show;

pub use clean::{BOM, Cleaned};
pub use decode::decode;
pub use show::{
    MOST_NAMED, clip, escape_invalid, first_lines, is_invisible, last_lines, pad, preview,
    printable, shell_word, some_of, width,
};

/// Whitespace as the C library and the Kattis format define it.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}
