//! problem.yaml. Keys that do not bear on verdicts are passed over.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::config::{Constants, LimitSettings};
use crate::error::{Error, Result};
use crate::model::{BuildLimits, TimeRule, units};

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

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    languages: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    limits: Option<WrittenLimits>,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenLimits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<BTreeMap<String, f64>>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    code: Option<f64>,
    validation_passes: Option<f64>,
}

/// What the file says, once it has been checked.
pub struct Package {
    pub legacy: bool,
    /// The words of `type` and of the older `validation`.
    kinds: Vec<String>,
    /// For the output validator, on every case.
    pub validator_flags: Vec<String>,
    pub constants: Constants,
    pub lower_is_better: bool,
    pub most_passes: usize,
    pub limits: LimitSettings,
    pub build_limits: BuildLimits,
    /// Of the output validator.
    pub checker_limits: LimitSettings,
    /// The keys that restrict submissions, and are not enforced.
    pub unenforced: Vec<&'static str>,
    /// How to derive the time limit, if none is stated.
    pub time_rule: TimeRule,
}

impl Package {
    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|word| word == kind)
    }

    pub fn has_scores(&self) -> bool {
        self.is("scoring") || self.is("score")
    }
}

/// Words in one string or in a list, as the two versions write them.
pub fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(plain).collect(),
        other => plain(other).split_whitespace().map(str::to_owned).collect(),
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Metadata {
    pub fn check(mut self) -> Result<Package> {
        let legacy = self.is_legacy()?;
        let written = self.limits.take().unwrap_or_default();
        let validation_output = mebibytes("validation_output", written.validation_output)?;
        let mut unenforced = Vec::from_iter(written.code.map(|_| "limits.code"));
        if words_of(&self.languages).iter().any(|language| language != "all") {
            unenforced.push("languages");
        }
        let kinds = self.kinds()?;
        let is_multi_pass = kinds.iter().any(|kind| kind == "multi-pass");
        Ok(Package {
            legacy,
            kinds,
            most_passes: if is_multi_pass { passes(written.validation_passes)? } else { 1 },
            validator_flags: words_of(&self.validator_flags),
            constants: self.constants()?,
            lower_is_better: self.grading["objective"] == "min",
            limits: LimitSettings {
                time: seconds("time_limit", written.time_limit)?,
                memory: mebibytes("memory", written.memory)?,
                output: mebibytes("output", written.output)?,
                ..LimitSettings::default()
            },
            build_limits: BuildLimits {
                time: seconds("compilation_time", written.compilation_time)?,
                memory: mebibytes("compilation_memory", written.compilation_memory)?,
            },
            unenforced,
            checker_limits: LimitSettings {
                output: validation_output,
                scratch: validation_output,
                time: seconds("validation_time", written.validation_time)?,
                memory: mebibytes("validation_memory", written.validation_memory)?,
                ..LimitSettings::default()
            },
            time_rule: written.time_rule(legacy)?,
        })
    }

    fn is_legacy(&self) -> Result<bool> {
        match words_of(&self.problem_format_version).concat().as_str() {
            "" | "legacy" | "legacy-icpc" => Ok(true),
            "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" => Ok(false),
            other => Err(Error::new(format!("format version `{other}` is not supported"))
                .help("judge reads legacy and 2025-09")),
        }
    }

    fn kinds(&self) -> Result<Vec<String>> {
        let kinds = [words_of(&self.kind), words_of(&self.validation)].concat();
        let has = |wanted: &str| kinds.iter().any(|kind| kind == wanted);
        if has("submit-answer") && (has("interactive") || has("multi-pass")) {
            return Err(Error::new("a submit-answer problem cannot be interactive or multi-pass")
                .help("remove one of these types"));
        }
        match kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
            Some(kind) => Err(Error::new(format!("`{kind}` is not a known kind of problem"))
                .help(format!("use {}", KINDS.join(", ")))),
            None => Ok(kinds),
        }
    }

    fn constants(&self) -> Result<Constants> {
        let mut constants = Constants::new();
        for (name, value) in self.constants.iter().flatten() {
            for (variant, value) in value.as_object().into_iter().flatten() {
                constants.insert(format!("{name}.{variant}"), plain(value));
            }
            let main = plain(value.get("value").unwrap_or(value));
            constants.insert(format!("{name}.value"), main.clone());
            constants.insert(name.clone(), main);
        }
        match constants.iter().find(|(_, value)| value.len() > LONGEST_CONSTANT) {
            Some((name, _)) => {
                let cause =
                    format!("the constant `{name}` is longer than {LONGEST_CONSTANT} bytes");
                Err(Error::new(cause).help("shorten it"))
            }
            None => Ok(constants),
        }
    }
}

impl WrittenLimits {
    fn time_rule(&self, legacy: bool) -> Result<TimeRule> {
        let newer = self.time_multipliers.as_ref().and_then(|all| all.get("ac_to_time_limit"));
        let older = factor("time_multiplier", self.time_multiplier)?;
        let newer = factor("ac_to_time_limit", newer.copied())?;
        let resolution = seconds("time_resolution", self.time_resolution)?;
        Ok(TimeRule {
            multiplier: if legacy { older.unwrap_or(5.0) } else { newer.unwrap_or(2.0) },
            resolution: resolution.unwrap_or(Duration::from_secs(1)),
        })
    }
}

fn seconds(key: &str, value: Option<f64>) -> Result<Option<Duration>> {
    checked(key, value, |number| units::parse_time_limit(&format!("{number}s")))
}

fn mebibytes(key: &str, value: Option<f64>) -> Result<Option<u64>> {
    checked(key, value, |number| units::parse_memory_limit(&format!("{number}MiB")))
}

fn factor(key: &str, value: Option<f64>) -> Result<Option<f64>> {
    checked(key, value, |number| match number {
        1.0..=1000.0 => Ok(number),
        _ => Err(Error::new("is out of range").help("write a number from 1 to 1000")),
    })
}

fn passes(value: Option<f64>) -> Result<usize> {
    let passes = checked("validation_passes", value, |number| match number {
        2.0..=10_000.0 => Ok(number as usize),
        _ => Err(Error::new("is out of range").help("write a number from 2 to 10000")),
    });
    Ok(passes?.unwrap_or(2))
}

fn checked<T>(key: &str, value: Option<f64>, check: fn(f64) -> Result<T>) -> Result<Option<T>> {
    let Some(number) = value else { return Ok(None) };
    check(number).map(Some).map_err(|error| error.about(format!("`{key}: {number}`")))
}
