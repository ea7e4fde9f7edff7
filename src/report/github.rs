//! Annotations on the submitted files, as workflow commands for GitHub Actions.

use std::io::{self, Write};
use std::path::Path;

use super::detail::safe_lines;
use super::explanation::explanation;
use crate::files;
use crate::model::{Event, Skipped, Status, SubmissionResult};
use crate::text::printable;

/// `repository` is the folder that GitHub takes paths from.
pub fn annotate(event: &Event, repository: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut error = |path: &str, line: usize, title: &str, lines: Vec<String>| {
        let whole = files::absolute(Path::new(path));
        let file = whole.strip_prefix(repository).map_or_else(|_| path.to_owned(), files::slashed);
        writeln!(
            out,
            "::error file={},line={line},title={}::{}",
            property(&file),
            property(title),
            data(&lines.join("\n"))
        )
    };
    match event {
        Event::Graded(result) if result.status() != Status::Passed => {
            let lines = explanation(result);
            let title = format!("{}: {}", result.problem, result.verdict.in_words());
            error(&result.path, blamed_line(result, &lines).unwrap_or(1), &title, lines)
        }
        Event::Finished(summary) if !summary.skip_unmatched => {
            for Skipped { path, reason } in &summary.skipped {
                error(path, 1, "not graded", safe_lines(&reason.to_string()).collect())?;
            }
            Ok(())
        }
        _ => Ok(()),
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

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
