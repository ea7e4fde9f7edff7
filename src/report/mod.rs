//! How results look: one file for each format. Knows nothing of processes.

mod csv;
mod detail;
mod explanation;
pub mod findings;
pub mod github;
mod html;
pub mod json;
mod junit;
mod markdown;
mod merge;
mod standings;
pub mod terminal;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::model::{Event, Report, Summary, advice};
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
        let extension = files::extension_of(path);
        let Some(&(_, render)) = FORMATS.iter().find(|(known, _)| *known == extension) else {
            let cause = format!("{} is not a kind of report", files::shown(path));
            return Err(advice(cause, "end its name in .json, .xml (JUnit), .html, .csv or .md"));
        };
        let path = files::absolute(path);
        files::check_writable(&path)?;
        Ok(Self { path, render })
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        files::replace_with(&self.path, |file| (self.render)(report, file))
    }
}

/// Gathers the event stream for the formats that are written at the end.
pub fn collect(report: &mut Report, event: Event) {
    match event {
        Event::Planned { .. } | Event::Progress(_) => {}
        Event::Graded(result) => report.submissions.push(result),
        Event::Note(note) => report.summary.notes.push(note),
        Event::Finished(summary) => {
            report.summary = Summary { notes: std::mem::take(&mut report.summary.notes), ..summary }
        }
    }
}

/// The events of a saved run.
pub fn replay(report: Report) -> impl Iterator<Item = Event> {
    let submissions =
        report.submissions.iter().map(|it| (it.problem.clone(), it.path.clone())).collect();
    let graded = report.submissions.into_iter().map(Event::Graded);
    (report.summary.notes.clone().into_iter().map(Event::Note))
        .chain([Event::Planned { submissions, cases: 0 }])
        .chain(graded)
        .chain([Event::Finished(report.summary)])
}
