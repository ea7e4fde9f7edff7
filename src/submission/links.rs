//! A link among other people's files could hand in the reference, or show a private file.

use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::files;

/// Whether `path` goes through a link that leaves its owner's folder, or enters a problem's.
///
/// Outside submissions/, the owner's folder is the one that was `searched`; a link that is named
/// on the command line is the user's own choice. `problems` are real paths.
pub fn leads_out(
    path: &Path,
    searched: Option<&Path>,
    workspace: &Workspace,
    problems: &[PathBuf],
) -> bool {
    let submissions = workspace.submissions_dir();
    let inside = path.strip_prefix(&submissions).unwrap_or(Path::new(""));
    let owners_folder = match (inside.iter().next(), searched) {
        (Some(person), _) if path.ancestors().take(inside.iter().count()).any(Path::is_symlink) => {
            files::real(&submissions).join(person)
        }
        (None, Some(searched)) if path.is_symlink() => files::real(searched),
        _ => return false,
    };
    let target = files::real(path);
    !path.exists()
        || !target.starts_with(owners_folder)
        || problems.iter().any(|dir| target.starts_with(dir))
}
