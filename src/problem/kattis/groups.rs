//! A package's test data as the tree of folders that its scores are made from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::config::{self, Constants};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Case, Scoring, Worth};

/// Deeper groups are taken for a mistake.
const DEEPEST: usize = 32;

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

    pub fn blame(&self, error: Error) -> Error {
        error.at(files::shown(&self.settings_file().unwrap_or_else(|| self.dir.clone())))
    }
}
