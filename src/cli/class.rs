//! The roster that goes into a run, and the marks and pages that come out of it.

use std::path::{Path, PathBuf};

use super::args::ClassArgs;
use crate::error::{Error, Result};
use crate::model::{Report, Status};
use crate::report::gradebook::Gradebook;
use crate::report::gradescope::Results;
use crate::report::marks::Marks;
use crate::report::{self, feedback};
use crate::roster::Roster;
use crate::{files, text};

pub struct ClassFiles<'a> {
    args: &'a ClassArgs,
    roster: Option<Roster>,
}

impl<'a> ClassFiles<'a> {
    /// Reads the roster and checks each place now, so that no work is done for nothing.
    pub fn new(args: &'a ClassArgs) -> Result<Self> {
        let roster = args.roster.as_deref().map(Roster::read).transpose()?;
        if let Some(path) = &args.gradebook {
            require_file(path, "csv")?;
            Gradebook::check(roster.as_ref(), args.assignment.as_deref())?;
        }
        if let Some(path) = &args.gradescope {
            require_file(path, "json")?;
        }
        if let Some(dir) = &args.feedback {
            files::create_dir(dir)?;
            files::sweep_drafts(dir, 1);
            files::check_writable(&dir.join(".page"))?;
        }
        Ok(Self { args, roster })
    }

    /// Gives the people of a finished run their names, and returns what the user should know.
    pub fn complete(&self, report: &mut Report) -> Vec<String> {
        // A run that could not start knows of nobody, and must not call them all absent.
        let has_started = !report.summary.problems.is_empty() || !report.submissions.is_empty();
        if let Some(roster) = self.roster.as_ref().filter(|_| has_started) {
            roster.join(report);
        }
        // Saved results may be from a run that did not know them to be one person's.
        if self.args.gradescope.is_some() {
            report.give_to_one_person();
        }
        report.name_people();
        if !self.args.wants_marks() && self.roster.is_none() {
            return Vec::new();
        }
        report.summary.with_marks = true;
        let marks = Marks::of(report);
        let mut notes = self.roster.as_ref().map(|roster| roster.notes.clone()).unwrap_or_default();
        if self.args.gradescope.is_none() {
            notes.extend(notes_on(report, &marks));
        }

        let summary = &report.summary;
        let is_told = report.status() == Status::Broken
            || (summary.skip_unmatched && !summary.skipped.is_empty());
        match empty_marks(&marks).filter(|_| summary.shard.is_none()) {
            Some(error) if is_told => notes.push(error.without_quotes().to_string()),
            Some(error) => report.summary.errors.push(error.to_string()),
            None => {}
        }
        notes
    }

    /// One that cannot be written does not stop the others. Each gives notes, or an error.
    pub fn write(&self, report: &Report, marks: &Marks) -> Vec<Result<Vec<String>>> {
        let ClassArgs { gradebook, feedback, gradescope, assignment, .. } = self.args;
        if !self.args.wants_marks() {
            return Vec::new();
        }
        if report.submissions.iter().any(|result| result.debug) {
            let error = Error::new("results from a run with --debug give no marks");
            return vec![Err(error.help("grade again without it"))];
        }
        if !report.submissions.is_empty() && report.submissions.iter().all(|it| it.person.is_none())
        {
            let error =
                Error::new("there are no marks, as it is not known whose any of this work is");
            return vec![Err(
                error.help("name a download, or the folder that has a folder for each person")
            )];
        }
        let has_marks = |_: &&PathBuf| !marks.problems.is_empty();
        let mut outcomes = Vec::new();
        if let Some(path) = gradebook.as_ref().filter(has_marks) {
            let book = Gradebook::of(marks, self.roster.as_ref(), assignment.as_deref());
            let write = |book: Gradebook| {
                files::replace_with(path, |file| book.write(file)).map(|()| book.notes)
            };
            outcomes.push(book.and_then(write));
        }
        if let Some(dir) = feedback.as_ref().filter(has_marks) {
            outcomes.push(
                feedback::write(marks, dir)
                    .map(|earlier| Vec::from_iter(note_on_earlier(&earlier))),
            );
        }
        if let Some(path) = gradescope {
            let results = Results::of(report, marks);
            let written = results.and_then(|it| files::replace_with(path, |file| it.write(file)));
            outcomes.push(written.map(|()| Vec::new()));
        }
        outcomes
    }
}

/// If this run is refused or killed, the marks of an earlier one must not stand in for it.
pub fn void_marks(gradebooks: &[PathBuf], gradescopes: &[PathBuf]) -> Result<()> {
    let is_a =
        |extension| move |path: &&PathBuf| path.is_file() && files::extension_of(path) == extension;
    gradebooks.iter().filter(is_a("csv")).try_for_each(|path| report::discard(path))?;
    gradescopes.iter().filter(is_a("json")).try_for_each(|path| {
        let voided = files::replace_with(path, |file| Results::without_mark().write(file));
        voided.or_else(|_| report::discard(path))
    })
}

fn require_file(path: &Path, extension: &str) -> Result<()> {
    if files::extension_of(path) != extension {
        let cause = format!("{} is not a .{extension} file", files::shown(path));
        return Err(Error::new(cause).help(format!("end its name in .{extension}")));
    }
    files::check_writable(path)
}

/// Whose they are, and below that the reason for the first.
fn empty_marks(marks: &Marks) -> Option<Error> {
    let first = marks.rows.iter().flat_map(|row| &row.cells).find_map(|it| it.ungraded.first())?;
    let rows = marks.rows.iter().filter(|row| row.total().is_none());
    let names = Vec::from_iter(rows.map(|row| &*row.person.name)).join("; ");
    let error = Error::new(format!("not graded, and so with an empty mark: {names}"));
    Some(error.quoting(&format!("  {}", first.in_words())))
}

fn notes_on(report: &Report, marks: &Marks) -> Vec<String> {
    let mut notes = Vec::new();
    let ownerless = report.submissions.iter().filter(|result| result.person.is_none());
    let ownerless: Vec<_> = ownerless.map(|result| &result.path).collect();
    if !ownerless.is_empty() {
        let paths = text::some_of(ownerless.iter());
        notes.push(format!("in no person's folder, and so in nobody's marks: {paths}"));
    }
    let is_for = |at: usize| {
        let name = Some(&marks.problems[at].name);
        let mut hand_ins = marks.rows.iter().flat_map(|row| &row.person.hand_ins);
        hand_ins.any(|it| it.problem.as_ref() == name)
            || marks.rows.iter().any(|row| row.cells[at].best.is_some())
    };
    let untouched = (0..marks.problems.len()).filter(|&at| !is_for(at));
    let untouched: Vec<_> = untouched.map(|at| &marks.problems[at].name).collect();
    if !untouched.is_empty() && untouched.len() < marks.problems.len() {
        let names = text::some_of(untouched.iter());
        notes.push(format!("nobody handed in {names}; --set names the problems that count"));
    }
    notes
}

fn note_on_earlier(pages: &[PathBuf]) -> Option<String> {
    let names = text::some_of(pages.iter().map(|path| files::shown(path)));
    (!pages.is_empty()).then(|| format!("still there from an earlier run: {names}"))
}
