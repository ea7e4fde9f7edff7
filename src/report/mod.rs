//! How results look: one file for each format. Knows nothing of processes.

mod advice;
pub mod check;
mod csv;
mod detail;
pub mod doctor;
pub mod explain;
mod explanation;
pub mod feedback;
pub mod findings;
pub mod github;
pub mod gradebook;
pub mod gradescope;
mod html;
mod json;
mod junit;
pub mod libraries;
mod line_diff;
pub mod list;
mod markdown;
pub mod marks;
mod merge;
mod standings;
pub mod statement;
pub mod strengthen;
pub mod stress;
mod subtasks;
pub mod terminal;
pub mod trial;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::model::{Event, PlannedJob, Report, SubmissionResult, Summary};
pub use json::write as write_json;
pub use merge::merge;

type Render = fn(&Report, &mut dyn Write) -> io::Result<()>;

const FORMATS: &[(&str, Render)] = &[
    ("json", json::write),
    ("xml", junit::write),
    ("html", html::write),
    ("csv", csv::write),
    ("md", markdown::write),
];

/// A report that was asked for with `--report`.
pub struct ReportFile {
    pub path: PathBuf,
    render: Render,
}

impl ReportFile {
    /// Checks the format and the place now, so that no work is done for nothing.
    pub fn new(path: &Path) -> Result<Self> {
        let Some(render) = renderer_of(path) else {
            let cause = format!("{} is not a kind of report", files::shown(path));
            return Err(
                Error::new(cause).help("end its name in .json, .xml (JUnit), .html, .csv or .md")
            );
        };
        let path = files::absolute(path);
        files::sweep_drafts(path.parent().unwrap_or(&path), 1);
        files::check_writable(&path)?;
        Ok(Self { path, render })
    }

    /// If that fails, what was there before is gone too.
    pub fn write(&self, report: &Report) -> Result<()> {
        let written = files::replace_with(&self.path, |file| (self.render)(report, file));
        written.inspect_err(|_| drop(self.path.is_file().then(|| discard(&self.path))))
    }
}

/// If this run is refused or killed, the reports of an earlier one must not stand in for it.
/// One that cannot be replaced, as on a full disk, is removed or emptied.
pub fn void(paths: &[PathBuf]) -> Result<()> {
    let mut unfinished = Report::default();
    unfinished
        .summary
        .errors
        .push("the run was killed, could not start, or is still going".to_owned());
    let mut outcome = Ok(());
    // A path that is no report is left alone here, and refused when the run starts.
    for path in paths.iter().filter(|path| path.is_file() && renderer_of(path).is_some()) {
        let voided = ReportFile::new(path).and_then(|file| file.write(&unfinished));
        outcome = outcome.and(voided.or_else(|_| discard(path)));
    }
    outcome
}

pub fn discard(path: &Path) -> Result<()> {
    files::remove(path).or_else(|error| std::fs::File::create(path).map(drop).map_err(|_| error))
}

fn renderer_of(path: &Path) -> Option<Render> {
    let extension = files::extension_of(path);
    FORMATS.iter().find(|(known, _)| *known == extension).map(|(_, render)| *render)
}

/// Gathers the event stream for the formats that are written at the end.
pub fn collect(report: &mut Report, event: Event) {
    match event {
        Event::ConsoleNote(_)
        | Event::Warning(_)
        | Event::Preparing { .. }
        | Event::Planned { .. }
        | Event::Progress(_) => {}
        Event::Graded(mut result) => {
            // No file shows it, and a whole class's would not fit.
            result.cases.iter_mut().for_each(|case| case.chatter = None);
            // A copy has none of the spare room with which its lists and texts grew.
            report.submissions.push(result.clone());
        }
        Event::Note(note) => report.summary.notes.push(note),
        Event::Finished(summary) => {
            report.summary = Summary { notes: std::mem::take(&mut report.summary.notes), ..summary }
        }
    }
}

/// The events of a saved run.
pub fn replay(report: Report) -> Vec<Event> {
    let mut events: Vec<_> = report.summary.notes.iter().cloned().map(Event::Note).collect();
    let planned = |result: &SubmissionResult| PlannedJob {
        problem: result.problem.clone(),
        path: result.path.clone(),
    };
    events
        .push(Event::Planned { jobs: report.submissions.iter().map(planned).collect(), cases: 0 });
    events.extend(report.submissions.into_iter().map(Event::Graded));
    events.push(Event::Finished(report.summary));
    events
}
