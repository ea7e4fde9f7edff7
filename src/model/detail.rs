//! What is shown of a failed case. These types are part of the JSON report too.

use serde::{Deserialize, Serialize};

use super::result::is_default;

/// What a person needs to see to fix a failed case. Every part is bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub input: Preview,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// The start of the output, when a checker judged it and there is no diff.
    #[serde(skip_serializing_if = "is_default")]
    pub output: Preview,
    /// The report of a crash on standard error, or else the end of that.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The end of what a function printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub debug: String,
    /// The end of an interactive run: `>` from the program, `<` from the interactor.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub conversation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Box<Diagnostic>>,
    /// Whether `crash` is what a second run found, as a debug build.
    #[serde(skip_serializing_if = "is_default")]
    pub crash_from_debug_build: bool,
    /// Whether a signal or a full stack ended it, and nothing says where.
    #[serde(skip_serializing_if = "is_default")]
    pub crash_without_line: bool,
    /// The compiler's that predict a failure, and the stray indices that a debug build went on with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

/// What a compiler or a runtime says of one of the user's lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub file: String,
    pub line: usize,
    /// The text of that line.
    pub code: String,
}

/// The start of a text that is `bytes` long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub text: String,
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub got_line: Option<u64>,
    pub text: String,
    /// The byte range of `text` that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emphasis: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    Expected,
    Got,
    /// A remark about the diff, such as that more differences follow.
    Note,
}

impl Detail {
    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        let texts = [&self.input.text, &self.output.text, &self.stderr, &self.debug];
        let diff = self.diff.iter().map(|line| size_of::<DiffLine>() + line.text.len());
        let texts = texts.into_iter().chain([&self.conversation]);
        let diagnostics = self.crash.as_deref().into_iter().chain(&self.warnings);
        let diagnostics = diagnostics.flat_map(|it| [&it.message, &it.file, &it.code]);
        size_of::<Self>() + texts.chain(diagnostics).map(String::len).chain(diff).sum::<usize>()
    }
}

impl DiffLine {
    /// The text before, in and after the emphasis.
    pub fn parts(&self) -> [&str; 3] {
        let split = |(start, end)| {
            Some([self.text.get(..start)?, self.text.get(start..end)?, self.text.get(end..)?])
        };
        self.emphasis.and_then(split).unwrap_or([&self.text, "", ""])
    }
}
