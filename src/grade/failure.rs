//! From how a program ended to a verdict, and from a verdict to what the user is shown.

use super::award::Ruling;
use super::case::Attempt;
use super::crash::{STDERR_LINES, Stderr, stderr_to_show, stray_indices};
use super::diagnose::Evidence;
use super::hint::Hint;
use crate::error::{Error, Result};
use crate::language::Program;
use crate::model::units::{KIB, millis, show_size};
use crate::model::{Award, CaseResult, Data, Detail, Doubt, Message, Verdict};
use crate::process::{self, Ending, Exceeded, Outcome};
use crate::{files, text};

const LIKELY_DENIED: &str = "the sandbox probably denied it something: it has no network, and no \
                             files but its own (`--sandbox off` to compare)";

pub struct Failure {
    pub verdict: Verdict,
    pub message: Message,
    pub hint: Option<Hint>,
    pub detail: Detail,
}

impl Failure {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self { verdict, message: Message::Text(message), hint: None, detail: Detail::default() }
    }

    pub fn wrong(message: String) -> Self {
        Self::new(Verdict::WrongAnswer, message)
    }

    /// For an output that differs from the answer: where it could still be right, no verdict.
    pub fn unless_in_doubt(self, doubt: Option<Doubt>) -> Self {
        let message = match (doubt, &self.hint) {
            (Some(Doubt::All), _) => {
                "several answers are right, so this one needs a checker (--checker FILE)"
            }
            (Some(Doubt::Reordered), Some(Hint::Order)) => {
                "only the order differs, and the statement does not say whether that counts"
            }
            _ => return self,
        };
        Self { verdict: Verdict::JudgeError, message: Message::Text(message.to_owned()), ..self }
    }
}

/// A solution's finished run.
pub struct Execution {
    pub outcome: Outcome,
    /// What a function printed, which is not its answer.
    pub printed: String,
    /// The end of its talk with an interactor.
    pub conversation: String,
    /// Of what was taken of its output, if it can run warm.
    pub checksum: u32,
    pub award: Option<Award>,
    /// Set where that was not the case's own.
    pub input: Option<Data>,
}

impl Execution {
    pub fn new(outcome: Outcome, printed: String) -> Self {
        Self {
            outcome,
            printed,
            conversation: String::new(),
            checksum: 0,
            award: None,
            input: None,
        }
    }

    /// With its award, and apart from its failure.
    pub fn ruled(self, ruling: Ruling) -> (Self, Option<Failure>) {
        (Self { award: ruling.award, ..self }, ruling.failure)
    }

    /// `None` when it ended well, whatever it printed.
    pub fn failure(&self, program: &Program) -> Result<Option<Failure>> {
        let usage = &self.outcome.usage;
        if usage.succeeded() {
            return Ok(None);
        }
        let ending = usage.describe(&program.limits);
        if let Ending::NotStarted(_) = usage.ending {
            program.footing.require_intact()?;
            return Err(Error::new(ending).about(files::shown(&program.main_file)).help(
                "check that it, or its #! line, is meant for this system; `--sandbox off` shows \
                 whether the sandbox is the cause",
            ));
        }
        let verdict = match usage.exceeded {
            Some(Exceeded::Output | Exceeded::Scratch) => Verdict::OutputLimit,
            Some(Exceeded::Memory) => Verdict::MemoryLimit,
            Some(Exceeded::Cpu | Exceeded::Wall) => Verdict::TimeLimit,
            Some(Exceeded::Processes) | None => Verdict::RuntimeError,
        };
        let failure = self.too_large_to_load(program);
        Ok(Some(failure.unwrap_or_else(|| Failure::new(verdict, format!("it {ending}")))))
    }

    fn too_large_to_load(&self, program: &Program) -> Option<Failure> {
        let usage = &self.outcome.usage;
        if usage.exceeded.is_some() || usage.ending != Ending::SEGMENTATION_FAULT {
            return None;
        }
        let limit = program.limits.memory;
        let size =
            process::unloadable_size(&program.launch.program).filter(|&size| size > limit)?;
        let (size, limit) = (show_size(size), show_size(limit));
        let message =
            format!("its static arrays take {size}, far more than the memory limit of {limit}");
        Some(Failure::new(Verdict::MemoryLimit, message))
    }

    pub(super) fn result(
        &self,
        attempt: Attempt,
        failure: Option<Failure>,
        is_sandboxed: bool,
    ) -> Result<CaseResult> {
        let Attempt { prepared, program, case, .. } = attempt;
        let usage = &self.outcome.usage;
        let accepted = CaseResult {
            cpu_ms: millis(usage.cpu),
            wall_ms: millis(usage.wall),
            memory_kib: usage.memory / KIB,
            award: self.award,
            ..CaseResult::unmeasured(case, Verdict::Accepted)
        };
        let Some(mut failure) = failure else {
            return Ok(CaseResult { chatter: self.chatter(), ..accepted });
        };
        self.require_fair(program)?;

        let stderr = self.outcome.stderr.text();
        if self.ran_out_of_memory(program, failure.verdict, &stderr) {
            let limit = show_size(program.limits.memory);
            let message = format!("it ran out of memory under the limit of {limit}");
            failure =
                Failure { detail: failure.detail, ..Failure::new(Verdict::MemoryLimit, message) };
        }
        let Stderr { shown, crash, is_sanitizers } = Stderr::read(program, &stderr);
        if is_sanitizers && failure.verdict == Verdict::RuntimeError {
            failure.message = Message::Text("it was stopped by a sanitizer".to_owned());
        }
        let evidence = Evidence::new(&failure, program, &prepared.problem.files, usage, &stderr);
        let (message, hint) = if is_sandboxed && evidence.was_likely_denied() {
            (Message::Text(format!("{}; {LIKELY_DENIED}", failure.message)), None)
        } else {
            (failure.message.clone(), evidence.hint())
        };
        // A program that prints the report of an exception that it caught has not crashed.
        let has_crashed = matches!(failure.verdict, Verdict::RuntimeError | Verdict::MemoryLimit)
            || hint == Some(Hint::ThreadCrashed);
        let crash = crash.filter(|_| has_crashed);
        let detail = Detail {
            input: self.input.as_ref().unwrap_or(&case.input).preview(),
            stderr: shown,
            crash_without_line: has_crashed && crash.is_none() && self.was_abrupt(),
            crash: crash.map(Box::new),
            warnings: stray_indices(program, &stderr).chain(program.warnings()).collect(),
            conversation: self.conversation.clone(),
            debug: text::last_lines(&self.printed, STDERR_LINES),
            ..failure.detail
        };
        Ok(CaseResult {
            verdict: failure.verdict,
            message: Some(message),
            hint: hint.as_ref().map(Hint::to_string),
            reference: case.reference.clone().filter(|_| failure.verdict == Verdict::WrongAnswer),
            detail: Some(Box::new(detail)),
            ..accepted
        })
    }

    fn was_abrupt(&self) -> bool {
        let usage = &self.outcome.usage;
        usage.deep_stack || (usage.exceeded.is_none() && usage.ending.is_abrupt())
    }

    fn chatter(&self) -> Option<Box<str>> {
        let (printed, stderr) = (&self.printed, &self.outcome.stderr);
        if printed.is_empty() && stderr.total() == 0 {
            return None;
        }
        let both = format!("{}\n{}", printed.trim_end(), stderr.text());
        Some(text::last_lines(&both, STDERR_LINES).into())
    }

    /// Every failure passes through here before it becomes a verdict.
    fn require_fair(&self, program: &Program) -> Result<()> {
        program.footing.require_intact()?;
        self.outcome.require_fair(&self.printed).map_err(|error| {
            let ending = self.outcome.usage.describe(&program.limits);
            let stderr = stderr_to_show(program, &self.outcome.stderr.text());
            error.quoting(&format!("it {ending}\n{stderr}"))
        })
    }

    /// A runtime with a heap of its own gives up just short of the limit. If it does so in a
    /// thread, the program still ends well, or hangs.
    fn ran_out_of_memory(&self, program: &Program, verdict: Verdict, stderr: &str) -> bool {
        matches!(verdict, Verdict::TimeLimit | Verdict::RuntimeError | Verdict::WrongAnswer)
            && self.outcome.usage.exceeded != Some(Exceeded::Processes)
            && program.out_of_memory.iter().any(|sign| stderr.contains(sign))
    }
}
