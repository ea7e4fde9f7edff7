//! A reader that remembers a little of what it has passed, for tokens and for the diff.

use std::io::{self, Read};

use crate::text::{BOM, is_space};

/// A longer token is compared as text, whatever it looks like.
const LONGEST_NUMBER: usize = 4096;
const BEHIND: usize = 2 * LONGEST_NUMBER;
const AHEAD: usize = 32 * 1024;
const FIRST_BUFFER: usize = 512;
const LARGEST_BUFFER: usize = 256 * 1024;

/// The bytes around a difference.
#[derive(Debug)]
pub struct Excerpt {
    pub bytes: Vec<u8>,
    /// Where in `bytes` the difference is.
    pub at: usize,
    /// The number of the line that `bytes` starts in, from 1.
    pub first_line: u64,
    pub from_start: bool,
    pub to_end: bool,
}

impl Excerpt {
    /// The number of the line that the difference is in.
    pub fn line(&self) -> u64 {
        self.first_line + count_lines(&self.bytes[..self.at])
    }

    /// The whole stream, if it was short.
    pub fn whole(&self) -> Option<&[u8]> {
        (self.from_start && self.to_end).then_some(&self.bytes)
    }
}

pub struct Stream<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// `buffer[start..next]` has been passed, and `buffer[next..end]` is still to come.
    start: usize,
    next: usize,
    end: usize,
    dropped_bytes: u64,
    dropped_lines: u64,
    ended: bool,
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        let buffer = vec![0; FIRST_BUFFER];
        Self {
            reader,
            buffer,
            start: 0,
            next: 0,
            end: 0,
            dropped_bytes: 0,
            dropped_lines: 0,
            ended: false,
        }
    }

    pub fn skip_bom(&mut self) -> io::Result<()> {
        self.want(BOM.len())?;
        if self.buffer[..self.end].starts_with(BOM) {
            (self.start, self.next) = (BOM.len(), BOM.len());
        }
        Ok(())
    }

    /// The bytes that are ready: none only at the end.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.next == self.end {
            self.want(1)?;
        }
        Ok(&self.buffer[self.next..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    pub fn previous(&self) -> Option<u8> {
        self.buffer[self.start..self.next].last().copied()
    }

    pub fn advance(&mut self, bytes: usize) {
        self.next += bytes;
    }

    #[inline]
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skip) {
            self.next += 1;
        }
        Ok(())
    }

    pub fn position(&self) -> u64 {
        self.dropped_bytes + self.next as u64
    }

    /// Goes back to `position`, or as near to it as is still remembered.
    pub fn rewind(&mut self, position: u64) {
        self.next = (position.saturating_sub(self.dropped_bytes) as usize).max(self.start);
    }

    /// The token that the stream is in, and how much of it is still to come.
    pub fn token(&mut self) -> io::Result<Option<(&[u8], usize)>> {
        self.want(LONGEST_NUMBER + 1)?;
        fn length<'b>(bytes: impl Iterator<Item = &'b u8>) -> usize {
            bytes.take(LONGEST_NUMBER + 1).take_while(|&&byte| !is_space(byte)).count()
        }
        let behind = length(self.buffer[self.start..self.next].iter().rev());
        let ahead = length(self.buffer[self.next..self.end].iter());
        let token = &self.buffer[self.next - behind..self.next + ahead];
        Ok((token.len() <= LONGEST_NUMBER).then_some((token, ahead)))
    }

    pub fn excerpt(mut self) -> io::Result<Excerpt> {
        self.want(AHEAD + 1)?;
        let from = self.next.saturating_sub(BEHIND).max(self.start);
        let to = self.end.min(self.next + AHEAD);
        Ok(Excerpt {
            bytes: self.buffer[from..to].to_vec(),
            at: self.next - from,
            first_line: 1 + self.dropped_lines + count_lines(&self.buffer[..from]),
            from_start: self.dropped_bytes == 0 && from == self.start,
            to_end: to == self.end,
        })
    }

    /// Reads until `bytes` are ready or the stream ends.
    fn want(&mut self, bytes: usize) -> io::Result<()> {
        while self.end - self.next < bytes && !self.ended {
            if self.end == self.buffer.len() {
                self.make_room();
            }
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The buffer starts small because most outputs are.
    fn make_room(&mut self) {
        if self.buffer.len() < LARGEST_BUFFER {
            self.buffer.resize(self.buffer.len() * 8, 0);
            return;
        }
        // One byte more than an excerpt takes, so that it can tell that it is not the start.
        let dropped = self.next - BEHIND - 1;
        self.dropped_lines += count_lines(&self.buffer[..dropped]);
        self.dropped_bytes += dropped as u64;
        self.buffer.copy_within(dropped.., 0);
        (self.start, self.next, self.end) = (0, self.next - dropped, self.end - dropped);
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}
