//! Temporary files are named for their process, so that those of a killed one can be told.

/// `prefix`, and then what marks a name as this process's.
pub fn own_prefix(prefix: &str) -> String {
    format!("{prefix}{}-", std::process::id())
}

/// Whether `name` starts with `prefix`, and belongs to no process that is still running.
pub fn is_abandoned(name: &str, prefix: &str) -> bool {
    let Some(rest) = name.strip_prefix(prefix) else { return false };
    let owner = rest.split_once('-').and_then(|(id, _)| id.parse().ok());
    !owner.is_some_and(is_running)
}

#[cfg(unix)]
fn is_running(id: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(id.max(0)).is_some_and(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

/// Where that cannot be asked, nothing is taken for abandoned.
#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}
