//! What a person sees of `judge try`.

use std::io::{self, Write};

use colored::Colorize;

use super::detail::{Style, case_lines, detail_lines, preview_section, safe_lines};
use crate::model::units::{KIB, count, show_millis, show_size};
use crate::model::{CaseResult, Detail, Preview, Verdict};
use crate::text;
use crate::trial::Trial;

/// A terminal shows this much of an output. A file or a pipe gets all of it.
const MOST_LINES: usize = 1000;
const MOST_BYTES: usize = 256 * 1024;

/// The program's output, made harmless for a terminal. Returns whether that was all of it.
pub fn write_output(output: &[u8], out: &mut dyn Write) -> io::Result<bool> {
    let start = text::escape_invalid(&output[..output.len().min(MOST_BYTES)]);
    let mut lines = safe_lines(&start);
    lines.by_ref().take(MOST_LINES).try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(lines.next().is_none() && output.len() <= MOST_BYTES)
}

pub fn cut_short(output: &[u8]) -> String {
    let lines = count(output.split_inclusive(|&byte| byte == b'\n').count(), "line");
    let size = show_size(output.len() as u64);
    format!("that is the start of {lines} and {size}; `> FILE` keeps them all")
}

/// All but the program's output.
pub fn write(trial: &Trial, is_debug: bool, out: &mut dyn Write) -> io::Result<()> {
    let (tryout, style) = (&trial.tryout, Style::Terminal);
    let result = &tryout.result;
    let streams = Detail {
        conversation: tryout.conversation.clone(),
        debug: tryout.printed.trim_end().to_owned(),
        stderr: tryout.stderr.trim_end().to_owned(),
        ..Detail::default()
    };
    let mut lines = detail_lines(&streams, style);
    if let Some(answer) = &trial.case.answer {
        lines.extend(preview_section("expected", &answer.preview(), style));
    }
    lines.extend(case_lines(&without_streams(result), style));
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;

    let (label, outcome) = match result.verdict {
        Verdict::Accepted if tryout.is_judged => ("PASS".green(), "right answer".normal()),
        Verdict::Accepted => ("DONE".cyan(), "not compared".normal()),
        verdict => ("FAIL".red(), verdict.in_words().red()),
    };
    write!(out, "{}  {outcome}  {}", label.bold(), show_millis(result.cpu_ms))?;
    // Zero stands for memory that was not measured.
    if result.memory_kib > 0 {
        write!(out, "  {}", show_size(result.memory_kib * KIB))?;
    }
    if is_debug {
        write!(out, "  {}", "debug run".dimmed())?;
    }
    writeln!(out)
}

/// The user has given the input, and is shown the streams whole.
fn without_streams(result: &CaseResult) -> CaseResult {
    let detail = result.detail.clone().map(|detail| Detail {
        input: Preview::default(),
        output: Preview::default(),
        stderr: String::new(),
        debug: String::new(),
        conversation: String::new(),
        ..*detail
    });
    CaseResult { detail: detail.map(Box::new), ..result.clone() }
}
