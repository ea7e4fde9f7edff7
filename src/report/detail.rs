//! A failed case as lines of text, for every format that shows one.

use colored::{ColoredString, Colorize};

use crate::model::units::show_size;
use crate::model::{
    CaseResult, Change, Detail, Diagnostic, DiffLine, Message, Preview, SubmissionResult, Verdict,
};
use crate::text::{printable, shell_word, width};

/// Whether lines are styled. Files never are; a terminal is if the user lets it.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Terminal,
}

impl Style {
    pub fn paint(self, text: &str, paint: impl Fn(&str) -> ColoredString) -> String {
        if self == Self::Terminal && !text.is_empty() {
            paint(text).to_string()
        } else {
            text.to_owned()
        }
    }

    fn has_colour(self) -> bool {
        self == Self::Terminal && colored::control::SHOULD_COLORIZE.should_colorize()
    }
}

pub fn safe_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(printable)
}

/// Everything about a failed case except its name.
pub fn case_lines(case: &CaseResult, style: Style) -> Vec<String> {
    let mut lines = Vec::new();
    match &case.message {
        // Where the output differs is plain from the diff.
        Some(Message::OutputDiffers { .. }) if case.detail.is_some() => {}
        _ => lines.extend(safe_lines(&case.message_text())),
    }
    if let Some(detail) = &case.detail {
        lines.extend(detail_lines(detail, style));
    }
    if let Some(reference) = &case.reference {
        let label = style.paint("expected by:", |text| text.dimmed());
        lines.push(format!("{label} {}, which could be wrong too", printable(reference)));
    }
    if let Some(hint) = &case.hint {
        lines.push(format!(
            "{} {}",
            style.paint("hint:", |text| text.yellow().bold()),
            printable(hint)
        ));
    }
    lines
}

/// What to type next about a failed case, a line for each.
pub fn commands(result: &SubmissionResult, case: &CaseResult, style: Style) -> Vec<String> {
    let again = Some(&result.command).filter(|command| !command.is_empty());
    let shrink = result.shrink_command.as_ref().filter(|_| case.verdict != Verdict::JudgeError);
    let line = |(label, command): (&str, Option<&String>)| {
        let command = printable(&format!("{} --case {}", command?, shell_word(&case.name)));
        Some(format!("{} {command}", style.paint(label, |text| text.dimmed())))
    };
    [("again:", again), ("shrink:", shrink)].into_iter().filter_map(line).collect()
}

/// For the failure that is featured.
pub fn next_command(result: &SubmissionResult, style: Style) -> Option<String> {
    let command = printable(result.next_command.as_ref()?);
    Some(format!("{} {command}", style.paint("next:", |text| text.dimmed())))
}

/// The line of a crash, and the warnings that could be about it.
fn diagnostic_lines(detail: &Detail, style: Style) -> Vec<String> {
    let crash = if detail.crash_from_debug_build { "crash, in a debug build:" } else { "crash:" };
    let crash = style.paint(crash, |text| text.red().bold());
    let warning = style.paint("warning:", |text| text.yellow().bold());
    let lines = |label: &str, Diagnostic { message, file, line, code }: &Diagnostic| {
        let place = style.paint(&format!("{}:{line} |", printable(file)), |text| text.cyan());
        [format!("{label} {}", printable(message)), format!("  {place} {}", printable(code))]
    };
    let warnings = detail.warnings.iter().flat_map(|it| lines(&warning, it));
    detail.crash.iter().flat_map(|it| lines(&crash, it)).chain(warnings).collect()
}

/// Nothing if there is no text.
fn section(title: &str, text: &str, style: Style) -> Vec<String> {
    if text.is_empty() {
        return Vec::new();
    }
    let lines = safe_lines(text).map(|line| format!("  {line}"));
    [style.paint(title, |text| text.dimmed())].into_iter().chain(lines).collect()
}

pub fn preview_section(title: &str, preview: &Preview, style: Style) -> Vec<String> {
    let rest = format!(" (the start of {})", show_size(preview.bytes));
    section(&format!("{title}{}", if preview.cut { &rest } else { "" }), &preview.text, style)
}

pub fn detail_lines(detail: &Detail, style: Style) -> Vec<String> {
    [
        preview_section("input", &detail.input, style),
        preview_section("output", &detail.output, style),
        section("conversation (> program, < interactor)", &detail.conversation, style),
        diff_lines(&detail.diff, style),
        section("debug output", &detail.debug, style),
        section("standard error", &detail.stderr, style),
        diagnostic_lines(detail, style),
    ]
    .concat()
}

fn diff_lines(diff: &[DiffLine], style: Style) -> Vec<String> {
    let Some(largest) =
        diff.iter().flat_map(|line| [line.expected_line, line.got_line]).flatten().max()
    else {
        return Vec::new();
    };
    let digits = largest.to_string().len();
    let number = |number: Option<u64>| {
        format!("{:>digits$}", number.map(|number| number.to_string()).unwrap_or_default())
    };
    let mut lines = vec![format!(
        "{}  {}",
        style.paint("- expected", |text| text.green()),
        style.paint("+ got", |text| text.red())
    )];
    let mut is_marked = false;
    for line in diff {
        let (sign, paint): (_, fn(&str) -> ColoredString) = match line.change {
            Change::Expected => ("- ", |text| text.green()),
            Change::Got => ("+ ", |text| text.red()),
            Change::Same => ("  ", |text| text.normal()),
            Change::Note => ("  ", |text| text.dimmed()),
        };
        let gutter = format!("  {} {} ", number(line.expected_line), number(line.got_line));
        let [mut before, mut emphasis, mut after] = line.parts().map(printable);
        // Harmless parts can join into something that is not.
        if [&*before, &emphasis, &after].concat() != printable(&line.text) {
            (before, emphasis, after) = (printable(&line.text), String::new(), String::new());
        }
        let stressed = style.paint(&emphasis, |text| paint(text).bold().underline());
        let start = style.paint(&format!("{sign}{before}"), paint);
        lines.push(format!(
            "{}{start}{stressed}{}",
            style.paint(&gutter, |text| text.dimmed()),
            style.paint(&after, paint)
        ));

        // Without colour, a mark shows where a line of several tokens first goes wrong.
        let needs_mark = line.change == Change::Got
            && !emphasis.is_empty()
            && before.len() + after.len() > 8
            && !before.contains('\t');
        if needs_mark && !style.has_colour() && !is_marked {
            is_marked = true;
            lines.push(
                " ".repeat(gutter.len() + sign.len() + width(&before))
                    + &"^".repeat(width(&emphasis)),
            );
        }
    }
    lines
}
