//! Feeds the one event stream to everything that was asked for.

use std::io;
use std::path::PathBuf;

use super::args::OutputArgs;
use super::class::{ClassFiles, void_marks};
use super::console::{Console, Forgiving};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Event, Report};
use crate::report::github::Annotations;
use crate::report::marks::Marks;
use crate::report::terminal::Terminal;
use crate::report::{self, ReportFile};

pub struct Output<'a> {
    console: &'a Console,
    terminal: Terminal,
    json: bool,
    files: Vec<ReportFile>,
    class: ClassFiles<'a>,
    /// On GitHub Actions.
    github: Option<Annotations>,
    report: Report,
}

impl<'a> Output<'a> {
    pub fn new(console: &'a Console, args: &'a OutputArgs) -> Result<Self> {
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
            class: ClassFiles::new(&args.class)?,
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

    /// Shows the summary and writes the files. One that cannot be written does not stop the
    /// others, and fails the run.
    pub fn finish(mut self) -> Report {
        let notes = self.class.complete(&mut self.report);
        let (summary, marks) = (&self.report.summary, Marks::of(&self.report));
        self.console.text(|out| {
            self.terminal.summary(summary, &marks, &notes, out, &mut Forgiving(io::stderr()))
        });
        for outcome in self.class.write(&self.report, &marks) {
            match outcome {
                Ok(notes) => {
                    notes.into_iter().for_each(|note| self.console.tell(&Event::Note(note)))
                }
                Err(error) => self.fail(&error),
            }
        }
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

/// Voids what an earlier run wrote. What the command reads is left alone, and must not be written.
pub fn void(args: &OutputArgs, saved: &[PathBuf]) -> Result<()> {
    let class = &args.class;
    let real = |path: &PathBuf| files::real(&files::absolute(path));
    let read: Vec<_> = saved.iter().chain(&class.roster).map(real).collect();
    let unread = |paths: &[PathBuf]| {
        Vec::from_iter(paths.iter().filter(|path| !read.contains(&real(path))).cloned())
    };
    report::void(&unread(&args.report))?;
    void_marks(&unread(class.gradebook.as_slice()), &unread(class.gradescope.as_slice()))?;

    let reports: Vec<_> = args.report.iter().map(real).collect();
    let marks = [("--gradebook", &class.gradebook), ("--gradescope", &class.gradescope)];
    let marks = marks.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
    for (flag, path) in args.report.iter().map(|path| ("--report", path)).chain(marks) {
        let clash = if read.contains(&real(path)) {
            "is both read and written"
        } else if flag != "--report" && reports.contains(&real(path)) {
            "is written twice"
        } else {
            continue;
        };
        let cause = format!("{} {clash}", files::shown(path));
        return Err(Error::new(cause).help(format!("give {flag} another name")));
    }
    Ok(())
}
