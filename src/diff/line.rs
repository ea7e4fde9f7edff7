//! One line of a diff, cut to size, with its difference made visible.

use crate::text::{self, clip, escape_invalid, is_space};

/// The bytes shown of a long line, and how many of them come before the difference.
const SHOWN: usize = 72;
const LEAD: usize = 24;

pub struct Shown {
    pub text: String,
    /// The byte range of `text` that differs.
    pub emphasis: Option<(usize, usize)>,
}

impl Shown {
    pub fn words(text: &str) -> Self {
        Self { text: text.to_owned(), emphasis: None }
    }
}

/// Less what `lines` ignores at the end of a line. A form feed is not among that.
pub fn without_blanks(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !b" \t\r\n".contains(byte)).map_or(0, |last| last + 1)]
}

pub fn plain(line: &[u8]) -> Shown {
    let line = without_blanks(line);
    Shown::words(&clip(&escape_invalid(&line[..line.len().min(4 * SHOWN)]), SHOWN))
}

/// The part of `line` around `spot`, with the token or the gap at `spot` emphasised.
pub fn emphasised(line: &[u8], spot: usize) -> Shown {
    let is_inside_character =
        |at: usize| line.get(at).is_some_and(|&byte| text::is_inside_character(byte));
    let boundary = |at: usize| {
        (at.saturating_sub(3)..=at).rev().find(|&at| !is_inside_character(at)).unwrap_or(at)
    };
    let from = if line.len() <= SHOWN { 0 } else { boundary(spot.saturating_sub(LEAD)) };
    let to = boundary(line.len().min(from + SHOWN));

    let is_gap = line.get(spot).or(line.last()).is_some_and(|&byte| is_space(byte));
    let alike = |byte: &&u8| is_space(**byte) == is_gap;
    let mut start = spot - line[from..spot].iter().rev().take_while(alike).count();
    let mut end = spot + line[spot..to].iter().take_while(alike).count();
    if end - start > LEAD {
        // A token this long, such as a row of a grid, would say nothing about where to look.
        start = boundary(spot).max(from);
        end = (spot + 1..to).find(|&at| !is_inside_character(at)).unwrap_or(to);
    }

    let mut text =
        format!("{}{}", if from > 0 { "…" } else { "" }, escape_invalid(&line[from..start]));
    let emphasis_start = text.len();
    for character in escape_invalid(&line[start..end]).chars() {
        match character {
            ' ' => text.push('·'),
            '\t' => text.push('→'),
            '\r' => text.push_str("\\r"),
            // Hangul fillers and variation selectors show as nothing.
            '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' => {
                text.extend(character.escape_unicode())
            }
            _ if character.is_whitespace() => text.extend(character.escape_unicode()),
            _ => text.push(character),
        }
    }
    let emphasis = (emphasis_start, text.len());
    text.push_str(&escape_invalid(&line[end..to]));
    if to < line.len() {
        text.push('…');
    }
    Shown { text, emphasis: Some(emphasis) }
}
