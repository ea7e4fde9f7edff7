//! The steps that the commands which run a solution have in common.

use std::path::{Path, PathBuf};

use colored::Colorize;

use super::Context;
use super::args::{JudgingArgs, MachineArgs};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::grade::Build;
use crate::model::{Cancel, Event, Problem, Status};
use crate::plan::{self, ClassRequest, Plan, PlanRequest, Selection};
use crate::session::Session;
use crate::watch::{Saves, Subject};
use crate::{files, problem};

impl Context {
    pub fn open_judging(&self, machine: &MachineArgs, judging: &JudgingArgs) -> Result<Session> {
        let mut session = self.open_session(machine, judging.language.as_deref())?;
        session.libraries = self.open_libraries(&session.workspace, &judging.libraries)?;
        Ok(session)
    }

    /// For grading on all cases. `flags` repeat the `command`.
    pub fn request<'a>(
        &self,
        command: &'static str,
        flags: String,
        paths: Vec<PathBuf>,
        judging: &'a JudgingArgs,
    ) -> Result<PlanRequest<'a>> {
        Ok(PlanRequest {
            paths,
            problem: judging.problem.as_deref(),
            examples: judging.examples,
            overrides: judging.overrides()?,
            requirement: problem::require_sound_cases,
            needs_problem: true,
            needs_cases: true,
            build: if judging.debug { Build::Debug } else { Build::Ordinary },
            locates_crashes: self.console.is_watched(),
            again: self.command_line(command, flags),
            selection: Selection::default(),
            class: ClassRequest::default(),
        })
    }

    /// For a command that writes no report of a run.
    pub fn plan_one<'s>(
        &self,
        session: &'s Session,
        request: &PlanRequest,
        cancel: &Cancel,
    ) -> Result<Plan<'s>> {
        let plan = plan::plan(session, request, cancel, &mut |event| {
            // Notes are about the problem's own cases and other files, which it does not grade.
            if !matches!(event, Event::Note(_)) {
                self.console.tell(&event);
            }
        })?;
        self.console.end_progress();
        cancel.check()?;
        Ok(plan)
    }

    /// For an input that was saved at `path`, and had no answer.
    pub fn warn_if_unanswered(&self, problem: &Problem, path: &Path) {
        let answer = path.with_extension("out");
        if !problem.task.is_interactive() && !answer.exists() {
            let fix = format!(
                "write {}; until then, `judge run` cannot grade this case",
                files::shown(&answer)
            );
            let cause = if problem.references.is_empty() {
                "there is no reference to answer it"
            } else {
                "the reference gave no answer"
            };
            self.console.warning(&Error::new(cause).help(fix).to_string());
        }
    }

    /// Does `work` now and after each save, which also cancels it. Ends only when it is interrupted.
    pub fn on_every_save(
        &self,
        paths: &[PathBuf],
        judging: &JudgingArgs,
        input: Option<&Path>,
        reports: &[PathBuf],
        mut work: impl FnMut(&Cancel) -> Result<()>,
    ) -> Result<Status> {
        let workspace = Workspace::find(files::current_dir())?;
        let subject = Subject {
            libraries: &self.open_libraries(&workspace, &judging.libraries)?,
            paths,
            problem: judging.problem.as_deref(),
            examples: judging.examples,
            checker: judging.checker.as_deref(),
            input,
            reports,
        };
        let mut saves = Saves::watch(subject, &self.cancel)?;
        loop {
            let cancel = saves.until_next();
            work(&cancel)?;
            if !cancel.is_requested() {
                self.console.line("watching for changes; Ctrl-C stops".dimmed());
            }
            saves.wait()?;
            self.console.clear();
            self.console.line(format!("\n{}", "── changed; grading again ──".dimmed()));
        }
    }
}
