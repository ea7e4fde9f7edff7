//! The Linux system calls that no crate offers safely.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Resource, Rlimit, Signal};

use rustix::thread::CpuSet;

use crate::process::Ending;

fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// Runs `child` in a copy of this process that then exits, unless there are other threads.
pub fn fork_if_alone(child: impl FnOnce()) -> Option<Pid> {
    // The folder has a link for each thread, and two of its own.
    rustix::fs::stat(c"/proc/self/task").ok().filter(|tasks| tasks.st_nlink == 3)?;
    // SAFETY: with one thread no lock is held, so the copy can run any code.
    match unsafe { libc::fork() } {
        0 => {
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(child));
            // SAFETY: leaving at once keeps the copy from dropping what the judge still owns.
            unsafe { libc::_exit(0) }
        }
        pid => Pid::from_raw(pid.max(0)),
    }
}

/// Takes the socket from standard input, and lets go of every other file that was inherited.
pub fn detach() -> io::Result<OwnedFd> {
    // Whoever reads the judge's output must not have to wait for this process too.
    let nowhere = rustix::fs::open(c"/dev/null", OFlags::WRONLY, Mode::empty())?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    rustix::stdio::dup2_stderr(&nowhere)?;
    drop(nowhere);
    // SAFETY: a supervisor does this first, and never returns to code that owns a descriptor.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } != 0 {
        let names = std::fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
        let open: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
        for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
            // SAFETY: as above; the listing's own descriptor is closed already, and fails here.
            unsafe { libc::close(descriptor) };
        }
    }
    rustix::stdio::stdin().try_clone_to_owned()
}

fn signal_set(signals: &[c_int]) -> libc::sigset_t {
    // SAFETY: the set is initialised by sigemptyset before it is used.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

/// Gives every signal its default action for children to inherit, holds back the polite ways to
/// end this process, and returns a file that can be read when a child has ended.
pub fn take_over_signals() -> io::Result<OwnedFd> {
    let held =
        signal_set(&[libc::SIGCHLD, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM]);
    // SAFETY: no handler is installed, the sets outlive the calls, and the new descriptor has no
    // other owner.
    unsafe {
        libc::sigprocmask(libc::SIG_SETMASK, &held, ptr::null_mut());
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
        let file = checked(libc::signalfd(-1, &signal_set(&[libc::SIGCHLD]), flags))?;
        Ok(OwnedFd::from_raw_fd(file as c_int))
    }
}

/// A number that the supervisor passes in an unused argument of `kill` and `fchmod`, so that the
/// seccomp filter can tell it from the programs that share the filter. They cannot read the filter.
#[derive(Clone, Copy)]
pub struct Secret(pub u64);

impl Secret {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }
}

/// Signals a process, or with a negative id a process group.
pub fn signal(target: i32, signal: c_int, secret: Secret) {
    // 0 and -1 would mean this process's own group, and everything.
    if target.abs() > 1 {
        // SAFETY: kill takes plain numbers.
        unsafe { libc::syscall(libc::SYS_kill, target, signal, secret.0) };
    }
}

pub fn set_mode(file: BorrowedFd, mode: u32, secret: Secret) {
    // SAFETY: fchmod takes plain numbers.
    unsafe { libc::syscall(libc::SYS_fchmod, file.as_raw_fd(), mode, secret.0) };
}

pub enum Reaped {
    Child { pid: i32, ending: Ending, cpu: Duration, memory: u64 },
    NotYet,
    NoChildren,
}

pub fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: rusage is plain data, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match pid {
        0 => Reaped::NotYet,
        ..0 => Reaped::NoChildren,
        _ => Reaped::Child {
            pid,
            ending: if libc::WIFEXITED(status) {
                Ending::Exited(libc::WEXITSTATUS(status))
            } else {
                Ending::Signaled(libc::WTERMSIG(status))
            },
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            memory: usage.ru_maxrss as u64 * 1024,
        },
    }
}

pub fn tasks_on_machine() -> u64 {
    system_info().procs.into()
}

pub fn memory_of_machine() -> u64 {
    let info = system_info();
    info.totalram * u64::from(info.mem_unit)
}

fn system_info() -> libc::sysinfo {
    // SAFETY: sysinfo is plain data, and the pointer is to a live local.
    unsafe {
        let mut info: libc::sysinfo = mem::zeroed();
        libc::sysinfo(&mut info);
        info
    }
}

/// 0 when the kernel has no Landlock.
pub fn landlock_abi() -> u8 {
    const VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no attributes, and only returns a number.
    let abi = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0usize, VERSION)
    };
    abi.clamp(0, 255) as u8
}

/// Installs a seccomp filter for this process and its descendants, with a listener if asked.
pub fn install_filter(
    filter: &[seccompiler::sock_filter],
    listen: bool,
) -> io::Result<Option<OwnedFd>> {
    let program =
        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    let listener = if listen { libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    let install = |flags: libc::c_ulong| {
        // SAFETY: both `sock_filter` types have the kernel's layout, and the kernel copies them.
        checked(unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
        })
    };
    // Without SPEC_ALLOW, older kernels slow filtered programs down with a speculation barrier.
    // gVisor refuses the flag.
    let file =
        install(libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | listener).or_else(|_| install(listener))?;
    // SAFETY: with NEW_LISTENER the result is a new descriptor that has no other owner.
    Ok(listen.then(|| unsafe { OwnedFd::from_raw_fd(file as c_int) }))
}

/// The system call that a program is waiting to have decided.
pub fn next_question(listener: BorrowedFd) -> io::Result<libc::seccomp_notif> {
    // SAFETY: the structure is plain data, which the kernel wants zeroed and then fills.
    unsafe {
        let mut question = mem::zeroed();
        checked(libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_RECV,
            &raw mut question,
        ))?;
        Ok(question)
    }
}

pub fn send_answer(listener: BorrowedFd, answer: libc::seccomp_notif_resp) {
    // SAFETY: the pointer is to a live value of the type that this request takes.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
}

/// Puts `file` into the program that asked question `id`, and returns its number there.
pub fn hand_over(listener: BorrowedFd, id: u64, file: impl AsFd, flags: u32) -> io::Result<i64> {
    let srcfd = file.as_fd().as_raw_fd() as u32;
    let request = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags: flags };
    // SAFETY: the pointer is to a live value of the type that this request takes.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) })
}

pub struct ChildSetup<'a> {
    pub argv: &'a [CString],
    pub env: &'a [CString],
    pub dir: &'a CStr,
    pub streams: [BorrowedFd<'a>; 3],
    pub rlimits: &'a [(Resource, Rlimit)],
    pub ruleset: Option<BorrowedFd<'a>>,
    pub own_session: bool,
    pub processors: Option<&'a CpuSet>,
}

pub struct Spawned {
    pub pid: i32,
    /// The error number, if the program itself could not be executed.
    pub refusal: Option<i32>,
}

/// Shared with the child, which runs in this process's memory until it calls `exec`.
struct Handover<'a> {
    setup: &'a ChildSetup<'a>,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    confined: io::Result<()>,
    refusal: Option<i32>,
}

/// Starts a program the way `vfork` does, on the spare capacity of `stack`.
pub fn spawn(setup: &ChildSetup, stack: &mut Vec<u8>) -> io::Result<Spawned> {
    let pointers =
        |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
    let (argv, env) = (pointers(setup.argv), pointers(setup.env));
    let mut handover = Handover { setup, argv, env, confined: Ok(()), refusal: None };
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end.map_addr(|address| address & !15);
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: CLONE_VFORK suspends this process, which has one thread and no signal handlers,
    // until the child has called exec or exited. So the child alone uses `handover` and `stack`.
    let pid =
        checked(unsafe { libc::clone(in_child, top.cast(), flags, (&raw mut handover).cast()) })?
            as i32;
    if let Err(error) = handover.confined {
        let _ = rustix::process::wait(rustix::process::WaitOptions::empty());
        return Err(error);
    }
    Ok(Spawned { pid, refusal: handover.refusal })
}

extern "C" fn in_child(handover: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own Handover, and does not touch it until the child is done.
    let handover = unsafe { &mut *handover.cast::<Handover>() };
    handover.confined = confine(handover.setup);
    if handover.confined.is_ok() {
        // SAFETY: both arrays end in a null pointer, and their strings outlive the call.
        unsafe { libc::execve(handover.argv[0], handover.argv.as_ptr(), handover.env.as_ptr()) };
        handover.refusal = io::Error::last_os_error().raw_os_error();
    }
    127
}

/// The checklist between `clone` and `exec`. It must not allocate.
fn confine(setup: &ChildSetup) -> io::Result<()> {
    if setup.own_session {
        rustix::process::setsid()?;
    } else {
        rustix::process::setpgid(None, None)?;
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    rustix::stdio::dup2_stdin(setup.streams[0])?;
    rustix::stdio::dup2_stdout(setup.streams[1])?;
    rustix::stdio::dup2_stderr(setup.streams[2])?;
    rustix::process::chdir(setup.dir)?;
    if let Some(ruleset) = setup.ruleset {
        allow_own_proc_entry(ruleset);
        // SAFETY: the call takes a descriptor and flags.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
        })?;
    }
    for &(resource, limit) in setup.rlimits {
        rustix::process::setrlimit(resource, limit)?;
    }
    if let Some(processors) = setup.processors {
        let _ = rustix::thread::sched_setaffinity(None, processors);
    }
    // SAFETY: the set outlives the call.
    checked(unsafe { libc::sigprocmask(libc::SIG_SETMASK, &signal_set(&[]), ptr::null_mut()) })
        .map(drop)
}

/// Runtimes read `/proc/self`, which does not exist until the process does.
fn allow_own_proc_entry(ruleset: BorrowedFd) {
    #[repr(C, packed)]
    struct PathBeneath {
        access: u64,
        parent: c_int,
    }
    const PATH_BENEATH: u32 = 1;
    if let Ok(entry) =
        rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
    {
        let access = (landlock::AccessFs::ReadFile | landlock::AccessFs::ReadDir).bits();
        let rule = PathBeneath { access, parent: entry.as_raw_fd() };
        // SAFETY: the pointer is to a live value with the kernel's layout for this kind of rule.
        unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), PATH_BENEATH, &rule, 0)
        };
    }
}

/// The address ranges of the code and constants of this executable and its libraries.
pub struct CodePages(Vec<Range<usize>>);

impl CodePages {
    pub fn find() -> Self {
        extern "C" fn add(
            object: *mut libc::dl_phdr_info,
            _size: usize,
            found: *mut c_void,
        ) -> c_int {
            // SAFETY: the loader passes a valid object with `dlpi_phnum` headers, and our own list.
            let (base, headers, found) = unsafe {
                let headers =
                    std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
                ((*object).dlpi_addr, headers, &mut *found.cast::<Vec<Range<usize>>>())
            };
            for header in headers
                .iter()
                .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0)
            {
                let (page, start) = (rustix::param::page_size(), (base + header.p_vaddr) as usize);
                found.push(start / page * page..start + header.p_memsz as usize);
            }
            0
        }
        let mut found: Vec<Range<usize>> = Vec::new();
        // SAFETY: the callback has the signature that the loader expects, and `found` outlives it.
        unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut found).cast()) };

        // One page fault can map megabytes of a file, but never past the end of a mapping. A
        // harmless flag on every other piece makes each piece a mapping of its own.
        // Larger pieces are quicker to make, and raise the least memory that can be reported.
        const PIECE: usize = 28 * 1024;
        for range in &found {
            for start in range.clone().step_by(2 * PIECE).skip(1) {
                advise(start..range.end.min(start + PIECE), libc::MADV_DONTDUMP);
            }
        }
        Self(found)
    }

    /// Lets go of what has been paged in, and forgets the peak memory that it made. A child
    /// inherits that peak, so it is the least that can be reported for a program.
    pub fn shed(&self) {
        const RESET_PEAK: &[u8] = b"5";
        let peak = rustix::fs::open(
            c"/proc/self/clear_refs",
            OFlags::WRONLY | OFlags::CLOEXEC,
            Mode::empty(),
        );
        self.0.iter().for_each(|range| advise(range.clone(), libc::MADV_DONTNEED));
        let _ = peak.and_then(|file| rustix::io::write(file, RESET_PEAK));
    }
}

fn advise(code: Range<usize>, advice: c_int) {
    // SAFETY: these pages are never written, so they read the same when they are paged in again.
    unsafe { libc::madvise(ptr::without_provenance_mut(code.start), code.len(), advice) };
}
