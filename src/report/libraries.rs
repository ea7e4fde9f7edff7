//! What a person sees of `judge libraries`.

use std::io::{self, Write};

use colored::Colorize;

use crate::files;
use crate::model::Library;
use crate::model::units::count;
use crate::text::printable;

pub fn write(library: &Library, problems: usize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}  {}", printable(&library.origin).bold(), count(problems, "problem"))?;
    match &library.commit {
        Some(commit) => {
            writeln!(out, " at commit {commit}\n  in {}", printable(&files::shown(&library.root)))
        }
        None => writeln!(out),
    }
}
