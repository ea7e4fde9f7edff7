//! How a starter comes to be: forked from the judge while that is safe and cheap, or else
//! executed afresh.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Pid;

use super::wire::{self, Channel};
use super::{starter, sys};

/// Its name does not hold "judge", so that `pkill judge` leaves it to clean up.
const NAME: &CStr = c"case-starter";

/// Starts a starter that takes its orders from `socket`.
pub fn launch(socket: OwnedFd) -> io::Result<Pid> {
    // Later the judge has grown, and a fork would pass its size on to every program.
    static IS_FIRST: AtomicBool = AtomicBool::new(true);
    let as_fork = || {
        if rustix::stdio::dup2_stdin(&socket).is_ok() {
            let _ = rename_command_line();
            serve();
        }
    };
    if IS_FIRST.swap(false, Ordering::Relaxed)
        && let Some(pid) = sys::fork_if_alone(as_fork)
    {
        return Ok(pid);
    }
    let mut command = Command::new("/proc/self/exe");
    command.arg0(wire::path(NAME.to_bytes())).env_clear();
    command.stdin(socket).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().map(|child| Pid::from_child(&child))
}

/// If this process was executed as a starter, serves until the judge goes and returns true.
pub fn serve_if_starter() -> bool {
    let is_starter =
        std::env::args_os().next().is_some_and(|it| it.as_encoded_bytes() == NAME.to_bytes());
    if is_starter {
        serve();
    }
    is_starter
}

fn serve() {
    let _ = rustix::thread::set_name(NAME);
    // An error here means that the judge is gone, and there is nobody to tell.
    let _ = sys::detach().and_then(|socket| starter::serve(&mut Channel::new(socket)));
}

/// A fork has the judge's command line, by which `pkill -f` would find it.
fn rename_command_line() -> io::Result<()> {
    const ARGUMENTS_START: usize = 48;
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let mut addresses = fields.skip(ARGUMENTS_START - 3).filter_map(|it| it.parse::<u64>().ok());
    let (Some(start), Some(end)) = (addresses.next(), addresses.next()) else { return Ok(()) };
    let mut line = NAME.to_bytes().to_vec();
    line.resize(end.saturating_sub(start + 1) as usize, 0);
    File::options().write(true).open("/proc/self/mem")?.write_all_at(&line, start)
}
