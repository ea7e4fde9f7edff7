//! Feeds the one event stream to everything that was asked for.

use std::io;
use std::path::PathBuf;

use super::args::OutputArgs;
use super::console::{Console, Forgiving};
use crate::error::Result;
use crate::files;
use crate::model::{Event, Report};
use crate::report::terminal::Terminal;
use crate::report::{self, ReportFile, github};

pub struct Output<'a> {
    console: &'a Console,
    terminal: Terminal,
    json: bool,
    files: Vec<ReportFile>,
    /// The checkout's root, on GitHub Actions.
    github: Option<PathBuf>,
    report: Report,
}

impl<'a> Output<'a> {
    pub fn new(console: &'a Console, args: &OutputArgs) -> Result<Self> {
        let on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        let checkout = || {
            std::env::var_os("GITHUB_WORKSPACE")
                .map_or_else(|| files::current_dir().to_owned(), |dir| files::real(dir.as_ref()))
        };
        Ok(Self {
            console,
            terminal: Terminal::new(console.verbosity),
            json: args.json,
            files: args.report.iter().map(|path| ReportFile::new(path)).collect::<Result<_>>()?,
            github: on_github.then(checkout),
            report: Report::default(),
        })
    }

    pub fn take(&mut self, event: Event) {
        match &event {
            Event::Planned { cases, .. } => self.console.start_progress(*cases),
            Event::Progress(cases) => return self.console.advance(*cases),
            Event::Note(_) | Event::ConsoleNote(_) | Event::Warning(_) => self.console.tell(&event),
            Event::Graded(_) => {}
            Event::Finished(_) => self.console.end_progress(),
        }
        self.console.text(|out| {
            self.terminal.show(&event, out, &mut Forgiving(io::stderr()))?;
            self.github.iter().try_for_each(|checkout| github::annotate(&event, checkout, out))
        });
        report::collect(&mut self.report, event);
    }

    /// Writes the reports. One that cannot be written does not stop the others, and fails the run.
    pub fn finish(mut self) -> Report {
        for file in &self.files {
            if let Err(error) = file.write(&self.report) {
                self.console.error(&error);
                self.report.summary.errors.push(error.to_string());
            }
        }
        if self.json {
            self.console.data(|out| report::write_json(&self.report, out));
        }
        self.report
    }
}
