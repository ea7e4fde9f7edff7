//! On Windows most runtimes print `\n` as CRLF. Undoing that here gives checkers, validators and
//! `regen` the bytes that they would get on any other system.

pub struct LineEnds {
    is_translated: bool,
    /// Whether the last byte was a carriage return, which is held back until the next is known.
    holds_return: bool,
}

impl LineEnds {
    pub fn of_this_system() -> Self {
        Self { is_translated: cfg!(windows), holds_return: false }
    }

    pub fn unify(&mut self, bytes: &[u8]) -> Vec<u8> {
        if !self.is_translated {
            return bytes.to_vec();
        }
        let mut unified = Vec::with_capacity(bytes.len() + 1);
        for &byte in bytes {
            if self.holds_return && byte != b'\n' {
                unified.push(b'\r');
            }
            // What holds a NUL is not text, and the rest of it must stay as it is.
            self.is_translated &= byte != 0;
            self.holds_return = self.is_translated && byte == b'\r';
            if !self.holds_return {
                unified.push(byte);
            }
        }
        unified
    }

    pub fn finish(self) -> Option<Vec<u8>> {
        self.holds_return.then(|| vec![b'\r'])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crlf_becomes_lf_wherever_the_chunks_are_cut() {
        let printed = b"a\r\nb\r\r\nc\rd\r\n\0\r\n";
        for (printed, wanted) in [(&printed[..], &b"a\nb\r\nc\rd\n\0\r\n"[..]), (b"a\r", b"a\r")] {
            for size in 1..=printed.len() {
                let mut line_ends = LineEnds { is_translated: true, holds_return: false };
                let mut got: Vec<u8> =
                    printed.chunks(size).flat_map(|chunk| line_ends.unify(chunk)).collect();
                got.extend(line_ends.finish().unwrap_or_default());
                assert_eq!(got, wanted);
            }
        }
    }
}
