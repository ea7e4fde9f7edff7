//! The files that DOMjudge adds to a package.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::DOMJUDGE_INI;
use crate::model::{advice, units};
use crate::{config, files};

/// These keys name programs that are installed on the contest's server, not in the package.
const SERVER_PROGRAMS: [&str; 2] = ["special_run", "special_compare"];

pub struct Settings {
    pub time: Option<Duration>,
}

impl Settings {
    pub fn read(dir: &Path) -> Result<Self> {
        let read = |path: &Path| path.exists().then(|| config::read_text(path)).transpose();
        let (ini_file, time_file) = (dir.join(DOMJUDGE_INI), dir.join(".timelimit"));
        let ini = read(&ini_file)?.unwrap_or_default();
        if let Some(key) = SERVER_PROGRAMS.iter().find(|key| value_of(&ini, key).is_some()) {
            return Err(advice(
                format!("{}: `{key}` is not supported", files::shown(&ini_file)),
                "remove it, put that program in output_validators/<name>/, and write \
                 `validation: custom` in problem.yaml",
            ));
        }
        let time = match read(&time_file)? {
            Some(seconds) => Some(time_limit(seconds.trim(), &time_file)?),
            None => value_of(&ini, "timelimit").map(|it| time_limit(it, &ini_file)).transpose()?,
        };
        Ok(Self { time })
    }
}

/// An empty value counts as none.
fn value_of<'a>(ini: &'a str, wanted: &str) -> Option<&'a str> {
    let mut pairs = ini.lines().filter_map(|line| line.split(';').next()?.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim() == wanted)?;
    Some(value.trim().trim_matches(['\'', '"'])).filter(|value| !value.is_empty())
}

fn time_limit(seconds: &str, file: &Path) -> Result<Duration> {
    units::parse_time_limit(&format!("{seconds}s")).map_err(|_| {
        let seconds = crate::text::clip(seconds, 40);
        advice(
            format!("{}: `{seconds}` is not a time limit", files::shown(file)),
            "write it in seconds, such as 2",
        )
    })
}
