//! Builds the jury's programs. One that does not compile is the judge's error, and no verdict.

use std::sync::Arc;

use super::checker::Role;
use super::{Build, Grader, Job, PreparedProblem, Stop, Worker, source_digest};
use crate::cache::Key;
use crate::error::Result;
use crate::language::{BuildError, BuildRequest, Program};
use crate::model::{
    BuildLimits, Cancel, JuryProgram, KnownSolution, Limits, Problem, Source, Submission,
};
use crate::submission::jury_source;
use crate::{files, problem};

impl Grader<'_> {
    /// Fails if this machine lacks what it takes to build the solution.
    pub fn job_for(
        &self,
        solution: &KnownSolution,
        prepared: &Arc<PreparedProblem>,
        stop: Stop,
    ) -> Result<Job> {
        let path = &solution.program.path;
        let source = if problem::holds_answers(&prepared.problem, path) {
            Source::Answers(path.clone())
        } else {
            let source = jury_source(&solution.program, self.workspace.languages())?;
            self.require_buildable(&prepared.build_request(&source, Build::Jury))?;
            source
        };
        Ok(Job {
            submission: Submission {
                path: solution.name.clone(),
                source,
                person: None,
                commands: None,
            },
            problem_name: prepared.problem.name.clone(),
            evidence: prepared.problem.evidence,
            prepared: Ok(Arc::clone(prepared)),
            stop,
            build: Build::Jury,
            locates_crash: false,
        })
    }

    /// Fails if this machine lacks what it takes to build the tool.
    pub fn require_toolchain(&self, problem: &Problem, tool: &JuryProgram) -> Result<()> {
        if tool.is_spec {
            return Ok(());
        }
        let source = jury_source(tool, self.workspace.languages())?;
        self.require_buildable(&tool_request(problem, &source, problem.tool_limits))
    }

    /// Changes with the program, its language's settings and its toolchain. Nothing is built.
    pub(super) fn identity_of(&self, problem: &Problem, program: &JuryProgram) -> Result<Key> {
        if program.is_spec {
            return Key::new().file(&program.path);
        }
        let source = jury_source(program, self.workspace.languages())?;
        match self.builder.specify(&tool_request(problem, &source, problem.tool_limits)) {
            Ok(spec) => spec.run_key(),
            Err(BuildError::Judge(error)) => Err(error),
            // Building it will say what is wrong.
            Err(BuildError::Compile(_)) => source_digest(&source),
        }
    }

    fn require_buildable(&self, request: &BuildRequest) -> Result<()> {
        match self.builder.specify(request) {
            Err(BuildError::Judge(error)) => Err(error),
            Ok(_) | Err(BuildError::Compile(_)) => Ok(()),
        }
    }
}

impl Worker<'_> {
    /// The reference is built like a submission, with a driver and allowances.
    pub fn build_reference(
        &mut self,
        prepared: &PreparedProblem,
        reference: &JuryProgram,
        cancel: &Cancel,
    ) -> Result<Program> {
        self.build_solution(prepared, "reference", reference, cancel)
    }

    /// Builds the reference or a known solution. `role` names it in errors.
    pub fn build_solution(
        &mut self,
        prepared: &PreparedProblem,
        role: &str,
        solution: &JuryProgram,
        cancel: &Cancel,
    ) -> Result<Program> {
        let source = jury_source(solution, self.grader.workspace.languages())?;
        self.build_jury_program(role, &prepared.build_request(&source, Build::Jury), cancel)
    }

    pub(super) fn build_checker(
        &mut self,
        problem: &Problem,
        role: Role,
        checker: &JuryProgram,
        cancel: &Cancel,
    ) -> Result<Program> {
        let source = jury_source(checker, self.grader.workspace.languages())?;
        let request = tool_request(problem, &source, problem.checker_limits);
        self.build_jury_program(role.name(), &request, cancel)
    }

    /// Builds a generator or a validator. `role` names it in errors.
    pub fn build_tool(
        &mut self,
        problem: &Problem,
        role: &str,
        tool: &JuryProgram,
        cancel: &Cancel,
    ) -> Result<Program> {
        let source = jury_source(tool, self.grader.workspace.languages())?;
        self.build_jury_program(role, &tool_request(problem, &source, problem.tool_limits), cancel)
    }

    fn build_jury_program(
        &mut self,
        role: &str,
        request: &BuildRequest,
        cancel: &Cancel,
    ) -> Result<Program> {
        let path = files::shown(request.source.main_file());
        let built = self.grader.builder.specify(request).and_then(|spec| self.build(spec, cancel));
        built.map_err(|failure| match failure {
            BuildError::Compile(mut error) => {
                error.cause = format!("the {role} {path} does not compile\n{}", error.cause);
                error.help(if request.is_foreign {
                    "no submission is at fault; it may need a newer compiler, or `exclude` in judge.toml leaves its problem out"
                } else {
                    "mend it; no submission is at fault"
                })
            }
            BuildError::Judge(error) => error.context(format!("cannot build the {role} {path}")),
        })
    }
}

fn tool_request<'a>(problem: &'a Problem, source: &'a Source, limits: Limits) -> BuildRequest<'a> {
    BuildRequest {
        source,
        limits,
        build_limits: BuildLimits::default(),
        with_data: true,
        allowances: None,
        function: None,
        site: problem.origin.site.as_deref(),
        site_macro: problem.origin.site_macro,
        is_foreign: problem.origin.holds(source.main_file()),
        main_text: None,
        needs_fresh_process: false,
        included: None,
        is_debug: false,
        constants: Some(&problem.constants),
    }
}
