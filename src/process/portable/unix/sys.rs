//! The Unix calls that no crate offers safely.

use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, setrlimit, setsid};

use crate::process::portable::watch::Sample;

/// Lets `command`, and no other that starts meanwhile, inherit `file`.
pub fn pass_on(command: &mut Command, file: OwnedFd) {
    // SAFETY: between fork and exec this makes one system call, and neither locks nor allocates.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(&file, FdFlags::empty())?)) };
}

/// Gives `command` a session of its own, and these limits.
pub fn confine(command: &mut Command, limits: [(Resource, Rlimit); 5]) {
    let set_up = move || {
        setsid()?;
        for (resource, limit) in limits {
            // They are backstops, and macOS refuses some values that its hard limits allow.
            let _ = setrlimit(resource, limit);
        }
        Ok(())
    };
    // SAFETY: between fork and exec this makes only system calls, and neither locks nor allocates.
    unsafe { command.pre_exec(set_up) };
}

/// For the very start of a keeper. Drops the files and the ignored signals that it has inherited,
/// so that its program gets none, and returns the socket that has this number.
pub fn start_afresh(socket: RawFd) -> Option<UnixStream> {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = listed.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
    for file in open.into_iter().filter(|&file| file > 2 && file != socket) {
        // SAFETY: this process has opened nothing yet, so no value owns the file.
        unsafe { libc::close(file) };
    }
    // Rust ignores SIGPIPE for itself, and restores it for a child.
    for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action runs no code of this process.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // SAFETY: fcntl takes any number. It succeeds only on an open file, which nothing here owns.
    unsafe {
        let is_open = socket > 2 && libc::fcntl(socket, libc::F_SETFD, libc::FD_CLOEXEC) == 0;
        is_open.then(|| UnixStream::from_raw_fd(socket))
    }
}

/// The CPU time of all the descendants that were waited for, and the peak of the largest.
pub fn usage_of_children() -> Sample {
    // SAFETY: rusage is plain data, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Sample { cpu, memory: usage.ru_maxrss as u64 * unit, processes: 0 }
}

#[cfg(target_os = "macos")]
pub fn all_pids() -> Vec<u32> {
    // More than macOS has ids for.
    let mut pids = vec![0u32; 100_000];
    let bytes = size_of_val(&pids[..]) as libc::c_int;
    // SAFETY: the buffer is live and has the size that is stated.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), bytes) };
    pids.truncate(count.max(0) as usize);
    pids
}
