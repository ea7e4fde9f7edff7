//! The portable runner on Unix, as the judge sees it.
//!
//! Each run has a *keeper*: this executable, started afresh, which starts and watches the program.
//! The program inherits the keeper's small peak memory and is its only child, so the system's
//! account of the keeper's children is exact. The keeper also outlives a killed judge.

mod keeper;
#[allow(unsafe_code)]
mod sys;
mod table;
mod tree;

use std::ffi::OsString;
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Setup, Started};
use crate::error::{Context, Error, Result};
use crate::process::{Ended, RunRequest, cannot_start};
pub use keeper::serve_if_keeper;

/// It does not hold "judge", so that `pkill -f judge` is less likely to find it.
const NAME: &str = "case-keeper";

/// The keeper ends its program when this end of their socket has nothing more to say.
pub struct Stopper(UnixStream);

impl Stopper {
    pub fn stop(&self) {
        let _ = self.0.shutdown(Shutdown::Write);
    }
}

pub fn start(request: &RunRequest, setup: Setup) -> Result<Started> {
    let Setup { environment, streams: [stdin, stdout, stderr], terms } = setup;
    let (socket, theirs) = UnixStream::pair()?;
    let stopper = Stopper(socket.try_clone()?);
    let workdir = terms.workdir.clone().map(OsString::from).unwrap_or_default();

    let mut command = Command::new(std::env::current_exe().context("cannot find judge itself")?);
    command.arg0(NAME).arg(theirs.as_raw_fd().to_string()).arg(serde_json::to_string(&terms)?);
    command.arg(&terms.scratch).arg(workdir);
    command.arg(&request.launch.program).args(&request.launch.args).args(&request.args);
    command.env_clear().envs(environment).stdin(stdin).stdout(stdout).stderr(stderr);
    // Out of the terminal's reach: Ctrl-C is the judge's to pass on.
    command.process_group(0);
    sys::pass_on(&mut command, theirs.into());
    let mut keeper = command.spawn().map_err(cannot_start("the runner's process"))?;

    let wait = move || {
        let mut replies = serde_json::Deserializer::from_reader(std::io::BufReader::new(socket))
            .into_iter::<Result<Ended, String>>();
        let reply = replies.next();
        keeper.wait()?;
        match reply {
            Some(Ok(reply)) => reply.map_err(Error::new).context("the runner failed"),
            _ => Err(Error::new("the runner's process was killed")),
        }
    };
    Ok(Started { stopper, wait: Box::new(wait) })
}
