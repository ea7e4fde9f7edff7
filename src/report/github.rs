//! Annotations on the submitted files, as workflow commands for GitHub Actions.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::detail::safe_lines;
use super::explanation::explanation;
use crate::files;
use crate::model::{Event, Skipped, Status, SubmissionResult};
use crate::text::printable;

/// GitHub keeps this many errors of a step, and drops the rest without a word.
const MOST_KEPT: usize = 10;

pub struct Annotations {
    /// The folder that GitHub takes paths from.
    repository: PathBuf,
    failures: usize,
    /// The last that fits waits until it is known whether it must stand for more.
    held_back: Option<String>,
}

impl Annotations {
    pub fn new(repository: PathBuf) -> Self {
        Self { repository, failures: 0, held_back: None }
    }

    pub fn show(&mut self, event: &Event, out: &mut dyn Write) -> io::Result<()> {
        match event {
            Event::Graded(result) if result.status() != Status::Passed => {
                let lines = explanation(result);
                let title = format!("{}: {}", result.problem, result.verdict.in_words());
                self.add(
                    &result.path,
                    crashed_line(result).or_else(|| blamed_line(result, &lines)).unwrap_or(1),
                    &title,
                    &lines,
                    out,
                )
            }
            Event::Finished(summary) => {
                for Skipped { path, reason } in
                    summary.skipped.iter().filter(|_| !summary.skip_unmatched)
                {
                    let lines: Vec<_> = safe_lines(&reason.to_string()).collect();
                    self.add(path, 1, "not graded", &lines, out)?;
                }
                self.finish(out)
            }
            _ => Ok(()),
        }
    }

    fn add(
        &mut self,
        path: &str,
        line: usize,
        title: &str,
        lines: &[String],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let whole = files::absolute(Path::new(path));
        let file =
            whole.strip_prefix(&self.repository).map_or_else(|_| path.to_owned(), files::slashed);
        let (file, title, text) = (property(&file), property(title), data(&lines.join("\n")));
        let command = format!("::error file={file},line={line},title={title}::{text}");
        self.failures += 1;
        if self.failures < MOST_KEPT {
            return writeln!(out, "{command}");
        }
        self.held_back.get_or_insert(command);
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match self.held_back.take() {
            Some(command) if self.failures == MOST_KEPT => writeln!(out, "{command}"),
            Some(_) => {
                let more = self.failures - (MOST_KEPT - 1);
                writeln!(
                    out,
                    "::error title={more} more failed::GitHub shows only {MOST_KEPT} annotations; the log and the reports have all {}",
                    self.failures
                )
            }
            None => Ok(()),
        }
    }
}

/// The first line of the submitted file that a compiler or a traceback names.
fn blamed_line(result: &SubmissionResult, lines: &[String]) -> Option<usize> {
    lines.iter().find_map(|line| {
        let rest = line.split_once(&result.path)?.1;
        let rest = rest.strip_prefix(':').or(rest.strip_prefix("\", line "))?;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}

fn crashed_line(result: &SubmissionResult) -> Option<usize> {
    result.featured_crash().filter(|crash| crash.file == result.path).map(|crash| crash.line)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
