//! A package's test data as the tree of folders that its scores are made from.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::metadata::Package;
use crate::config::{self, Constants};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Case, Scoring, Worth};

/// Deeper groups are taken for a mistake.
const DEEPEST: usize = 32;

const LEGACY_SCORE_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const SCORE_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const POINTS_KEYS: [&str; 2] = ["accept_score", "max_score"];
const OTHER_KEYS: [&str; 10] = [
    "args",
    "input_validator_args",
    "input_validator_flags",
    "output_validator_args",
    "output_validator_flags",
    "static_validation_score",
    "static_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
];

pub struct TestGroup {
    /// Its path below data/, which is itself `data`.
    pub name: String,
    dir: PathBuf,
    pub items: Vec<Item>,
}

pub enum Item {
    Case(Arc<str>),
    Group(TestGroup),
}

/// A package's scoring, and what a checker may give for each of its cases.
#[derive(Default)]
pub struct Scores {
    pub scoring: Scoring,
    pub worths: HashMap<Arc<str>, Worth>,
    pub notes: Vec<String>,
}

impl TestGroup {
    /// `cases` are in the format's order.
    pub fn root(data_dir: &Path, cases: &[Case]) -> Result<Self> {
        let mut root =
            Self { name: "data".to_owned(), dir: data_dir.to_owned(), items: Vec::new() };
        for case in cases {
            if case.name.matches('/').count() > DEEPEST {
                let cause = format!("its groups nest more than {DEEPEST} deep");
                return Err(Error::new(cause).at(files::shown(data_dir)));
            }
            let mut group = &mut root;
            for (slash, _) in case.name.match_indices('/') {
                group = group.last_group_called(&case.name[..slash], data_dir);
            }
            group.items.push(Item::Case(Arc::clone(&case.name)));
        }
        Ok(root)
    }

    fn last_group_called(&mut self, name: &str, data_dir: &Path) -> &mut Self {
        if !matches!(self.items.last(), Some(Item::Group(last)) if last.name == name) {
            let (name, dir) = (name.to_owned(), data_dir.join(name));
            self.items.push(Item::Group(Self { name, dir, items: Vec::new() }));
        }
        match self.items.last_mut() {
            Some(Item::Group(last)) => last,
            _ => unreachable!("the group has just been added"),
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Group(group) => Some(group),
            Item::Case(_) => None,
        })
    }

    /// Its own and those of the groups in it.
    pub fn cases(&self) -> Vec<Arc<str>> {
        let cases = self.items.iter().flat_map(|item| match item {
            Item::Case(name) => vec![Arc::clone(name)],
            Item::Group(group) => group.cases(),
        });
        cases.collect()
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        let files = ["test_group.yaml", "testdata.yaml"].map(|name| self.dir.join(name));
        files.into_iter().find(|file| file.exists())
    }

    /// What its own file says.
    pub fn settings<T: DeserializeOwned + Default>(&self, constants: &Constants) -> Result<T> {
        match self.settings_file() {
            Some(file) => config::read_yaml_with(&file, constants),
            None => Ok(T::default()),
        }
    }

    /// A key that has no effect, here or in a group below, may be why a score is not as it was meant.
    pub fn notes_on_keys(&self, package: &Package) -> Vec<String> {
        let settings: BTreeMap<String, IgnoredAny> =
            self.settings(&package.constants).unwrap_or_default();
        let of_scores: &[&str] = if package.legacy { &LEGACY_SCORE_KEYS } else { &SCORE_KEYS };
        let why_unused = |key: &str| match (of_scores.contains(&key), package.has_scores()) {
            (true, false) if POINTS_KEYS.contains(&key) => {
                Some("problem.yaml lacks `type: scoring`")
            }
            (true, true) if !package.legacy && !self.name.starts_with("secret") => {
                Some("only secret and its groups have scores")
            }
            (false, true) if !OTHER_KEYS.contains(&key) => {
                Some("this version of the format has no such key")
            }
            _ => None,
        };
        let note = |key: &String| {
            let (why, file) = (why_unused(key)?, files::shown(&self.settings_file()?));
            Some(format!("`{key}` in {file} has no effect, as {why}"))
        };
        let below = self.groups().flat_map(|group| group.notes_on_keys(package));
        settings.keys().filter_map(note).chain(below).collect()
    }

    pub fn blame(&self, error: Error) -> Error {
        error.at(files::shown(&self.settings_file().unwrap_or_else(|| self.dir.clone())))
    }
}
