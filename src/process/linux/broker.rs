//! Decides the few system calls that a fixed filter cannot.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::{fs, io};

use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
use walkdir::WalkDir;

use super::sys::{self, Secret};
use super::tree;

/// With `kill`, the calls that send a signal to the process in their first argument.
pub const SIGNALLING: [i64; 4] =
    [libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

/// No limit is enforced while a call is being decided, so that must stay short.
const MOST_MARKED: usize = 1000;

pub struct Broker {
    listener: OwnedFd,
    secret: Secret,
}

enum Decision {
    Allow,
    Refuse,
    Return(i64),
}

impl Broker {
    pub fn new(listener: OwnedFd, secret: Secret) -> Self {
        Self { listener, secret }
    }

    pub fn answer(&self, scratch: &Path, workdir: Option<&Path>) {
        // This fails when the caller was killed in the meantime.
        let Ok(question) = sys::next_question(self.as_fd()) else { return };
        let decision = match i64::from(question.data.nr) {
            libc::SYS_openat => {
                self.temporary_file(&question, scratch).map_or(Decision::Allow, Decision::Return)
            }
            call if call == libc::SYS_kill || SIGNALLING.contains(&call) => {
                decide_signal(question.data.args[0] as i32)
            }
            _ => {
                [scratch].into_iter().chain(workdir).for_each(|dir| self.make_executable(dir));
                Decision::Return(0)
            }
        };
        let (val, error, flags) = match decision {
            Decision::Allow => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Decision::Refuse => (0, -libc::EPERM, 0),
            Decision::Return(value) => (value, 0, 0),
        };
        sys::send_answer(
            self.as_fd(),
            libc::seccomp_notif_resp { id: question.id, val, error, flags },
        );
    }

    /// The path of a `chmod +x` lies in the program's memory, where it can change after a check.
    /// So it is never read, and every file of the program's own is marked instead.
    fn make_executable(&self, dir: &Path) {
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let Ok(root) = rustix::fs::open(dir, flags, Mode::empty()) else { return };
        let entries = WalkDir::new(dir).into_iter().take(MOST_MARKED).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            // A link that took a file's place since it was listed leads nowhere.
            let inside = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
            let (name, flags) =
                (entry.path().strip_prefix(dir), OFlags::NONBLOCK | OFlags::CLOEXEC);
            if let Ok(Ok(file)) =
                name.map(|name| openat2(&root, name, flags, Mode::empty(), inside))
            {
                sys::set_mode(file.as_fd(), 0o700, self.secret);
            }
        }
    }

    /// C's `tmpfile` asks for a nameless file in /tmp whatever TMPDIR says, and gets one in the
    /// scratch folder instead. If this fails, the call goes ahead and Landlock decides.
    fn temporary_file(&self, question: &libc::seccomp_notif, scratch: &Path) -> io::Result<i64> {
        let path = scratch.join(format!(".nameless-{}", question.id));
        let file = fs::File::options().read(true).write(true).create_new(true).open(&path)?;
        fs::remove_file(path)?;
        let flags = question.data.args[2] as u32 & libc::O_CLOEXEC as u32;
        sys::hand_over(self.as_fd(), question.id, file, flags)
    }
}

/// The target is a plain number, so the program cannot change it after this check.
fn decide_signal(target: i32) -> Decision {
    match target {
        // Its own process group, which lies in a session that holds nobody else.
        0 => Decision::Allow,
        -1 => Decision::Refuse,
        _ => match tree::is_descendant(target.wrapping_abs()) {
            Some(true) => Decision::Allow,
            Some(false) => Decision::Refuse,
            None => Decision::Return(-i64::from(libc::ESRCH)),
        },
    }
}

impl AsFd for Broker {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
