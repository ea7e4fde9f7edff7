//! The seccomp filter: what Landlock cannot confine.

use std::collections::BTreeMap;
use std::os::fd::OwnedFd;

use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::broker::SIGNALLING;
use super::sys::{self, Secret};

/// Each system call with the rules of which one must match. No rule means always.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;
type Built<T> = Result<T, BackendError>;

/// Calls from `setxattrat` on are newer than this filter. The x32 calls lie above them too.
const FIRST_UNKNOWN_CALL: u32 = 463;
const SYS_FCHMODAT2: i64 = 452;
const F_SETOWN_EX: c_int = 15;

/// Installs the filter, and returns the listener if the kernel gave one. `None` without seccomp.
pub fn install(secret: Secret, signals_are_scoped: bool) -> Option<Option<OwnedFd>> {
    // A process can have one listener, and some container runtimes have taken it.
    [true, false].into_iter().find_map(|listen| {
        let brokered =
            if listen { brokered(secret, signals_are_scoped).ok()? } else { Calls::new() };
        sys::install_filter(&compile(brokered, secret).ok()?, listen).ok()
    })
}

/// Refused: other processes, the network, and the kernel's own machinery.
fn forbidden() -> Built<Calls> {
    let mut calls = always(&[
        SYS_socket,
        SYS_connect,
        SYS_bind,
        SYS_ptrace,
        SYS_process_vm_readv,
        SYS_process_vm_writev,
        SYS_process_madvise,
        SYS_kcmp,
        SYS_pidfd_getfd,
        SYS_migrate_pages,
        SYS_move_pages,
        SYS_perf_event_open,
        SYS_unshare,
        SYS_setns,
        SYS_open_by_handle_at,
        SYS_inotify_add_watch,
        SYS_fanotify_init,
        SYS_keyctl,
        SYS_add_key,
        SYS_request_key,
        SYS_bpf,
        SYS_userfaultfd,
        SYS_syslog,
        SYS_shmget,
        SYS_shmat,
        SYS_shmctl,
        SYS_semget,
        SYS_semop,
        SYS_semtimedop,
        SYS_semctl,
        SYS_msgget,
        SYS_msgsnd,
        SYS_msgrcv,
        SYS_msgctl,
        SYS_mq_open,
        SYS_mq_unlink,
    ]);
    // A pair of datagram sockets could still send to any address; a connected pair cannot.
    let kind = |kind: c_int| rule(1, MaskedEq(0xf), kind);
    let other_family = rule(0, Ne, AF_UNIX)?;
    calls.insert(SYS_socketpair, vec![other_family, kind(SOCK_DGRAM)?, kind(SOCK_RAW)?]);
    calls.insert(SYS_prlimit64, vec![rule(0, Ne, 0)?]);
    calls.insert(SYS_clone, vec![rule(0, MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER)?]);
    // The owner of a file is sent signals, and a lease holds up others who open it.
    let commands = [F_SETOWN, F_SETOWN_EX, F_SETLEASE].map(|command| rule(1, Eq, command));
    calls.insert(SYS_fcntl, commands.into_iter().collect::<Built<_>>()?);
    Ok(calls)
}

/// Reported as missing, so that libraries fall back to calls that can be confined or measured.
fn absent() -> Calls {
    always(&[
        SYS_clone3,
        SYS_io_uring_setup,
        SYS_io_uring_enter,
        SYS_io_uring_register,
        SYS_memfd_create,
        SYS_memfd_secret,
        SYS_pidfd_open,
        SYS_pidfd_send_signal,
    ])
}

fn unsupported() -> Calls {
    always(&[SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr])
}

/// Succeed and do nothing. Seccomp cannot see whose file or process is meant, and refusing these
/// would break ordinary programs.
fn ignored(secret: Secret) -> Built<Calls> {
    let mut calls = always(&[
        SYS_fchmodat,
        SYS_FCHMODAT2,
        SYS_fchown,
        SYS_fchownat,
        SYS_utimensat,
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
        SYS_setpriority,
        SYS_ioprio_set,
        SYS_sched_setscheduler,
        SYS_sched_setparam,
        SYS_sched_setattr,
    ]);
    #[cfg(target_arch = "x86_64")]
    calls.extend(always(&[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]));
    calls.insert(SYS_fchmod, vec![not_the_supervisor(secret)?]);
    // This would hide its open files from the supervisor.
    calls.insert(SYS_prctl, vec![rule(0, Eq, PR_SET_DUMPABLE)?]);
    calls.insert(SYS_sched_setaffinity, vec![rule(0, Ne, 0)?]);
    Ok(calls)
}

/// Other requests can change a file that is open only for reading, such as its immutable flag.
fn unusual_ioctls() -> Built<Calls> {
    let usual = [
        FIONREAD,
        FIONBIO,
        FIOCLEX,
        FIONCLEX,
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
        SECCOMP_IOCTL_NOTIF_ADDFD,
    ];
    let differs =
        usual.map(|request| SeccompCondition::new(1, Dword, Ne, u64::from(request as u32)));
    Ok(Calls::from([(
        SYS_ioctl,
        vec![SeccompRule::new(differs.into_iter().collect::<Built<_>>()?)?],
    )]))
}

/// Decided one by one by the supervisor's broker.
fn brokered(secret: Secret, signals_are_scoped: bool) -> Built<Calls> {
    let mut calls =
        Calls::from([(SYS_openat, vec![rule(2, MaskedEq(O_TMPFILE as u64), O_TMPFILE)?])]);
    let makes_executable = |argument| rule(argument, MaskedEq(S_IXUSR.into()), S_IXUSR as c_int);
    calls.insert(SYS_fchmodat, vec![makes_executable(2)?]);
    #[cfg(target_arch = "x86_64")]
    calls.insert(SYS_chmod, vec![makes_executable(1)?]);
    if !signals_are_scoped {
        calls.extend(always(&SIGNALLING));
        calls.insert(SYS_kill, vec![not_the_supervisor(secret)?]);
    }
    Ok(calls)
}

fn not_the_supervisor(secret: Secret) -> Built<SeccompRule> {
    SeccompRule::new(vec![SeccompCondition::new(2, Qword, Ne, secret.0)?])
}

fn always(calls: &[i64]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn rule(argument: u8, test: SeccompCmpOp, value: c_int) -> Built<SeccompRule> {
    SeccompRule::new(vec![SeccompCondition::new(argument, Dword, test, u64::from(value as u32))?])
}

/// seccompiler makes a program for one action. They are joined, because the kernel charges for
/// each filter that is installed: where one would allow a call, it goes on to the next.
fn compile(brokered: Calls, secret: Secret) -> Built<BpfProgram> {
    let errno = |number: c_int| SECCOMP_RET_ERRNO | number as u32;
    let groups = [
        (brokered, SECCOMP_RET_USER_NOTIF),
        (forbidden()?, errno(EPERM)),
        (absent(), errno(ENOSYS)),
        (unsupported(), errno(EOPNOTSUPP)),
        (ignored(secret)?, errno(0)),
        (unusual_ioctls()?, errno(ENOTTY)),
    ];
    let instruction = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let returning = |action| instruction(BPF_RET | BPF_K, action, 0);
    let architecture = std::env::consts::ARCH.try_into()?;

    let (mut program, mut plain) = (Vec::new(), Vec::new());
    for (calls, action) in groups {
        // The time to install a filter grows with its length, and these need one step each.
        let (always, calls): (Calls, Calls) =
            calls.into_iter().partition(|(_, rules)| rules.is_empty());
        for (left, &call) in (0..always.len() as u8).rev().zip(always.keys()) {
            let jump = instruction(BPF_JMP | BPF_JEQ | BPF_K, call as u32, u8::from(left == 0));
            plain.push(sock_filter { jt: left, ..jump });
        }
        plain.extend((!always.is_empty()).then(|| returning(action)));
        if calls.is_empty() {
            continue;
        }
        let filter =
            SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Trap, architecture)?;
        let part = BpfProgram::try_from(filter)?;
        let length = part.len();
        program.extend(part.into_iter().enumerate().map(|(index, step)| match step {
            _ if step == returning(SECCOMP_RET_TRAP) => returning(action),
            _ if step == returning(SECCOMP_RET_ALLOW) => {
                instruction(BPF_JMP | BPF_JA, (length - index - 1) as u32, 0)
            }
            _ => step,
        }));
    }
    // Each part above has checked the architecture, so the call's number can be trusted.
    program.push(instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0));
    program.extend(plain);
    program.extend([
        instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 1),
        returning(errno(ENOSYS)),
        returning(SECCOMP_RET_ALLOW),
    ]);
    Ok(program)
}
