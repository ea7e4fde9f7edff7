//! `judge run --watch`: grades again whenever something that matters is saved.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context as _, Result};
use colored::Colorize;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::Context;
use super::args::RunArgs;
use super::run::{self, LastFailure};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::model::{Cancel, Report, Source, Status};
use crate::problem::Catalog;
use crate::roster::Roster;
use crate::{files, submission};

/// One save can be several events, as when an editor writes a copy and renames it.
const SETTLE: Duration = Duration::from_millis(60);

pub fn watch(context: &Context, args: &RunArgs) -> Result<Status> {
    let current = Arc::new(Mutex::new(context.cancel.child()));
    let (saved, saves) = mpsc::channel();
    let subscribe = || {
        let (in_progress, saved) = (Arc::clone(&current), saved.clone());
        Interest::of(args)?.subscribe(move || {
            in_progress.lock().iter().for_each(|cancel| cancel.request());
            let _ = saved.send(());
        })
    };
    let (mut watcher, mut last_failures) = (subscribe()?, Vec::new());
    loop {
        let cancel = context.cancel.child();
        current.lock().iter_mut().for_each(|current| **current = cancel.clone());
        let report = run::run(context, args, &last_failures, &cancel)?;
        remember(&mut last_failures, &report);
        if !cancel.is_requested() {
            context.console.line("watching for changes; Ctrl-C stops".dimmed());
        }
        while saves.recv_timeout(SETTLE).is_err() {
            context.cancel.check()?;
        }
        while saves.recv_timeout(SETTLE).is_ok() {}
        context.cancel.check()?;
        // A folder may have been replaced, or a part added. What stops this, the run will say.
        watcher = subscribe().unwrap_or(watcher);
        context.console.line(format!("\n{}", "── changed; grading again ──".dimmed()));
    }
}

fn remember(last_failures: &mut Vec<LastFailure>, report: &Report) {
    for result in &report.submissions {
        // A compile error on the way to a fix says nothing about the case that failed.
        if result.status() == Status::Passed || result.featured_failure().is_some() {
            last_failures.retain(|(path, _)| *path != result.path);
        }
        last_failures.extend(
            result.featured_failure().map(|case| (result.path.clone(), Arc::clone(&case.name))),
        );
    }
}

/// The other files of the programs that are named one by one. They may lie in other folders.
fn parts_of(paths: &[PathBuf], workspace: &Workspace, args: &RunArgs) -> Vec<PathBuf> {
    let named: Vec<_> = paths.iter().filter(|path| path.is_file()).cloned().collect();
    // What is wrong with them is for the run to say.
    let roster = Roster::draw_up(
        workspace,
        &named,
        args.judging.problem.as_deref(),
        false,
        &Cancel::default(),
    );
    let submissions = roster.unwrap_or_default().submissions.into_iter();
    let parts = submissions.flat_map(|(submission, _)| match submission.source {
        Source::Code { files, .. } => files,
        Source::Executable(_) | Source::Scripted(_) => Vec::new(),
    });
    parts.filter(|part| !named.contains(part)).collect()
}

/// The files whose change could change a verdict.
struct Interest {
    root: PathBuf,
    submitted: Vec<PathBuf>,
    problems: Vec<PathBuf>,
    reports: Vec<PathBuf>,
}

impl Interest {
    fn of(args: &RunArgs) -> Result<Self> {
        let workspace = Workspace::find(files::current_dir())?;
        let mut submitted = run::paths_of(args, &workspace);
        submitted.extend(parts_of(&submitted, &workspace, args));
        let links = submitted.iter().filter(|path| path.is_symlink() && path.is_file());
        submitted.extend(links.map(|link| files::real(link)).collect::<Vec<_>>());
        let given = args
            .judging
            .problem
            .as_deref()
            .map(|name| Catalog::of(&workspace).find(name))
            .transpose()?;
        let mut problems = vec![given.map_or_else(|| workspace.problems_dir(), |entry| entry.dir)];
        problems.extend(submitted.iter().map(|path| path.with_file_name("test")));
        problems.retain(|dir| dir.is_dir());
        let reports = args.output.report.iter().map(|path| files::absolute(path)).collect();
        Ok(Self { root: workspace.root, submitted, problems, reports })
    }

    /// Calls `on_save` for as long as the watcher is kept.
    fn subscribe(self, on_save: impl Fn() + Send + 'static) -> Result<RecommendedWatcher> {
        let folders = self.folders();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let change = event.ok().filter(|it| !matches!(it.kind, EventKind::Access(_)));
                if change.is_some_and(|it| it.paths.iter().any(|path| self.covers(path))) {
                    on_save();
                }
            })?;
        for (folder, mode) in folders {
            watcher
                .watch(&folder, mode)
                .with_context(|| format!("cannot watch {}", files::shown(&folder)))?;
        }
        Ok(watcher)
    }

    /// Folders and not files, because a file that is saved by renaming is a new file.
    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let whole: Vec<_> = self
            .submitted
            .iter()
            .chain(&self.problems)
            .filter(|path| path.is_dir())
            .cloned()
            .collect();
        // Only the folder above sees one that is gone come back.
        let parents = self
            .submitted
            .iter()
            .filter_map(|path| path.ancestors().skip(1).find(|it| it.is_dir()));
        let flat = parents
            .chain([&*self.root])
            .filter(|dir| dir.is_dir() && !whole.iter().any(|it| dir.starts_with(it)));
        let flat: Vec<_> = flat.map(|dir| (dir.to_owned(), RecursiveMode::NonRecursive)).collect();
        whole.into_iter().map(|dir| (dir, RecursiveMode::Recursive)).chain(flat).collect()
    }

    fn covers(&self, path: &Path) -> bool {
        let is_under = |dir: &Path| {
            let folders = path.parent().and_then(|it| it.strip_prefix(dir).ok());
            folders.is_some_and(|it| {
                !it.iter().any(|name| submission::is_passed_over(&name.to_string_lossy(), true))
            })
        };
        let is_near = |given: &PathBuf| {
            is_under(given) || (!given.is_dir() && given.parent() == path.parent())
        };
        // One that is moved in brings its files with no event of their own.
        let is_new_folder =
            || path.is_dir() && !submission::is_passed_over(&files::name_of(path), true);
        if files::is_litter(&files::name_of(path))
            || self.reports.iter().any(|report| report == path)
        {
            return false;
        }
        path == self.root.join(WORKSPACE_FILE)
            || self.submitted.iter().any(|given| given.starts_with(path))
            || self.problems.iter().any(|dir| is_under(dir))
            || (self.submitted.iter().any(is_near)
                && !files::is_data(path)
                && (path.extension().is_some() || files::is_executable(path) || is_new_folder()))
    }
}
