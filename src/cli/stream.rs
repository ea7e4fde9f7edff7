//! Reads a terminal or a pipe, which may keep the reader waiting for ever.

use std::io::{self, Read};
use std::sync::mpsc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::files;
use crate::model::Cancel;
use crate::model::units::show_size;
use crate::process::cannot_start;

const PATIENCE: Duration = Duration::from_millis(50);

/// On a thread of its own, because a signal does not end a read.
pub fn read_all<R: Read>(
    open: impl FnOnce() -> io::Result<R> + Send + 'static,
    name: &str,
    most: u64,
    cancel: &Cancel,
) -> Result<Vec<u8>> {
    let read = move || -> io::Result<_> {
        let mut bytes = Vec::new();
        open()?.take(most + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .spawn(move || sender.send(read()))
        .map_err(cannot_start("a thread"))?;
    let bytes = loop {
        cancel.check()?;
        if let Ok(bytes) = receiver.recv_timeout(PATIENCE) {
            break bytes.map_err(|error| files::failed("read", name.as_ref(), error))?;
        }
    };
    if bytes.len() as u64 > most {
        return Err(Error::new(format!("{name} is larger than {}", show_size(most))));
    }
    Ok(bytes)
}
