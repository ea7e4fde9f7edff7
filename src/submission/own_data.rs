//! The data files that a solution opens by name. Only some formats let it have them.

use std::path::{Path, PathBuf};

use super::LARGEST_SOURCE;
use super::outline::SourceIndex;
use super::reach::Reach;
use crate::config::Workspace;
use crate::files;

/// Examples and their answers, which a real judge would not have either.
const TEST_EXTENSIONS: &str = "in inp input out ans output answer expected a";
const TEST_NAMES: [&str; 8] =
    ["input", "output", "in", "out", "expected", "answer", "test", "tests"];

/// The files that `sources` name, in or below the main file's folder. That must be its own: in a
/// person's folder, or a project that has no other solution and was searched or has a main file.
pub fn of(
    reach: &Reach,
    sources: &[PathBuf],
    is_searched: bool,
    workspace: &Workspace,
    index: &mut SourceIndex,
) -> Vec<PathBuf> {
    let dir = reach.main.parent().unwrap_or(reach.main);
    let mut named = Vec::new();
    for source in sources {
        for name in &index.symbols(source, reach.language).quoted_paths {
            let file = files::absolute(&dir.join(name));
            if file.strip_prefix(dir).is_ok_and(|below| !is_like_test(below))
                && file
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file() && it.len() <= LARGEST_SOURCE)
                && workspace.languages().for_extension(&file).is_none()
                && reach.admits_data(&file)
            {
                named.push(file);
            }
        }
    }
    let is_open = !workspace.root.starts_with(dir);
    if named.is_empty() || !is_open || !reach.has_own_folder(is_searched, index) {
        return Vec::new();
    }
    named.sort();
    named.dedup();
    named
}

fn is_like_test(relative: &Path) -> bool {
    let is_telling = |name: &str| TEST_NAMES.contains(&name.trim_end_matches(char::is_numeric));
    files::has_extension_in(TEST_EXTENSIONS, relative)
        || relative.iter().any(|name| is_telling(&files::stem_of(name.as_ref()).to_lowercase()))
}
