//! A pattern of the language table.

use std::fmt;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::error::{Error, Result};

/// A regular expression that is compiled when it is first needed. An empty one matches nothing.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| Regex::new(&self.text).ok().filter(|_| !self.is_empty()))
            .as_ref()
    }

    pub(super) fn validate(&self) -> Result<()> {
        match Regex::new(&self.text) {
            Ok(_) => Ok(()),
            Err(flaw) => Err(Error::new(format!("has the bad pattern `{}`", self.text)).help(flaw)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// The groups that took part in each match.
    pub fn groups<'t>(&self, text: &'t str) -> impl Iterator<Item = Vec<&'t str>> {
        let matches = self.regex().into_iter().flat_map(move |regex| regex.captures_iter(text));
        matches.map(|found| found.iter().skip(1).flatten().map(|group| group.as_str()).collect())
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
