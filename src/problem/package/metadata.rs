//! problem.yaml. Keys that do not bear on verdicts are passed over.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use crate::config::LimitSettings;
use crate::model::{advice, units};

/// A constant is copied wherever it is named, so a long one could fill the memory.
const LONGEST_CONSTANT: usize = 4096;

const KINDS: [&str; 8] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
    "default",
    "custom",
    "score",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Words,
    #[serde(rename = "type")]
    kind: Words,
    validation: Words,
    pub validator_flags: Words,
    pub limits: Option<GivenLimits>,
    constants: Option<BTreeMap<String, Value>>,
}

/// Words in one string or in a list, as the two versions write them.
#[derive(Clone, Default, Deserialize)]
pub struct Words(pub Value);

impl Words {
    pub fn words(&self) -> Vec<String> {
        match &self.0 {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(plain).collect(),
            other => plain(other).split_whitespace().map(str::to_owned).collect(),
        }
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Metadata {
    pub fn is_legacy(&self) -> Result<bool> {
        match self.problem_format_version.words().concat().as_str() {
            "" | "legacy" | "legacy-icpc" => Ok(true),
            "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" => Ok(false),
            other => Err(advice(
                format!("format version `{other}` is not supported"),
                "judge reads legacy and 2025-09",
            )),
        }
    }

    /// The words of `type` and of the older `validation`.
    pub fn kinds(&self) -> Result<Vec<String>> {
        let kinds = [self.kind.words(), self.validation.words()].concat();
        match kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
            Some(kind) => Err(advice(
                format!("`{kind}` is not a known kind of problem"),
                format!("use {}", KINDS.join(", ")),
            )),
            None => Ok(kinds),
        }
    }

    pub fn constants(&self) -> Result<BTreeMap<String, String>> {
        let mut constants = BTreeMap::new();
        for (name, value) in self.constants.iter().flatten() {
            let main = plain(value.get("value").unwrap_or(value));
            let variants = value.as_object().into_iter().flatten();
            constants.extend(
                variants.map(|(variant, value)| (format!("{name}.{variant}"), plain(value))),
            );
            constants.extend([(format!("{name}.value"), main.clone()), (name.clone(), main)]);
        }
        match constants.iter().find(|(_, value)| value.len() > LONGEST_CONSTANT) {
            Some((name, _)) => Err(advice(
                format!("the constant `{name}` is longer than {LONGEST_CONSTANT} bytes"),
                "shorten it",
            )),
            None => Ok(constants),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GivenLimits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<BTreeMap<String, f64>>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
}

#[derive(Default)]
pub struct CheckedLimits {
    pub limits: LimitSettings,
    pub tools: LimitSettings,
    pub legacy_multiplier: Option<f64>,
    pub multiplier: Option<f64>,
    pub resolution: Option<Duration>,
}

impl GivenLimits {
    pub fn settings(&self) -> Result<CheckedLimits> {
        fn checked<T>(
            key: &str,
            value: Option<f64>,
            unit: &str,
            parse: fn(&str) -> Result<T>,
        ) -> Result<Option<T>> {
            let parse = |number| {
                parse(&format!("{number}{unit}"))
                    .map_err(|error| anyhow!("`{key}: {number}` {error}"))
            };
            value.map(parse).transpose()
        }
        let time = |key, value| checked(key, value, "s", units::parse_time_limit);
        let size = |key, value| checked(key, value, "MiB", units::parse_memory_limit);
        let factor = |key, value| {
            checked(key, value, "", |text| match text.parse() {
                Ok(factor @ 1.0..=1000.0) => Ok(factor),
                _ => Err(advice("is out of range", "write a number from 1 to 1000")),
            })
        };
        let to_limit =
            self.time_multipliers.as_ref().and_then(|it| it.get("ac_to_time_limit")).copied();
        Ok(CheckedLimits {
            limits: LimitSettings {
                time: time("time_limit", self.time_limit)?,
                memory: size("memory", self.memory)?,
                output: size("output", self.output)?,
                ..LimitSettings::default()
            },
            tools: LimitSettings {
                time: time("validation_time", self.validation_time)?,
                memory: size("validation_memory", self.validation_memory)?,
                ..LimitSettings::default()
            },
            legacy_multiplier: factor("time_multiplier", self.time_multiplier)?,
            multiplier: factor("ac_to_time_limit", to_limit)?,
            resolution: time("time_resolution", self.time_resolution)?,
        })
    }
}
