//! One command of a build, and the compile error that its failure becomes.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::{BuildError, Builder, Names, Plan};
use crate::model::{Cancel, Limits};
use crate::process::{self, Exceeded, Input, Request, Runner};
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
        "a file of your own must lie in the main file's folder or below it, and be no program itself",
    ),
];

pub(super) struct Failure {
    pub(super) message: String,
    pub(super) broke_limit: bool,
}

/// One command in a build's folder.
pub(super) struct Step<'s> {
    pub(super) builder: &'s Builder<'s>,
    pub(super) plan: &'s Plan<'s>,
    pub(super) dir: &'s Path,
    pub(super) limits: Limits,
    pub(super) cancel: &'s Cancel,
}

impl Step<'_> {
    pub(super) fn run(
        &self,
        words: Vec<OsString>,
        prepared: Option<&Path>,
        runner: &mut Runner,
    ) -> Result<Option<Failure>> {
        if words.is_empty() {
            return Ok(None);
        }
        let mut launch = self.builder.launch(&self.plan.toolchain, words)?;
        launch.readable.extend(prepared.map(Path::to_owned));
        launch.workdir = Some(self.dir.to_owned());
        let limits = self.limits;
        let request =
            Request { limit_stderr: true, ..Request::new(&launch, &[], limits, self.cancel) };
        let (mut outcome, stdout) =
            runner.start(&request, Input::copy_of(&mut io::empty())?)?.capture()?;
        if let process::Ending::NotStarted(_) = outcome.usage.ending {
            return Err(anyhow!(
                "{} {}",
                launch.program.display(),
                outcome.usage.describe(&limits)
            ));
        }
        let mut message = stdout.text() + &outcome.stderr.text();
        // The signal goes to one of the compiler's children, and the driver reports it as its own bug.
        if !outcome.usage.succeeded() && message.contains("File size limit exceeded") {
            outcome.usage.exceeded.get_or_insert(Exceeded::Scratch);
        }
        let broke_limit = outcome.usage.exceeded.is_some();
        if broke_limit || message.trim().is_empty() {
            let fix =
                if broke_limit { "; [build] in judge.toml sets the limits of a build" } else { "" };
            message = format!("the build {}{fix}\n{message}", outcome.usage.describe(&limits));
        }
        Ok((!outcome.usage.succeeded()).then_some(Failure { message, broke_limit }))
    }
}

impl Plan<'_> {
    pub(super) fn compile_error(&self, failure: Failure, dir: &Path) -> BuildError {
        // The words alone could be quoted from the source.
        if failure.message.contains("No space left on device")
            && let Some(full) =
                [dir, &std::env::temp_dir()].into_iter().find(|it| files::is_nearly_full(it))
        {
            return files::failed("build in", full, io::ErrorKind::StorageFull).into();
        }
        let names = Names { dir: dir.to_string_lossy().into_owned(), pairs: self.names.clone() };
        let blamed = self.staged.blame.as_ref().and_then(|blame| blame.explain(&failure.message));
        let message = names.restore(&blamed.unwrap_or(failure.message));
        let own = self.language.into_iter().flat_map(|language| &language.build_help);
        let mut helps = own.map(|(sign, help)| (sign.as_str(), help.as_str())).chain(HELP);
        let mut message = text::first_lines(&message, SHOWN_LINES);
        if let Some((_, help)) = helps.find(|(sign, _)| message.contains(sign)) {
            message = format!("{message}\n  help: {help}");
        }
        BuildError::Compile(message)
    }
}
