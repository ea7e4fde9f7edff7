//! A score's subtasks in words, for the reports that are text.

use super::detail::Style;
use crate::model::{Score, SubtaskResult, Verdict};
use crate::text::{pad, printable, width};
use colored::{ColoredString, Colorize};

/// Such as "small 30/30, large 0/70 TLE".
pub fn in_one_line(score: &Score) -> String {
    let words = |subtask: &SubtaskResult| {
        let points = format!("{} {}", printable(&subtask.name), subtask.fraction());
        match subtask.verdict {
            Verdict::Accepted => points,
            verdict => format!("{points} {}", verdict.code()),
        }
    };
    score.subtasks.iter().map(words).collect::<Vec<_>>().join(", ")
}

/// A line for each, with what it was lost to.
pub fn table(score: &Score, style: Style) -> Vec<String> {
    let widest = |text: fn(&SubtaskResult) -> String| {
        score.subtasks.iter().map(|subtask| width(&text(subtask))).max().unwrap_or(0)
    };
    let (names, points) = (widest(|it| printable(&it.name)), widest(SubtaskResult::fraction));
    let line = |subtask: &SubtaskResult| {
        let code = style.paint(&pad(subtask.verdict.code(), 4), paint_for(subtask.verdict));
        let name = pad(&printable(&subtask.name), names);
        let cause = match (&subtask.case, &subtask.needs) {
            (Some(case), _) => format!("  on {}", printable(case)),
            (None, Some(needed)) => format!("  needs {}", printable(needed)),
            (None, None) => String::new(),
        };
        format!("{code}  {name}  {:>points$}{cause}", subtask.fraction())
    };
    score.subtasks.iter().map(line).collect()
}

pub fn paint_for(verdict: Verdict) -> fn(&str) -> ColoredString {
    match verdict {
        Verdict::Accepted => |text| text.green(),
        Verdict::PartlyAccepted => |text| text.yellow(),
        Verdict::Skipped => |text| text.dimmed(),
        _ => |text| text.red(),
    }
}
