//! problem.xml, as it is written. What does not bear on verdicts is passed over.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::{config, files};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Descriptor {
    #[serde(rename = "@short-name")]
    pub short_name: Option<String>,
    pub names: List<Name>,
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

/// An element whose children are all of one kind.
#[derive(Deserialize)]
pub struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize)]
pub struct Name {
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: String,
    #[serde(rename = "@output-file")]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    pub points_are_percent: bool,
    pub testset: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: String,
    /// In milliseconds.
    pub time_limit: Option<u64>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub output_path_pattern: String,
    pub answer_path_pattern: String,
    pub tests: List<Test>,
    pub groups: List<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Test {
    #[serde(rename = "@sample")]
    pub sample: bool,
    /// A generator's name, and its arguments.
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// The file that the generator writes it to.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    /// These two are for a test of the checker or a validator.
    #[serde(rename = "@testset")]
    pub testset: Option<String>,
    #[serde(rename = "@verdict")]
    pub verdict: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy")]
    pub points_policy: Option<String>,
    pub dependencies: List<Dependency>,
}

#[derive(Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: List<Resource>,
    pub executables: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    /// Such as `cpp.*;java.*`.
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
    /// The kinds of program that it is built with.
    pub assets: List<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    /// Older packages have this one alone.
    pub validator: Option<Program>,
    pub validators: List<Program>,
    pub solutions: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Program {
    /// A checker's protocol.
    #[serde(rename = "@type")]
    pub kind: Option<String>,
    /// A solution's verdict.
    #[serde(rename = "@tag")]
    pub tag: String,
    pub source: Source,
    pub extra_tags: List<ExtraTag>,
    /// The tests of a checker or a validator.
    pub testset: Option<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    #[serde(rename = "@path")]
    pub path: String,
    /// Such as `cpp.g++17`.
    #[serde(rename = "@type")]
    pub language: String,
}

#[derive(Deserialize)]
pub struct ExtraTag {
    #[serde(rename = "@tag")]
    pub tag: String,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@testset")]
    pub testset: Option<String>,
}

impl Descriptor {
    pub fn read(file: &Path) -> Result<Self> {
        quick_xml::de::from_str(&config::read_text(file)?).map_err(|error| {
            Error::new(format!("it is not as Polygon writes it: {error}"))
                .at(files::shown(file))
                .help("download the package again")
        })
    }

    pub fn validators(&self) -> impl Iterator<Item = &Program> {
        self.assets.validator.iter().chain(&self.assets.validators.items)
    }
}
