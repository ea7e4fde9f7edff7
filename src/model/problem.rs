use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Limits, Signature, Verdict};

/// A problem, whichever layout it was read from. Programs are paths to a file or a folder.
#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub dir: PathBuf,
    pub layout: Layout,
    pub limits: Limits,
    /// Set when the time limit is still to be measured from the accepted solutions.
    pub time_rule: Option<TimeRule>,
    /// Whether slower languages get their extra time and memory.
    pub allowances: bool,
    /// The limits of the checker, interactor, generator and validators.
    pub tool_limits: Limits,
    pub judging: Judging,
    pub function: Option<Signature>,
    pub cases_dir: PathBuf,
    pub cases: Vec<Case>,
    /// The rules for a case that has no file yet.
    pub rules: Arc<CaseRules>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validators: Vec<PathBuf>,
    pub generated: Vec<GeneratedGroup>,
    pub stress: Option<StressPlan>,
    /// Text to put in place of `{{name}}` in the problem's own programs.
    pub constants: BTreeMap<String, String>,
    /// What the user should know about how it is graded.
    pub notes: Vec<String>,
    /// Outputs that have no input. Nothing is graded until they are gone, or `regen` mends them.
    pub strays: Vec<PathBuf>,
    /// Patterns of the cases that no report may show.
    pub hidden: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Our own layout, or a plain folder of cases.
    Native,
    /// A Kattis package, which is only ever read.
    Package { legacy: bool },
}

/// The time limit is the slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
}

#[derive(Clone, Debug)]
pub enum Judging {
    Compare,
    /// Every checker must accept.
    Checkers(Vec<External>),
    /// The interactor, and then any checker of the result file that it writes.
    Interactor(Vec<External>),
}

impl Judging {
    pub fn externals(&self) -> &[External] {
        match self {
            Self::Compare => &[],
            Self::Checkers(externals) | Self::Interactor(externals) => externals,
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Interactor(_))
    }
}

#[derive(Clone, Debug)]
pub struct External {
    pub path: PathBuf,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: Arc<str>,
    pub input: PathBuf,
    /// Where the expected output is, or belongs.
    pub answer: PathBuf,
    pub has_answer: bool,
    /// Ground truth: its answer is checked, and never overwritten.
    pub sample: bool,
    /// No report may show its data.
    pub hidden: bool,
    pub rules: Arc<CaseRules>,
}

/// What can differ between the test groups of one problem.
#[derive(Clone, Debug, Default)]
pub struct CaseRules {
    pub comparison: Comparison,
    pub program_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By validator name; the empty name stands for all of them.
    pub validator_args: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    /// Whether a byte order mark in the program's output counts as output.
    pub strict_bom: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Spaces at line ends and blank lines at the end do not count.
    #[default]
    Lines,
    /// Whitespace only separates tokens.
    Tokens,
    /// Every byte counts, and the case's files are not cleaned.
    Exact,
}

/// A number passes when it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn either(bound: f64) -> Self {
        Self { absolute: bound, relative: bound }
    }
}

#[derive(Clone, Debug)]
pub struct GeneratedGroup {
    pub group: String,
    pub args: Vec<String>,
    pub seeds: Vec<u64>,
}

impl GeneratedGroup {
    pub fn case_name(&self, seed: u64) -> String {
        format!("{}/{seed}", self.group)
    }
}

impl Problem {
    /// The names of the cases that are listed for generating, and that it does not have.
    pub fn ungenerated(&self) -> Vec<String> {
        let present: HashSet<_> = self.cases.iter().map(|case| &*case.name).collect();
        let groups = self.generated.iter();
        let listed = groups.flat_map(|it| it.seeds.iter().map(|&seed| it.case_name(seed)));
        listed.filter(|name| !present.contains(name.as_str())).collect()
    }
}

#[derive(Clone, Debug)]
pub struct StressPlan {
    pub args: Vec<String>,
    pub max_size: u64,
}

impl StressPlan {
    pub const USUAL_MAX_SIZE: u64 = 10;

    pub fn usual_args() -> Vec<String> {
        vec!["{seed}".to_owned(), "{size}".to_owned()]
    }
}

/// A program that comes with a problem, and what it is known to score.
#[derive(Clone, Debug)]
pub struct KnownSolution {
    pub path: PathBuf,
    /// Its path below the folder of solutions, such as `wrong_answer/greedy.rs`.
    pub name: String,
    pub expectations: Vec<Expectation>,
    /// Whether a derived time limit must leave room for it.
    pub bounds_time: bool,
}

#[derive(Clone, Debug)]
pub enum Expectation {
    /// The verdict of the whole submission is one of these.
    Overall(Vec<Verdict>),
    /// Each of `cases` gets a permitted verdict, and one of them a required one.
    Cases { cases: Vec<usize>, permitted: Vec<Verdict>, required: Vec<Verdict> },
}

impl KnownSolution {
    pub fn is_accepted(&self) -> bool {
        self.name.starts_with("accepted/")
    }
}

/// Whether the case of this name is ground truth.
pub fn is_sample(name: &str) -> bool {
    let starts = |text: &str| text.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("sample"));
    let is_folder =
        |part: &str| ["sample", "samples"].iter().any(|it| it.eq_ignore_ascii_case(part));
    starts(name) || name.rsplit('/').next().is_some_and(starts) || name.split('/').any(is_folder)
}
