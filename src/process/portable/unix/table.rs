//! The two things about processes that each Unix tells in its own way.

#[cfg(target_os = "macos")]
pub use super::sys::all_pids;

/// Reading every process would take longer than most cases do, so this only lists them.
#[cfg(target_os = "linux")]
pub fn all_pids() -> Vec<u32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn all_pids() -> Vec<u32> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    system.processes().keys().map(|pid| pid.as_u32()).collect()
}

/// A process's part of the memory that a tree holds. Linux counts all of a parent's pages for a
/// forked child too, so there the shared ones are divided.
pub fn share_of_memory(process: &sysinfo::Process) -> u64 {
    #[cfg(target_os = "linux")]
    if let Some(share) = crate::process::linux::proportional_size(process.pid().as_u32() as i32) {
        return share;
    }
    process.memory()
}
