//! Decides the few system calls that a fixed filter cannot.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::{fs, io};

use super::{sys, tree};

pub struct Broker {
    listener: OwnedFd,
}

enum Decision {
    Allow,
    Refuse,
    Return(i64),
}

impl Broker {
    pub fn new(listener: OwnedFd) -> Self {
        Self { listener }
    }

    pub fn answer(&self, scratch: &Path) {
        // This fails when the caller was killed in the meantime.
        let Ok(question) = sys::next_question(self.as_fd()) else { return };
        let decision = if i64::from(question.data.nr) == libc::SYS_openat {
            self.temporary_file(&question, scratch).map_or(Decision::Allow, Decision::Return)
        } else {
            decide_signal(question.data.args[0] as i32)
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
