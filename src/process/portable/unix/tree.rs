//! Finds a program's descendants among the processes that are newer than it, and sums what they use.
//!
//! Only Linux hands orphans to a chosen process. So a process counts as a descendant if its parent
//! is one, if it is in the program's session, or if it has the program's mark in its environment.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

use rustix::process::{Signal, kill_process, kill_process_group};
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use super::{sys, table};
use crate::process::Ending;
use crate::process::portable::watch::{Sample, Tree};

const MARK: &str = "JUDGE_RUN";
/// A process that runs as another user, or hangs in the kernel, cannot be ended.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Descendants<'a> {
    judge: &'a UnixStream,
    /// Made when it is first needed: most short runs never need it.
    system: Option<System>,
    mark: String,
    main: Pid,
    /// With the CPU time of each, as last seen.
    members: HashMap<Pid, Duration>,
    /// Processes that were there before the program. Their ids are free again once they have gone.
    elders: HashSet<u32>,
    departed_cpu: Duration,
    last_sum: u64,
}

impl<'a> Descendants<'a> {
    /// To be made before the program starts.
    pub fn new(judge: &'a UnixStream) -> io::Result<Self> {
        judge.set_nonblocking(true)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Ok(Self {
            judge,
            system: None,
            mark: format!("{}-{}", std::process::id(), now.as_nanos()),
            main: Pid::from_u32(0),
            members: HashMap::new(),
            elders: table::all_pids().into_iter().collect(),
            departed_cpu: Duration::ZERO,
            last_sum: 0,
        })
    }

    pub fn mark(&self, command: &mut Command) {
        command.env(MARK, &self.mark);
    }

    pub fn root_at(&mut self, main: &Child) {
        self.main = Pid::from_u32(main.id());
        self.elders.remove(&main.id());
    }

    /// The members that still run.
    fn refresh(&mut self) -> Vec<&Process> {
        let present: HashSet<u32> = table::all_pids().into_iter().collect();
        self.elders.retain(|pid| present.contains(pid));
        let newer: Vec<Pid> =
            present.difference(&self.elders).map(|&id| Pid::from_u32(id)).collect();
        let known = std::mem::take(&mut self.members);
        if !newer.is_empty() {
            self.read(&newer);
            self.find_members(&newer, &known);
        }
        let departed = known.iter().filter(|(pid, _)| !self.members.contains_key(pid));
        self.departed_cpu += departed.map(|(_, cpu)| *cpu).sum::<Duration>();
        let members = self.members.keys().filter_map(|&pid| self.system.as_ref()?.process(pid));
        members.filter(|process| !has_ended(process)).collect()
    }

    fn read(&mut self, pids: &[Pid]) -> &System {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        let system = self.system.get_or_insert_with(|| {
            // It would keep a file open for each process, and read those of a reused id.
            sysinfo::set_open_files_limit(0);
            System::new()
        });
        let wanted = wanted.with_environ(UpdateKind::OnlyIfNotSet);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(pids), true, wanted);
        system
    }

    fn find_members(&mut self, newer: &[Pid], known: &HashMap<Pid, Duration>) {
        let Some(system) = &self.system else { return };
        let mark = OsString::from(format!("{MARK}={}", self.mark));
        let mut undecided: Vec<_> = newer.iter().filter_map(|&pid| system.process(pid)).collect();
        let mut has_progressed = true;
        while std::mem::take(&mut has_progressed) {
            undecided.retain(|process| {
                let is_member = process.pid() == self.main
                    || known.contains_key(&process.pid())
                    || process.parent().is_some_and(|parent| self.members.contains_key(&parent))
                    || process.session_id() == Some(self.main)
                    || process.environ().contains(&mark);
                if is_member {
                    let cpu = Duration::from_millis(process.accumulated_cpu_time());
                    self.members.insert(process.pid(), cpu);
                    has_progressed = true;
                }
                !is_member
            });
        }
    }
}

/// A main thread that has exited leaves a zombie whose other threads still run. It is the group's
/// signal that ends those.
fn has_ended(process: &Process) -> bool {
    matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

fn raw(pid: Pid) -> Option<rustix::process::Pid> {
    rustix::process::Pid::from_raw(pid.as_u32().try_into().ok()?)
}

impl Tree for Descendants<'_> {
    fn sample(&mut self) -> Sample {
        let running = self.refresh();
        let processes = running.len() as u64;
        let largest = running.iter().map(|process| process.memory()).max().unwrap_or(0);
        let sum =
            if processes > 1 { running.into_iter().map(table::share_of_memory).sum() } else { 0 };
        // A child shows all of its parent's memory between vfork and exec, so a sum counts only
        // when two samples in a row bear it out.
        let memory = largest.max(sum.min(std::mem::replace(&mut self.last_sum, sum)));
        Sample {
            cpu: self.departed_cpu + self.members.values().sum::<Duration>(),
            memory,
            processes,
        }
    }

    fn is_unwanted(&mut self) -> bool {
        !self.judge.read(&mut [0]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }

    fn is_judge_suspended(&mut self) -> bool {
        let judge = Pid::from_u32(std::os::unix::process::parent_id());
        self.read(&[judge])
            .process(judge)
            .is_some_and(|judge| judge.status() == ProcessStatus::Stop)
    }

    fn end(&mut self, is_reaped: bool) {
        let (started, group) = (Instant::now(), raw(self.main));
        // Looked at before any is ended, while parents still show whose children they have.
        let mut running: Vec<_> = self.refresh().iter().map(|process| process.pid()).collect();
        // A group is ended in one step, which no fork can outrun. An empty one has lost its id.
        if let Some(group) = group.filter(|_| !is_reaped || !self.members.is_empty()) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        while !running.is_empty() && started.elapsed() < PATIENCE {
            for pid in running.into_iter().filter_map(raw) {
                let _ = kill_process(pid, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
            running = self.refresh().iter().map(|process| process.pid()).collect();
        }
    }

    fn total(&mut self) -> Sample {
        sys::usage_of_children()
    }

    fn ending(status: ExitStatus) -> Ending {
        status.signal().map_or(Ending::Exited(status.code().unwrap_or(-1)), Ending::Signaled)
    }
}
