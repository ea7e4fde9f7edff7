//! A command that is refused before it starts must not leave an earlier run's reports standing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::class::void_marks;
use crate::{files, report};

/// The command line may be one that cannot be parsed, so its words are only searched.
pub fn void_reports() {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let start = values_of("-C", &words).pop().filter(|dir| dir.is_dir()).unwrap_or_default();
    // What the command is also given to read is not its to replace.
    let is_only_written = |flag: &str, path: &Path| {
        let flagged = words.windows(2).filter(|pair| pair[0] == flag && pair[1] == path).count();
        let real = |path: &Path| files::real(&start.join(path));
        words.iter().filter(|word| *word == path).count() == flagged
            && values_of("--roster", &words).iter().all(|roster| real(roster) != real(path))
    };
    let written = |flag| {
        let paths = values_of(flag, &words).into_iter().filter(|path| is_only_written(flag, path));
        Vec::from_iter(paths.map(|path| start.join(path)))
    };
    // The error that matters is the one that is about to be shown.
    let _ = report::void(&written("--report"));
    let _ = void_marks(&written("--gradebook"), &written("--gradescope"));
}

fn values_of(flag: &str, words: &[OsString]) -> Vec<PathBuf> {
    let mut values = Vec::new();
    for (index, word) in words.iter().enumerate() {
        match word.to_str().and_then(|word| after_flag(flag, word)) {
            Some("") => values.extend(words.get(index + 1).map(PathBuf::from)),
            Some(joined) if joined.starts_with('=') => values.push(joined[1..].into()),
            Some(joined) if !flag.starts_with("--") => values.push(joined.into()),
            _ => {}
        }
    }
    values
}

/// A short flag may follow others that take no value, as in `-qC`.
fn after_flag<'w>(flag: &str, word: &'w str) -> Option<&'w str> {
    word.strip_prefix('-')?.trim_start_matches(['q', 'v']).strip_prefix(&flag[1..])
}
