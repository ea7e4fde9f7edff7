//! `--watch`: notices when something that could change a verdict is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::config::{WORKSPACE_FILE, Workspace};
use crate::error::{Context, Result};
use crate::model::{Cancel, Report, Source, Status};
use crate::plan::{self, LastFailure};
use crate::problem::{Catalog, ProblemFolder};
use crate::{files, submission};

/// One save can be several events, as when an editor writes a copy and renames it.
const QUIET_TIME: Duration = Duration::from_millis(60);

/// What is being graded, as the command line gives it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub paths: &'a [PathBuf],
    pub problem: Option<&'a str>,
    /// Writing these must not start another run.
    pub reports: &'a [PathBuf],
}

pub struct Saves<'a> {
    subject: Subject<'a>,
    interrupt: &'a Cancel,
    alarm: Alarm,
    saves: Receiver<()>,
    /// It watches for as long as it is kept.
    _watcher: RecommendedWatcher,
}

/// What the watcher's thread does on a save.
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
        let watcher = WatchedFiles::of(subject)?.subscribe(alarm.clone())?;
        Ok(Self { subject, interrupt, alarm, saves, _watcher: watcher })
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
        if let Ok(watcher) =
            WatchedFiles::of(self.subject).and_then(|watched| watched.subscribe(self.alarm.clone()))
        {
            self._watcher = watcher;
        }
        Ok(())
    }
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

/// The files whose change could change a verdict.
struct WatchedFiles {
    root: PathBuf,
    submitted: Vec<PathBuf>,
    problems: Vec<PathBuf>,
    reports: Vec<PathBuf>,
}

impl WatchedFiles {
    fn of(subject: Subject) -> Result<Self> {
        let workspace = Workspace::find(files::current_dir())?;
        let catalog = Catalog::of(&workspace);
        let given = subject.problem.map(|name| catalog.find(name)).transpose()?;
        let mut submitted = workspace.paths_or_submissions(subject.paths);
        submitted.extend(parts_elsewhere(&submitted, &workspace, &catalog, given.as_ref()));
        let links = submitted.iter().filter(|path| path.is_symlink() && path.is_file());
        let targets: Vec<_> = links.map(|link| files::real(link)).collect();
        submitted.extend(targets);

        let mut problems =
            vec![given.map_or_else(|| workspace.problems_dir(), |folder| folder.dir)];
        problems.extend(submitted.iter().map(|path| path.with_file_name("test")));
        problems.retain(|dir| dir.is_dir());
        let reports = subject.reports.iter().map(|path| files::absolute(path)).collect();
        Ok(Self { root: workspace.root, submitted, problems, reports })
    }

    fn subscribe(self, alarm: Alarm) -> Result<RecommendedWatcher> {
        let folders = self.folders();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if let Ok(event) = event
                    && !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|path| self.covers(path))
                {
                    alarm.ring();
                }
            })?;
        for (folder, mode) in folders {
            watcher
                .watch(&folder, mode)
                .context(format!("cannot watch {}", files::shown(&folder)))?;
        }
        Ok(watcher)
    }

    /// Folders and not files, because a file that is saved by renaming is a new file.
    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let trees: Vec<_> =
            self.submitted.iter().chain(&self.problems).filter(|path| path.is_dir()).collect();
        let mut folders: Vec<_> =
            trees.iter().map(|&dir| (dir.clone(), RecursiveMode::Recursive)).collect();
        // The parent is watched too, to notice a deleted folder being made again.
        let parents = self
            .submitted
            .iter()
            .filter_map(|path| path.ancestors().skip(1).find(|dir| dir.is_dir()));
        for dir in parents.chain([&*self.root]) {
            if dir.is_dir() && !trees.iter().any(|tree| dir.starts_with(tree)) {
                folders.push((dir.to_owned(), RecursiveMode::NonRecursive));
            }
        }
        folders
    }

    fn covers(&self, path: &Path) -> bool {
        if files::is_litter(&files::name_of(path))
            || self.reports.iter().any(|report| report == path)
        {
            return false;
        }
        let is_near = |given: &PathBuf| {
            is_searched_under(given, path) || (!given.is_dir() && given.parent() == path.parent())
        };
        path == self.root.join(WORKSPACE_FILE)
            || self.submitted.iter().any(|given| given.starts_with(path))
            || self.problems.iter().any(|dir| is_searched_under(dir, path))
            || (self.submitted.iter().any(is_near) && could_be_code(path))
    }
}

/// The files that the programs have outside `paths`, such as a header in another folder.
fn parts_elsewhere(
    paths: &[PathBuf],
    workspace: &Workspace,
    catalog: &Catalog,
    given: Option<&ProblemFolder>,
) -> Vec<PathBuf> {
    // What is wrong with them is for the run to say.
    let search = plan::search(workspace, catalog, given, paths, false, &Cancel::default());
    let mut parts = Vec::new();
    for program in search.unwrap_or_default().found {
        if let Ok(Source::Code(code)) = program.source {
            parts.extend(code.files().map(|file| file.path.clone()));
        }
    }
    parts.retain(|part| !paths.iter().any(|path| part.starts_with(path)));
    parts.sort();
    parts.dedup();
    parts
}

/// Whether `path` lies under `dir`, and in no build folder there.
fn is_searched_under(dir: &Path, path: &Path) -> bool {
    let Some(Ok(folders)) = path.parent().map(|parent| parent.strip_prefix(dir)) else {
        return false;
    };
    !folders.iter().any(|name| submission::is_passed_over(&name.to_string_lossy(), true))
}

fn could_be_code(path: &Path) -> bool {
    // A folder that is moved in brings its files with no event of their own.
    let is_new_folder = path.is_dir() && !submission::is_passed_over(&files::name_of(path), true);
    !files::is_data(path)
        && (path.extension().is_some() || files::is_executable(path) || is_new_folder)
}
