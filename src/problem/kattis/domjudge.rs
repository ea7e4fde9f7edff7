//! The files that DOMjudge adds to a package.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::DOMJUDGE_INI;
use crate::error::{Error, Result};
use crate::model::units;
use crate::problem::labels;
use crate::{config, files};

/// These keys name programs that are installed on the contest's server, not in the package.
const SERVER_PROGRAMS: [&str; 2] = ["special_run", "special_compare"];

/// The time limit that these files state. Refuses what else they may say that bears on verdicts.
pub fn time_limit(dir: &Path) -> Result<Option<Duration>> {
    let (ini_file, time_file) = (dir.join(DOMJUDGE_INI), dir.join(".timelimit"));
    let ini = if ini_file.exists() { config::read_text(&ini_file)? } else { String::new() };
    if let Some(key) = SERVER_PROGRAMS.iter().find(|key| value_of(&ini, key).is_some()) {
        return Err(Error::new(format!("`{key}` is not supported"))
            .at(files::shown(&ini_file))
            .help(
                "remove it, put that program in output_validators/<name>/, and write \
             `validation: custom` in problem.yaml",
            ));
    }
    if time_file.exists() {
        return parse_seconds(config::read_text(&time_file)?.trim(), &time_file).map(Some);
    }
    value_of(&ini, "timelimit").map(|seconds| parse_seconds(seconds, &ini_file)).transpose()
}

/// An empty value counts as none.
fn value_of<'a>(ini: &'a str, wanted: &str) -> Option<&'a str> {
    let mut pairs = ini.lines().filter_map(|line| line.split(';').next()?.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim() == wanted)?;
    Some(value.trim().trim_matches(['\'', '"'])).filter(|value| !value.is_empty())
}

fn parse_seconds(seconds: &str, file: &Path) -> Result<Duration> {
    units::parse_time_limit(&format!("{seconds}s")).map_err(|_| {
        let seconds = crate::text::clip(seconds, 40);
        Error::new(format!("{}: `{seconds}` is not a time limit", files::shown(file)))
            .help("write it in seconds, such as 2")
    })
}

/// Whether a legacy package is meant to be scored in DOMjudge's way. Only its solutions tell.
pub fn has_its_score_labels(dir: &Path) -> bool {
    let solutions = files::walk(&dir.join("submissions")).unwrap_or_default();
    let is_domjudges = |path: &PathBuf| {
        let start = labels::start_of(path);
        start.contains(labels::SCORE) && start.contains("@EXPECTED_RESULTS@")
    };
    solutions.iter().any(is_domjudges)
}
