//! Checkers, and the two protocols that they and interactors speak.

mod points;
mod testlib;

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::award::{PARTIALLY_CORRECT, POINTS_EXIT_CODE, Ruling};
use super::crash::stderr_to_show;
use super::failure::Failure;
use super::hint::Hint;
use super::passes::NEXT_PASS;
use super::{PreparedProblem, Worker};
use crate::error::{Error, Result};
use crate::language::Program;
use crate::model::{Cancel, Case, CaseFile, Data, Protocol, Spacing, TestlibUnit, Worth};
use crate::process::{Budget, Ending, Exceeded, Input, Launch, Outcome, RunRequest};
use crate::{files, text};

const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
pub const OUTPUT_FILE: &str = "output";
const MESSAGE_LINES: usize = 8;
const MISSED_A_FILE: [&str; 2] = ["No such file", "Permission denied"];

#[derive(Clone, Copy)]
pub enum Role {
    Checker,
    Interactor,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

/// A checker or an interactor that is ready to run.
pub struct BuiltChecker {
    pub role: Role,
    pub program: Program,
    pub protocol: Protocol,
    pub limits_stderr: bool,
    pub testlib_unit: TestlibUnit,
    pub is_multi_pass: bool,
}

/// One run of a checker or an interactor.
pub struct CheckerCall<'a> {
    checker: &'a BuiltChecker,
    launch: Launch,
    args: Vec<OsString>,
    feedback_dir: PathBuf,
    worth: Worth,
}

impl<'a> CheckerCall<'a> {
    /// `dir` holds the case's files, and `output` is the file that testlib reads or writes.
    pub fn new(
        checker: &'a BuiltChecker,
        case: &Case,
        dir: &Path,
        output: &Path,
        feedback_dir: &Path,
    ) -> Self {
        let (input, answer) = (dir.join(INPUT_FILE), dir.join(ANSWER_FILE));
        let paths = match checker.protocol {
            Protocol::Testlib => [input, output.to_owned(), answer],
            // Validators append a file's name to the folder's, so it must end in a slash.
            Protocol::Kattis => [input, answer, feedback_dir.join("")],
        };
        let mut args = Vec::from(paths.map(OsString::from));
        args.extend(case.rules.checker_args.iter().map(OsString::from));
        let mut launch = checker.program.launch.clone();
        launch.readable.push(dir.to_owned());
        Self {
            checker,
            launch,
            args,
            feedback_dir: feedback_dir.to_owned(),
            worth: case.rules.worth,
        }
    }

    /// It finds the files of `feedback` in its feedback folder.
    pub fn request<'r>(&'r self, feedback: &'r [CaseFile], cancel: &'r Cancel) -> RunRequest<'r> {
        let BuiltChecker { program, limits_stderr, .. } = self.checker;
        program.footing.look();
        let request = RunRequest::new(&self.launch, Budget::new(program.limits), cancel);
        RunRequest {
            limit_stderr: *limits_stderr,
            files: feedback,
            ..request.with_args(&self.args)
        }
    }

    /// Its own failure is the judge's, and never the submission's.
    pub fn ruling(&self, outcome: &Outcome, stdout: &str) -> Result<Ruling> {
        let code = self.deliberate_exit_code(outcome);
        let BuiltChecker { role, program, protocol, .. } = self.checker;
        let wants_pass = self.checker.is_multi_pass && self.feedback_dir.join(NEXT_PASS).is_file();
        let scored = match (protocol, code) {
            (_, Some(42)) if wants_pass => Ok(Some(Ruling::default())),
            (_, Some(43)) if wants_pass => Err(Error::new("rejects, and asks for another pass")
                .help(format!("make it write {NEXT_PASS} only when it accepts"))),
            _ if self.worth == Worth::Unscored => Ok(None),
            (Protocol::Kattis, Some(42)) => self.kattis_points().map(Some),
            (Protocol::Testlib, Some(code)) => {
                self.testlib_points(code, &outcome.stderr.text(), stdout)
            }
            _ => Ok(None),
        };
        let subject = || format!("the {} {}", role.name(), program.shown_name());
        match scored.map_err(|error| error.about(subject()))? {
            Some(ruling) => Ok(ruling),
            None => self.rejection(outcome, code, stdout).map(Ruling::from),
        }
    }

    fn kattis_message(&self) -> String {
        let messages = [self.feedback("judgemessage.txt"), self.feedback("teammessage.txt")];
        first_with_text([&messages[0], &messages[1]]).to_owned()
    }

    /// `None` when it accepts.
    fn rejection(
        &self,
        outcome: &Outcome,
        code: Option<i32>,
        stdout: &str,
    ) -> Result<Option<Failure>> {
        let BuiltChecker { role, program, protocol, .. } = self.checker;
        if matches!((protocol, code), (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42))) {
            let stderr = outcome.stderr.text();
            let reservation = match protocol {
                Protocol::Testlib => testlib::reservation(&stderr, stdout),
                Protocol::Kattis => self.short_score(),
            };
            if reservation.is_none() && *protocol == Protocol::Testlib {
                self.require_no_objection(&stderr, stdout)?;
            }
            let why = reservation.map(|words| text::first_lines(&words, MESSAGE_LINES));
            return Ok(why.map(|why| Failure::wrong(format!("{}: {why}", role.name()))));
        }
        program.footing.require_intact()?;
        outcome.require_fair(stdout)?;
        let stderr = stderr_to_show(program, &outcome.stderr.text());
        let feedback = self.kattis_message();
        let message =
            text::first_lines(first_with_text([&feedback, &stderr, stdout]), MESSAGE_LINES);
        if matches!(
            (protocol, code),
            (Protocol::Testlib, Some(1 | 2)) | (Protocol::Kattis, Some(43))
        ) {
            let why = if message.is_empty() { "it rejected the answer" } else { &message };
            return Ok(Some(Failure::wrong(format!("{}: {why}", role.name()))));
        }
        // The last words of a crash say more than a message that was written before it.
        let judge_error = text::first_lines(&self.feedback("judgeerror.txt"), MESSAGE_LINES);
        Err(self.malfunction(outcome, code).quoting(first_with_text([
            &judge_error,
            &stderr,
            &message,
        ])))
    }

    /// Words that only sound like a verdict may be a quote of the output, so they decide nothing.
    fn require_no_objection(&self, stderr: &str, stdout: &str) -> Result<()> {
        let mut first_lines = [stderr, stdout].into_iter().filter_map(|said| said.lines().next());
        let Some(line) = first_lines.find(|line| testlib::sounds_like_rejection(line)) else {
            return Ok(());
        };
        let (role, path) =
            (self.checker.role.name(), files::shown(&self.checker.program.main_file));
        Err(Error::new(format!("the {role} {path} accepts with exit code 0, but says otherwise"))
            .quoting(line)
            .help("make it exit with 1 to reject; or if that is no verdict, print `ok` before it"))
    }

    /// A Kattis validator accepts an output that earns any score at all, even none.
    fn short_score(&self) -> Option<String> {
        let number = |file| self.feedback(file).trim().parse::<f64>().ok();
        match (number("score_multiplier.txt"), number("score.txt")) {
            (Some(share), _) if share < 1.0 => Some(format!("it gave {share} of the full score")),
            (_, Some(0.0)) => Some("it gave a score of 0".to_owned()),
            _ => None,
        }
    }

    /// The error for an ending that is no verdict in its protocol.
    fn malfunction(&self, outcome: &Outcome, code: Option<i32>) -> Error {
        let BuiltChecker { role, program, protocol, .. } = self.checker;
        let (role, path) = (role.name(), program.shown_name());
        let ending = match outcome.usage.exceeded {
            // An interactor's wall limit depends on the program's, so the usual figure is not it.
            Some(Exceeded::Wall) => "did not end within its wall time limit".to_owned(),
            _ => outcome.usage.describe(&program.limits),
        };
        let stderr = outcome.stderr.text();
        // After `quitf(_pc(n), …)`, the exit code is the points.
        let gave_points = *protocol == Protocol::Testlib
            && (code == Some(POINTS_EXIT_CODE) || stderr.contains(PARTIALLY_CORRECT));
        let convention = match (protocol, code) {
            _ if gave_points && self.worth == Worth::Unscored => {
                "; it gave points, and the problem has none"
            }
            _ if gave_points => "; that does not fit the points that it printed",
            (Protocol::Testlib, Some(42 | 43)) => {
                "; for that convention set protocol = \"kattis\", or give --protocol kattis"
            }
            (Protocol::Kattis, Some(_)) => "; 42 accepts and 43 rejects",
            _ => "",
        };
        let fix = match outcome.usage.exceeded {
            Some(_) => {
                format!("mend the {role}, or raise its limits under [tools] in problem.toml")
            }
            None if gave_points && self.worth == Worth::Unscored => format!(
                "write `points = 100` in problem.toml, or make the {role} accept or reject, with _ok or _wa"
            ),
            None if text::contains_any(&stderr, &MISSED_A_FILE) => format!(
                "a {role} gets only the sources that it uses; to give it more, name a folder that holds them, with it as `run`"
            ),
            None => format!("mend the {role}; the submission could not be judged"),
        };
        Error::malfunction(format!("the {role} {path} {ending}{convention}")).help(fix)
    }

    fn feedback(&self, file: &str) -> String {
        let start = files::read_start(&self.feedback_dir.join(file), 8192).unwrap_or_default();
        text::escape_invalid(text::without_cut_end(&start))
    }

    /// `None` if it broke a limit or crashed.
    fn deliberate_exit_code(&self, outcome: &Outcome) -> Option<i32> {
        let Ending::Exited(code) = outcome.usage.ending else { return None };
        // A crash exits with 1 or 2, or in a Java thread with 0, and to testlib each is a verdict.
        let has_crashed = self.checker.protocol == Protocol::Testlib
            && testlib::shows_a_crash(&outcome.stderr.text(), &self.checker.program.main_file);
        (outcome.usage.exceeded.is_none() && !has_crashed).then_some(code)
    }
}

fn first_with_text<const N: usize>(texts: [&str; N]) -> &str {
    texts.into_iter().map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
}

/// Puts a case's input and answer where a checker or an interactor is told to look.
pub fn lay_out(case: &Case, dir: &Path) -> Result<()> {
    case.input.copy_to(&dir.join(INPUT_FILE), case.rules.clean)?;
    // An interactive case needs no answer.
    let answer = case.answer.clone().unwrap_or_else(|| Data::of(b""));
    save_for_checkers(case, &mut answer.open(case.rules.clean)?, &dir.join(ANSWER_FILE))
}

/// Saves an output or an answer. testcase.ac trims both, and its checkers count on that.
pub fn save_for_checkers(case: &Case, content: &mut dyn Read, path: &Path) -> Result<()> {
    match case.rules.comparison.spacing {
        Spacing::Spaces => files::spool_trimmed(content, path),
        _ => files::spool(content, path),
    }
}

impl Worker<'_> {
    /// Has every checker judge the output that is in `dir`.
    pub(super) fn run_checkers(
        &mut self,
        prepared: &PreparedProblem,
        case: &Case,
        dir: &Path,
        feedback: &[CaseFile],
        cancel: &Cancel,
    ) -> Result<Ruling> {
        lay_out(case, dir)?;
        let output = dir.join(OUTPUT_FILE);
        let mut award = None;
        for checker in &prepared.checkers {
            let runner = self.checker_runner.get()?;
            let call = CheckerCall::new(checker, case, dir, &output, runner.scratch());
            let stdin = match checker.protocol {
                Protocol::Kattis => Input::File(files::open(&output)?),
                Protocol::Testlib => Input::empty()?,
            };
            let (outcome, stdout) =
                runner.start(&call.request(feedback, cancel), stdin)?.capture()?;
            let mut ruling = call.ruling(&outcome, &stdout.text())?;
            if let Some(failure) = &mut ruling.failure {
                failure.detail.output = Data::file(output).preview();
                if failure.detail.output.bytes == 0 {
                    failure.hint = Some(Hint::NoOutput);
                }
                return Ok(ruling);
            }
            award = ruling.award.or(award);
        }
        Ok(Ruling { award, failure: None })
    }
}
