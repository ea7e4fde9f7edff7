//! From how a program ended to a verdict, and from a verdict to what the user is shown.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::{Trial, hints};
use crate::language::Program;
use crate::model::units::{KIB, millis, show_size};
use crate::model::{CaseResult, Detail, Verdict, advice};
use crate::process::{self, Ending, Exceeded, Outcome};
use crate::{files, text};

const STDERR_LINES: usize = 12;

/// Frames that belong to a driver or to a runtime's loader.
const NOISE: [&str; 3] = ["judge_driver", "node:internal/", "note: run with `RUST_BACKTRACE"];

pub(super) struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub hint: Option<&'static str>,
    pub detail: Detail,
}

impl Failure {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self { verdict, message, hint: None, detail: Detail::default() }
    }

    pub fn wrong(message: String) -> Self {
        Self::new(Verdict::WrongAnswer, message)
    }
}

/// A solution's finished run.
pub(super) struct Run {
    pub outcome: Outcome,
    /// What a function printed, which is not its answer.
    pub printed: String,
}

impl Run {
    /// `None` when it ended well, whatever it printed.
    pub fn failure(&self, program: &Program) -> Result<Option<Failure>> {
        let (usage, limits) = (&self.outcome.usage, &program.limits);
        let verdict = match (usage.exceeded, usage.ending) {
            (_, Ending::NotStarted(_)) => {
                let cause =
                    format!("{} {}", files::shown(&program.main_file), usage.describe(limits));
                return Err(advice(
                    cause,
                    "check that it, or its #! line, is meant for this system; `--sandbox off` shows whether the sandbox is the cause",
                ));
            }
            (Some(Exceeded::Output | Exceeded::Scratch), _) => Verdict::OutputLimit,
            (Some(Exceeded::Memory), _) => Verdict::MemoryLimit,
            (Some(Exceeded::Processes), _) => Verdict::RuntimeError,
            (None, Ending::Exited(0)) => return Ok(None),
            (Some(Exceeded::Cpu | Exceeded::Wall), _) => Verdict::TimeLimit,
            (None, Ending::SEGMENTATION_FAULT) => {
                match process::unloadable_size(&program.launch.program) {
                    Some(size) if size > limits.memory => {
                        let (size, limit) = (show_size(size), show_size(limits.memory));
                        let message = format!(
                            "its static arrays take {size}, far more than the memory limit of {limit}"
                        );
                        return Ok(Some(Failure::new(Verdict::MemoryLimit, message)));
                    }
                    _ => Verdict::RuntimeError,
                }
            }
            (None, _) => Verdict::RuntimeError,
        };
        Ok(Some(Failure::new(verdict, format!("it {}", usage.describe(limits)))))
    }

    pub fn result(
        &self,
        program: &Program,
        trial: &Trial,
        failure: Option<Failure>,
        sandboxed: bool,
    ) -> CaseResult {
        let usage = &self.outcome.usage;
        let mut result = CaseResult {
            cpu_ms: millis(usage.cpu),
            wall_ms: millis(usage.wall),
            memory_kib: usage.memory / KIB,
            ..CaseResult::unmeasured(Arc::clone(&trial.name), Verdict::Accepted, None)
        };
        if let Some(mut failure) = failure {
            let stderr = self.outcome.stderr.text();
            // A runtime with a heap of its own gives up just short of the limit. If it does so in a
            // thread, the program still ends well.
            let is_lesser = matches!(
                failure.verdict,
                Verdict::TimeLimit | Verdict::RuntimeError | Verdict::WrongAnswer
            );
            let is_lesser = is_lesser && usage.exceeded != Some(Exceeded::Processes);
            if is_lesser && program.out_of_memory.iter().any(|sign| stderr.contains(sign)) {
                let limit = show_size(program.limits.memory);
                let message = format!("it ran out of memory under the limit of {limit}");
                failure = Failure { verdict: Verdict::MemoryLimit, message, hint: None, ..failure };
            }
            result.hint = hints::explain(&mut failure, program, usage, &stderr, sandboxed);
            let Failure { verdict, message, detail, .. } = failure;
            let (stderr, debug) =
                (stderr_to_show(program, &stderr), text::last_lines(&self.printed, STDERR_LINES));
            result.detail =
                Some(Box::new(Detail { input: trial.input.preview(), stderr, debug, ..detail }));
            (result.verdict, result.message) = (verdict, Some(message));
        }
        result
    }
}

/// The end of standard error, in terms of the user's own files.
pub(super) fn stderr_to_show(program: &Program, stderr: &str) -> String {
    // A runaway recursion repeats its frames, which would push the error itself off the screen.
    let mut frames = HashSet::new();
    let is_news =
        |line: &&str| !line.trim_start().starts_with("at ") || frames.insert(line.to_string());
    let lines: Vec<_> = stderr
        .lines()
        .filter(|line| !NOISE.iter().any(|it| line.contains(it)))
        .filter(is_news)
        .collect();
    let end = lines[lines.len().saturating_sub(2 * STDERR_LINES)..].join("\n");
    text::last_lines(&program.names.restore(&end), STDERR_LINES)
}
