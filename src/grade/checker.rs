//! Checkers, and the two protocols that they and interactors speak.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::crash::stderr_to_show;
use super::failure::Failure;
use super::hint::Hint;
use super::{PreparedProblem, Worker};
use crate::error::{Error, Result};
use crate::language::Program;
use crate::model::{Cancel, Case, Data, Protocol, Spacing};
use crate::process::{Budget, Ending, Exceeded, Input, Launch, Outcome, RunRequest};
use crate::{files, text};

const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
pub const OUTPUT_FILE: &str = "output";
const MESSAGE_LINES: usize = 8;
const MISSED_A_FILE: [&str; 2] = ["No such file", "Permission denied"];
const PARTIALLY_CORRECT: &str = "partially correct (";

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
}

/// One run of a checker or an interactor.
pub struct CheckerCall<'a> {
    checker: &'a BuiltChecker,
    launch: Launch,
    args: Vec<OsString>,
    feedback_dir: PathBuf,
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
        Self { checker, launch, args, feedback_dir: feedback_dir.to_owned() }
    }

    pub fn request<'r>(&'r self, cancel: &'r Cancel) -> RunRequest<'r> {
        let BuiltChecker { program, limits_stderr, .. } = self.checker;
        program.footing.look();
        let request = RunRequest::new(&self.launch, Budget::new(program.limits), cancel);
        RunRequest { limit_stderr: *limits_stderr, ..request.with_args(&self.args) }
    }

    /// `None` when it accepts. Its own failure is the judge's, and never the submission's.
    pub fn rejection(&self, outcome: &Outcome, stdout: &str) -> Result<Option<Failure>> {
        let BuiltChecker { role, program, protocol, .. } = self.checker;
        let code = self.deliberate_exit_code(outcome);
        if matches!((protocol, code), (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42))) {
            let stderr = outcome.stderr.text();
            let reservation = match protocol {
                Protocol::Testlib => testlib_reservation(&stderr, stdout),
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
        let messages = [self.feedback("judgemessage.txt"), self.feedback("teammessage.txt")];
        let message = first_with_text([&messages[0], &messages[1], &stderr, stdout]);
        let message = text::first_lines(message, MESSAGE_LINES);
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
        let Some(line) = first_lines.find(|line| sounds_like_rejection(line)) else {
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
            && (code == Some(7) || stderr.contains(PARTIALLY_CORRECT));
        let convention = match (protocol, code) {
            _ if gave_points => "; points are not supported",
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
            None if gave_points => format!("make the {role} accept or reject, with _ok or _wa"),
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
            && shows_a_crash(&outcome.stderr.text(), &self.checker.program.main_file);
        (outcome.usage.exceeded.is_none() && !has_crashed).then_some(code)
    }
}

/// What a checker that exited with 0 said against the output, which it then has not accepted.
fn testlib_reservation(stderr: &str, stdout: &str) -> Option<String> {
    // `_pc(0)` exits with 0, and a script around a checker may lose any exit code.
    const VERDICTS: [&str; 5] =
        [PARTIALLY_CORRECT, "wrong answer ", "wrong output format ", "points ", "unexpected eof "];
    let is_verdict = |line: &&str| match VERDICTS.iter().find(|start| line.starts_with(*start)) {
        Some(&"points ") => line.split(' ').nth(1).is_some_and(|word| word.parse() == Ok(0.0)),
        start => start.is_some(),
    };
    if let Some(line) = stderr.lines().find(is_verdict) {
        return Some(line.trim_end().to_owned());
    }
    // The checkers of CMS and TPS always exit with 0. They print a share of 1, and say why.
    let share = stdout.trim().parse().ok().filter(|share| (0.0..1.0).contains(share));
    share
        .filter(|_| !stderr.trim().is_empty())
        .map(|share: f64| format!("{share} of 1: {}", stderr.trim()))
}

fn sounds_like_rejection(line: &str) -> bool {
    let words = line.trim().to_lowercase();
    let verdict = words.split([':', '!', '.']).next().unwrap_or_default();
    ["wa", "wrong", "incorrect", "rejected"].contains(&verdict)
        || words.starts_with("wrong answer")
        || line.starts_with("FAIL ")
}

fn shows_a_crash(stderr: &str, main_file: &Path) -> bool {
    // With two parts, a sign is seldom met by a checker that only quotes the output.
    const SIGNS: [[&str; 2]; 6] = [
        ["Traceback (most recent call last):\n", "  File \""],
        ["Exception in thread \"", "java."],
        ["Error: Main method ", "public static void main"],
        ["\n\nNode.js v", "^\n"],
        ["\ngoroutine ", "[running]:"],
        ["Exception in thread \"", "\n\tat "],
    ];
    const SHELL_ERRORS: [&str; 5] =
        ["yntax error", " not found", "cannot open", "No such file", "Permission denied"];
    let script = format!("{}: ", files::name_of(main_file));
    let is_shell_error = |line: &str| {
        line.starts_with('/') && line.contains(&script) && text::contains_any(line, &SHELL_ERRORS)
    };
    SIGNS.iter().any(|sign| sign.iter().all(|part| stderr.contains(part)))
        || stderr.lines().any(is_shell_error)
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
        cancel: &Cancel,
    ) -> Result<Option<Failure>> {
        lay_out(case, dir)?;
        let output = dir.join(OUTPUT_FILE);
        for checker in &prepared.checkers {
            let runner = self.checker_runner.get()?;
            let call = CheckerCall::new(checker, case, dir, &output, runner.scratch());
            let stdin = match checker.protocol {
                Protocol::Kattis => Input::File(files::open(&output)?),
                Protocol::Testlib => Input::empty()?,
            };
            let (outcome, stdout) = runner.start(&call.request(cancel), stdin)?.capture()?;
            if let Some(mut failure) = call.rejection(&outcome, &stdout.text())? {
                failure.detail.output = Data::file(output).preview();
                if failure.detail.output.bytes == 0 {
                    failure.hint = Some(Hint::NoOutput);
                }
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }
}
