//! `--watch`: notices when something that could change a verdict is saved.
//!
//! Only a change in the files' stamps counts as a save. They are looked at from time to time, since
//! network and WSL folders may give no events. An event just brings the next look forward.

mod watched;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::Result;
use crate::model::{Cancel, Library, Report, Status};
use crate::plan::LastFailure;
use crate::process::cannot_start;
use watched::{Look, WatchedFiles};

/// One save can be several events, as when an editor writes a copy and renames it.
const QUIET_TIME: Duration = Duration::from_millis(60);
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// The pause after a look is at least this many times as long as the look, however large the tree.
const REST: u32 = 10;

/// What is being graded, as the command line gives it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub paths: &'a [PathBuf],
    pub problem: Option<&'a str>,
    pub examples: bool,
    pub checker: Option<&'a Path>,
    /// The file that `judge try` reads.
    pub input: Option<&'a Path>,
    pub libraries: &'a [Library],
    /// Writing these must not start another run.
    pub reports: &'a [PathBuf],
}

pub struct Saves<'a> {
    subject: Subject<'a>,
    interrupt: &'a Cancel,
    alarm: Alarm,
    saves: Receiver<()>,
    lookout: Lookout,
}

/// What the lookout does on a save.
#[derive(Clone)]
struct Alarm {
    current_run: Arc<Mutex<Cancel>>,
    saved: Sender<()>,
}

impl Alarm {
    fn ring(&self) {
        self.current_run.lock().expect("no holder of the lock panics").request();
        let _ = self.saved.send(());
    }
}

impl<'a> Saves<'a> {
    pub fn watch(subject: Subject<'a>, interrupt: &'a Cancel) -> Result<Self> {
        let (saved, saves) = mpsc::channel();
        let alarm = Alarm { current_run: Arc::default(), saved };
        let lookout = Lookout::post(subject, alarm.clone())?;
        Ok(Self { subject, interrupt, alarm, saves, lookout })
    }

    /// For the next run: it is requested by a save, or by an interrupt.
    pub fn until_next(&self) -> Cancel {
        let cancel = self.interrupt.child();
        *self.alarm.current_run.lock().expect("no holder of the lock panics") = cancel.clone();
        cancel
    }

    /// Returns after a save, and fails on an interrupt.
    pub fn wait(&mut self) -> Result<()> {
        while self.saves.recv_timeout(QUIET_TIME).is_err() {
            self.interrupt.check()?;
        }
        while self.saves.recv_timeout(QUIET_TIME).is_ok() {}
        self.interrupt.check()?;
        // A folder may have been replaced, or a part added. What stops this, the run will say.
        if let Ok(lookout) = Lookout::post(self.subject, self.alarm.clone()) {
            self.lookout = lookout;
        }
        Ok(())
    }
}

/// A thread that looks at the files for as long as this is kept.
struct Lookout {
    _events: Option<RecommendedWatcher>,
    _on_duty: Sender<()>,
}

impl Lookout {
    fn post(subject: Subject, alarm: Alarm) -> Result<Self> {
        let files = WatchedFiles::of(subject)?;
        let first = files.look();
        let (wake, woken) = mpsc::channel();
        let events = subscribe(&first.folders, wake.clone());
        let thread =
            std::thread::Builder::new().spawn(move || keep_watch(&files, first, &woken, &alarm));
        thread.map_err(cannot_start("a thread"))?;
        Ok(Self { _events: events, _on_duty: wake })
    }
}

fn keep_watch(files: &WatchedFiles, mut last: Look, woken: &Receiver<()>, alarm: &Alarm) {
    while woken.recv_timeout(LOOK_EVERY) != Err(RecvTimeoutError::Disconnected) {
        woken.try_iter().for_each(drop);
        let started = Instant::now();
        let now = files.look();
        if now.stamps != last.stamps {
            alarm.ring();
        }
        last = now;
        std::thread::sleep(started.elapsed() * REST);
    }
}

/// Where there are no events, or no room for more, a save is only noticed a little later.
fn subscribe(folders: &[PathBuf], wake: Sender<()>) -> Option<RecommendedWatcher> {
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_))) {
            let _ = wake.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for folder in folders {
        let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    Some(watcher)
}

pub fn remember_failures(last_failures: &mut Vec<LastFailure>, report: &Report) {
    for result in &report.submissions {
        let shown = result.featured_failure();
        // A compile error on the way to a fix says nothing about the case that failed.
        if result.status() == Status::Passed || shown.is_some() {
            last_failures.retain(|failure| failure.path != result.path);
        }
        if let Some(case) = shown {
            last_failures
                .push(LastFailure { path: result.path.clone(), case: Arc::clone(&case.name) });
        }
    }
}
