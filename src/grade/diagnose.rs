//! Looks for the cause of a failure in the program's source, standard error and usage.

use super::failure::Failure;
use super::hint::Hint;
use crate::files;
use crate::language::{Calling, Program};
use crate::model::{NamedFiles, Verdict};
use crate::process::{Ending, Exceeded, Usage};
use crate::text::{self, contains_any};

const SOURCE_READ: u64 = 256 * 1024;

// What runtimes print.
const DENIED: [&str; 5] =
    ["Permission denied", "Operation not permitted", "EACCES", "EPERM", "AccessDenied"];
const NOT_FOUND: [&str; 5] =
    ["FileNotFound", "NoSuchFile", "ENOENT", "No such file or directory", "no such file"];
const TOO_DEEP: [&str; 4] =
    ["StackOverflowError", "Maximum call stack", "overflowed its stack", "stack overflow"];

// What sources hold.
const OPENS: [&str; 5] = ["freopen", "ifstream", "ofstream", "fopen", "os.Open("];
const FOR_WRITING: [&str; 3] = ["\"w", "'w'", "ofstream"];
const FILE_NAMES: [&str; 4] = [".txt\"", ".in\"", ".inp\"", "\"input\""];
const INPUT_ENDINGS: [&str; 3] = [".in", ".inp", ".txt"];
const OUTPUT_ENDINGS: [&str; 2] = [".out", ".txt"];
const REACHES_OUT: [&str; 8] =
    ["socket(", "tmpnam(", "\"/tmp/", "\"/home/", "\"/root/", "\"/etc/", "\"/var/", "open(\"../"];

pub struct Evidence<'a> {
    failure: &'a Failure,
    program: &'a Program,
    files: &'a NamedFiles,
    usage: &'a Usage,
    stderr: &'a str,
    /// The lines of the main file, less their comments.
    code: Vec<String>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        failure: &'a Failure,
        program: &'a Program,
        files: &'a NamedFiles,
        usage: &'a Usage,
        stderr: &'a str,
    ) -> Self {
        let code = if program.is_native { Vec::new() } else { code_lines(program) };
        Self { failure, program, files, usage, stderr, code }
    }

    pub fn was_likely_denied(&self) -> bool {
        let mut printed_lines =
            self.failure.detail.diff.iter().filter(|line| line.got_line.is_some());
        let failed_in_silence =
            self.stderr.is_empty() && self.printed_nothing() && self.usage.exceeded.is_none();
        self.says(&DENIED)
            || printed_lines.any(|line| contains_any(&line.text, &DENIED))
            || (failed_in_silence && self.uses(&REACHES_OUT))
    }

    /// What the run shows comes before the hint that its output gave.
    pub fn hint(&self) -> Option<Hint> {
        self.about_input_file()
            .or_else(|| self.about_output_file())
            .or_else(|| self.about_modules())
            .or_else(|| self.about_recursion())
            .or_else(|| self.about_ending())
            .or_else(|| self.about_function())
            .or_else(|| self.failure.hint.clone())
            .or_else(|| self.was_sleeping().then_some(Hint::Sleeping))
    }

    fn about_input_file(&self) -> Option<Hint> {
        let missed_input = self.says(&NOT_FOUND)
            && (self.uses(&FILE_NAMES) || self.says(&["input", "stdin", ".txt", ".in"]));
        let opens_input = self.lines_that_open_files().any(|it| !contains_any(it, &FOR_WRITING));
        let opened = self.quoted_file(&INPUT_ENDINGS, false);
        match &self.files.input {
            None => (missed_input || opens_input).then_some(Hint::ReadsLocalFile(opened)),
            Some(given) => {
                let opens_other = opens_input && opened.is_some() && !self.uses(&[given]);
                (missed_input || opens_other).then(|| Hint::ReadsOtherFile(given.clone()))
            }
        }
    }

    fn about_output_file(&self) -> Option<Hint> {
        let is_silent = self.printed_nothing() && self.failure.verdict == Verdict::WrongAnswer;
        let opened = self.quoted_file(&OUTPUT_ENDINGS, true);
        let writes = opened.is_some()
            || self.lines_that_open_files().any(|line| contains_any(line, &FOR_WRITING));
        (is_silent && writes && self.files.output.is_none() && !self.uses(&["#if"]))
            .then_some(Hint::WritesLocalFile(opened))
    }

    /// The first string in the source that is the plain name of such a file.
    fn quoted_file(&self, endings: &[&str], is_written: bool) -> Option<String> {
        self.code.iter().flat_map(|line| line.split(';')).find_map(|statement| {
            let is_such = |name: &&str| {
                let writes = name.contains("out") || contains_any(statement, &FOR_WRITING);
                endings.iter().any(|ending| name.len() > ending.len() && name.ends_with(ending))
                    && writes == is_written
            };
            let strings = statement.split(['"', '\'']).skip(1).step_by(2);
            let mut names = strings.map(|name| name.trim_start_matches("./")).filter(is_such);
            names.find_map(|name| NamedFiles::plain_name(name).ok())
        })
    }

    fn about_modules(&self) -> Option<Hint> {
        if self.says(&["Cannot find module"]) && self.says(&[".json'"]) {
            Some(Hint::MissingDataFile)
        } else if self.says(&["Cannot find module '"]) && !self.says(&["module '.", "module '/"]) {
            Some(Hint::MissingPackage)
        } else if self.says(&["ModuleNotFoundError", "Cannot find module"]) {
            Some(Hint::MissingModule)
        } else if self.says(&["no main manifest attribute"]) {
            Some(Hint::SeveralMains)
        } else {
            None
        }
    }

    /// C and C++ go on in silence when a file is missing, so there the source must tell. An `#if`
    /// may keep the line out of the build.
    fn lines_that_open_files(&self) -> impl Iterator<Item = &String> {
        let is_telling = self.uses(&FILE_NAMES) && !self.uses(&["#if"]);
        self.code.iter().filter(move |line| is_telling && contains_any(line, &OPENS))
    }

    fn about_recursion(&self) -> Option<Hint> {
        let crashed_near_the_limit = self.usage.ending == Ending::SEGMENTATION_FAULT
            && self.usage.memory > self.program.limits.memory / 10 * 9;
        let overflowed = self.usage.ending == Ending::STACK_OVERFLOW;
        if self.says(&["RecursionError"]) {
            Some(Hint::RecursionLimit)
        } else if !self.program.has_large_stack && (overflowed || self.says(&TOO_DEEP)) {
            Some(Hint::SmallStack)
        } else if self.says(&TOO_DEEP) {
            Some(Hint::DeepRecursion)
        } else if overflowed || self.usage.deep_stack || crashed_near_the_limit {
            Some(Hint::FullStack)
        } else {
            None
        }
    }

    fn about_ending(&self) -> Option<Hint> {
        if self.failure.verdict == Verdict::WrongAnswer && self.says(&["Exception in thread"]) {
            Some(Hint::ThreadCrashed)
        } else if matches!(self.usage.ending, Ending::Exited(1..))
            && files::extension_of(&self.program.main_file) == "c"
            && self.uses(&["void main("])
        {
            Some(Hint::VoidMain)
        } else {
            None
        }
    }

    /// For a failure that may come of a function that is not the one wanted.
    fn about_function(&self) -> Option<Hint> {
        let signature = self.program.signature.clone()?;
        let gave_no_value = matches!(self.failure.hint, Some(Hint::NoOutput | Hint::WrongType));
        if self.program.calling != Calling::Whole {
            gave_no_value.then_some(Hint::MustReturn(signature))
        } else {
            let crashed = self.failure.verdict == Verdict::RuntimeError;
            (gave_no_value || crashed).then_some(Hint::RanAsWholeProgram(signature))
        }
    }

    fn was_sleeping(&self) -> bool {
        self.usage.exceeded == Some(Exceeded::Wall) && self.usage.cpu < self.usage.wall / 10
    }

    fn printed_nothing(&self) -> bool {
        self.failure.detail.diff.iter().all(|line| line.got_line.is_none())
    }

    fn says(&self, signs: &[&str]) -> bool {
        contains_any(self.stderr, signs)
    }

    fn uses(&self, signs: &[&str]) -> bool {
        self.code.iter().any(|line| contains_any(line, signs))
    }
}

fn code_lines(program: &Program) -> Vec<String> {
    let bytes = files::read_start(&program.main_file, SOURCE_READ).unwrap_or_default();
    let source = text::decode(&bytes);
    let mut lines = Vec::new();
    for (index, piece) in source.split("/*").enumerate() {
        let outside_comment =
            if index == 0 { piece } else { piece.split_once("*/").map_or("", |(_, code)| code) };
        for line in outside_comment.lines() {
            let code = line.split("//").next().unwrap_or_default().trim();
            if !code.starts_with("# ") {
                lines.push(code.to_owned());
            }
        }
    }
    lines
}
