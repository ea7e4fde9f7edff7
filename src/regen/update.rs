//! What `regen` would do to a problem, and doing it.

use std::path::{Path, PathBuf};

use super::Mode;
use super::lock::Lock;
use crate::error::Result;
use crate::files;
use crate::model::units::count;
use crate::model::{Detail, Finding, Level, Status};
use crate::process::Scratch;

/// One file that is not as it should be.
pub struct FileChange {
    pub path: PathBuf,
    /// Where its new content is; `None` to remove it.
    pub staged: Option<PathBuf>,
    pub diff: Option<Box<Detail>>,
}

pub struct LockChange {
    pub old: Lock,
    pub new: Lock,
}

pub struct Update {
    /// Any failure among them means that nothing is written.
    pub findings: Vec<Finding>,
    pub inputs_are_valid: bool,
    pub(super) changes: Vec<FileChange>,
    pub(super) unchanged: Vec<PathBuf>,
    pub(super) lock: Option<LockChange>,
    problem_dir: PathBuf,
    staging: Scratch,
}

impl Update {
    pub(super) fn new(problem_dir: &Path) -> Result<Self> {
        Ok(Self {
            findings: Vec::new(),
            inputs_are_valid: true,
            changes: Vec::new(),
            unchanged: Vec::new(),
            lock: None,
            problem_dir: problem_dir.to_owned(),
            staging: Scratch::new()?,
        })
    }

    pub fn has_failures(&self) -> bool {
        self.findings.iter().any(|finding| finding.status() != Status::Passed)
    }

    /// A temporary path for a file's new content.
    pub(super) fn staging_path(&self, index: usize, extension: &str) -> PathBuf {
        self.staging.path().join(format!("{index}.{extension}"))
    }

    /// The changes as done, or with `Mode::Check` as what is out of date.
    pub fn describe(&mut self, mode: Mode) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.findings);
        for change in &mut self.changes {
            let (due, done) = match change.staged {
                None => ("unlisted", "removed"),
                Some(_) if change.path.exists() => ("stale", "changed"),
                Some(_) => ("missing", "new"),
            };
            let finding = match mode {
                Mode::Write => Finding::new(Level::Good, done, files::shown(&change.path)),
                Mode::Check => Finding::new(Level::Failed, due, files::shown(&change.path)),
            };
            findings.push(finding.with(change.diff.take()));
        }
        for path in &self.unchanged {
            findings.push(Finding::new(Level::Quiet, "unchanged", files::shown(path)));
        }
        findings.push(Finding::new(
            Level::Good,
            "unchanged",
            count(self.unchanged.len(), "output"),
        ));
        if mode == Mode::Check && !self.changes.is_empty() {
            findings.push(Finding::new(
                Level::Note,
                "help",
                "`judge regen` brings them up to date",
            ));
        }
        findings
    }

    /// Each step leaves a state from which the next run can finish the job.
    pub(super) fn apply(self) -> Result<()> {
        let dir = &self.problem_dir;
        // Until the last step, the lock owns both the old generated cases and the new.
        if let Some(lock) = &self.lock {
            lock.old.union(&lock.new).save(dir)?;
        }
        for FileChange { path, staged, .. } in &self.changes {
            let folder = path.parent().unwrap_or(dir);
            match staged {
                Some(staged) => {
                    let mut content = files::open(staged)?;
                    files::create_dir(folder)?;
                    files::replace_with(path, |file| files::copy(&mut content, file))?;
                }
                None => {
                    files::remove(path)?;
                    // This only succeeds on a folder that has become empty.
                    let _ = std::fs::remove_dir(folder);
                }
            }
        }
        match &self.lock {
            Some(lock) => lock.new.save(dir),
            None => Ok(()),
        }
    }
}
