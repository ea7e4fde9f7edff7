//! Reads a test file as if it had been saved as UTF-8 with LF line ends and a final newline.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// How much of a file decides whether it is binary, and how its lines end.
const HEAD: usize = 1024;

pub struct Cleaned<'a> {
    inner: Box<dyn Read + Send + 'a>,
    /// Binary data is passed on untouched.
    binary: bool,
    /// Whether a carriage return alone ends a line.
    classic_mac: bool,
    /// A byte that was read ahead to see what follows a carriage return.
    ahead: Option<u8>,
    line_is_open: bool,
}

impl<'a> Cleaned<'a> {
    pub fn new(mut raw: impl Read + Send + 'a) -> io::Result<Self> {
        let mut head = Vec::with_capacity(HEAD);
        raw.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        let (encoding, mark) = Encoding::for_bom(&head).unwrap_or((UTF_8, 0));
        let binary = encoding == UTF_8 && head.contains(&0);
        // A carriage return at the very end of the head may have its line feed just beyond it.
        let classic_mac =
            !head.contains(&b'\n') && head[..head.len().min(HEAD - 2)].contains(&b'\r');
        // A short file has been read to its end, which saves a system call on each tiny case.
        let rest = raw.take(if head.len() < HEAD { 0 } else { u64::MAX });
        head.drain(..mark);
        let whole = Cursor::new(head).chain(rest);
        let inner: Box<dyn Read + Send> = if encoding == UTF_8 {
            Box::new(whole)
        } else {
            Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(whole))
        };
        Ok(Self { inner, binary, classic_mac, ahead: None, line_is_open: false })
    }

    fn read_raw(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.ahead.take() {
            Some(byte) => {
                buffer[0] = byte;
                Ok(1)
            }
            None => self.inner.read(buffer),
        }
    }

    /// Rewrites the line ends in `chunk`, and returns its new length.
    fn unify_line_ends(&mut self, chunk: &mut [u8]) -> io::Result<usize> {
        let Some(first) = memchr::memchr(b'\r', chunk) else { return Ok(chunk.len()) };
        let last = chunk.len() - 1;
        let mut kept = first;
        // Without branches, because short lines would mispredict each one.
        for index in first..last {
            let byte = chunk[index];
            let dropped = (byte == b'\r') & (chunk[index + 1] == b'\n');
            chunk[kept] = byte;
            kept += usize::from(!dropped);
        }
        chunk[kept] = chunk[last];
        if chunk[kept] == b'\r' {
            let mut next = [b'\n'];
            let _at_most_one = self.inner.read(&mut next)?;
            match next[0] {
                b'\n' => chunk[kept] = b'\n',
                other => self.ahead = Some(other),
            }
        }
        if self.classic_mac {
            chunk[..=kept].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(kept + 1)
    }
}

impl Read for Cleaned<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.binary || buffer.is_empty() {
            return self.inner.read(buffer);
        }
        let length = match self.read_raw(buffer)? {
            0 if self.line_is_open => {
                buffer[0] = b'\n';
                1
            }
            0 => return Ok(0),
            length => self.unify_line_ends(&mut buffer[..length])?,
        };
        self.line_is_open = buffer[length - 1] != b'\n';
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn clean(bytes: &[u8], chunk: usize) -> Vec<u8> {
        let (mut reader, mut buffer) = (Cleaned::new(bytes).unwrap(), vec![0; chunk]);
        let mut all = Vec::new();
        loop {
            match reader.read(&mut buffer).unwrap() {
                0 => return all,
                length => all.extend(&buffer[..length]),
            }
        }
    }

    #[test]
    fn binary_data_and_empty_files_stay_as_they_are() {
        assert_eq!(clean(b"\0\x01\r\n\xff", 64), b"\0\x01\r\n\xff");
        assert_eq!(clean(b"", 64), b"");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_way_of_saving_reads_as_the_clean_file(
            lines in prop::collection::vec("[0-9 가]{1,9}", 1..200),
            line_end in "\n|\r\n|\r",
            final_newline: bool,
            encoding in 0..4,
            chunk in 1..40usize,
        ) {
            let saved = lines.join(&line_end) + if final_newline { &line_end } else { "" };
            let units = || "\u{feff}".encode_utf16().chain(saved.encode_utf16());
            let bytes: Vec<u8> = match encoding {
                0 => saved.clone().into_bytes(),
                1 => [BOM, saved.as_bytes()].concat(),
                2 => units().flat_map(u16::to_le_bytes).collect(),
                _ => units().flat_map(u16::to_be_bytes).collect(),
            };
            prop_assert_eq!(clean(&bytes, chunk), (lines.join("\n") + "\n").into_bytes());
        }
    }
}
