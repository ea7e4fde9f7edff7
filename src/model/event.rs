//! The one ordered stream that every report is made from, and its saved form.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::result::is_default;
use super::{Isolation, LeftOut, Person, SetProblem, Skipped, Status, SubmissionResult};

#[derive(Debug)]
pub enum Event {
    /// Something that bears on how the results are to be read. Reports keep it, and `-q` shows it.
    Note(String),
    /// A choice that the judge made. It is shown, and not kept.
    ConsoleNote(String),
    /// A shortcoming of this machine. It is shown, and not kept.
    Warning(String),
    /// The cases of this many problems are about to be made. `Progress` counts them.
    Preparing {
        problems: usize,
    },
    /// What is about to be graded, in order.
    Planned {
        jobs: Vec<PlannedJob>,
        cases: usize,
    },
    /// This many more cases, or problems, are done.
    Progress(usize),
    /// Comes in the planned order, whatever the number of workers.
    Graded(SubmissionResult),
    Finished(Summary),
}

#[derive(Debug)]
pub struct PlannedJob {
    pub problem: String,
    pub path: String,
}

/// What there is to say about a run besides its results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// False for an interrupted run.
    pub complete: bool,
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// Whether `skipped` was kept out of the exit code.
    #[serde(default)]
    pub skip_unmatched: bool,
    /// Each of those that a note names some of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// Faults that belong to no one submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// Those of `Event::Note`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Isolation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardStamp>,
    #[serde(default)]
    pub elapsed_ms: f64,
    /// Everyone who is expected. A report writes them with their marks.
    #[serde(skip)]
    pub people: Vec<Person>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<SetProblem>,
    /// Whether marks were asked for, so that tables show them on problems without scores too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub with_marks: bool,
}

/// A whole run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub submissions: Vec<SubmissionResult>,
    pub summary: Summary,
}

impl Report {
    pub fn status(&self) -> Status {
        let summary = &self.summary;
        let planned =
            summary.shard.as_ref().map_or(self.submissions.len(), |stamp| stamp.submissions);
        let passed_over = !summary.skipped.is_empty() && !summary.skip_unmatched;
        if !summary.complete || !summary.errors.is_empty() || passed_over || planned == 0 {
            return Status::Broken;
        }
        self.submissions.iter().map(SubmissionResult::status).max().unwrap_or(Status::Passed)
    }
}

/// Share `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// What a shard records so that a merge can tell that nothing is lost or foreign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardStamp {
    #[serde(flatten)]
    pub shard: Shard,
    /// The number of submissions in the whole run.
    pub submissions: usize,
    /// Where each of this shard's submissions stands in the whole run.
    pub positions: Vec<usize>,
    /// A digest of the submissions, cases and settings of the whole run.
    pub inputs: String,
    /// A digest of the cases that this shard made, for each problem that has none of its own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub made_cases: BTreeMap<String, String>,
}

impl Shard {
    /// How many of a run's submissions are this shard's.
    pub fn share_of(self, submissions: usize) -> usize {
        submissions.saturating_sub(self.index.saturating_sub(1)).div_ceil(self.count.max(1))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.trim().parse(), count.trim().parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N with K from 1 to N, such as 2/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
