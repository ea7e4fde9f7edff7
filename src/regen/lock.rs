//! generated.lock: which cases `regen` made, so that it never touches one made by hand.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use crate::error::{Error, Result};
use crate::{config, files};

const FILE: &str = "generated.lock";
const HEADING: &str =
    "# The cases that `judge regen` generated, with a digest of each input. Commit this file.\n";

/// Each case's name with the digest of its input. After an interrupted `regen`, a case has two.
#[derive(Clone, Default, PartialEq)]
pub struct Lock(BTreeMap<String, BTreeSet<String>>);

impl Lock {
    pub fn load(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        let mut lock = Self::default();
        if !path.exists() {
            return Ok(lock);
        }
        for (index, line) in config::read_text(&path)?.lines().enumerate() {
            if line.starts_with('#') || line.trim().is_empty() {
                continue;
            }
            match line.trim_end().split_once(' ') {
                Some((digest, name)) if digest.len() == 32 && stays_inside(name) => {
                    lock.add(name, digest)
                }
                _ => {
                    return Err(Error::new("this is not a digest and a case's name")
                        .at(format!("{}:{}", files::shown(&path), index + 1))
                        .help("delete the line"));
                }
            }
        }
        Ok(lock)
    }

    pub fn add(&mut self, name: &str, digest: &str) {
        self.0.entry(name.to_owned()).or_default().insert(digest.to_owned());
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn owns(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether the case's input is still the one that was generated.
    pub fn has_digest(&self, name: &str, digest: &str) -> bool {
        self.0.get(name).is_some_and(|digests| digests.contains(digest))
    }

    pub fn union(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (name, digest) in other.entries() {
            both.add(name, digest);
        }
        both
    }

    pub fn save(&self, dir: &Path) -> Result<()> {
        if self.0.is_empty() {
            return files::remove(&dir.join(FILE));
        }
        let lines: String =
            self.entries().map(|(name, digest)| format!("{digest} {name}\n")).collect();
        files::replace(&dir.join(FILE), (HEADING.to_owned() + &lines).as_bytes())
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().flat_map(|(name, digests)| digests.iter().map(move |digest| (name, digest)))
    }
}

/// `regen` removes the files of these names, so none may lead out of the folder of cases.
fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}
