//! generated.lock: which cases `regen` made, so that it never touches one made by hand.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::Result;

use crate::model::advice;
use crate::{config, files};

const FILE: &str = "generated.lock";
const HEADING: &str =
    "# The cases that `judge regen` generated, with a digest of each input. Commit this file.\n";

/// Each case's name with a digest of its input.
#[derive(Default, PartialEq)]
pub struct Lock(pub BTreeSet<(String, String)>);

impl Lock {
    pub fn load(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = config::read_text(&path)?;
        let lines = text
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.starts_with('#') && !line.trim().is_empty());
        let entries = lines.map(|(index, line)| {
            let is_inside = |name: &str| {
                Path::new(name).components().all(|it| matches!(it, Component::Normal(_)))
            };
            let entry = line
                .trim_end()
                .split_once(' ')
                .filter(|(digest, name)| digest.len() == 32 && is_inside(name));
            let place = || {
                format!(
                    "{}:{}: this is not a digest and a case's name",
                    files::shown(&path),
                    index + 1
                )
            };
            entry
                .map(|(digest, name)| (name.to_owned(), digest.to_owned()))
                .ok_or_else(|| advice(place(), "delete the line"))
        });
        entries.collect::<Result<_>>().map(Self)
    }

    pub fn owns(&self, name: &str) -> bool {
        self.0
            .range((name.to_owned(), String::new())..)
            .next()
            .is_some_and(|(owned, _)| owned == name)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub fn save(&self, dir: &Path) -> Result<()> {
        if self.0.is_empty() {
            return files::remove(&dir.join(FILE));
        }
        let lines: String =
            self.0.iter().map(|(name, digest)| format!("{digest} {name}\n")).collect();
        files::replace(&dir.join(FILE), (HEADING.to_owned() + &lines).as_bytes())
    }
}
