//! The keys of judge.toml and problem.toml.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::Language;
use super::library::LibrarySettings;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{
    Doubt, Limits, NamedFiles, Order, Protocol, RunnerChoice, Sharing, Signature, Spacing,
    StressInputs, is_sample, units,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorkspaceSettings {
    pub runner: RunnerChoice,
    pub limits: LimitSettings,
    pub build: LimitSettings,
    pub compare: CompareSettings,
    pub languages: BTreeMap<String, Language>,
    pub library: Vec<LibrarySettings>,
    #[serde(deserialize_with = "words")]
    pub starter: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemSettings {
    pub title: Option<String>,
    pub site: Option<String>,
    pub url: Option<String>,
    #[serde(deserialize_with = "words")]
    pub aliases: Vec<String>,
    #[serde(deserialize_with = "words")]
    pub hidden: Vec<String>,
    pub limits: LimitSettings,
    pub tools: LimitSettings,
    pub compare: CompareSettings,
    pub function: Option<Signature>,
    pub files: FileSettings,
    pub generate: Vec<GenerateSettings>,
    pub stress: Option<StressSettings>,
    #[serde(deserialize_with = "some_points")]
    pub points: Option<f64>,
    pub scoring: Option<Sharing>,
    pub subtask: Vec<SubtaskSettings>,
}

impl ProblemSettings {
    pub fn title_and_aliases(&self) -> Vec<String> {
        self.title.iter().chain(&self.aliases).cloned().collect()
    }

    /// The first of its keys that says how to judge, which a package says for itself.
    pub fn way_to_judge(&self) -> Option<&'static str> {
        let keys = [
            ("[compare]", self.compare != CompareSettings::default()),
            ("[function]", self.function.is_some()),
            ("[[generate]]", !self.generate.is_empty()),
            ("[[subtask]]", !self.subtask.is_empty()),
            ("`points`", self.points.is_some()),
            ("`scoring`", self.scoring.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskSettings {
    #[serde(deserialize_with = "word")]
    pub name: String,
    #[serde(deserialize_with = "points")]
    pub points: f64,
    #[serde(deserialize_with = "words")]
    pub cases: Vec<String>,
    pub scoring: Option<Sharing>,
    #[serde(default, deserialize_with = "words")]
    pub needs: Vec<String>,
    #[serde(default, deserialize_with = "words")]
    pub validator_args: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateSettings {
    #[serde(deserialize_with = "group")]
    pub group: String,
    pub generator: Option<String>,
    #[serde(default = "seed_alone", deserialize_with = "words")]
    pub args: Vec<String>,
    pub seeds: Vec<u64>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StressSettings {
    #[serde(default, deserialize_with = "words")]
    pub generators: Vec<String>,
    #[serde(default = "seed_and_size", deserialize_with = "words")]
    pub args: Vec<String>,
    #[serde(default, deserialize_with = "count")]
    pub max_size: Option<u64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitSettings {
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    #[serde(deserialize_with = "memory")]
    pub memory: Option<u64>,
    #[serde(deserialize_with = "size")]
    pub output: Option<u64>,
    #[serde(deserialize_with = "count")]
    pub processes: Option<u64>,
    #[serde(deserialize_with = "size")]
    pub scratch: Option<u64>,
    #[serde(deserialize_with = "count")]
    pub open_files: Option<u64>,
    pub allowances: Option<bool>,
}

impl LimitSettings {
    pub fn apply(&self, base: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(base.time),
            memory: self.memory.unwrap_or(base.memory),
            output: self.output.unwrap_or(base.output),
            processes: self.processes.unwrap_or(base.processes),
            scratch: self.scratch.unwrap_or(base.scratch),
            open_files: self.open_files.unwrap_or(base.open_files),
        }
    }
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareSettings {
    pub mode: Option<Spacing>,
    #[serde(deserialize_with = "tolerance")]
    pub tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    #[serde(deserialize_with = "order")]
    pub any_order: Option<Order>,
    #[serde(rename = "needs_checker", deserialize_with = "doubt")]
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileSettings {
    #[serde(deserialize_with = "file_name")]
    pub input: Option<String>,
    #[serde(deserialize_with = "file_name")]
    pub output: Option<String>,
}

impl FileSettings {
    pub fn apply(&self, base: NamedFiles) -> NamedFiles {
        NamedFiles {
            input: self.input.clone().or(base.input),
            output: self.output.clone().or(base.output),
        }
    }
}

impl CompareSettings {
    /// Checks that the keys agree, and makes paths relative to the `file` that they came from.
    pub fn located(mut self, file: &Path) -> Result<Self> {
        let refuse =
            |cause: &str, fix: &str| Err(Error::new(cause).at(files::shown(file)).help(fix));
        if self.checker.is_some()
            && self.interactor.is_some()
            && self.protocol == Some(Protocol::Kattis)
        {
            return refuse(
                "it has both a checker and an interactor",
                "a Kattis interactor gives the verdict itself: keep one",
            );
        }
        if self.tolerance.is_some() && self.mode == Some(Spacing::Exact) {
            return refuse("a tolerance cannot go with `mode = \"exact\"`", "remove one of them");
        }
        for program in [&mut self.checker, &mut self.interactor].into_iter().flatten() {
            *program = files::absolute(&file.with_file_name(&*program));
            if !program.exists() {
                let cause = format!("{} does not exist", files::shown(program));
                return refuse(&cause, "give its path from the folder of this file");
            }
        }
        Ok(self)
    }
}

/// Takes a bare number too, so that the error can say that it has no unit.
pub(super) fn with_unit<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T>,
) -> Result<T, D::Error> {
    parse(&scalar(toml::Value::deserialize(deserializer)?).unwrap_or_default())
        .map_err(D::Error::custom)
}

fn scalar(value: toml::Value) -> Option<String> {
    match value {
        toml::Value::String(text) => Some(text),
        toml::Value::Integer(number) => Some(number.to_string()),
        toml::Value::Float(number) => Some(number.to_string()),
        _ => None,
    }
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    with_unit(deserializer, units::parse_time_limit).map(Some)
}

fn memory<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    with_unit(deserializer, units::parse_memory_limit).map(Some)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    with_unit(deserializer, units::parse_size_limit).map(Some)
}

fn tolerance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    with_unit(deserializer, |text| units::check_tolerance(text.trim().parse().unwrap_or(f64::NAN)))
        .map(Some)
}

fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    with_unit(deserializer, |text| units::check_points(text.trim().parse().unwrap_or(f64::NAN)))
}

fn some_points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    points(deserializer).map(Some)
}

fn word<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    with_unit(deserializer, |text| match text.trim() {
        "" => Err(Error::new("is no name").help("write one such as \"small\"")),
        name => Ok(name.to_owned()),
    })
}

fn order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Order>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::Boolean(false) => Ok(Some(Order::Fixed)),
        toml::Value::Boolean(true) => Ok(Some(Order::Any)),
        toml::Value::String(word) if word == "nested" => Ok(Some(Order::Nested)),
        _ => {
            Err(D::Error::custom(Error::new("is unknown").help("write true, false or \"nested\"")))
        }
    }
}

fn doubt<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Doubt>, D::Error> {
    Ok(bool::deserialize(deserializer)?.then_some(Doubt::All))
}

fn file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    with_unit(deserializer, NamedFiles::plain_name).map(Some)
}

fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    with_unit(deserializer, |text| match text.parse() {
        Ok(number @ 1..=1_000_000_000) => Ok(Some(number)),
        _ => Err(Error::new("is out of range").help("write a whole number from 1 to 1000000000")),
    })
}

/// A list whose items may be numbers, as a problem's number often is.
pub(super) fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let words = Vec::<toml::Value>::deserialize(deserializer)?
        .into_iter()
        .map(scalar)
        .collect::<Option<_>>();
    words.ok_or_else(|| {
        let error = Error::new("holds something that is not a word");
        D::Error::custom(error.help("write a list such as [\"a\", \"b\"]"))
    })
}

fn seed_and_size() -> Vec<String> {
    StressInputs::default().args
}

fn seed_alone() -> Vec<String> {
    vec!["{seed}".to_owned()]
}

fn group<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    with_unit(deserializer, |name| {
        let is_plain = |part| matches!(part, Component::Normal(name) if !files::is_litter(&name.to_string_lossy()));
        if name.is_empty() || !Path::new(name).components().all(is_plain) {
            return Err(
                Error::new("is not a folder under cases/").help("write a name such as \"random\"")
            );
        }
        if is_sample(&format!("{name}/1")) {
            return Err(Error::new("would make samples, which are ground truth")
                .help("choose another name"));
        }
        Ok(files::slashed(&Path::new(name).components().collect::<PathBuf>()))
    })
}
