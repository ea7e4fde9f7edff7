//! An input or an answer, in a file or fresh from a program.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, anyhow};

use crate::files;
use crate::model::Preview;
use crate::process::{self, Input};
use crate::text::{self, Cleaned};

const PREVIEW_BYTES: u64 = 8192;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

impl<'a> Data<'a> {
    /// With `clean`, it reads as if saved as plain UTF-8 with LF line ends.
    pub fn open(self, clean: bool) -> Result<Box<dyn Read + Send + 'a>> {
        let raw: Box<dyn Read + Send> = match self {
            Self::File(path) => Box::new(files::open(path)?),
            Self::Bytes(bytes) => Box::new(bytes),
        };
        Ok(if clean {
            Box::new(Cleaned::new(raw).map_err(|error| self.failed(error))?)
        } else {
            raw
        })
    }

    pub fn read(self, clean: bool) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(clean)?.read_to_end(&mut bytes).map_err(|error| self.failed(error))?;
        Ok(bytes)
    }

    pub fn digest(self, clean: bool) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        process::copy(&mut self.open(clean)?, &mut hasher).map_err(|error| self.failed(error))?;
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    }

    pub(super) fn to_input(self, clean: bool) -> Result<Input> {
        Input::copy_of(&mut self.open(clean)?).map_err(|error| self.failed(error))
    }

    pub(super) fn copy_to(self, path: &Path, clean: bool) -> Result<()> {
        spool(&mut self.open(clean)?, path)
    }

    pub fn preview(self) -> Preview {
        let mut head = Vec::new();
        // A preview is an aid: whatever stops it from being read has been reported already.
        let _ = self.open(true).map(|reader| reader.take(PREVIEW_BYTES).read_to_end(&mut head));
        let bytes = match self {
            Self::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
        };
        text::preview(&head, bytes)
    }

    pub(super) fn describe(self, role: &str) -> String {
        match self {
            Self::File(path) => files::shown(path),
            Self::Bytes(_) => format!("the generated {role}"),
        }
    }

    pub(super) fn failed(self, error: io::Error) -> anyhow::Error {
        match self {
            Self::File(path) => files::failed("read", path, error),
            Self::Bytes(_) => anyhow!(error),
        }
    }
}

pub(super) fn spool(from: &mut dyn Read, path: &Path) -> Result<()> {
    let copied = std::fs::File::create(path).and_then(|mut file| process::copy(from, &mut file));
    copied.map(drop).map_err(|error| files::failed("write", path, error))
}
