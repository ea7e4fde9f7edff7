//! The keeper process: starts one program, watches it, and tells the judge how it ended.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{Resource, Rlimit, getrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::tree::Descendants;
use super::{NAME, sys};
use crate::error::Result;
use crate::model::units::GIB;
use crate::process::portable::watch::{Terms, watch};
use crate::process::{Ended, scratch};

/// Each new thread may reserve as much as the main one, and the machine must promise it all.
const LARGEST_STACK: u64 = GIB;

/// If this process was executed as a keeper, does that work and returns true.
pub fn serve_if_keeper() -> bool {
    let mut args = std::env::args_os();
    let is_keeper = args.next().is_some_and(|name| name == NAME);
    if is_keeper {
        // Without an order there is nobody to tell.
        let _ = serve(args);
    }
    is_keeper
}

/// The arguments are the socket's number, the terms with their two folders, and the command.
fn serve(mut args: impl Iterator<Item = OsString>) -> Option<()> {
    let mut socket = sys::start_afresh(args.next()?.to_str()?.parse().ok()?)?;
    let mut terms: Terms = serde_json::from_slice(args.next()?.as_encoded_bytes()).ok()?;
    terms.scratch = args.next()?.into();
    terms.workdir = args.next().filter(|dir| !dir.is_empty()).map(PathBuf::from);
    let mut command = Command::new(args.next()?);
    command.args(args);

    let judge = rustix::process::getppid();
    let ended = run(command, &terms, &socket).map_err(|error| error.to_string());
    let is_told = socket.write_all(&serde_json::to_vec(&ended).ok()?).is_ok();
    if !is_told || judge != rustix::process::getppid() {
        scratch::remove(&terms.scratch);
    }
    Some(())
}

fn run(mut command: Command, terms: &Terms, socket: &UnixStream) -> Result<Ended> {
    // What ends the judge may reach the keeper too, which must live to end the program.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let mut tree = Descendants::new(socket)?;
    tree.mark(&mut command);
    command.current_dir(terms.start_dir());
    sys::confine(&mut command, backstops(terms));
    let mut main = match command.spawn() {
        Ok(main) => main,
        Err(error) => return Ended::refused(error),
    };
    tree.root_at(&main);
    let let_go = let_go_of_streams();
    let ended = watch(&mut main, &mut tree, terms)?;
    let_go.map(|()| ended)
}

/// The other ends of the program's pipes must see when it closes them.
fn let_go_of_streams() -> Result<()> {
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    rustix::stdio::dup2_stdout(&nothing)?;
    Ok(rustix::stdio::dup2_stderr(&nothing)?)
}

/// The kernel's own limits, as far as the hard limits of this process allow them.
fn backstops(terms: &Terms) -> [(Resource, Rlimit); 5] {
    let limits = &terms.budget.limits;
    let wanted = [
        (Resource::Stack, terms.stack_limit.min(LARGEST_STACK)),
        (Resource::Nofile, limits.open_files),
        // One byte over, so that a file which hits it is seen to break the limit.
        (Resource::Fsize, limits.scratch + 1),
        // Ends a spinning process even if its keeper is killed.
        (Resource::Cpu, terms.budget.cutoff.as_secs() + 2),
        (Resource::Core, 0),
    ];
    wanted.map(|(resource, value)| {
        let ceiling = getrlimit(resource).maximum;
        let current = Some(value.min(ceiling.unwrap_or(u64::MAX)));
        // Programs often raise their own stack, which the memory limit bounds in any case.
        let maximum = if resource == Resource::Stack { ceiling } else { current };
        (resource, Rlimit { current, maximum })
    })
}
