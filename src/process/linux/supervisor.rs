//! The supervisor process: takes orders from one worker, and watches one program at a time.

use std::collections::HashSet;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::broker::Broker;
use super::nameless::NamelessFiles;
use super::pace::{Pace, SAMPLE_EVERY};
use super::ruleset::{Rulesets, SCOPED_ABI};
use super::spawn::{self, Spawner};
use super::sys::{self, CodePages, Reaped, Secret};
use super::tree::{self, Tree};
use super::wire::{self, Channel, Hello, Order, RunOrder, Setup};
use crate::error::{Context, Result};
use crate::process::{Ended, Ending, Measurements, scratch};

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
    while let Some((message, streams)) = channel.receive()? {
        // Any other order that arrives here has crossed with the end of its program.
        if let Order::Run(order) = message {
            let ended = supervisor.run(order, streams, channel);
            reply(channel, ended)?;
        }
    }
    Ok(())
}

fn reply<T: serde::Serialize>(channel: &mut Channel, reply: Result<T>) -> io::Result<()> {
    channel.send(&reply.map_err(|error| error.to_string()), &[])
}

struct Supervisor {
    scratch: CString,
    secret: Secret,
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
        let secret = Secret::random()?;

        let (mut seccomp, mut broker) = (false, None);
        if sandboxed {
            rustix::thread::set_no_new_privs(true).context("no_new_privs")?;
            drop_capabilities().context("cannot drop capabilities")?;
            if let Some(listener) = super::filter::install(secret, landlock_abi >= SCOPED_ABI) {
                (seccomp, broker) = (true, listener.map(|listener| Broker::new(listener, secret)));
            }
        }
        let hello = Hello { seccomp, broker: broker.is_some() };
        let rulesets = (landlock_abi > 0).then(|| Rulesets::new(landlock_abi));
        let strangers = HashSet::new();
        Ok((
            Self {
                scratch,
                secret,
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

    fn run(
        &mut self,
        mut order: RunOrder,
        streams: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> Result<Ended> {
        let mut pace = Pace::Run;
        if let [_, _, _, orders, replies] = &streams[..] {
            order.env.push(spawn::pass_on(orders, replies)?);
            pace = Pace::Rest;
        }
        let order = &order;
        let scratch = wire::path(self.scratch.as_bytes());
        let ruleset = match &mut self.rulesets {
            Some(rulesets) => Some(rulesets.get(order, scratch).context("Landlock")?),
            None => None,
        };
        if std::mem::take(&mut self.has_grown) {
            self.code.shed();
        }
        let started = Instant::now();
        let spawned = self.spawner.spawn(order, &self.scratch, streams, ruleset)?;
        let mut program = Watched {
            started,
            main: spawned.pid,
            ending: Ending::KILL,
            all_reaped: false,
            reaped_cpu: Duration::ZERO,
            measured: Measurements::default(),
            nameless: NamelessFiles::default(),
            tree: Tree::new(std::mem::take(&mut self.strangers)),
        };

        let watched = self.watch(order, pace, &mut program, channel);
        let wall = started.elapsed();
        self.has_grown = !program.all_reaped || wall >= SAMPLE_EVERY;
        self.end_all(&mut program);
        watched?;

        let Watched { ending, mut measured, tree, reaped_cpu, .. } = program;
        measured.cpu = tree.cpu_seen().max(reaped_cpu);
        if ending == Ending::FILE_TOO_LARGE {
            // The kernel sends this when a file is as large as `spawn` lets it be.
            measured.scratch = measured.scratch.max(order.budget.limits.scratch + 1);
        }
        self.strangers = tree.into_strangers();
        Ok(Ended { ending: spawned.refusal.map_or(ending, Ending::NotStarted), wall, measured })
    }

    /// Returns when the main process has ended, a limit is broken, or the judge says so or goes.
    fn watch(
        &mut self,
        order: &RunOrder,
        mut pace: Pace,
        program: &mut Watched,
        channel: &mut Channel,
    ) -> io::Result<()> {
        let mut next_sample = SAMPLE_EVERY;
        loop {
            let listener = self.broker.as_ref().map(AsFd::as_fd);
            let files = [Some(self.child_ended.as_fd()), Some(channel.as_fd()), listener];
            let [child_ended, judge_spoke, call_waits] =
                wire::wait(files, next_sample.saturating_sub(program.started.elapsed()))?;
            if child_ended {
                self.reap(program);
            }
            if program.main == 0 {
                return Ok(());
            }
            if judge_spoke {
                let told = channel.receive()?.and_then(|(order, _)| Pace::after(&order));
                let Some(told) = told else { return Ok(()) };
                pace = told;
                next_sample = program.measured.seen_running + pace.interval();
            }
            if call_waits && let Some(broker) = &self.broker {
                let workdir = order.workdir.as_ref().map(|dir| wire::path(dir.as_bytes()));
                broker.answer(wire::path(self.scratch.as_bytes()), workdir);
            }
            if program.started.elapsed() >= next_sample {
                self.spawner.affinity.pin(None);
                self.sample(order, program);
                program.sample_clock(order, self.spawner.affinity.processors());
                if order.budget.must_stop(&program.measured) || pace.must_stop(&program.tree) {
                    program.measured.stack = tree::stack_size(program.main);
                    return Ok(());
                }
                next_sample = program.measured.seen_running + pace.interval();
            }
        }
    }

    fn sample(&self, order: &RunOrder, program: &mut Watched) {
        let Watched { tree, measured, nameless, .. } = program;
        tree.refresh();
        measured.processes = measured.processes.max(tree.tasks());
        // Measuring the rest of a tree that is multiplying would give it time to go on.
        if order.budget.must_stop(measured) {
            return;
        }
        measured.cpu = tree.cpu(program.reaped_cpu);
        measured.memory = measured.memory.max(tree.measure_memory());

        let scratch = wire::path(self.scratch.as_bytes());
        let limit = order.budget.limits.scratch;
        let pids: Vec<_> = tree.pids().collect();
        let mut stored = scratch::size(scratch, limit) + nameless.measure(&pids, scratch);
        if let Some(workdir) = &order.workdir {
            stored += scratch::size(wire::path(workdir.as_bytes()), limit);
        }
        measured.scratch = measured.scratch.max(stored);
    }

    /// Collects the children that have ended.
    fn reap(&self, program: &mut Watched) {
        let _ = rustix::io::read(&self.child_ended, &mut [0; 128]);
        loop {
            match sys::reap() {
                Reaped::Child { pid, ending, cpu, memory } => {
                    program.reaped_cpu += cpu;
                    program.measured.memory = program.measured.memory.max(memory);
                    if pid == program.main {
                        program.ending = ending;
                        program.main = 0;
                    }
                }
                Reaped::NotYet => return,
                Reaped::NoChildren => {
                    program.all_reaped = true;
                    return;
                }
            }
        }
    }

    /// Kills until the kernel says that no descendant is left.
    fn end_all(&self, program: &mut Watched) {
        let mut is_first_look = true;
        while !program.all_reaped {
            // The first look is at stopped processes, so that it counts all that they made.
            if is_first_look && program.main != 0 {
                sys::signal(-program.main, libc::SIGSTOP, self.secret);
            }
            program.tree.refresh();
            program.tree.cpu(program.reaped_cpu);
            if is_first_look {
                program.measured.processes = program.measured.processes.max(program.tree.tasks());
                is_first_look = false;
            }
            if program.main != 0 {
                sys::signal(program.main, libc::SIGKILL, self.secret);
            }
            // A group is killed in one step, which no fork can outrun.
            for target in program.tree.kill_targets() {
                sys::signal(target, libc::SIGKILL, self.secret);
            }
            let _ = wire::wait([Some(self.child_ended.as_fd())], Duration::from_millis(2));
            self.reap(program);
        }
    }
}

/// What is known so far of the program that is running.
struct Watched {
    started: Instant,
    /// 0 once it has been reaped, when its id could be given to another process.
    main: i32,
    ending: Ending,
    all_reaped: bool,
    reaped_cpu: Duration,
    measured: Measurements,
    nameless: NamelessFiles,
    tree: Tree,
}

impl Watched {
    fn sample_clock(&mut self, order: &RunOrder, processors: u64) {
        let now = self.started.elapsed();
        if tree::is_parent_stopped() {
            self.measured.suspended += now - self.measured.seen_running;
        } else if self.tree.is_crowded(processors) {
            self.measured.crowded += now - self.measured.seen_running;
        }
        self.measured.seen_running = now;
        // This is slow to read, and matters only to a run that has used up its wall time.
        if now > order.budget.wall {
            self.measured.queued = self.tree.longest_queueing();
        }
    }
}

/// Root keeps only the rights to reach files, which Landlock then confines as for anyone. Docker
/// grants just the second, and only that one lets root execute another user's private file.
fn drop_capabilities() -> io::Result<()> {
    let reaching = CapabilitySet::DAC_READ_SEARCH | CapabilitySet::DAC_OVERRIDE;
    let kept = rustix::thread::capabilities(None)?.permitted & reaching;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
