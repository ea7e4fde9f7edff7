//! A window on a stream of bytes, which grows only while something looks far ahead.

use std::io::{self, Read};

const CHUNK: usize = 64 * 1024;
/// A word, or a list whose length is not given, can be no longer.
pub const FURTHEST_LOOK: usize = 64 * 1024 * 1024;

pub struct Scanner<'a> {
    stream: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    /// How many bytes came before the buffer.
    dropped: u64,
    is_at_end: bool,
    /// Either makes the stream seem to end.
    pub failure: Option<io::Error>,
    pub looked_too_far: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(stream: &'a mut dyn Read) -> Self {
        Self {
            stream,
            buffer: Vec::new(),
            at: 0,
            dropped: 0,
            is_at_end: false,
            failure: None,
            looked_too_far: false,
        }
    }

    pub fn consumed(&self) -> u64 {
        self.dropped + self.at as u64
    }

    pub fn peek(&mut self, offset: usize) -> Option<u8> {
        while self.at + offset >= self.buffer.len() {
            if !self.fill() {
                return None;
            }
        }
        Some(self.buffer[self.at + offset])
    }

    /// The offset of the first byte from `offset` on that `is_end`, or of the end of the stream.
    pub fn find(&mut self, mut offset: usize, is_end: impl Fn(u8) -> bool) -> usize {
        loop {
            let rest = self.buffer.get(self.at + offset..).unwrap_or_default();
            match rest.iter().position(|&byte| is_end(byte)) {
                Some(found) => return offset + found,
                None => offset += rest.len(),
            }
            if !self.fill() {
                return offset.min(self.buffer.len() - self.at);
            }
        }
    }

    /// As many of the next `length` bytes as have been looked at.
    pub fn ahead(&self, length: usize) -> &[u8] {
        &self.buffer[self.at..self.buffer.len().min(self.at + length)]
    }

    pub fn line(&mut self) -> &[u8] {
        let length = self.find(0, |byte| byte == b'\n');
        self.ahead(length)
    }

    pub fn skip(&mut self, length: usize) {
        self.at += length;
    }

    pub fn take_if(&mut self, wanted: u8) -> bool {
        let is_there = self.peek(0) == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    #[cold]
    fn fill(&mut self) -> bool {
        self.buffer.drain(..self.at);
        self.dropped += std::mem::take(&mut self.at) as u64;
        self.looked_too_far |= self.buffer.len() >= FURTHEST_LOOK;
        if self.is_at_end || self.looked_too_far {
            return false;
        }
        let read = (&mut self.stream).take(CHUNK as u64).read_to_end(&mut self.buffer);
        self.is_at_end = !matches!(read, Ok(1..));
        self.failure = read.err();
        !self.is_at_end
    }
}
