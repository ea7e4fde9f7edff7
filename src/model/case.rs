//! Test cases, their groups, and how their outputs are compared.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{TrackedFile, Worth};
use crate::error::Error;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: Arc<str>,
    pub input: Data,
    /// More input, which a program finds in its working folder.
    pub files: Vec<CaseFile>,
    /// The expected output.
    pub answer: Option<Data>,
    /// Where the expected output is saved, or would be. `None` for a case that is not saved.
    pub answer_path: Option<PathBuf>,
    /// The reference that wrote the answer, where that may be wrong.
    pub reference: Option<Arc<str>>,
    /// Ground truth: its answer is checked, and never overwritten.
    pub sample: bool,
    /// No report may show its data.
    pub hidden: bool,
    pub rules: Arc<CaseRules>,
}

impl Case {
    /// A case with no answer yet.
    pub fn new(name: &str, input: Data, rules: &Arc<CaseRules>) -> Self {
        Self {
            name: name.into(),
            input,
            files: Vec::new(),
            answer: None,
            answer_path: None,
            reference: None,
            sample: false,
            hidden: false,
            rules: Arc::clone(rules),
        }
    }

    /// The case with its answer in the file at `path`, which need not exist yet.
    pub fn with_answer_at(self, path: PathBuf, exists: bool) -> Self {
        Self { answer: exists.then(|| Data::file(path.clone())), answer_path: Some(path), ..self }
    }

    /// Its input, its files and its answer.
    pub fn all_data(&self) -> impl Iterator<Item = &Data> {
        [&self.input]
            .into_iter()
            .chain(self.files.iter().map(|file| &file.data))
            .chain(&self.answer)
    }

    /// An error that came of working on this case, as it may be shown.
    pub fn conceal(&self, error: Error) -> Error {
        if self.hidden { error.without_quotes() } else { error }
    }

    /// Where the expected output belongs, if the case lacks it.
    pub fn missing_answer(&self) -> Option<&Path> {
        self.answer_path.as_deref().filter(|_| self.answer.is_none())
    }
}

#[derive(Clone, Debug)]
pub struct CaseFile {
    /// A relative path.
    pub name: PathBuf,
    pub data: Data,
}

/// A case that tests the problem's own programs, and no solution.
#[derive(Clone, Debug)]
pub struct SelfTest {
    pub case: Case,
    /// For the checker. Without one, the input is for the validators.
    pub output: Option<Data>,
    /// Whether they must accept it, or else refuse it.
    pub is_valid: bool,
}

/// A case as a statement gives it.
#[derive(Clone, Debug)]
pub struct Example {
    pub input: String,
    pub output: String,
}

/// An input or an output. `files` has the methods that read it.
#[derive(Clone, Debug)]
pub enum Data {
    File(Arc<TrackedFile>),
    Bytes(Arc<[u8]>),
}

impl Data {
    pub fn file(path: PathBuf) -> Self {
        Self::File(Arc::new(TrackedFile::new(path)))
    }
}

/// Cases that can be named together, as by `--case` or `hidden`. A case may be in several.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub cases: Vec<Arc<str>>,
}

/// What can differ from one case of a problem to the next.
#[derive(Clone, Debug)]
pub struct CaseRules {
    pub comparison: Comparison,
    /// Whether its files are read as if saved in UTF-8, with LF line ends and a final newline.
    pub clean: bool,
    pub program_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By validator name; the empty name stands for all of them.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// Each subtask that it is in, with the arguments by which a validator checks it for that.
    pub subtask_args: Vec<(String, Vec<String>)>,
    pub worth: Worth,
}

impl CaseRules {
    pub fn comparing(comparison: Comparison) -> Self {
        Self {
            comparison,
            clean: comparison.spacing != Spacing::Exact,
            program_args: Vec::new(),
            checker_args: Vec::new(),
            validator_args: BTreeMap::new(),
            subtask_args: Vec::new(),
            worth: Worth::Unscored,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    /// Whether a byte order mark in the program's output counts as output.
    pub strict_bom: bool,
    pub tolerance: Option<Tolerance>,
    pub order: Order,
    pub doubt: Option<Doubt>,
}

/// The order of the items of a returned array, or of the lines of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    #[default]
    Fixed,
    Any,
    /// Any, and any inside each item too.
    Nested,
}

/// Which outputs may be right though they differ from the answer. They get no verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// Those that hold the same in another order.
    Reordered,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Spaces at line ends and blank lines at the end do not count.
    #[default]
    Lines,
    /// As `Lines`, and a space and a line break count as the same.
    Spaces,
    /// Whitespace only separates tokens.
    Tokens,
    /// Every byte counts.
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

/// Whether the case of this name is ground truth.
pub fn is_sample(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let file = name.rsplit('/').next().unwrap_or_default();
    name.starts_with("sample")
        || file.starts_with("sample")
        || name.split('/').any(|folder| folder == "sample" || folder == "samples")
}
