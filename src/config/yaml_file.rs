//! Reads the YAML files of packages, within limits.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_saphyr::UserMessageFormatter;

use super::constants::{Constants, filled_pieces};
use super::{LARGEST_SETTINGS_FILE, read_text};
use crate::error::{Error, Result};
use crate::model::units::show_size;
use crate::{files, text};

const MOST_LEVELS: usize = 32;
const MOST_NODES: usize = 50_000;

/// An empty file reads as the defaults.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_yaml_with(path, &Constants::new())
}

pub fn read_yaml_with<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &Constants,
) -> Result<T> {
    let source = read_text(path)?;
    let largest = show_size(LARGEST_SETTINGS_FILE);
    let pieces = filled_pieces(source.as_bytes(), constants);
    if pieces.iter().map(|piece| piece.len() as u64).sum::<u64>() > LARGEST_SETTINGS_FILE {
        let cause =
            format!("{} is larger than {largest} with its constants filled in", files::shown(path));
        return Err(Error::new(cause).help("shorten the constants in problem.yaml"));
    }
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MOST_LEVELS,
            max_nodes: MOST_NODES,
            max_total_scalar_bytes: LARGEST_SETTINGS_FILE as usize,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
        // An argument such as `n`, `off` or `007` must reach its program as it is written.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    let filled = String::from_utf8(pieces.concat())?;
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str_with_options(&filled, options);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let cause = text::first_lines(&error.render_with_formatter(&UserMessageFormatter), 1);
        Error::new(cause).at(files::shown(path)).help(format!(
            "it must be YAML as the package format describes it, at most {MOST_LEVELS} levels deep \
             and with at most {MOST_NODES} values and {largest} once aliases are expanded"
        ))
    })
}
