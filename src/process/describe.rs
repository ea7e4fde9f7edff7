//! How a run ended, in words that read on from "it" or "the build".

use std::io;

use super::{Ending, Exceeded, Usage};
use crate::model::Limits;
use crate::model::units::{show_size, show_time};

impl Usage {
    pub fn describe(&self, limits: &Limits) -> String {
        match (self.exceeded, self.ending) {
            (Some(Exceeded::Output), _) => {
                format!("printed more than the output limit of {}", show_size(limits.output))
            }
            (Some(Exceeded::Scratch), _) => {
                format!("wrote more than the scratch space limit of {}", show_size(limits.scratch))
            }
            (Some(Exceeded::Memory), _) => {
                format!("used more than the memory limit of {}", show_size(limits.memory))
            }
            (Some(Exceeded::Processes), _) => {
                format!("went over the limit of {} processes and threads", limits.processes)
            }
            (Some(Exceeded::Cpu), _) => {
                format!("used more than the CPU time limit of {}", show_time(limits.time))
            }
            (Some(Exceeded::Wall), _) => {
                format!("was still running at the wall time limit of {}", show_time(limits.wall()))
            }
            (None, Ending::Exited(code)) => format!("ended with exit code {code}"),
            (None, Ending::Signaled(signal)) => match signal_in_words(signal) {
                Some(words) => format!("was ended by {words}"),
                None => format!("was ended by signal {signal}"),
            },
            (None, Ending::Faulted(code)) => match exception_in_words(code) {
                Some(words) => format!("was ended by {words} ({code:#X})"),
                None => format!("was ended by the exception {code:#X}"),
            },
            (None, Ending::NotStarted(error)) => {
                format!("could not be started: {}", io::Error::from_raw_os_error(error))
            }
        }
    }
}

fn signal_in_words(signal: i32) -> Option<&'static str> {
    Some(match signal {
        4 => "an illegal instruction (SIGILL)",
        5 => "a trap (SIGTRAP)",
        6 => "an abort (SIGABRT), as after a failed assertion or an uncaught exception",
        8 => "an arithmetic error (SIGFPE), such as division by zero",
        9 => "a kill (SIGKILL)",
        11 => "a segmentation fault (SIGSEGV)",
        13 => "a broken pipe (SIGPIPE)",
        14 => "an alarm (SIGALRM)",
        15 => "a request to terminate (SIGTERM)",
        7 if cfg!(target_os = "linux") => "a bus error (SIGBUS)",
        10 if cfg!(not(target_os = "linux")) => "a bus error (SIGBUS)",
        31 if cfg!(target_os = "linux") => {
            "a system call that the sandbox forbids (SIGSYS), as 32-bit programs make"
        }
        _ => return None,
    })
}

fn exception_in_words(code: u32) -> Option<&'static str> {
    Some(match code {
        0xC000_0005 => "an access violation, which is a segmentation fault elsewhere",
        0xC000_001D => "an illegal instruction",
        0xC000_0094 => "a division by zero",
        0xC000_0095 => "an integer overflow",
        0xC000_00FD => "a stack overflow",
        0xC000_0374 => "a corrupted heap",
        0xC000_0409 => "an abort, as after a failed assertion or an uncaught exception",
        _ => return None,
    })
}
