//! The format has a system behave as if files of other names than it allows were not there.

use std::path::Path;

use crate::{files, text};

/// The folders whose files could bear on a verdict.
const TELLING: [&str; 7] = [
    "data",
    "graders",
    "submissions",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
];

/// Whether any name on the way, in a path with slashes, is not allowed.
pub fn is_ignored(relative: &str) -> bool {
    // The format's own table of languages has this extension.
    let relative = relative.strip_suffix(".c++").unwrap_or(relative);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    relative.split('/').any(|name| name.starts_with(['-', '.']) || !name.chars().all(is_allowed))
}

pub fn note_on_ignored(dir: &Path) -> Option<String> {
    let paths = TELLING.iter().flat_map(|folder| files::walk(&dir.join(folder))).flatten();
    let below = paths.map(|path| files::slashed(path.strip_prefix(dir).unwrap_or(&path)));
    let ignored: Vec<_> = below.filter(|relative| is_ignored(relative)).collect();
    (!ignored.is_empty()).then(|| {
        format!(
            "its format ignores {}: a name may hold only letters, digits, `_`, `.` and `-`, and not start with `-`",
            text::some_of(ignored.iter())
        )
    })
}
