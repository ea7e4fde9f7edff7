use serde::Serialize;

use super::{Detail, Status};

/// One thing that `regen` or `check` has to say about a problem.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub level: Level,
    /// A word or two for people, such as "stale". Only `level` has an effect.
    pub label: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Shown only with `-v`.
    Quiet,
    Good,
    Note,
    Warning,
    /// Something could not be checked, so the problem is not known to be sound.
    Unchecked,
    Failed,
    Broken,
}

impl Finding {
    pub fn new(level: Level, label: &'static str, text: impl Into<String>) -> Self {
        Self { level, label, text: text.into(), detail: None }
    }

    pub fn note(text: impl Into<String>) -> Self {
        Self::new(Level::Note, "note", text)
    }

    pub fn unchecked(text: impl Into<String>) -> Self {
        Self::new(Level::Unchecked, "unchecked", text)
    }

    pub fn with(self, detail: Option<Box<Detail>>) -> Self {
        Self { detail, ..self }
    }

    pub fn status(&self) -> Status {
        match self.level {
            Level::Failed => Status::Failed,
            Level::Broken => Status::Broken,
            _ => Status::Passed,
        }
    }
}
