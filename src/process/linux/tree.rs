//! Finds the supervisor's descendants in /proc, and sums what they use.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::DirEntryExt;
use std::path::Path;
use std::time::Duration;

use crate::model::units::{KIB, MIB};

/// A process id with the inode of its /proc entry, which changes when the id is used again.
pub type Identity = (i32, u64);

/// Below this, pages that several processes share are not worth telling apart.
const NOTABLE_SHARING: u64 = 16 * MIB;

/// One process, as /proc/<pid>/stat shows it.
#[derive(Clone, Copy)]
struct ProcStat {
    pid: i32,
    parent: i32,
    group: i32,
    threads: u64,
    own_ticks: u64,
    reaped_ticks: u64,
    resident: u64,
    /// Its start time, which tells it from a later process with the same id.
    born: u64,
    /// Such as `R` for running or ready to run, and `T` for stopped.
    state: char,
}

impl ProcStat {
    fn read(pid: i32) -> Option<Self> {
        let mut process = Self::parse(pid, Path::new(&format!("/proc/{pid}")))?;
        // A main thread that has exited shows no memory, though its other threads hold it.
        if process.resident == 0 && process.threads > 1 {
            let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
            let sizes = threads.take(4).filter_map(|thread| Self::parse(pid, &thread.path()));
            process.resident = sizes.map(|thread| thread.resident).max().unwrap_or(0);
        }
        Some(process)
    }

    fn ready_threads(&self) -> u64 {
        if self.threads == 1 {
            return u64::from(self.state == 'R');
        }
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten();
        let threads = threads.filter_map(|thread| Self::parse(self.pid, &thread.ok()?.path()));
        threads.filter(|thread| thread.state == 'R').count() as u64
    }

    fn parse(pid: i32, entry: &Path) -> Option<Self> {
        let stat = fs::read(entry.join("stat")).ok()?;
        // The program chooses its name, so the fields are counted from the last parenthesis.
        let fields = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let state = fields.chars().nth(1)?;
        let fields: Vec<u64> =
            fields.split_ascii_whitespace().map(|field| field.parse().unwrap_or(0)).collect();
        let field = |number: usize| fields.get(number - 3).copied();
        Some(Self {
            pid,
            parent: field(4)? as i32,
            group: field(5)? as i32,
            own_ticks: field(14)? + field(15)?,
            reaped_ticks: field(16)? + field(17)?,
            threads: field(20)?,
            born: field(22)?,
            state,
            resident: field(24)? * rustix::param::page_size() as u64,
        })
    }
}

pub struct Tree {
    /// Parents come before their children, so that a child which is reaped during a refresh is
    /// missed once, and never counted twice.
    members: Vec<ProcStat>,
    /// Processes known not to be ours.
    strangers: HashSet<Identity>,
    /// The CPU time of members that have gone, as last seen.
    departed_ticks: u64,
    cpu_seen: Duration,
    last_sum: u64,
    peak_memory: u64,
}

impl Tree {
    pub fn new(strangers: HashSet<Identity>) -> Self {
        Self {
            members: Vec::new(),
            strangers,
            departed_ticks: 0,
            cpu_seen: Duration::ZERO,
            last_sum: 0,
            peak_memory: 0,
        }
    }

    pub fn into_strangers(self) -> HashSet<Identity> {
        self.strangers
    }

    pub fn refresh(&mut self) {
        for member in std::mem::take(&mut self.members) {
            match ProcStat::read(member.pid) {
                Some(now) if now.born == member.born => self.members.push(now),
                _ => self.departed_ticks += member.own_ticks,
            }
        }
        let mut ours: HashSet<i32> = self.members.iter().map(|member| member.pid).collect();
        ours.insert(std::process::id() as i32);

        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let present = entries
            .filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())));
        let (known, mut new): (Vec<Identity>, Vec<Identity>) = present
            .filter(|(pid, _)| !ours.contains(pid))
            .partition(|identity| self.strangers.contains(identity));
        let mut foreign: HashSet<i32> = known.iter().map(|(pid, _)| *pid).chain([0]).collect();
        self.strangers = known.into_iter().collect();

        // Newest first, to catch a process that forks and exits over and over.
        new.reverse();
        let mut undecided: Vec<_> = new
            .into_iter()
            .filter_map(|(pid, inode)| Some(((pid, inode), ProcStat::read(pid)?)))
            .collect();
        undecided.reverse();
        let mut progressed = true;
        while std::mem::take(&mut progressed) {
            // A process whose parent has just gone stays undecided until the next refresh.
            undecided.retain(|&(identity, process)| {
                if ours.contains(&process.parent) {
                    ours.insert(process.pid);
                    self.members.push(process);
                } else if foreign.contains(&process.parent) {
                    foreign.insert(process.pid);
                    self.strangers.insert(identity);
                } else {
                    return true;
                }
                progressed = true;
                false
            });
        }
    }

    pub fn tasks(&self) -> u64 {
        self.members.iter().map(|member| member.threads).sum()
    }

    /// The tree's CPU time so far, given that of the children which the supervisor has reaped.
    pub fn cpu(&mut self, reaped: Duration) -> Duration {
        let time = |ticks: u64| {
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
        };
        let own: u64 = self.members.iter().map(|member| member.own_ticks).sum();
        let waited_for: u64 = self.members.iter().map(|member| member.reaped_ticks).sum();
        // The kernel forgets children that nobody waits for, and samples miss short-lived ones.
        let estimates = [reaped + time(own + waited_for), time(own + self.departed_ticks)];
        self.cpu_seen = estimates.into_iter().fold(self.cpu_seen, Duration::max);
        self.cpu_seen
    }

    pub fn cpu_seen(&self) -> Duration {
        self.cpu_seen
    }

    /// Takes a sample, and returns the peak so far.
    pub fn measure_memory(&mut self) -> u64 {
        let largest = self.members.iter().map(|member| member.resident).max().unwrap_or(0);
        let mut sum: u64 = self.members.iter().map(|member| member.resident).sum();
        if sum - largest > NOTABLE_SHARING {
            let share =
                |member: &ProcStat| proportional_size(member.pid).unwrap_or(member.resident);
            sum = self.members.iter().map(share).sum();
        }
        // A child shows all of its parent's memory between vfork and exec, so a sum counts only
        // when two samples in a row bear it out.
        self.peak_memory = self.peak_memory.max(largest).max(sum.min(self.last_sum));
        self.last_sum = sum;
        self.peak_memory
    }

    /// Whether a process has outlived its parent, and so become a second child of the supervisor.
    pub fn has_orphan(&self) -> bool {
        self.members.iter().filter(|member| member.parent == std::process::id() as i32).count() > 1
    }

    pub fn pids(&self) -> impl Iterator<Item = i32> {
        self.members.iter().map(|member| member.pid)
    }

    /// Whether a thread of ours is ready to run, while others' could fill all the `processors`.
    pub fn is_crowded(&self, processors: u64) -> bool {
        // The supervisor itself is one of them.
        let ready = ready_on_machine().saturating_sub(1);
        if ready <= processors {
            return false;
        }
        let ours: u64 = self.members.iter().map(ProcStat::ready_threads).sum();
        ours > 0 && ready >= ours + processors
    }

    /// The longest that any thread has been ready to run and without a processor.
    pub fn longest_queueing(&self) -> Duration {
        let listings = self
            .members
            .iter()
            .filter_map(|member| fs::read_dir(format!("/proc/{}/task", member.pid)).ok());
        let figures = listings
            .flatten()
            .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
        Duration::from_nanos(
            figures.filter_map(|line| line.split(' ').nth(1)?.parse().ok()).max().unwrap_or(0),
        )
    }

    /// Each member, and the negated id of each of their groups.
    pub fn kill_targets(&self) -> impl Iterator<Item = i32> {
        let mut groups: HashSet<i32> = self.members.iter().map(|member| -member.group).collect();
        // A member may have joined the supervisor's own.
        groups.remove(&-(std::process::id() as i32));
        groups.into_iter().chain(self.members.iter().map(|member| member.pid))
    }
}

/// The threads on the whole machine that are running or ready to run.
fn ready_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split([' ', '/']).nth(3).and_then(|ready| ready.parse().ok()).unwrap_or(0)
}

/// `None` when there is no such process.
pub fn is_descendant(pid: i32) -> Option<bool> {
    let parent = |pid: &i32| ProcStat::read(*pid).map(|process| process.parent);
    let mut ancestors = std::iter::successors(Some(parent(&pid)?), parent).take(4096);
    Some(ancestors.any(|ancestor| ancestor == std::process::id() as i32))
}

/// Its resident memory, with each shared page divided among those who share it.
pub fn proportional_size(pid: i32) -> Option<u64> {
    proc_size(pid, "smaps_rollup", "Pss:")
}

pub fn stack_size(pid: i32) -> u64 {
    proc_size(pid, "status", "VmStk:").unwrap_or(0)
}

fn proc_size(pid: i32, file: &str, label: &str) -> Option<u64> {
    let text = fs::read(format!("/proc/{pid}/{file}")).ok()?;
    let text = String::from_utf8_lossy(&text);
    let kibibytes =
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * KIB)
}

pub fn is_parent_stopped() -> bool {
    ProcStat::read(std::os::unix::process::parent_id() as i32)
        .is_some_and(|parent| parent.state == 'T')
}
