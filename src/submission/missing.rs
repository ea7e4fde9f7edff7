//! The error for a path on the command line that does not exist.

use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::error::Error;
use crate::{files, text};

pub fn not_found(path: &Path, workspace: &Workspace) -> Error {
    let fix = match in_submissions(path, workspace).or_else(|| respelt(path)) {
        Some(likely) => format!("did you mean {}?", files::shown(&likely)),
        None if path == workspace.submissions_dir() => {
            "name a file or folder to grade, or start a workspace with `judge init`".to_owned()
        }
        None => "check the path; it is taken from the current folder".to_owned(),
    };
    Error::new(format!("{} does not exist", files::shown(path))).help(fix)
}

fn in_submissions(path: &Path, workspace: &Workspace) -> Option<PathBuf> {
    let typed = path.strip_prefix(files::current_dir()).ok()?;
    Some(workspace.submissions_dir().join(typed)).filter(|moved| moved.exists())
}

/// The first part of the path that is missing is where the slip is.
fn respelt(path: &Path) -> Option<PathBuf> {
    let missing = path.ancestors().take_while(|part| !part.exists()).last()?;
    let beside = files::list(missing.parent()?).ok()?;
    let names: Vec<_> = beside.iter().map(|path| files::name_of(path)).collect();
    let likely = text::closest(&files::name_of(missing), names.iter().map(String::as_str))?;
    let rest = path.strip_prefix(missing).ok()?;
    Some(files::join(&missing.with_file_name(likely), rest))
}
