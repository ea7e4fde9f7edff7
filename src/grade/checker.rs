//! Checkers, and the two protocols that they and interactors speak.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::{Failure, stderr_to_show};
use super::{Data, Exam, Trial, Worker};
use crate::language::Program;
use crate::model::{Cancel, Protocol, advice};
use crate::process::{Ending, Exceeded, Input, Launch, Outcome, Request};
use crate::{files, text};

pub const OUTPUT: &str = "output";
const MESSAGE_LINES: usize = 8;

/// One run of a checker or an interactor.
pub(super) struct Referee<'a> {
    pub role: &'static str,
    pub program: &'a Program,
    pub protocol: Protocol,
    pub launch: Launch,
    pub args: Vec<OsString>,
    feedback: PathBuf,
}

impl<'a> Referee<'a> {
    /// `output` is the file that a testlib program is told to read or write.
    pub fn new(
        role: &'static str,
        external: &'a (Program, Protocol),
        trial: &Trial,
        (desk, output): (&Path, &Path),
        feedback: &Path,
    ) -> Self {
        let (program, protocol) = (&external.0, external.1);
        let paths = match protocol {
            Protocol::Testlib => [desk.join("input"), output.to_owned(), desk.join("answer")],
            Protocol::Kattis => [desk.join("input"), desk.join("answer"), feedback.join("")],
        };
        let args = paths
            .into_iter()
            .map(OsString::from)
            .chain(trial.rules.checker_args.iter().map(OsString::from))
            .collect();
        let mut launch = program.launch.clone();
        launch.readable.push(desk.to_owned());
        Self { role, program, protocol, launch, args, feedback: feedback.to_owned() }
    }

    /// `None` when it accepts. Its own failure is the judge's, and never the submission's.
    pub fn ruling(&self, outcome: &Outcome, stdout: &str) -> Result<Option<Failure>> {
        let file = |name| {
            text::escape_invalid(
                &files::read_start(&self.feedback.join(name), 8192).unwrap_or_default(),
            )
        };
        let stderr = stderr_to_show(self.program, &outcome.stderr.text());
        let message = first_said([
            file("judgemessage.txt"),
            file("teammessage.txt"),
            stderr.clone(),
            stdout.to_owned(),
        ]);
        let said = text::first_lines(&message, MESSAGE_LINES);

        let usage = &outcome.usage;
        let code = match usage.ending {
            Ending::Exited(code)
                if usage.exceeded.is_none() && !self.crashed(&outcome.stderr.text()) =>
            {
                Some(code)
            }
            _ => None,
        };
        let rule = match (self.protocol, code) {
            (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42)) => return Ok(None),
            (Protocol::Testlib, Some(1 | 2)) | (Protocol::Kattis, Some(43)) => {
                let said = if said.is_empty() { "it rejected the answer" } else { &said };
                return Ok(Some(Failure::wrong(format!("{}: {said}", self.role))));
            }
            (Protocol::Testlib, Some(7)) => "; points are not supported",
            (Protocol::Testlib, Some(42 | 43)) => {
                "; for that convention set protocol = \"kattis\", or give --protocol kattis"
            }
            (Protocol::Kattis, Some(_)) => "; 42 accepts and 43 rejects",
            _ => "",
        };
        let ending = match usage.exceeded {
            // An interactor's wall limit depends on the program's, so the usual figure is not it.
            Some(Exceeded::Wall) => "did not end within its wall time limit".to_owned(),
            _ => usage.describe(&self.program.limits),
        };
        // The last words of a crash say more than a message that was written before it.
        let said =
            first_said([text::first_lines(&file("judgeerror.txt"), MESSAGE_LINES), stderr, said]);
        let (role, path) = (self.role, files::shown(&self.program.main_file));
        let fix = match usage.exceeded {
            Some(_) => {
                format!("mend the {role}, or raise its limits under [tools] in problem.toml")
            }
            None => format!("mend the {role}; the submission could not be judged"),
        };
        Err(advice(format!("the {role} {path} {ending}{rule}\n{said}").trim_end(), fix))
    }

    /// A crash exits with 1 or 2, or in a Java thread with 0, and by testlib's protocol each of
    /// those would be a verdict.
    fn crashed(&self, stderr: &str) -> bool {
        // With two parts, a sign is seldom met by a checker that only quotes the output.
        const CRASHES: [[&str; 2]; 6] = [
            ["Traceback (most recent call last):\n", "  File \""],
            ["Exception in thread \"", "java."],
            ["Error: Main method ", "public static void main"],
            ["\n\nNode.js v", "^\n"],
            ["\ngoroutine ", "[running]:"],
            ["Exception in thread \"", "\n\tat "],
        ];
        let script = format!("{}: ", files::name_of(&self.program.main_file));
        let is_misspelt = |line: &str| {
            line.starts_with('/') && line.contains(&script) && line.contains("yntax error")
        };
        self.protocol == Protocol::Testlib
            && (CRASHES.iter().any(|sign| sign.iter().all(|part| stderr.contains(part)))
                || stderr.lines().any(is_misspelt))
    }
}

fn first_said(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|it| it.trim().to_owned()).find(|it| !it.is_empty()).unwrap_or_default()
}

pub(super) fn lay_out(trial: &Trial, answer: Data, desk: &Path) -> Result<()> {
    trial.input.copy_to(&desk.join("input"), trial.cleans())?;
    answer.copy_to(&desk.join("answer"), trial.cleans())
}

impl Worker<'_> {
    /// Has every checker rule on the output that is on the desk.
    pub(super) fn check(
        &mut self,
        exam: &Exam,
        trial: &Trial,
        answer: Data,
        desk: &Path,
        cancel: &Cancel,
    ) -> Result<Option<Failure>> {
        lay_out(trial, answer, desk)?;
        let output = desk.join(OUTPUT);
        for external in exam.externals.iter().skip(usize::from(exam.is_interactive())) {
            let runner = self.assistant.get()?;
            let referee =
                Referee::new("checker", external, trial, (desk, &output), runner.scratch());
            let request =
                Request::new(&referee.launch, &referee.args, referee.program.limits, cancel);
            let stdin = match referee.protocol {
                Protocol::Kattis => Input::File(files::open(&output)?),
                Protocol::Testlib => Input::copy_of(&mut io::empty())?,
            };
            let (outcome, stdout) = runner.start(&request, stdin)?.capture()?;
            if let Some(mut failure) = referee.ruling(&outcome, &stdout.text())? {
                failure.detail.output = Data::File(&output).preview();
                if failure.detail.output.bytes == 0 {
                    failure.hint = super::hints::for_output(b"something", b"");
                }
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }
}
