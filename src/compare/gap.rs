//! The whitespace between two tokens, for the mode in which a space may stand for a line break.

use std::io;

use super::stream::Stream;

#[derive(Default)]
pub struct Gap {
    /// Spaces and line breaks together.
    length: u64,
    has_tabs: bool,
    breaks: u64,
    /// The spaces and the tabs after the last line break.
    indent: (u64, u64),
}

impl Gap {
    pub fn skip(stream: &mut Stream) -> io::Result<Self> {
        let mut gap = Self::default();
        loop {
            match stream.peek()? {
                Some(b' ') => {
                    gap.length += 1;
                    gap.indent.0 += 1;
                }
                Some(b'\t') => {
                    gap.has_tabs = true;
                    gap.indent.1 += 1;
                }
                Some(b'\n') => {
                    gap.length += 1;
                    gap.breaks += 1;
                    gap.indent = (0, 0);
                }
                Some(b'\r') => {}
                _ => return Ok(gap),
            }
            stream.advance(1);
        }
    }

    pub fn stands_for(&self, other: &Self) -> bool {
        let is_as_long =
            self.length > 0 && self.length == other.length && !self.has_tabs && !other.has_tabs;
        let differs_at_line_ends =
            self.breaks > 0 && self.breaks == other.breaks && self.indent == other.indent;
        is_as_long || differs_at_line_ends
    }
}
