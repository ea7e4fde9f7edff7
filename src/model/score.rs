//! What a submission scored. These types are part of the JSON report too.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Verdict;
use super::result::is_default;
use super::units::show_points;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// `None` after a judge error.
    #[serde(rename = "score")]
    pub points: Option<f64>,
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lower_is_better: bool,
    pub subtasks: Vec<SubtaskResult>,
    /// What a package's grader made of the whole, which may accept it though cases failed.
    #[serde(skip)]
    pub graded_as: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubtaskResult {
    pub name: String,
    #[serde(rename = "score")]
    pub points: f64,
    pub max_score: Option<f64>,
    pub verdict: Verdict,
    /// The case that its verdict is from, if that is a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<Arc<str>>,
    /// The group that it needs, if that was not passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs: Option<String>,
}

impl Score {
    /// Such as "25/100 points".
    pub fn in_words(&self) -> String {
        match self.points {
            Some(1.0) if self.max_score.is_none() => "1 point".to_owned(),
            Some(points) => format!("{} points", out_of(points, self.max_score)),
            None => "no score".to_owned(),
        }
    }
}

impl SubtaskResult {
    /// Such as "25/40".
    pub fn fraction(&self) -> String {
        out_of(self.points, self.max_score)
    }

    /// Whether no case of it was rejected or left out.
    pub fn is_won(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::PartlyAccepted)
    }
}

/// Such as "25/40", or "25" if there is no maximum.
pub fn out_of(points: f64, max_score: Option<f64>) -> String {
    match max_score {
        Some(max_score) => format!("{}/{}", show_points(points), show_points(max_score)),
        None => show_points(points),
    }
}
