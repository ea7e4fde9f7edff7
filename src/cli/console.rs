//! Standard output and standard error.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use clap::ColorChoice;
use colored::{ColoredString, Colorize};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::Cli;
use crate::error::{Error, Result};
use crate::files;
use crate::model::Event;
use crate::model::units::count;
use crate::report::terminal::{Verbosity, write_message};

pub struct Console {
    pub verbosity: Verbosity,
    /// Whether standard output is kept for JSON, or for a program's output.
    keeps_stdout: bool,
    is_screen: bool,
    bar: RefCell<Option<ProgressBar>>,
    /// The first write that failed.
    failure: RefCell<Option<io::Error>>,
}

impl Console {
    pub fn new(cli: &Cli) -> Self {
        let keeps_stdout = cli.command.keeps_stdout();
        let is_terminal =
            if keeps_stdout { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        // Asking is what makes a Windows console obey escape codes, if it can.
        let shows_colour = cfg!(not(windows)) || {
            let [stdout, stderr] = [console::Term::stdout(), console::Term::stderr()]
                .map(|stream| stream.features().colors_supported());
            if keeps_stdout { stderr } else { stdout }
        };
        colored::control::set_override(match cli.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => is_terminal && shows_colour && !is_dumb && !is_set("NO_COLOR"),
        });
        let verbosity = match (cli.verbose, cli.quiet) {
            (true, _) => Verbosity::Verbose,
            (_, true) => Verbosity::Quiet,
            _ => Verbosity::Normal,
        };
        let is_screen = is_terminal && !is_dumb;
        Self {
            verbosity,
            keeps_stdout,
            is_screen,
            bar: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    /// Text for people.
    pub fn text(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.keeps_stdout { self.write_to(io::stderr(), write) } else { self.data(write) }
    }

    pub fn line(&self, line: impl std::fmt::Display) {
        self.text(|out| writeln!(out, "{line}"));
    }

    /// What a script would read: always standard output.
    pub fn data(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.write_to(io::stdout(), write);
    }

    pub fn error(&self, error: &Error) {
        self.complain("error:".red(), &error.to_string());
    }

    pub fn warning(&self, message: &str) {
        self.complain("warning:".yellow(), message);
    }

    pub fn note(&self, message: &str) {
        if self.verbosity > Verbosity::Quiet {
            self.text(|out| write_message(out, "note:".cyan(), message));
        }
    }

    /// Shows an event that is a line of text or progress, and passes over any other.
    pub fn tell(&self, event: &Event) {
        match event {
            Event::Note(text) => self.text(|out| write_message(out, "note:".cyan(), text)),
            Event::ConsoleNote(text) => self.note(text),
            Event::Warning(text) => self.warning(text),
            Event::Preparing { problems } => {
                self.note(&format!("making the cases of {}, once", count(*problems, "problem")));
                self.start_progress(*problems, "problems");
            }
            Event::Planned { cases, .. } => self.start_progress(*cases, "cases"),
            Event::Progress(steps) => {
                self.bar.borrow().iter().for_each(|bar| bar.inc(*steps as u64))
            }
            Event::Finished(_) => self.end_progress(),
            Event::Graded(_) => {}
        }
    }

    /// Shows a note on standard error, for a command whose standard output may be a file.
    pub fn tell_aside(&self, event: &Event) {
        match event {
            Event::ConsoleNote(text) if self.verbosity > Verbosity::Quiet => {
                self.complain("note:".cyan(), text)
            }
            _ => self.tell(event),
        }
    }

    fn complain(&self, label: ColoredString, message: &str) {
        self.write_to(io::stderr(), |out| write_message(out, label, message));
    }

    fn write_to(&self, stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let attempt = || {
            let mut stream = BufWriter::new(Forgiving(stream));
            write(&mut stream).and_then(|()| stream.flush())
        };
        let outcome = match &*self.bar.borrow() {
            Some(bar) => bar.suspend(attempt),
            None => attempt(),
        };
        if let Err(error) = outcome {
            self.failure.borrow_mut().get_or_insert(error);
        }
    }

    /// Empties the screen, if text for people goes to one.
    pub fn clear(&self) {
        if self.is_screen {
            self.text(|out| out.write_all(b"\x1b[2J\x1b[H"));
        }
    }

    /// Whether a person is reading the details as they come. Some CI systems give a job a terminal.
    pub fn is_watched(&self) -> bool {
        self.is_screen && self.verbosity > Verbosity::Quiet && !is_set("CI")
    }

    pub fn shows_progress(&self) -> bool {
        self.verbosity > Verbosity::Quiet && io::stderr().is_terminal()
    }

    /// Shows a bar for `steps` of `what`, on a terminal only.
    fn start_progress(&self, steps: usize, what: &'static str) {
        self.end_progress();
        if steps > 0 && self.shows_progress() {
            let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}  {elapsed}");
            let bar = ProgressBar::new(steps as u64)
                .with_message(what)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            self.bar.replace(Some(bar));
        }
    }

    /// Shows a line that the next one replaces, on a terminal only.
    pub fn show_status(&self, status: String) {
        if !self.shows_progress() {
            return;
        }
        let spinner = || {
            let style = ProgressStyle::with_template("{elapsed:>4}  {msg}");
            let bar = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            bar.enable_steady_tick(Duration::from_millis(500));
            bar
        };
        self.bar.borrow_mut().get_or_insert_with(spinner).set_message(status);
    }

    pub fn end_progress(&self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Output that was lost, as on a full disk, is the judge's failure.
    pub fn finish(&self) -> Result<()> {
        self.failure
            .take()
            .map_or(Ok(()), |error| Err(files::failed("write", "the output".as_ref(), error)))
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// A reader that has gone, as `head` does, changes neither the reports nor the exit code.
pub struct Forgiving<W>(pub W);

impl<W: Write> Write for Forgiving<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| forgive(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(forgive)
    }
}

fn forgive(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
}
