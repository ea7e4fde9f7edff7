//! `judge run`: from paths to entries, through the grader, to the output.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::args::RunArgs;
use super::output::{self, Output};
use super::session::Session;
use super::settle::{Loaded, load, settle};
use super::{Context, shard};
use crate::files;
use crate::grade::{Entry, Exam, Grader, Reuse, Stop};
use crate::model::units::{count, millis};
use crate::model::{
    Cancel, Cancelled, Event, Problem, Report, SandboxMode, Submission, Summary, advice,
};
use crate::problem::{self, CaseFilter};
use crate::roster::Roster;

/// A submission's path, and the case that it failed last time.
pub type LastFailure = (String, Arc<str>);

/// Even a run that cannot start writes its reports, so that none is left looking like a pass.
pub fn run(
    context: &Context,
    args: &RunArgs,
    last_failures: &[LastFailure],
    cancel: &Cancel,
) -> Result<Report> {
    let started = Instant::now();
    output::void_old_reports(&args.output)?;
    let mut output = Output::new(&context.console, &args.output)?;
    let mut summary = Summary { skip_unmatched: args.skip_unmatched, ..Summary::default() };
    let outcome = Run { context, args, last_failures, cancel }.grade(&mut summary, &mut output);
    summary.errors.extend(
        outcome.err().filter(|error| !error.is::<Cancelled>()).map(|error| format!("{error:#}")),
    );
    (summary.complete, summary.elapsed_ms) = (!cancel.is_requested(), millis(started.elapsed()));
    output.take(Event::Finished(summary));
    Ok(output.finish())
}

pub fn paths_of(args: &RunArgs, workspace: &crate::config::Workspace) -> Vec<PathBuf> {
    if args.paths.is_empty() {
        vec![workspace.submissions_dir()]
    } else {
        args.paths.iter().map(|it| files::absolute(it)).collect()
    }
}

struct Run<'a> {
    context: &'a Context,
    args: &'a RunArgs,
    last_failures: &'a [LastFailure],
    cancel: &'a Cancel,
}

impl Run<'_> {
    fn grade(&self, summary: &mut Summary, output: &mut Output) -> Result<()> {
        let Self { context, args, cancel, .. } = *self;
        let session = Session::open(context, &args.machine, args.judging.language.as_deref())?;
        let paths = paths_of(args, &session.workspace);
        let follow_any_link = args.machine.sandbox == SandboxMode::Off;
        let mut roster = Roster::draw_up(
            &session.workspace,
            &paths,
            args.judging.problem.as_deref(),
            follow_any_link,
            cancel,
        )?;
        roster.notes.drain(..).for_each(|note| output.take(Event::Note(note)));
        if let Some(checker) = args.judging.checker.as_deref().map(files::absolute) {
            roster.submissions.retain(|(submission, _)| submission.source.main_file() != checker);
        }
        let mut problems = load(&roster, &session, &args.judging)?;
        let isolation = summary.sandbox.insert(session.isolation(&context.console)?);
        let (grader, runner) =
            (session.grader(isolation, &roster.problems, &paths), isolation.runner);

        let mut submissions = settle(context, &grader, &mut roster, &problems, cancel)?;
        (summary.skipped, summary.errors) =
            (std::mem::take(&mut roster.skipped), std::mem::take(&mut roster.errors));
        if submissions.is_empty() {
            let places: Vec<_> = paths.iter().map(|path| files::shown(path)).collect();
            let is_explained =
                !summary.errors.is_empty() || (!summary.skipped.is_empty() && !args.skip_unmatched);
            let fix = "name a source file or an executable, or a folder with some; `judge list` shows the problems";
            return if is_explained {
                Ok(())
            } else {
                Err(advice(format!("nothing to grade in {}", places.join(", ")), fix))
            };
        }
        let filter = self.select_cases(&mut problems, &mut submissions)?;
        if let Some(shard) = args.shard {
            let settings = (
                self.stop(),
                args.skip_unmatched,
                &summary.skipped,
                &args.case,
                args.machine.sandbox == SandboxMode::Off,
                runner,
            );
            summary.shard =
                Some(shard::take(shard, &mut submissions, &problems, &session.workspace, settings));
        }

        let entries = self.entries(&grader, &roster, (problems, &filter), submissions, output)?;
        // A class is worth keeping even unasked, so that an interrupted run can be carried on.
        let reuse = match (args.reuse, entries.len() > 1 && !args.watch) {
            (true, _) => Reuse::Yes,
            (false, true) => Reuse::Record,
            (false, false) => Reuse::No,
        };
        grader.grade(&entries, reuse, cancel, &mut |event| output.take(event));
        Ok(())
    }

    fn stop(&self) -> Stop {
        match (self.args.fail_fast, self.args.all) {
            (true, _) => Stop::AtFailure,
            (_, true) => Stop::Never,
            _ => Stop::AtTimeout,
        }
    }

    /// Checks `--case`, and leaves out the submissions for which it selects nothing.
    fn select_cases(
        &self,
        problems: &mut Loaded,
        submissions: &mut Vec<(Submission, usize)>,
    ) -> Result<CaseFilter> {
        let filter = CaseFilter::new(&self.args.case)?;
        for loaded in problems.iter_mut() {
            if let Some(error) =
                loaded.as_ref().ok().and_then(|it| problem::require_sound_cases(it).err())
            {
                *loaded = Err(format!("{error:#}"));
            }
        }
        let graded: BTreeSet<_> = submissions.iter().map(|(_, index)| *index).collect();
        let cases = graded.iter().flat_map(|&index| &problems[index]).flat_map(|it| &it.cases);
        // It could be meant for a problem that is broken, which is the error to show then.
        if graded.iter().all(|&index| problems[index].is_ok())
            && let Some(pattern) = CaseFilter::first_unused(&self.args.case, cases.clone())?
        {
            let example = { cases }.next().map_or("", |case| &case.name);
            let fix = format!("cases have names such as {example}; `-v` lists them");
            return Err(advice(format!("--case {pattern} selects no case"), fix));
        }
        let all = submissions.len();
        let has_none = |problem: &Problem| !problem.cases.iter().any(|it| filter.selects(&it.name));
        submissions.retain(|(_, index)| !problems[*index].as_ref().is_ok_and(has_none));
        if submissions.len() < all {
            self.context.console.note(&format!(
                "--case selects no case for {}",
                count(all - submissions.len(), "submission")
            ));
        }
        Ok(filter)
    }

    fn entries(
        &self,
        grader: &Grader,
        roster: &Roster,
        (problems, filter): (Loaded, &CaseFilter),
        submissions: Vec<(Submission, usize)>,
        output: &mut Output,
    ) -> Result<Vec<Entry>> {
        let mut exams = HashMap::new();
        for (index, problem) in problems
            .into_iter()
            .enumerate()
            .filter(|(index, _)| submissions.iter().any(|it| it.1 == *index))
        {
            let mut exam = problem
                .map_err(|error| anyhow!(error))
                .and_then(|problem| grader.exam(problem, self.cancel));
            // Only now, because a derived time limit comes from all the cases.
            exam.iter_mut()
                .for_each(|it| it.problem.cases.retain(|case| filter.selects(&case.name)));
            self.cancel.check()?;
            let notes = exam.iter().flat_map(|exam| &exam.problem.notes);
            notes.for_each(|note| {
                output.take(Event::Note(format!("{}: {note}", roster.problems[index].name)))
            });
            exams.insert(index, exam.map(Arc::new).map_err(|error| format!("{error:#}")));
        }

        let flags = self.args.judging.repeated(&self.args.machine);
        let entry = |(mut submission, index): (Submission, usize)| {
            submission.command =
                format!("{} run {}{flags}", self.context.program, submission.command);
            let problem = roster.problems[index].name.clone();
            Entry {
                submission,
                problem,
                exam: exams[&index].clone(),
                stop: self.stop(),
                is_own: false,
            }
        };
        let mut entries: Vec<_> = submissions.into_iter().map(entry).collect();
        self.put_last_failures_first(&mut entries);
        Ok(entries)
    }

    /// Someone who is mending a failure wants to hear at once whether it is still there.
    fn put_last_failures_first(&self, entries: &mut [Entry]) {
        for (path, case) in self.last_failures.iter().rev() {
            let Some(position) = entries.iter().position(|entry| entry.submission.path == *path)
            else {
                continue;
            };
            entries[..=position].rotate_right(1);
            let Entry { exam: Ok(exam), stop, .. } = &mut entries[0] else { continue };
            if let Some(position) = exam.problem.cases.iter().position(|it| it.name == *case) {
                Arc::<Exam>::make_mut(exam).problem.cases[..=position].rotate_right(1);
                *stop = if self.args.all { Stop::Never } else { Stop::AtFailure };
            }
        }
    }
}
