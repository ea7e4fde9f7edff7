//! The portable runner on Windows. A job object holds the program with all its descendants, and
//! Windows ends them when the judge's handle to it closes, however the judge itself ends.

#[allow(unsafe_code)]
mod sys;

use std::os::windows::io::{AsHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_MOD_NOT_FOUND, ERROR_PROC_NOT_FOUND, STATUS_DLL_NOT_FOUND,
    STATUS_ENTRYPOINT_NOT_FOUND, STATUS_INVALID_IMAGE_FORMAT,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::watch::{Sample, Tree, watch};
use super::{Setup, Started};
use crate::error::{Context, Result};
use crate::model::Cancel;
use crate::process::{Ended, Ending, RunRequest};
use sys::Job;

/// A process that hangs in a driver cannot be ended.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Stopper(Cancel);

impl Stopper {
    pub fn stop(&self) {
        self.0.request();
    }
}

pub fn start(request: &RunRequest, setup: Setup) -> Result<Started> {
    let Setup { environment, streams: [stdin, stdout, stderr], terms } = setup;
    let stop = Cancel::default();
    let stopper = Stopper(stop.clone());
    let job = Job::new().context("cannot create a job object")?;
    sys::silence_error_dialogs();

    let mut command = Command::new(&request.launch.program);
    command.args(&request.launch.args).args(&request.args).current_dir(terms.start_dir());
    command.env_clear().envs(environment).stdin(stdin).stdout(stdout).stderr(stderr);
    // It must be in the job before it can start another. Ctrl-C is the judge's to pass on.
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
    let mut main = match command.spawn() {
        Ok(main) => main,
        Err(error) => {
            let ended = Ended::refused(error);
            return Ok(Started { stopper, wait: Box::new(|| ended) });
        }
    };
    let mut tree = Members::of(job, &main, stop).inspect_err(|_| drop(main.kill()))?;

    // It starts to run only when it is watched.
    let wait = move || {
        sys::resume(main.as_handle()).context("cannot start a process")?;
        Ok(watch(&mut main, &mut tree, &terms)?)
    };
    Ok(Started { stopper, wait: Box::new(wait) })
}

struct Members {
    job: Job,
    /// Its figures can be read through this after its end too.
    main: OwnedHandle,
    stop: Cancel,
}

impl Members {
    fn of(job: Job, main: &Child, stop: Cancel) -> Result<Self> {
        job.take(main.as_handle()).context("cannot put a program in a job object")?;
        Ok(Self { job, main: main.as_handle().try_clone_to_owned()?, stop })
    }
}

impl Tree for Members {
    fn sample(&mut self) -> Sample {
        let running = self.job.processes();
        let figures: Vec<_> = running.iter().map(|it| sys::memory_of(it.as_handle())).collect();
        let sum: u64 = figures.iter().map(|memory| memory.now).sum();
        let memory = figures.iter().map(|memory| memory.peak).fold(sum, u64::max);
        Sample { memory, processes: running.len() as u64, ..self.total() }
    }

    fn is_unwanted(&mut self) -> bool {
        self.stop.is_requested()
    }

    fn end(&mut self, _: bool) {
        self.job.terminate();
        // Until they have gone, their files cannot be moved or removed.
        let started = Instant::now();
        while self.job.account().running > 0 && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn total(&mut self) -> Sample {
        let memory = sys::memory_of(self.main.as_handle()).peak;
        Sample { cpu: self.job.account().cpu, memory, processes: 0 }
    }

    fn ending(status: ExitStatus) -> Ending {
        match status.code().unwrap_or(-1) {
            STATUS_DLL_NOT_FOUND => Ending::NotStarted(ERROR_MOD_NOT_FOUND as i32),
            STATUS_ENTRYPOINT_NOT_FOUND => Ending::NotStarted(ERROR_PROC_NOT_FOUND as i32),
            STATUS_INVALID_IMAGE_FORMAT => Ending::NotStarted(ERROR_BAD_EXE_FORMAT as i32),
            // The system's own errors, which `exit(-1)` is not among.
            code if code as u32 >> 16 == 0xC000 => Ending::Faulted(code as u32),
            code => Ending::Exited(code),
        }
    }
}
