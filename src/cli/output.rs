//! Feeds the one event stream to everything that was asked for.

use std::io;

use super::args::OutputArgs;
use super::console::{Console, Forgiving};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Event, Report};
use crate::report::github::Annotations;
use crate::report::terminal::Terminal;
use crate::report::{self, ReportFile};

pub struct Output<'a> {
    console: &'a Console,
    terminal: Terminal,
    json: bool,
    files: Vec<ReportFile>,
    /// On GitHub Actions.
    github: Option<Annotations>,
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
            github: on_github.then(checkout).map(Annotations::new),
            report: Report::default(),
        })
    }

    pub fn take(&mut self, event: Event) {
        self.console.tell(&event);
        if let Event::Progress(_) = event {
            return;
        }
        self.console.text(|out| {
            self.terminal.show(&event, out, &mut Forgiving(io::stderr()))?;
            self.github.iter_mut().try_for_each(|annotations| annotations.show(&event, out))
        });
        report::collect(&mut self.report, event);
    }

    /// Writes the reports. One that cannot be written does not stop the others, and fails the run.
    pub fn finish(mut self) -> Report {
        self.write_files();
        if self.json {
            self.console.data(|out| report::write_json(&self.report, out));
        }
        if let Err(error) = self.console.finish() {
            self.fail(&error);
            self.write_files();
        }
        self.report
    }

    /// After a failure the others are written again, so that none of them says that the run passed.
    fn write_files(&mut self) {
        let mut next = 0;
        while let Some(file) = self.files.get(next) {
            match file.write(&self.report) {
                Ok(()) => next += 1,
                Err(error) => {
                    self.files.remove(std::mem::take(&mut next));
                    self.fail(&error);
                }
            }
        }
    }

    fn fail(&mut self, error: &Error) {
        self.console.error(error);
        self.report.summary.errors.push(error.to_string());
    }
}
