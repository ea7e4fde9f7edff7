//! Runs a case that crashed once more, as a debug build, to find the line.

use super::{Build, Grader, Job, Worker};
use crate::config::DebugBuild;
use crate::model::{Cancel, Case, CaseResult, Source};

impl Grader<'_> {
    /// `None` if `--debug` changes nothing for it.
    pub fn debug_build_of(&self, source: &Source) -> Option<&DebugBuild> {
        let Source::Code(code) = source else { return None };
        self.workspace.languages().named(&code.language).ok()?.debug_build()
    }

    /// The one that the job could have, and does not.
    pub(super) fn unused_debug_build(&self, job: &Job) -> Option<&DebugBuild> {
        self.debug_build_of(&job.submission.source).filter(|_| job.build == Build::Ordinary)
    }

    /// Whether a debug build is likely to tell the line that this result lacks.
    pub(super) fn could_locate(&self, job: &Job, result: &CaseResult) -> bool {
        result.detail.as_ref().is_some_and(|detail| detail.crash_without_line)
            && self.unused_debug_build(job).is_some_and(|debug| debug.locates_crashes)
    }
}

impl Worker<'_> {
    /// Does nothing unless the job wants it and it could help. Nobody asked for it, so if it fails
    /// in any way, the verdict stays as it is. `announce` is given a note before the work starts.
    pub fn second_look(
        &mut self,
        job: &Job,
        case: &Case,
        result: &mut CaseResult,
        cancel: &Cancel,
        announce: impl FnOnce(String),
    ) {
        if !job.locates_crash || !self.grader.could_locate(job, result) {
            return;
        }
        announce(format!(
            "{} crashed; looking for the line with a debug build",
            job.submission.path
        ));
        let (Ok(prepared), Some(detail)) = (&job.prepared, &mut result.detail) else { return };
        let built = self.build_submission(prepared, &job.submission.source, Build::Debug, cancel);
        let Ok(program) = built else { return };
        let again = self.try_out(prepared, &program, case, cancel).ok();
        let Some(again) = again.and_then(|again| again.result.detail) else {
            detail.warnings = program.warnings();
            return;
        };
        detail.warnings = again.warnings;
        if let Some(crash) = again.crash {
            detail.crash = Some(crash);
            detail.crash_from_debug_build = true;
            detail.crash_without_line = false;
        }
    }
}
