//! One command of a build, and the compile error that its failure becomes.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::{BuildError, BuildSpec, Builder, Names};
use crate::error::{Error, Result};
use crate::model::{Cancel, Limits};
use crate::process::{Budget, Ending, Exceeded, Input, RunRequest, Runner};
use crate::{files, text};

const SHOWN_LINES: usize = 30;

/// What the build of any language may say, and the fix.
const HELP: [(&str, &str); 3] = [
    (
        "Permission denied",
        "the sandbox lets a build read only the submission's own files and the toolchain",
    ),
    ("relocation truncated to fit", "its static arrays come to more than 2 GiB; make them smaller"),
    (
        "No such file or directory",
        "a file of your own must be a source or a header, in the main file's folder or below it, or in your folder of submissions/; no name on the way may start with a dot",
    ),
];

pub(super) struct StepFailure {
    /// What the command printed.
    message: String,
    pub broke_limit: bool,
}

/// Where, and under which limits, the commands of one build run.
pub(super) struct Step<'s> {
    pub builder: &'s Builder<'s>,
    pub spec: &'s BuildSpec<'s>,
    /// The folder of all the copies, which it can read.
    pub root: &'s Path,
    /// The folder in that where it starts, and can write.
    pub dir: &'s Path,
    pub limits: Limits,
    pub cancel: &'s Cancel,
}

impl Step<'_> {
    /// `None` when it succeeds. An empty command does.
    pub fn run(
        &self,
        words: Vec<OsString>,
        prepared: Option<&Path>,
        runner: &mut Runner,
    ) -> Result<Option<StepFailure>> {
        if words.is_empty() {
            return Ok(None);
        }
        let mut launch = self.builder.launch(&self.spec.toolchain, words)?;
        launch.readable.push(self.root.to_owned());
        launch.readable.extend(prepared.map(Path::to_owned));
        launch.workdir = Some(self.dir.to_owned());
        let request = RunRequest {
            limit_stderr: true,
            ..RunRequest::new(&launch, Budget::new(self.limits), self.cancel)
        };
        let (outcome, stdout) = runner.start(&request, Input::empty()?)?.capture()?;
        let mut usage = outcome.usage;
        if usage.succeeded() {
            return Ok(None);
        }
        if let Ending::NotStarted(_) = usage.ending {
            return Err(Error::new(usage.describe(&self.limits)).about(launch.program.display()));
        }

        let mut message = stdout.text() + &outcome.stderr.text();
        // SIGXFSZ goes to one of the compiler's children, and gcc reports that as its own bug.
        if message.contains("File size limit exceeded") {
            usage.exceeded.get_or_insert(Exceeded::Scratch);
        }
        let broke_limit = usage.exceeded.is_some();
        if broke_limit || message.trim().is_empty() {
            let fix =
                if broke_limit { "; [build] in judge.toml sets the limits of a build" } else { "" };
            message = format!("the build {}{fix}\n{message}", usage.describe(&self.limits));
        }
        Ok(Some(StepFailure { message, broke_limit }))
    }

    pub fn compile_error(&self, failure: StepFailure) -> BuildError {
        // The disk is asked too, because the words alone could be quoted from the source.
        if failure.message.contains("No space left on device") {
            for dir in [self.root, &std::env::temp_dir()] {
                if files::is_nearly_full(dir) {
                    return files::failed("build in", dir, io::ErrorKind::StorageFull).into();
                }
            }
        }
        let staged = &self.spec.staged;
        let blamed = staged.blame.as_ref().and_then(|blame| blame.explain(&failure.message));
        let message = Names::of(staged, self.root).restore(&blamed.unwrap_or(failure.message));
        let error = Error::new(text::first_lines(&message, SHOWN_LINES));
        BuildError::Compile(match self.help_for(&error.cause) {
            Some(fix) => error.help(fix),
            None => error,
        })
    }

    fn help_for(&self, printed: &str) -> Option<&str> {
        let of_language = self.spec.language.into_iter().flat_map(|language| &language.build_help);
        let mut table = of_language.map(|(sign, fix)| (sign.as_str(), fix.as_str())).chain(HELP);
        table.find(|(sign, _)| printed.contains(sign)).map(|(_, fix)| fix)
    }
}
