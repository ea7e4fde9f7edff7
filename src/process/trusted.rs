//! Runs the user's own tools, which get no sandbox.

use std::io::{Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::error::{Error, Result};
use crate::model::Cancel;
use crate::model::units::MIB;
use crate::{files, text};

const PROBE_TIME: Duration = Duration::from_secs(60);
/// How often a wait looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(50);
/// How long a tool has to remove its lock files and end its own children.
const GRACE: Duration = Duration::from_secs(2);
const MOST_READ: u64 = 64 * MIB;

/// Asks a tool about itself, and returns its standard output and standard error.
pub fn probe(command: &mut Command) -> Result<[String; 2]> {
    let (status, texts) = run_trusted(command, PROBE_TIME, &Cancel::default())?;
    if !status.success() {
        let said = text::first_lines(&texts.concat(), 4);
        return Err(Error::new(format!("it ended with {status}: {said}")));
    }
    Ok(texts)
}

/// How it ended, with its standard output and standard error.
pub fn run_trusted(
    command: &mut Command,
    time: Duration,
    cancel: &Cancel,
) -> Result<(ExitStatus, [String; 2])> {
    let file = || {
        tempfile::tempfile()
            .map_err(|error| files::failed("write in", &std::env::temp_dir(), error))
    };
    let mut streams = [file()?, file()?];
    command.stdin(Stdio::null()).stdout(streams[0].try_clone()?).stderr(streams[1].try_clone()?);
    let mut child = command.spawn().map_err(super::cannot_start("it"))?;
    let status = wait(&mut child, time, cancel)?;
    let texts = streams.each_mut().map(|file| {
        let mut bytes = Vec::new();
        let _ = file.rewind().and_then(|()| file.take(MOST_READ).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    });
    Ok((status, texts))
}

/// For a tool that shows its own progress and errors.
pub fn run_in_view(command: &mut Command, time: Duration, cancel: &Cancel) -> Result<ExitStatus> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::inherit());
    wait(&mut command.spawn().map_err(super::cannot_start("it"))?, time, cancel)
}

fn wait(child: &mut Child, time: Duration, cancel: &Cancel) -> Result<ExitStatus> {
    let started = Instant::now();
    while !cancel.is_requested() && started.elapsed() <= time {
        if let Some(status) = child.wait_timeout(PATIENCE)? {
            // Ctrl-C reaches the tool too, and its ending then says nothing.
            cancel.check()?;
            return Ok(status);
        }
    }
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        let _ = kill_process(Pid::from_child(child), Signal::TERM);
    }
    if !matches!(child.wait_timeout(GRACE), Ok(Some(_))) {
        let _ = child.kill().and_then(|()| child.wait());
    }
    cancel.check()?;
    Err(Error::new(format!("it did not end within {} s", time.as_secs())))
}
