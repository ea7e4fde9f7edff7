//! How a supervisor comes to be: forked from the judge while that is safe and cheap, or else
//! executed afresh.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::wire::{self, Channel};
use super::{affinity, supervisor, sys};

/// Its name does not hold "judge", so that `pkill judge` leaves it to clean up.
const NAME: &CStr = c"case-starter";

/// A supervisor's process, which ends when this is dropped.
pub struct SupervisorProcess {
    pid: Pid,
    pub(super) channel: Channel,
}

impl SupervisorProcess {
    /// For the very start of the judge. Later it has grown, and a fork would pass its size on to
    /// every program.
    pub fn fork() -> Option<Self> {
        let (channel, socket) = Channel::pair().ok()?;
        let pid = sys::fork_if_alone(|| {
            if rustix::stdio::dup2_stdin(&socket).is_ok() {
                let _ = rename_command_line();
                serve();
            }
        })?;
        affinity::send_elsewhere(pid);
        Some(Self { pid, channel })
    }

    pub(super) fn execute() -> io::Result<Self> {
        let (channel, socket) = Channel::pair()?;
        let mut command = Command::new("/proc/self/exe");
        command.arg0(wire::path(NAME.to_bytes())).env_clear();
        command.stdin(socket).stdout(Stdio::null()).stderr(Stdio::null());
        let pid = Pid::from_child(&command.spawn()?);
        affinity::send_elsewhere(pid);
        Ok(Self { pid, channel })
    }
}

impl Drop for SupervisorProcess {
    fn drop(&mut self) {
        self.channel.close();
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
    }
}

/// If this process was executed as a supervisor, serves until the judge goes and returns true.
pub fn serve_if_supervisor() -> bool {
    let is_supervisor =
        std::env::args_os().next().is_some_and(|name| name.as_encoded_bytes() == NAME.to_bytes());
    if is_supervisor {
        serve();
    }
    is_supervisor
}

fn serve() {
    let _ = rustix::thread::set_name(NAME);
    // An error here means that the judge is gone, and there is nobody to tell.
    let _ = sys::detach().and_then(|socket| supervisor::serve(&mut Channel::new(socket)));
}

/// A fork has the judge's command line, by which `pkill -f` would find it.
fn rename_command_line() -> io::Result<()> {
    const ARGUMENTS_START: usize = 48;
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let mut addresses =
        fields.skip(ARGUMENTS_START - 3).filter_map(|field| field.parse::<u64>().ok());
    let (Some(start), Some(end)) = (addresses.next(), addresses.next()) else { return Ok(()) };
    let mut line = NAME.to_bytes().to_vec();
    line.resize(end.saturating_sub(start + 1) as usize, 0);
    File::options().write(true).open("/proc/self/mem")?.write_all_at(&line, start)
}
