//! Turns paths and flags into jobs, or into a reason why a file is not graded.
//!
//! Every command that takes submissions starts here. `fn plan` has the steps, in order.

mod assign;
mod beside;
mod class;
mod guess;
mod matching;
mod notes;
mod people;
mod problems;
mod search;
mod select;
mod shard;

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files;
use crate::grade::{Build, Grader, Job, Reuse, Stop};
use crate::model::units::count;
use crate::model::{
    Cancel, Event, LeftOut, Person, Problem, Protection, SetProblem, Shard, ShardStamp, Skipped,
    Submission, Summary,
};
use crate::problem::{self, CaseFilter, Overrides};
use crate::session::Session;
pub use class::{ClassRequest, Expected, Places};
use matching::Matches;
use problems::LoadedProblem;
pub use search::{Scope, search};
pub use select::LastFailure;

const UNCONFINED_REUSE: &str = "with no sandbox a program can read any file, and --reuse notices changes only in its own folder";

/// A run of more submissions is a class's, which must not wait for debug builds.
const FEW: usize = 10;

/// What a command asks to have graded.
pub struct PlanRequest<'a> {
    /// Absolute paths of files and folders.
    pub paths: Vec<PathBuf>,
    /// `--problem`.
    pub problem: Option<&'a str>,
    /// `--examples`.
    pub examples: bool,
    pub overrides: Overrides,
    /// What the command needs of a problem. Jobs for one that lacks it hold the error.
    pub requirement: fn(&Problem) -> Result<()>,
    /// If not, a program whose path names none runs on an empty one, and nothing is guessed.
    pub needs_problem: bool,
    /// Whether the command uses the cases that a recipe makes.
    pub needs_cases: bool,
    pub build: Build,
    /// Whether someone is waiting to be told the line of a crash.
    pub locates_crashes: bool,
    pub again: CommandLine,
    pub selection: Selection<'a>,
    pub class: ClassRequest<'a>,
}

/// The command that repeats one job, less the job's path.
pub struct CommandLine {
    /// `judge`, with any `-C`.
    pub program: String,
    pub command: &'static str,
    pub flags: String,
}

/// Which of the jobs and cases are run, and in what order. By default, all.
#[derive(Default)]
pub struct Selection<'a> {
    /// `--case`.
    pub cases: &'a [String],
    pub stop: Stop,
    pub shard: Option<Shard>,
    pub skip_unmatched: bool,
    /// These go first.
    pub last_failures: &'a [LastFailure],
}

pub struct Plan<'s> {
    /// It keeps programs away from the files of this plan.
    pub grader: Grader<'s>,
    pub jobs: Vec<Job>,
    pub skipped: Vec<Skipped>,
    left_out: Vec<LeftOut>,
    people: Vec<Person>,
    set: Vec<SetProblem>,
    /// Faults that belong to no one job.
    pub errors: Vec<Error>,
    pub shard: Option<ShardStamp>,
}

/// A submission whose problem is known.
struct Assignment {
    submission: Submission,
    problem: Rc<LoadedProblem>,
}

/// Once there is a grader, a fault or an interruption gives a plan with no jobs and not an error,
/// so that the report still lists what was skipped.
pub fn plan<'s>(
    session: &'s Session,
    request: &PlanRequest,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Result<Plan<'s>> {
    let Matches { candidates, problems, skipped, errors, left_out, notes, people, set } =
        matching::match_paths(session, request, cancel)?;
    for note in notes::on_left_out(&left_out) {
        emit(Event::Note(note));
    }
    notes.into_iter().map(Event::ConsoleNote).for_each(&mut *emit);
    let folders = problems.iter().map(|problem| &problem.folder);
    let grader = session.grader(folders, &request.paths, emit)?;
    let mut plan =
        Plan { grader, jobs: Vec::new(), skipped, left_out, people, set, errors, shard: None };

    let assignments = assign::assign(&mut plan, candidates, request, cancel, emit);
    if assignments.is_empty() {
        return Ok(plan);
    }
    match plan.add_jobs(assignments, request, cancel, emit) {
        Err(error) if !error.is_cancelled() => plan.errors.push(error),
        _ => {}
    }
    Ok(plan)
}

impl Plan<'_> {
    fn add_jobs(
        &mut self,
        mut assignments: Vec<Assignment>,
        request: &PlanRequest,
        cancel: &Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let selection = &request.selection;
        let filter = CaseFilter::new(selection.cases)?.with_subtasks();
        if !selection.cases.is_empty() {
            select::keep_those_with_cases(&mut assignments, &filter, emit)?;
        }
        if let Some(shard) = selection.shard {
            self.shard = Some(shard::take(shard, &mut assignments, self, request));
        }

        if request.needs_cases {
            let made = problems::make_cases(&self.grader, &mut assignments, cancel, emit)?;
            if let Some(stamp) = &mut self.shard {
                shard::record_cases(stamp, &made);
            }
        }

        let mut prepared_by_key = HashMap::new();
        let mut jobs = Vec::new();
        let locates_crash = request.locates_crashes && assignments.len() <= FEW;
        for Assignment { submission, problem } in assignments {
            let prepared =
                prepared_by_key.entry(problem.folder.key().to_owned()).or_insert_with(|| {
                    let usable = problem.usable().ok();
                    self.errors.extend(usable.and_then(|it| problem::missing_cases(it, &filter)));
                    problem.prepare(&self.grader, &filter, cancel, emit).map(Arc::new)
                });
            cancel.check()?;
            jobs.push(Job {
                submission,
                problem_name: problem.folder.name.clone(),
                evidence: prepared.as_ref().map_or(problem.evidence(), |it| it.problem.evidence),
                prepared: prepared.clone(),
                stop: selection.stop,
                build: request.build,
                locates_crash,
            });
        }
        select::put_last_failures_first(&mut jobs, selection.last_failures);
        self.jobs = jobs;
        self.tell_of_missing_included_code(emit);
        if request.build == Build::Debug {
            self.tell_of_debug_builds(emit);
        }
        Ok(())
    }

    /// The result of a lone job is not worth recording unasked: there is no run to resume.
    pub fn grade(&self, reuse: Reuse, cancel: &Cancel, emit: &mut dyn FnMut(Event)) {
        let reuse = if reuse == Reuse::Record && self.jobs.len() < 2 { Reuse::No } else { reuse };
        if reuse == Reuse::Yes && !self.grader.isolation.in_force.contains(&Protection::Read) {
            emit(Event::ConsoleNote(UNCONFINED_REUSE.to_owned()));
        }
        self.grader.grade(&self.jobs, reuse, cancel, emit);
    }

    /// Puts in a run's summary what the plan knows.
    pub fn record_in(&self, summary: &mut Summary) {
        summary.sandbox = Some(self.grader.isolation.clone());
        summary.skipped.clone_from(&self.skipped);
        summary.left_out.clone_from(&self.left_out);
        summary.people.clone_from(&self.people);
        summary.problems.clone_from(&self.set);
        summary.errors = self.errors.iter().map(Error::to_string).collect();
        summary.shard.clone_from(&self.shard);
    }

    /// Fails if nothing was found to grade, and nothing else fails the run and says why.
    pub fn require_something_found(&self, request: &PlanRequest) -> Result<()> {
        let has_unmatched = !self.skipped.is_empty() && !request.selection.skip_unmatched;
        if !self.jobs.is_empty() || self.shard.is_some() || !self.errors.is_empty() || has_unmatched
        {
            return Ok(());
        }
        Err(Error::new(format!("nothing to grade in {}", request.places())).help(
            "name a source file or an executable, or a folder with some; `judge list` shows the problems",
        ))
    }

    /// For a command that works on one program.
    pub fn only_job(&self, request: &PlanRequest) -> Result<&Job> {
        match (&self.jobs[..], &self.errors[..], &self.skipped[..]) {
            ([job], _, _) => Ok(job),
            ([], [error, ..], _) => Err(error.clone()),
            ([], [], [skipped, ..]) => Err(Error::new(&skipped.reason).at(&skipped.path)),
            (jobs, _, _) => {
                let cause = format!("{} holds {}", request.places(), count(jobs.len(), "program"));
                Err(Error::new(cause).help("name one file"))
            }
        }
    }
}

impl PlanRequest<'_> {
    fn places(&self) -> String {
        self.paths.iter().map(|path| files::shown(path)).collect::<Vec<_>>().join(", ")
    }
}
