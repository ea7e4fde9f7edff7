//! metadata.yaml.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use crate::config::{self, LimitSettings};
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::{LARGEST_SIZE, LONGEST_TIME, MIB};
use crate::problem::ProblemFolder;

pub const FILE: &str = "metadata.yaml";

/// A C++ program takes nearly half of this before it starts.
const LEAST_MEMORY: u64 = 8 * MIB;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub title: Option<String>,
    pub external_link: Option<String>,
    time_limit_ms: Option<f64>,
    memory_limit_mb: Option<f64>,
    pub is_special_judge: bool,
    pub output_only: bool,
    /// A language's tag, by the name of the file.
    pub codes: BTreeMap<String, String>,
}

impl Metadata {
    pub fn of(folder: &ProblemFolder) -> Result<Self> {
        let path = folder.dir.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        folder.require_inside(&path)?;
        let metadata: Self = config::read_yaml(&path)?;
        for (key, value, most) in [
            ("timeLimitMs", metadata.time_limit_ms, LONGEST_TIME.as_millis() as u64),
            ("memoryLimitMb", metadata.memory_limit_mb, LARGEST_SIZE / MIB),
        ] {
            if value.is_some_and(|value| !(0.0..=most as f64).contains(&value)) {
                let error = Error::new(format!("`{key}` is out of range")).at(files::shown(&path));
                return Err(error.help(format!("write a number from 1 to {most}")));
            }
        }
        Ok(metadata)
    }

    /// A limit of 0 is one that the site does not state.
    pub fn limits(&self) -> LimitSettings {
        let stated = |value: Option<f64>| value.filter(|value| *value > 0.0);
        LimitSettings {
            time: stated(self.time_limit_ms).map(|ms| Duration::from_millis(ms.ceil() as u64)),
            memory: stated(self.memory_limit_mb)
                .map(|size| ((size * MIB as f64) as u64).max(LEAST_MEMORY)),
            ..LimitSettings::default()
        }
    }
}
