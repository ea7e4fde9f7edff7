//! The starter process: takes orders from one worker, and supervises one program at a time.

use std::collections::HashSet;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::broker::Broker;
use super::ruleset::{Rulesets, SCOPED_ABI};
use super::spawn::Spawner;
use super::sys::{self, CodePages, Key, Reaped};
use super::tree::{self, Tree};
use super::wire::{self, Channel, Hello, Job, Order, Setup};
use crate::process::{Ending, Exceeded, Usage, scratch};

const SAMPLE_EVERY: Duration = Duration::from_millis(10);

/// How many times the wall limit a run may be excused for queueing.
const MOST_QUEUEING: u32 = 8;

/// Serves one worker until it goes.
pub fn serve(channel: &mut Channel) -> io::Result<()> {
    // Done while the judge reads its arguments. Its processors are settled only after that.
    let (code, child_ended) = (CodePages::find(), sys::take_over_signals());
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    let scratch = setup.scratch.clone();
    let outcome = match Supervisor::new(setup, code, child_ended) {
        Ok((supervisor, hello)) => take_orders(channel, supervisor, hello),
        Err(error) => reply::<Hello>(channel, Err(error)),
    };
    scratch::remove(wire::path(scratch.as_bytes()));
    outcome
}

fn take_orders(channel: &mut Channel, mut supervisor: Supervisor, hello: Hello) -> io::Result<()> {
    reply(channel, Ok(hello))?;
    supervisor.code.shed();
    while let Some((order, streams)) = channel.receive()? {
        // A `Stop` that arrives here has crossed with the end of its program.
        if let Order::Run(job) = order {
            let usage = supervisor.run(&job, streams, channel);
            reply(channel, usage)?;
        }
    }
    Ok(())
}

fn reply<T: serde::Serialize>(channel: &mut Channel, reply: Result<T>) -> io::Result<()> {
    channel.send(&reply.map_err(|error| format!("{error:#}")), &[])
}

struct Supervisor {
    scratch: CString,
    key: Key,
    child_ended: OwnedFd,
    broker: Option<Broker>,
    rulesets: Option<Rulesets>,
    spawner: Spawner,
    /// Processes known not to be ours, kept between runs so that each is looked at once.
    strangers: HashSet<tree::Identity>,
    code: CodePages,
    /// Whether code that an ordinary short run does not need has been paged in.
    has_grown: bool,
}

impl Supervisor {
    fn new(
        setup: Setup,
        code: CodePages,
        child_ended: io::Result<OwnedFd>,
    ) -> Result<(Self, Hello)> {
        let Setup { sandboxed, landlock_abi, scratch } = setup;
        rustix::process::chdir(c"/")?;
        // Out of the judge's session: no terminal to type into, and no share in a group's SIGKILL.
        rustix::process::setsid().context("setsid")?;
        // Orphans come to this process, so no descendant can leave the tree.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .context("subreaper")?;
        rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        let child_ended = child_ended.context("signalfd")?;
        let spawner = Spawner::new(landlock_abi < SCOPED_ABI);
        let key = Key::random()?;

        let (mut seccomp, mut broker) = (false, None);
        if sandboxed {
            rustix::thread::set_no_new_privs(true).context("no_new_privs")?;
            drop_capabilities().context("cannot drop capabilities")?;
            if let Some(listener) = super::filter::install(key, landlock_abi >= SCOPED_ABI) {
                (seccomp, broker) = (true, listener.map(|it| Broker::new(it, key)));
            }
        }
        let hello = Hello { seccomp, broker: broker.is_some() };
        let rulesets = (landlock_abi > 0).then(|| Rulesets::new(landlock_abi));
        let strangers = HashSet::new();
        Ok((
            Self {
                scratch,
                key,
                child_ended,
                broker,
                rulesets,
                spawner,
                strangers,
                code,
                has_grown: false,
            },
            hello,
        ))
    }

    fn run(&mut self, job: &Job, streams: Vec<OwnedFd>, channel: &Channel) -> Result<Usage> {
        let scratch = wire::path(self.scratch.as_bytes());
        let ruleset = self
            .rulesets
            .as_mut()
            .map(|it| it.get(job, scratch))
            .transpose()
            .context("Landlock")?;
        if std::mem::take(&mut self.has_grown) {
            self.code.shed();
        }
        let started = Instant::now();
        let spawned = self.spawner.spawn(job, &self.scratch, streams, ruleset)?;
        let mut run = Run {
            usage: Usage::unmeasured(Ending::Signaled(libc::SIGKILL), Duration::ZERO),
            main: spawned.pid,
            alone: false,
        };
        let mut tree = Tree::new(std::mem::take(&mut self.strangers));

        let watched = self.watch(job, started, &mut run, &mut tree, channel);
        run.usage.wall = started.elapsed();
        self.has_grown = !run.alone || run.usage.wall >= SAMPLE_EVERY;
        let tasks = self.end_all(&mut run, &mut tree);
        watched?;
        let mut usage = run.usage;
        usage.cpu = usage.cpu.max(tree.cpu_seen());
        usage.memory = usage.memory.max(tree.peak_memory());
        self.strangers = tree.into_strangers();

        if let Some(error) = spawned.refusal {
            usage.ending = Ending::NotStarted(error);
        }
        let limits = &job.limits;
        let final_checks = [
            (usage.ending == Ending::Signaled(libc::SIGXFSZ), Exceeded::Scratch),
            (usage.memory > limits.memory, Exceeded::Memory),
            (tasks > limits.processes, Exceeded::Processes),
            (usage.cpu > limits.time, Exceeded::Cpu),
        ];
        final_checks.into_iter().filter(|check| check.0).for_each(|check| usage.exceed(check.1));
        Ok(usage)
    }

    /// Returns when the main process has ended, a limit is broken, or the judge speaks or goes.
    fn watch(
        &mut self,
        job: &Job,
        started: Instant,
        run: &mut Run,
        tree: &mut Tree,
        channel: &Channel,
    ) -> io::Result<()> {
        let (mut next_sample, mut wall) = (SAMPLE_EVERY, job.wall);
        while run.usage.exceeded.is_none() {
            let listener = self.broker.as_ref().map(AsFd::as_fd);
            let files = [Some(self.child_ended.as_fd()), Some(channel.as_fd()), listener];
            let [ended, told, asked] =
                wire::wait(files, next_sample.saturating_sub(started.elapsed()))?;
            if (ended && self.reap(run)) || told {
                break;
            }
            if let (true, Some(broker)) = (asked, &self.broker) {
                let workdir = job.workdir.as_ref().map(|dir| wire::path(dir.as_bytes()));
                broker.answer(wire::path(self.scratch.as_bytes()), workdir);
            }
            if started.elapsed() >= next_sample {
                self.spawner.affinity.pin(None);
                self.sample(job, run, tree);
                let now = started.elapsed();
                // After Ctrl-Z nobody reads the program's output, and it may have to wait.
                if tree::is_parent_stopped() {
                    wall += now + SAMPLE_EVERY - next_sample;
                }
                // Time spent queueing for a processor is the busy machine's fault.
                if now > wall && now > wall + tree.longest_queueing().min(job.wall * MOST_QUEUEING)
                {
                    run.usage.exceed(Exceeded::Wall);
                }
                next_sample = now + SAMPLE_EVERY;
            }
        }
        Ok(())
    }

    fn sample(&self, job: &Job, run: &mut Run, tree: &mut Tree) {
        let (limits, usage) = (&job.limits, &mut run.usage);
        tree.refresh();
        if tree.tasks() > limits.processes {
            return usage.exceed(Exceeded::Processes);
        }
        if tree.cpu(usage.cpu) > job.cutoff {
            usage.exceed(Exceeded::Cpu);
        }
        if tree.measure_memory() > limits.memory {
            usage.exceed(Exceeded::Memory);
            usage.deep_stack = tree::stack_size(run.main) > limits.memory / 2;
        }
        let folders =
            [&self.scratch].into_iter().chain(&job.workdir).map(|it| wire::path(it.as_bytes()));
        let stored: u64 = folders.map(|folder| scratch::size(folder, limits.scratch)).sum();
        if stored + tree.unlinked_bytes(wire::path(self.scratch.as_bytes())) > limits.scratch {
            usage.exceed(Exceeded::Scratch);
        }
    }

    /// Collects the children that have ended, and returns whether the main one was among them.
    fn reap(&self, run: &mut Run) -> bool {
        let _ = rustix::io::read(&self.child_ended, &mut [0; 128]);
        let mut main_ended = false;
        loop {
            match sys::reap() {
                Reaped::Child { pid, ending, cpu, memory } => {
                    run.usage.cpu += cpu;
                    run.usage.memory = run.usage.memory.max(memory);
                    if pid == run.main {
                        (run.usage.ending, run.main, main_ended) = (ending, 0, true);
                    }
                }
                Reaped::NotYet => return main_ended,
                Reaped::NoChildren => {
                    run.alone = true;
                    return main_ended;
                }
            }
        }
    }

    /// Kills until the kernel says that no descendant is left. Returns how many tasks it found.
    fn end_all(&self, run: &mut Run, tree: &mut Tree) -> u64 {
        let mut found = None;
        while !run.alone {
            // The first look is at stopped processes, so that it counts all that they made.
            if found.is_none() && run.main != 0 {
                sys::signal(-run.main, libc::SIGSTOP, self.key);
            }
            tree.refresh();
            tree.cpu(run.usage.cpu);
            found.get_or_insert(tree.tasks());
            if run.main != 0 {
                sys::signal(run.main, libc::SIGKILL, self.key);
            }
            // A group is killed in one step, which no fork can outrun.
            tree.kill_targets().for_each(|target| sys::signal(target, libc::SIGKILL, self.key));
            let _ =
                wire::wait([Some(self.child_ended.as_fd()), None, None], Duration::from_millis(2));
            self.reap(run);
        }
        found.unwrap_or(0)
    }
}

/// What is known so far of the current run.
struct Run {
    usage: Usage,
    /// 0 once it has been reaped, when its id could be given to another process.
    main: i32,
    /// Whether the starter has no child left.
    alone: bool,
}

/// Root keeps only the right to reach files, which Landlock then confines as for anyone.
fn drop_capabilities() -> io::Result<()> {
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
