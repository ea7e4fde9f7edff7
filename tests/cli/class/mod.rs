//! From a teacher's download to the marks.

mod downloads;
mod feedback;
mod gradescope;
mod marks;
mod repositories;
mod rosters;

use crate::support::{Outcome, SUM, Workspace, sum};
use crate::zips::zip_of;

pub const WRONG: &str = "#!/bin/sh\necho 0\n";
pub const SEVEN: &str = "#!/bin/sh\necho 7\n";

/// The problems `seven` and `sum`.
pub fn two_problems() -> Workspace {
    sum().file("problems/seven/cases/1.in", "").file("problems/seven/cases/1.out", "7\n")
}

/// Ann solves both, late. Bob fails one, and Cy hands in a document for one.
pub fn canvas_download() -> Workspace {
    let files = [
        ("leeann_LATE_101_9001_sum-2.sh", SUM),
        ("leeann_LATE_101_9002_seven.sh", SEVEN),
        ("raybob_102_9003_sum.sh", WRONG),
        ("foxcy_103_9004_sum.pdf", "?"),
    ];
    two_problems().file("download.zip", zip_of("", &files))
}

pub const CANVAS_ROSTER: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (55),Sum (56),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
\"Ray, Bob\",102,0042,bray,A,,,
\"Lee, Ann\",101,0041,alee,A,,,
\"Fox, Cy\",103,0043,cfox,B,,,
\"Orr, Di\",104,0044,dorr,B,,,
";

impl Workspace {
    /// The rows of a CSV file, with `|` between their cells.
    #[track_caller]
    pub fn rows_of(&self, file: &str) -> Vec<String> {
        let text = self.read(file);
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.records().map(|row| Vec::from_iter(&row.unwrap()).join("|")).collect()
    }
}

impl Outcome {
    /// Each person's name and the states of their marks, such as "ann: passed not_handed_in".
    #[track_caller]
    pub fn has_people(self, wanted: &[&str]) -> Self {
        let words = |person: &serde_json::Value| {
            let marks = person["marks"].as_array().unwrap().iter();
            let states: Vec<_> = marks.map(|mark| mark["state"].as_str().unwrap()).collect();
            format!("{}: {}", person["name"].as_str().unwrap(), states.join(" "))
        };
        let people: Vec<_> = self.json()["people"].as_array().unwrap().iter().map(words).collect();
        assert_eq!(people, wanted, "{self}");
        self
    }
}
