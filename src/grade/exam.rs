//! A problem that is ready to grade on: its checkers built, and its time limit known.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Entry, Grader, Reuse, Stop, Worker, problem_digest, source_digest};
use crate::cache::Key;
use crate::language::{BuildError, Program, Recipe};
use crate::model::units::{self, show_millis, show_time};
use crate::model::{
    Cancel, Event, External, KnownSolution, Problem, Protocol, Source, Submission, TimeRule,
    Verdict, advice,
};
use crate::{files, problem, submission};

/// How long an accepted solution may take while the limit is still unknown.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Exam {
    pub problem: Problem,
    /// Its checkers, or its interactor.
    pub(super) externals: Arc<[(Program, Protocol)]>,
}

impl Exam {
    pub fn is_interactive(&self) -> bool {
        self.problem.judging.is_interactive()
    }

    pub(super) fn recipe<'a>(&'a self, source: &'a Source, is_own: bool) -> Recipe<'a> {
        static NO_CONSTANTS: std::collections::BTreeMap<String, String> =
            std::collections::BTreeMap::new();
        let Problem { limits, allowances, function, constants, .. } = &self.problem;
        let constants = if is_own { constants } else { &NO_CONSTANTS };
        Recipe {
            source,
            limits: *limits,
            allowances: *allowances,
            function: function.as_ref(),
            constants,
        }
    }
}

impl Grader<'_> {
    pub fn exam(&self, problem: Problem, cancel: &Cancel) -> Result<Exam> {
        let build = |(index, it): (usize, &External)| {
            let role = if index == 0 && problem.judging.is_interactive() {
                "interactor"
            } else {
                "checker"
            };
            Ok((self.worker().tool(&problem, role, &it.path, cancel)?, it.protocol))
        };
        let externals =
            problem.judging.externals().iter().enumerate().map(build).collect::<Result<_>>()?;
        let mut exam = Exam { problem, externals };
        if let Some(rule) = exam.problem.time_rule {
            self.derive_time(&mut exam, rule, cancel)?;
        }
        Ok(exam)
    }

    /// One of the problem's own solutions, as something to grade.
    pub fn entry_for(
        &self,
        exam: &Arc<Exam>,
        solution: &KnownSolution,
        stop: Stop,
    ) -> Result<Entry> {
        let source =
            submission::program_at(&solution.path, &exam.problem.dir, self.workspace.languages())?;
        if let Err(BuildError::Judge(error)) = self.builder.plan(&exam.recipe(&source, true)) {
            return Err(error);
        }
        let submission = Submission {
            path: solution.name.clone(),
            source,
            person: None,
            command: String::new(),
        };
        Ok(Entry {
            submission,
            problem: exam.problem.name.clone(),
            exam: Ok(Arc::clone(exam)),
            stop,
            is_own: true,
        })
    }

    fn derive_time(&self, exam: &mut Exam, rule: TimeRule, cancel: &Cancel) -> Result<()> {
        let mut measuring = exam.clone();
        measuring.problem.limits.time = MEASURING_LIMIT;
        let measuring = Arc::new(measuring);
        let solutions = problem::known_solutions(&exam.problem)?.solutions;
        let bounding = solutions.iter().filter(|solution| solution.bounds_time);
        let entries: Vec<_> = bounding
            .filter_map(|it| self.entry_for(&measuring, it, Stop::AtTimeout).ok())
            .collect();
        let key = entries.iter().try_fold(
            problem_digest(&exam.problem, self.workspace)?,
            |key: Key, entry| {
                anyhow::Ok(key.bytes(source_digest(&entry.submission.source)?.to_string()))
            },
        )?;

        let slowest = self.cache.load::<f64>("times", &key).or_else(|| {
            let mut slowest = None;
            self.grade(&entries, Reuse::No, cancel, &mut |event| {
                let Event::Graded(result) = event else { return };
                // A solution that fails here, where it should not, says nothing about the limit.
                let as_known =
                    result.verdict == Verdict::Accepted || !result.path.starts_with("accepted/");
                if as_known
                    && ![Verdict::TimeLimit, Verdict::CompileError, Verdict::JudgeError]
                        .contains(&result.verdict)
                {
                    slowest = Some(result.slowest_ms().max(slowest.unwrap_or(0.0)));
                }
            });
            slowest
                .filter(|_| !cancel.is_requested())
                .inspect(|slowest| drop(self.cache.store("times", &key, slowest)))
        });
        cancel.check()?;

        let problem = &mut exam.problem;
        let note = match slowest {
            Some(slowest) => {
                let steps = (slowest * rule.multiplier / units::millis(rule.resolution)).ceil().max(1.0);
                problem.limits.time = rule.resolution.mul_f64(steps);
                format!("from its slowest solution ({} × {})", show_millis(slowest), rule.multiplier)
            }
            None => "the default, as the package gives none and has no accepted solution that passes here; --time-limit sets another".to_owned(),
        };
        problem.notes.push(format!("the time limit is {}, {note}", show_time(problem.limits.time)));
        problem.time_rule = None;
        Ok(())
    }
}

impl Worker<'_> {
    /// Builds a submission that is judged case by case, outside the pool.
    pub fn submission(
        &mut self,
        exam: &Exam,
        source: &Source,
        cancel: &Cancel,
    ) -> Result<Program, BuildError> {
        self.build(self.grader.builder.plan(&exam.recipe(source, false))?, cancel)
    }

    /// Builds the reference, like any submission.
    pub fn reference(&mut self, exam: &Exam, path: &Path, cancel: &Cancel) -> Result<Program> {
        let source =
            submission::program_at(path, &exam.problem.dir, self.grader.workspace.languages())?;
        self.build_own("reference", &exam.recipe(&source, true), cancel)
    }

    /// Builds a checker, an interactor, a generator or a validator.
    pub fn tool(
        &mut self,
        problem: &Problem,
        role: &str,
        path: &Path,
        cancel: &Cancel,
    ) -> Result<Program> {
        let source = submission::program_at(path, &problem.dir, self.grader.workspace.languages())?;
        self.build_own(role, &tool_recipe(problem, &source), cancel)
    }

    /// Fails unless this machine has what it takes to build one of the problem's programs.
    pub fn require_language_of(&self, problem: &Problem, path: &Path) -> Result<()> {
        let source = submission::program_at(path, &problem.dir, self.grader.workspace.languages())?;
        match self.grader.builder.plan(&tool_recipe(problem, &source)) {
            Err(BuildError::Judge(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn build_own(&mut self, role: &str, recipe: &Recipe, cancel: &Cancel) -> Result<Program> {
        let path = files::shown(recipe.source.main_file());
        self.grader.builder.plan(recipe).and_then(|plan| self.build(plan, cancel)).map_err(
            |error| match error {
                BuildError::Compile(message) => advice(
                    format!("the {role} {path} does not compile\n{message}"),
                    "mend it; no submission is at fault",
                ),
                BuildError::Judge(error) => {
                    error.context(anyhow!("cannot build the {role} {path}"))
                }
            },
        )
    }
}

fn tool_recipe<'a>(problem: &'a Problem, source: &'a Source) -> Recipe<'a> {
    let (limits, constants) = (problem.tool_limits, &problem.constants);
    Recipe { source, limits, allowances: false, function: None, constants }
}
