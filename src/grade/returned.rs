//! Takes the value that a function returned out of all that its program printed.

use std::io::{self, Read, Seek, Write};

use memchr::memmem;
use tempfile::SpooledTempFile;

use crate::error::{Error, Result};
use crate::files;
use crate::language::RESULT_MARKER;
use crate::process::Capture;

/// A longer value is kept on the disk.
const MOST_IN_MEMORY: usize = 256 * 1024;

pub struct DriverOutput {
    /// The line after the last marker.
    pub value: SpooledTempFile,
    /// The start and the end of everything else.
    pub printed: String,
}

pub fn read_driver_output(output: &mut dyn Read) -> Result<DriverOutput> {
    let mut chunk = vec![0; 8192];
    let mut pending = Vec::new();
    let mut printed = Capture::default();
    let mut value = new_store();
    let mut in_value = false;
    while let length @ 1.. = output.read(&mut chunk)? {
        pending.extend(&chunk[..length]);
        loop {
            let delimiter = if in_value { b"\n" } else { RESULT_MARKER.as_bytes() };
            let found = memmem::find(&pending, delimiter);
            // The last few bytes could be the start of a marker.
            let end = found.unwrap_or(pending.len().saturating_sub(delimiter.len() - 1));
            if in_value {
                let line_break = usize::from(found.is_some());
                value.write_all(&pending[..end + line_break]).map_err(cannot_store)?;
            } else {
                printed.push(&pending[..end]);
            }
            if found.is_none() {
                pending.drain(..end);
                break;
            }
            pending.drain(..end + delimiter.len());
            if !in_value {
                value = new_store();
            }
            in_value = !in_value;
        }
    }
    printed.push(&pending);
    value.rewind()?;
    Ok(DriverOutput { value, printed: printed.text() })
}

pub fn new_store() -> SpooledTempFile {
    SpooledTempFile::new(MOST_IN_MEMORY)
}

pub fn cannot_store(error: io::Error) -> Error {
    files::failed("write in", &std::env::temp_dir(), error)
}
