//! Makes a problem ready to grade on: its checkers built, and its time limit known.

use std::sync::{Arc, OnceLock};

use super::checker::{BuiltChecker, Role};
use super::{Build, Grader, problem_digest, twins};
use crate::cache::Key;
use crate::config::Workspace;
use crate::error::Result;
use crate::language::{BuildRequest, Program};
use crate::model::{Cancel, Case, Checker, Data, Problem, Source};

pub struct PreparedProblem {
    pub problem: Problem,
    pub(super) interactor: Option<Arc<BuiltChecker>>,
    pub(super) checkers: Vec<Arc<BuiltChecker>>,
    pub(super) custom_grader: Option<Arc<Program>>,
    twins: OnceLock<Vec<Vec<usize>>>,
    /// Made once, when the first result is looked up or kept.
    digest: OnceLock<Option<Key>>,
    /// Which of the references explains. Their files are searched once, for all submissions.
    pub(super) explaining: OnceLock<Option<usize>>,
}

impl Grader<'_> {
    pub fn prepare(&self, problem: Problem, cancel: &Cancel) -> Result<PreparedProblem> {
        let build = |role: Role, checker: &Checker| -> Result<_> {
            let program = self.worker().build_checker(&problem, role, &checker.program, cancel)?;
            Ok(Arc::new(BuiltChecker {
                role,
                program,
                protocol: checker.protocol,
                limits_stderr: problem.policy.limits_stderr,
                is_multi_pass: problem.most_passes > 1,
                testlib_unit: problem
                    .scoring
                    .as_ref()
                    .map(|it| it.testlib_unit)
                    .unwrap_or_default(),
            }))
        };
        let interactor = match problem.task.interactor() {
            Some(interactor) => Some(build(Role::Interactor, interactor)?),
            None => None,
        };
        let mut checkers = Vec::new();
        for checker in &problem.checkers {
            checkers.push(build(Role::Checker, checker)?);
        }
        let custom_grader = match problem.scoring.iter().find_map(|it| it.custom_grader.as_ref()) {
            Some(it) => Some(Arc::new(self.worker().build_tool(&problem, "grader", it, cancel)?)),
            None => None,
        };
        let mut prepared = PreparedProblem {
            problem,
            interactor,
            checkers,
            custom_grader,
            twins: OnceLock::new(),
            digest: OnceLock::new(),
            explaining: OnceLock::new(),
        };
        if let Some(rule) = prepared.problem.time_rule {
            self.derive_time_limit(&mut prepared, rule, cancel)?;
        }
        Ok(prepared)
    }
}

impl PreparedProblem {
    /// A copy with other cases or limits, which shares the built checkers.
    pub fn changed(&self, change: impl FnOnce(&mut Problem)) -> Self {
        let mut problem = self.problem.clone();
        change(&mut problem);
        Self {
            problem,
            interactor: self.interactor.clone(),
            checkers: self.checkers.clone(),
            custom_grader: self.custom_grader.clone(),
            twins: OnceLock::new(),
            digest: OnceLock::new(),
            explaining: OnceLock::new(),
        }
    }

    pub(super) fn build_request<'a>(
        &'a self,
        source: &'a Source,
        build: Build,
    ) -> BuildRequest<'a> {
        let (problem, from_jury) = (&self.problem, build == Build::Jury);
        BuildRequest {
            source,
            limits: problem.limits,
            allowances: problem.allowances.then_some(problem.policy.least_runtime_memory),
            build_limits: problem.build_limits,
            with_data: from_jury || problem.policy.provides_data_files,
            function: problem.task.signature(),
            site: problem.origin.site.as_deref(),
            site_macro: problem.origin.site_macro,
            is_foreign: problem.origin.holds(source.main_file()),
            main_text: None,
            needs_fresh_process: !problem.has_one_output(),
            included: Some(&problem.included),
            is_debug: build == Build::Debug,
            constants: from_jury.then_some(&problem.constants),
        }
    }

    /// Covers all that the problem adds to a result. `None` if a file of it cannot be read.
    pub(super) fn digest(&self, workspace: &Workspace) -> Option<Key> {
        let digest = self.digest.get_or_init(|| {
            let mut key = problem_digest(&self.problem, workspace).ok()?;
            for program in self.checker_programs() {
                key = key.bytes(&program.identity).bytes(program.footing.packages());
            }
            Some(key)
        });
        digest.clone()
    }

    /// Whether all that `digest` covers has been the same at every use.
    pub(super) fn is_unchanged(&self) -> bool {
        let cases = self.problem.cases.iter();
        cases.flat_map(Case::all_data).all(Data::is_unchanged)
            && self.checker_programs().all(|program| program.footing.is_unchanged())
    }

    pub(super) fn checker_programs(&self) -> impl Iterator<Item = &Program> {
        let checkers = self.interactor.iter().chain(&self.checkers).map(|checker| &checker.program);
        checkers.chain(self.custom_grader.as_deref())
    }

    /// For each case, the positions of those that its run serves.
    pub(super) fn twins(&self) -> &[Vec<usize>] {
        self.twins.get_or_init(|| twins::find(&self.problem))
    }
}
