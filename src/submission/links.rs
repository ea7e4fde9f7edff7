//! A link among other people's files could hand in the reference, or show a private file.

use std::path::{Path, PathBuf};

use super::Classes;
use crate::files;

/// Whether `path` goes through a link that leaves its owner's folder, or enters a problem's.
///
/// Outside a class, the owner's folder is the one that was `searched`; a link that is named
/// on the command line is the user's own choice. `problems` are real paths.
pub fn leads_out(
    path: &Path,
    searched: Option<&Path>,
    classes: &Classes,
    problems: &[PathBuf],
) -> bool {
    let class = classes.around(path).map_or(path, |class| &class.dir);
    let inside = path.strip_prefix(class).unwrap_or(Path::new(""));
    let owners_folder = match (inside.iter().next(), searched) {
        (Some(person), _) if path.ancestors().take(inside.iter().count()).any(Path::is_symlink) => {
            files::real(class).join(person)
        }
        (None, Some(searched)) if path.is_symlink() => files::real(searched),
        _ => return false,
    };
    let target = files::real(path);
    !path.exists()
        || !target.starts_with(owners_folder)
        || problems.iter().any(|dir| target.starts_with(dir))
}
