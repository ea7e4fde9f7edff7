//! What a package may hold that is not supported. Each is refused or named, never passed over.

use std::path::Path;

use super::metadata::Package;
use crate::error::{Error, Result};
use crate::files;
use crate::problem::ProblemFolder;

/// A problem.toml in a package may name it and set limits. The rest would have no effect.
pub fn refuse_native_settings(folder: &ProblemFolder) -> Result<()> {
    let Some(table) = folder.settings()?.way_to_judge() else { return Ok(()) };
    Err(Error::new(format!("{table} does not apply to a package"))
        .at(files::shown(&folder.settings_file()))
        .help("remove it; the package's own files say how it is judged"))
}

/// What it can be graded without.
pub fn notes(dir: &Path, package: &Package) -> Vec<String> {
    let has = |folder: &str| has_files(&dir.join(folder));
    let mut notes = Vec::new();
    if has("static_validator") {
        notes.push("its static validator is not supported, and is not run");
    }
    if package.legacy
        && !package.is("custom")
        && (has("output_validator") || has("output_validators"))
    {
        notes.push(
            "its output validator is not used, because problem.yaml has neither \
             `validation: custom` nor a newer problem_format_version",
        );
    }
    if has("data/fuzz") {
        notes.push("the cases in data/fuzz are not graded");
    }
    if has("graders") && !(package.legacy && package.has_scores()) {
        notes.push("its grader is not used, as only a legacy scoring package has one");
    }
    let unenforced = package.unenforced.iter().map(|key| format!("`{key}` is not enforced"));
    notes.into_iter().map(str::to_owned).chain(unenforced).collect()
}

fn has_files(dir: &Path) -> bool {
    files::walk(dir).is_ok_and(|found| !found.is_empty())
}
