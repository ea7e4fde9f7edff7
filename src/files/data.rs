//! Reads an input or an output, wherever it is kept.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::model::{Data, Preview};
use crate::text::{self, Cleaned};

const PREVIEW_BYTES: u64 = 8192;

impl Data {
    pub fn of(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(&file.path),
            Self::Bytes(_) => None,
        }
    }

    pub fn is_unchanged(&self) -> bool {
        match self {
            Self::File(file) => file.is_unchanged(),
            Self::Bytes(_) => true,
        }
    }

    /// With `clean`, it reads as if saved as plain UTF-8 with LF line ends.
    pub fn open(&self, clean: bool) -> Result<Box<dyn Read + Send + '_>> {
        let raw: Box<dyn Read + Send> = match self {
            Self::File(file) => Box::new(file.open()?),
            Self::Bytes(bytes) => Box::new(&bytes[..]),
        };
        if clean {
            Ok(Box::new(Cleaned::new(raw).map_err(|error| self.failed(error))?))
        } else {
            Ok(raw)
        }
    }

    pub fn read(&self, clean: bool) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        copy(&mut self.open(clean)?, &mut bytes).map_err(|error| self.failed(error))?;
        Ok(bytes)
    }

    pub fn digest(&self, clean: bool) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        copy(&mut self.open(clean)?, &mut hasher).map_err(|error| self.failed(error))?;
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    }

    pub fn copy_to(&self, path: &Path, clean: bool) -> Result<()> {
        spool(&mut self.open(clean)?, path)
    }

    pub fn preview(&self) -> Preview {
        let mut head = Vec::new();
        // A preview is an aid: whatever stops it from being read has been reported already.
        let _ = self.open(true).map(|reader| reader.take(PREVIEW_BYTES).read_to_end(&mut head));
        let bytes = match self {
            Self::File(file) => file.path.metadata().map_or(0, |metadata| metadata.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
        };
        let is_cut = head.len() as u64 == PREVIEW_BYTES;
        text::preview(if is_cut { text::without_cut_end(&head) } else { &head }, bytes)
    }

    /// For a message. `role` is "input" or "answer".
    pub fn describe(&self, role: &str) -> String {
        match self {
            Self::File(file) => super::shown(&file.path),
            Self::Bytes(_) => format!("the {role}"),
        }
    }

    /// The error for a failure to read it.
    pub fn failed(&self, error: io::Error) -> Error {
        self.failed_to("read", error)
    }

    pub fn failed_to(&self, verb: &str, error: io::Error) -> Error {
        match self {
            Self::File(file) => super::failed(verb, &file.path, error),
            Self::Bytes(_) => error.into(),
        }
    }
}

/// Writes a temporary file. One that the user keeps is written by `replace`.
pub fn spool(from: &mut dyn Read, path: &Path) -> Result<()> {
    let copied = File::create(path).and_then(|mut file| copy(from, &mut file));
    copied.map_err(|error| super::failed("write", path, error))
}

/// Copies with a buffer that grows with the data, so that tiny and huge inputs are both cheap.
pub fn copy(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    let mut buffer = vec![0; 1024];
    let mut total = 0;
    loop {
        let length = from.read(&mut buffer)?;
        if length == 0 {
            return Ok(());
        }
        to.write_all(&buffer[..length])?;
        total += length;
        if total > buffer.len() && buffer.len() < 256 * 1024 {
            buffer.resize(buffer.len() * 16, 0);
        }
    }
}

/// As `spool`, without the blanks at the ends of lines, and with nothing after the last word.
pub fn spool_trimmed(from: &mut dyn Read, path: &Path) -> Result<()> {
    let write = |file: File| {
        let (mut file, mut breaks) = (BufWriter::new(file), 0);
        for line in BufReader::new(from).split(b'\n') {
            let line = line?;
            if let Some(last) = line.iter().rposition(|byte| !b" \t\r".contains(byte)) {
                (0..std::mem::take(&mut breaks)).try_for_each(|_| file.write_all(b"\n"))?;
                file.write_all(&line[..=last])?;
            }
            breaks += 1_u64;
        }
        file.flush()
    };
    File::create(path).and_then(write).map_err(|error| super::failed("write", path, error))
}
