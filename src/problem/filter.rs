//! Selects cases by patterns, as `--case` and `hidden` do.

use std::collections::HashSet;
use std::sync::Arc;

use globset::{Glob, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::model::Problem;

/// A pattern is the name of a case or of a group, or a glob of such names.
pub struct CaseFilter {
    patterns: Vec<CasePattern>,
    names_subtasks: bool,
}

struct CasePattern {
    text: String,
    glob: Option<GlobSet>,
}

impl CaseFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let patterns = patterns.iter().map(|text| CasePattern::new(text)).collect::<Result<_>>()?;
        Ok(Self { patterns, names_subtasks: false })
    }

    /// For `--case`, which takes a subtask's name too.
    pub fn with_subtasks(self) -> Self {
        Self { names_subtasks: true, ..self }
    }

    /// The names of the selected cases. Without patterns, that is all of them.
    pub fn select(&self, problem: &Problem) -> HashSet<Arc<str>> {
        self.cases_matching(problem, |name| self.is_empty() || self.matches(name))
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether a pattern names this case or a folder above it. The case need not exist yet.
    pub fn names(&self, case: &str) -> bool {
        let mut names = case.match_indices('/').map(|(slash, _)| &case[..slash]).chain([case]);
        names.any(|name| self.matches(name))
    }

    /// The first pattern that selects no case of any of `problems`, and so is likely a slip.
    pub fn first_unused(&self, problems: &[&Problem]) -> Option<&str> {
        let is_unused = |pattern: &&CasePattern| {
            let matches = |name: &str| pattern.matches(name);
            problems.iter().all(|problem| self.cases_matching(problem, matches).is_empty())
        };
        self.patterns.iter().find(is_unused).map(|pattern| pattern.text.as_str())
    }

    fn matches(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(name))
    }

    fn cases_matching(
        &self,
        problem: &Problem,
        matches: impl Fn(&str) -> bool,
    ) -> HashSet<Arc<str>> {
        let mut cases = problem.cases_matching(&matches);
        if let Some(scoring) = problem.scoring.as_ref().filter(|_| self.names_subtasks) {
            let subtasks = scoring.subtasks().filter(|subtask| matches(&subtask.name));
            cases.extend(subtasks.flat_map(|subtask| scoring.cases_in(subtask)).cloned());
        }
        cases
    }
}

impl CasePattern {
    fn new(text: &str) -> Result<Self> {
        // As the names of cases are.
        let text = &text.nfc().collect::<String>();
        let mut pattern = Self { text: text.to_owned(), glob: None };
        if text.contains(['*', '?', '[', '{']) {
            let glob = Glob::new(text).map_err(|error| {
                Error::new(format!("`{text}` is not a pattern of case names: {}", error.kind()))
            })?;
            pattern.glob = Some(GlobSet::builder().add(glob).build()?);
        }
        Ok(pattern)
    }

    fn matches(&self, name: &str) -> bool {
        self.text.trim_end_matches('/') == name
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}
