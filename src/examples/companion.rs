//! Competitive Companion's JSON, which cph keeps in its `.prob` files with a few more fields.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Examples;
use super::labelled::quote;
use crate::config::{CompareSettings, FileSettings, LimitSettings, ProblemSettings};
use crate::error::{Error, Result};
use crate::model::units::{self, MIB};
use crate::model::{Doubt, Example, NamedFiles};
use crate::{files, problem};

pub const LARGEST_JSON: u64 = 16 * MIB;

/// One problem. Of its fields, only the name and the tests are always there.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    tests: Vec<Test>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// Only cph has these two.
    src_path: Option<String>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Task {
    /// One or more: in an array, or one after another.
    pub fn all_in(json: &str) -> Result<Vec<Self>> {
        let tasks = if json.trim_start().starts_with('[') {
            serde_json::from_str(json)
        } else {
            serde_json::Deserializer::from_str(json).into_iter().collect::<Result<Vec<_>, _>>()
        };
        match tasks {
            Ok(tasks) if tasks.is_empty() => Err(Error::new("it is empty")),
            Ok(tasks) => Ok(tasks),
            Err(error) => Err(Error::new(format!("it is not a problem's JSON: {error}"))),
        }
    }

    pub fn into_examples(self) -> Result<Examples> {
        let name = quote(&self.name);
        if self.interactive == Some(true) {
            return Err(Error::new(format!("`{name}` is interactive, and needs an interactor")));
        }
        let settings = self.settings().map_err(|error| error.about(format!("`{name}`")))?;
        let (mut cases, mut notes) = (Vec::new(), Vec::new());
        for (index, Test { input, output }) in self.tests.into_iter().enumerate() {
            // In cph people add an input just to see what is printed.
            if self.src_path.is_some() && output.trim().is_empty() {
                notes.push(format!("test {} is left out, having no expected output", index + 1));
            } else {
                cases.push(Example { input, output });
            }
        }
        Ok(Examples { settings, cases, statement: None, notes })
    }

    fn settings(&self) -> Result<ProblemSettings> {
        let told = |limit: Option<f64>| limit.filter(|&limit| limit > 0.0);
        let time = told(self.time_limit).map(|ms| units::parse_time_limit(&format!("{ms}ms")));
        let memory =
            told(self.memory_limit).map(|mb| units::parse_memory_limit(&format!("{mb}MiB")));
        let limits = LimitSettings {
            time: time.transpose().map_err(|error| error.about("has a time limit that"))?,
            memory: memory.transpose().map_err(|error| error.about("has a memory limit that"))?,
            ..LimitSettings::default()
        };
        let url = self.url.clone().filter(|url| url.starts_with("http"));
        let site = url.as_deref().and_then(problem::site_of_url);
        // Baekjoon's problems go by their numbers.
        let number = url
            .as_deref()
            .filter(|_| site == Some("boj"))
            .and_then(|url| url.split_once("/problem/"));
        let has_checker = self.custom_checker_path.as_ref().is_some_and(|it| !it.trim().is_empty());
        Ok(ProblemSettings {
            title: Some(self.name.trim().to_owned()),
            aliases: number
                .and_then(|(_, it)| it.parse::<u32>().ok())
                .iter()
                .map(u32::to_string)
                .collect(),
            site: site.map(str::to_owned),
            url,
            limits,
            files: FileSettings { input: file_of(&self.input)?, output: file_of(&self.output)? },
            compare: CompareSettings {
                doubt: has_checker.then_some(Doubt::All),
                ..CompareSettings::default()
            },
            ..ProblemSettings::default()
        })
    }
}

fn file_of(stream: &Option<Stream>) -> Result<Option<String>> {
    let Some(stream) = stream.as_ref().filter(|it| it.kind == "file") else { return Ok(None) };
    let name = stream.file_name.as_deref().unwrap_or_default().trim();
    let plain = NamedFiles::plain_name(name)
        .map_err(|it| it.about(format!("uses `{}`, which", quote(name))));
    plain.map(Some)
}

/// `.<source name>_<hash>.prob`. The hash is of the path that the source once had, so a folder that
/// was moved has several, and cph uses the newest.
pub fn cph_file_of(solution: &Path, cph_folder: &Path) -> Option<PathBuf> {
    let composed = |path: &Path| files::name_of(path).nfc().collect::<String>();
    let start = format!(".{}_", composed(solution));
    let is_its = |path: &PathBuf| {
        let name = composed(path);
        let hash = name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.chars().all(|c| c.is_ascii_alphanumeric()))
    };
    files_in(cph_folder)
        .filter(is_its)
        .max_by_key(|path| (path.metadata().and_then(|file| file.modified()).ok(), path.clone()))
}

pub fn files_in(cph_folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(cph_folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
