//! Rebuilds a problem's generated inputs and its expected outputs.
//!
//! Everything is made and checked in a temporary folder first, so that a problem with any failure
//! is left as it was.

mod inputs;
mod lock;
mod outputs;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::grade::{Data, Grader, Trial, Validator};
use crate::model::units::count;
use crate::model::{Cancel, Detail, Finding, Layout, Level, Problem};
use crate::process::{self, Scratch};
use crate::{files, problem};
use lock::Lock;

/// One file that is not as it should be.
struct Change {
    path: PathBuf,
    /// Where its new content is; `None` to remove it.
    staged: Option<PathBuf>,
    detail: Option<Box<Detail>>,
}

/// What `regen` would do to a problem.
pub struct Plan {
    /// Any failure among them means that nothing is written.
    pub findings: Vec<Finding>,
    changes: Vec<Change>,
    unchanged: Vec<PathBuf>,
    lock: Option<(Lock, Lock)>,
    dir: PathBuf,
    staging: Scratch,
}

pub fn regen(
    grader: &Grader,
    problem: Problem,
    only_check: bool,
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    if problem.layout != Layout::Native || problem.reference.is_none() {
        let why = if problem.layout == Layout::Native {
            "it has no reference"
        } else {
            "it is a package"
        };
        let mut findings =
            vec![Finding::new(Level::Note, "note", format!("left alone, because {why}"))];
        if only_check {
            findings.extend(missing_files(&problem));
        }
        return Ok(findings);
    }
    let mut plan = plan(grader, problem, cancel)?;
    if plan.has_failures() {
        plan.findings
            .iter_mut()
            .filter(|it| it.level == Level::Failed)
            .for_each(|it| it.level = Level::Broken);
        plan.findings.push(Finding::new(
            Level::Note,
            "note",
            "nothing of this problem was written",
        ));
        return Ok(plan.findings);
    }
    let findings = plan.describe(!only_check);
    if !only_check {
        let unfinished = "some files may have been replaced already; the next run finishes the job";
        plan.apply().map_err(|error| anyhow!("{error:#}\n  note: {unfinished}"))?;
    }
    Ok(findings)
}

/// For a problem with no reference: the outputs and the listed inputs that it lacks.
pub fn missing_files(problem: &Problem) -> impl Iterator<Item = Finding> {
    let needs_answers = !problem.judging.is_interactive();
    let unanswered = problem.cases.iter().filter(move |case| needs_answers && !case.has_answer);
    let listed = problem.ungenerated().into_iter();
    let inputs = listed.map(|name| problem.cases_dir.join(name + ".in"));
    let missing = unanswered.map(|case| case.answer.clone()).chain(inputs);
    missing.map(|path| Finding::new(Level::Failed, "missing", files::shown(&path)))
}

/// For a problem in our own layout that has a reference.
pub fn plan(grader: &Grader, mut problem: Problem, cancel: &Cancel) -> Result<Plan> {
    let (findings, changes, unchanged) = Default::default();
    let mut plan = Plan {
        findings,
        changes,
        unchanged,
        lock: None,
        dir: problem.dir.clone(),
        staging: Scratch::new()?,
    };
    inputs::generate(grader, &mut problem, &mut plan, cancel)?;
    problem::require_sound_cases(&problem)?;

    let validators = grader.map(&problem.validators, cancel, |worker, path, cancel| {
        worker.validator(&problem, path, cancel)
    })?;
    plan.findings.extend(validate(grader, &problem, &validators, cancel)?);
    if !plan.has_failures() {
        outputs::solve(grader, problem, &mut plan, cancel)?;
    }
    Ok(plan)
}

/// A finding for each input that a validator refuses.
pub fn validate(
    grader: &Grader,
    problem: &Problem,
    validators: &[Validator],
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    let findings = grader.map(&problem.cases, cancel, |worker, case, cancel| {
        let Some(why) = worker.validate(validators, &Trial::of(case), cancel)? else {
            return Ok(None);
        };
        let why = if case.hidden { "a validator refuses this hidden case" } else { &why };
        let is_saved = case.input.starts_with(&problem.cases_dir);
        let place = if is_saved {
            files::shown(&case.input)
        } else {
            format!("generated case {}", case.name)
        };
        Ok(Some(Finding::new(Level::Failed, "invalid", format!("{place}: {why}"))))
    })?;
    Ok(findings.into_iter().flatten().collect())
}

impl Plan {
    pub fn has_failures(&self) -> bool {
        self.findings.iter().any(|finding| finding.status() != crate::model::Status::Passed)
    }

    fn stage(&self, kind: &str, index: usize) -> PathBuf {
        self.staging.path().join(format!("{index}.{kind}"))
    }

    /// The changes as done, or else as what is out of date.
    pub fn describe(&mut self, done: bool) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.findings);
        let level = if done { Level::Good } else { Level::Failed };
        for change in &mut self.changes {
            let labels = match (&change.staged, change.path.exists()) {
                (None, _) => ["unlisted", "removed"],
                (Some(_), true) => ["stale", "changed"],
                (Some(_), false) => ["missing", "new"],
            };
            findings.push(
                Finding::new(level, labels[usize::from(done)], files::shown(&change.path))
                    .with(change.detail.take()),
            );
        }
        findings.extend(
            self.unchanged
                .iter()
                .map(|path| Finding::new(Level::Quiet, "unchanged", files::shown(path))),
        );
        findings.push(Finding::new(
            Level::Good,
            "unchanged",
            count(self.unchanged.len(), "output"),
        ));
        if !done && !self.changes.is_empty() {
            findings.push(Finding::new(
                Level::Note,
                "help",
                "`judge regen` brings them up to date",
            ));
        }
        findings
    }

    /// Each step leaves a state from which the next run can finish the job.
    fn apply(self) -> Result<()> {
        files::sweep_drafts(&self.dir);
        // Until the last step, the lock owns both the old generated cases and the new.
        if let Some((old, new)) = &self.lock {
            old.union(new).save(&self.dir)?;
        }
        for Change { path, staged, .. } in &self.changes {
            let folder = path.parent().unwrap_or(&self.dir);
            match staged {
                Some(staged) => {
                    files::create_dir(folder)?;
                    place(staged, path)?;
                }
                None => {
                    files::remove(path)?;
                    // This only succeeds on a folder that has become empty.
                    let _ = std::fs::remove_dir(folder);
                }
            }
        }
        self.lock.map_or(Ok(()), |(_, new)| new.save(&self.dir))
    }
}

fn place(staged: &Path, path: &Path) -> Result<()> {
    let mut content = Data::File(staged).open(false)?;
    files::replace_with(path, |file| process::copy(&mut content, file).map(drop))
}
