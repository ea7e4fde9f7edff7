//! Untrusted text, cut to size and made harmless.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Preview;

pub const MOST_NAMED: usize = 3;
const LINE_WIDTH: usize = 160;
const PREVIEW_LINES: usize = 12;
const PREVIEW_WIDTH: usize = 100;

/// `bytes` as text, with `\xff` for each byte that is not UTF-8.
pub fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// The start of a text, less the character that it was cut inside.
pub fn without_cut_end(head: &[u8]) -> &[u8] {
    let cut = head.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
    &head[..head.len() - cut]
}

/// The end of a text, less the character that it was cut inside.
pub fn without_cut_start(tail: &[u8]) -> &[u8] {
    &tail[tail.iter().take(3).take_while(|&&byte| is_inside_character(byte)).count()..]
}

pub fn is_inside_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// One line that can do nothing to a terminal or a CI log except be read.
pub fn printable(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    for character in line.chars() {
        let _ = match character {
            '\t' => safe.write_char('\t'),
            '\n' => safe.write_str("\\n"),
            '\r' => safe.write_str("\\r"),
            _ if character.is_ascii_control() => write!(safe, "\\x{:02x}", character as u32),
            _ if is_invisible(character) => write!(safe, "{}", character.escape_unicode()),
            _ => safe.write_char(character),
        };
    }
    // CI runners obey `::command` at the start of a line, and `##[command]` anywhere.
    if safe.trim_start().starts_with("::") {
        safe = safe.replacen("::", "\\::", 1);
    }
    if safe.contains("##") {
        safe.replace("##[", "##\\[").replace("##vso[", "##\\vso[")
    } else {
        safe
    }
}

/// Controls, and the marks that hide or reorder the text around them.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.nfc().collect::<String>().width() }
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named: Vec<_> = names.take(MOST_NAMED).map(|name| name.as_ref().to_owned()).collect();
    if more == 0 { named.join(", ") } else { format!("{} and {more} more", named.join(", ")) }
}

/// `line` cut to `columns`, at a character boundary.
pub fn clip(line: &str, columns: usize) -> Cow<'_, str> {
    let mut used = 0;
    for (index, character) in line.char_indices() {
        // Anything without a width may be shown as an escape, which takes several columns.
        used += match character.width() {
            Some(width @ 1..) => width,
            _ if character == '\t' => 1,
            _ => 4,
        };
        if used > columns {
            return Cow::Owned(format!("{}…", &line[..index]));
        }
    }
    Cow::Borrowed(line)
}

pub fn first_lines(text: &str, most: usize) -> String {
    let mut lines: Vec<_> =
        text.trim_end().lines().take(most + 1).map(|line| clip(line, 2 * LINE_WIDTH)).collect();
    if lines.len() > most {
        lines[most] = Cow::Borrowed("…");
    }
    lines.join("\n")
}

pub fn last_lines(text: &str, most: usize) -> String {
    let lines = text.trim_end().trim_start_matches('\n').lines().rev();
    let mut lines: Vec<_> = lines.take(most + 1).map(|line| clip(line, LINE_WIDTH)).collect();
    if lines.len() > most {
        lines[most] = Cow::Borrowed("…");
    }
    lines.reverse();
    lines.join("\n")
}

/// A few lines of a text that starts with `head` and is `bytes` long.
pub fn preview(head: &[u8], bytes: u64) -> Preview {
    let whole = escape_invalid(head);
    // In a short text, a few long lines may take the room of many short ones.
    let is_short = whole.len() <= PREVIEW_LINES * PREVIEW_WIDTH;
    let columns = if is_short { usize::MAX } else { PREVIEW_WIDTH };
    let lines: Vec<_> = whole.lines().take(PREVIEW_LINES).map(|line| clip(line, columns)).collect();
    let cut = whole.lines().count() > lines.len()
        || lines.iter().any(|line| matches!(line, Cow::Owned(_)));
    Preview { text: lines.join("\n"), bytes, cut }
}

/// `word` as it must be typed in a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+=:,@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return Cow::Borrowed(word);
    }
    if cfg!(windows) {
        // The one kind of quotes that cmd and PowerShell share. No path there can hold one.
        return Cow::Owned(format!("\"{word}\""));
    }
    Cow::Owned(format!("'{}'", word.replace('\'', "'\\''")))
}
