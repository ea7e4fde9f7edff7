//! Judges a folder of answers, as a submit-answer problem takes. Nothing of it is run.

use std::path::Path;

use super::award::Ruling;
use super::failure::Failure;
use super::pending::PendingResult;
use super::{Build, Job, PreparedProblem, Worker};
use crate::error::{Error, Result};
use crate::model::units::show_size;
use crate::model::{Cancel, Case, CaseResult, Data, Detail, SubmissionResult, Verdict};
use crate::{files, problem};

impl Worker<'_> {
    pub(super) fn judge_answers(
        &mut self,
        job: &Job,
        prepared: &PreparedProblem,
        dir: &Path,
        cancel: &Cancel,
    ) -> SubmissionResult {
        let mut pending = PendingResult::new(job, prepared);
        while let Some(started) = pending.start_next(cancel) {
            let case = &prepared.problem.cases[started.index];
            let result = match self.rule_on_answer(job, prepared, dir, case, cancel) {
                Ok(ruling) => result_of(case, ruling),
                Err(error) => CaseResult::broken(case, &error),
            };
            pending.record(started.index, Some(result));
        }
        pending.finish(prepared.problem.limits, self, cancel)
    }

    fn rule_on_answer(
        &mut self,
        job: &Job,
        prepared: &PreparedProblem,
        dir: &Path,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let problem = &prepared.problem;
        if problem.answer_names.is_none() {
            return Err(Error::new(format!("{} takes programs, and no answers", problem.name)));
        }
        let refuse = |verdict, why| Ok(Some(Failure::new(verdict, why)).into());
        let Some(file) = problem::answer_in(dir, problem, case) else {
            // A sample's answer is public, so there is nothing to hand in.
            if case.sample {
                return Ok(Ruling::default());
            }
            let wanted = files::shown(&dir.join(format!("{}.out", case.name)));
            return refuse(Verdict::WrongAnswer, format!("it has no answer, such as {wanted}"));
        };
        let shown = files::shown(&file);
        // It could lead to the problem's own answer.
        if job.build != Build::Jury && !files::real(&file).starts_with(files::real(dir)) {
            return refuse(Verdict::WrongAnswer, format!("{shown} is a link out of its folder"));
        }
        if files::stamp(&file).is_some_and(|stamp| stamp.size > problem.limits.output) {
            let limit = show_size(problem.limits.output);
            return refuse(
                Verdict::OutputLimit,
                format!("{shown} is over the output limit of {limit}"),
            );
        }
        // An editor saved it, and may have added a byte order mark or CRLF.
        let answer = Data::of(&Data::file(file).read(case.rules.clean)?);
        let _sharing = self.grader.machine.read();
        self.rule_on_output(prepared, case, &answer, cancel)
    }
}

fn result_of(case: &Case, Ruling { award, failure }: Ruling) -> CaseResult {
    let mut result = CaseResult { award, ..CaseResult::unmeasured(case, Verdict::Accepted) };
    if let Some(Failure { verdict, message, detail, .. }) = failure {
        let detail = Some(Box::new(Detail { input: case.input.preview(), ..detail }));
        result = CaseResult { verdict, message: Some(message), detail, ..result };
    }
    if case.hidden {
        result.conceal();
    }
    result
}
