//! What a package may hold that is not supported. Each is refused or named, never passed over.

use std::path::Path;

use super::metadata::Package;
use crate::config::CompareSettings;
use crate::error::{Error, Result};
use crate::files;
use crate::problem::ProblemFolder;

pub fn unsupported(what_is: &str) -> Error {
    Error::new(format!("{what_is} not supported"))
        .help("grade this package with problemtools or BAPCtools")
}

pub fn refuse_unsupported(dir: &Path, package: &Package) -> Result<()> {
    if package.is("multi-pass") {
        Err(unsupported("multi-pass problems are"))
    } else if package.is("submit-answer") {
        Err(unsupported("submit-answer problems are"))
    } else if has_files(&dir.join("include")) {
        Err(unsupported("included code (include/) is"))
    } else {
        Ok(())
    }
}

/// A problem.toml in a package may name it and set limits. The rest would have no effect.
pub fn refuse_native_settings(folder: &ProblemFolder) -> Result<()> {
    let settings = folder.settings()?;
    let table = if settings.compare != CompareSettings::default() {
        "[compare]"
    } else if settings.function.is_some() {
        "[function]"
    } else if !settings.generate.is_empty() {
        "[[generate]]"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{table} does not apply to a package"))
        .at(files::shown(&folder.settings_file()))
        .help("remove it; the package's own files say how it is judged"))
}

/// What it can be graded without.
pub fn notes(dir: &Path, package: &Package) -> Vec<String> {
    let has = |folder: &str| has_files(&dir.join(folder));
    let mut notes = Vec::new();
    if package.is("scoring") || package.is("score") {
        notes.push("scores are not supported, so this scoring package is graded as pass/fail");
    }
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
    if has("graders") {
        notes.push("its grader is not supported, so every case must pass");
    }
    let unenforced = package.unenforced.iter().map(|key| format!("`{key}` is not enforced"));
    notes.into_iter().map(str::to_owned).chain(unenforced).collect()
}

/// A line for each folder that tests the package's own validators.
pub fn validator_tests(data_dir: &Path) -> Vec<String> {
    let folders =
        ["invalid_input", "invalid_output", "valid_output"].map(|name| data_dir.join(name));
    folders
        .iter()
        .filter(|dir| dir.is_dir())
        .map(|dir| format!("{}: tests of the validators are not supported", files::shown(dir)))
        .collect()
}

fn has_files(dir: &Path) -> bool {
    files::walk(dir).is_ok_and(|found| !found.is_empty())
}
