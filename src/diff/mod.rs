//! Turns a mismatch into a few numbered lines: never more than a screen.

mod line;

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use crate::compare::{self, Excerpt, Mismatch, common_prefix};
use crate::model::{Change, Comparison, DiffLine, Spacing};
use line::{Shown, emphasised, plain, without_blanks};

const CONTEXT: usize = 2;
/// Lines of each side that are aligned with each other.
const WINDOW: usize = 60;
const MOST_ROWS: usize = 12;
const DEADLINE: Duration = Duration::from_millis(100);

pub fn render(rules: &Comparison, mismatch: &Mismatch) -> Vec<DiffLine> {
    let (expected, got) = (Lines::new(&mismatch.expected, rules), Lines::new(&mismatch.got, rules));
    let mut rows = Rows { rules, expected: &expected, got: &got, rows: Vec::new() };
    for back in (1..=expected.before.len().min(got.before.len())).rev() {
        let line = expected.before[expected.before.len() - back];
        rows.context(line, expected.number - back as u64, got.number - back as u64);
    }

    let steps = align(rules, &expected, &got);
    let mut equal_run = 0;
    for (position, step) in steps.iter().enumerate() {
        let was_shown_whole = if step.differs {
            equal_run = 0;
            rows.changes(step)
        } else {
            let room = CONTEXT.saturating_sub(equal_run);
            equal_run += step.expected.len();
            for (left, right) in step.expected.clone().zip(step.got.clone()).take(room) {
                rows.context(
                    expected.lines[left],
                    expected.number + left as u64,
                    got.number + right as u64,
                );
            }
            equal_run <= CONTEXT
        };
        if !was_shown_whole {
            if steps[position..].iter().any(|step| step.differs) {
                rows.note("… more differences follow");
            }
            return rows.rows;
        }
    }
    if got.lines.is_empty() {
        rows.note(if got.number == 1 { "(no output)" } else { "(the output ends here)" });
    }
    rows.rows
}

/// Lines of one side that stand against lines of the other.
struct Step {
    differs: bool,
    expected: Range<usize>,
    got: Range<usize>,
}

fn align(rules: &Comparison, expected: &Lines, got: &Lines) -> Vec<Step> {
    let (left, right) = keys(rules, expected, got);
    let deadline = Some(Instant::now() + DEADLINE);
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &left, &right, deadline);
    let step = |edit: &DiffOp| Step {
        differs: edit.tag() != DiffTag::Equal,
        expected: edit.old_range(),
        got: edit.new_range(),
    };
    let shortest: Vec<_> = edits.iter().map(step).collect();
    // Answers repeat, so an alignment can be found by chance. Prefer line against line when that
    // explains the difference as briefly.
    let in_place = line_against_line(&left, &right);
    if lines_changed(&in_place) <= lines_changed(&shortest) { in_place } else { shortest }
}

fn lines_changed(steps: &[Step]) -> usize {
    steps
        .iter()
        .filter(|step| step.differs)
        .map(|step| step.expected.len().max(step.got.len()))
        .sum()
}

fn line_against_line(left: &[Vec<u8>], right: &[Vec<u8>]) -> Vec<Step> {
    let span =
        |lines: &[Vec<u8>], index: usize| index.min(lines.len())..(index + 1).min(lines.len());
    let step = |index| Step {
        differs: left.get(index) != right.get(index),
        expected: span(left, index),
        got: span(right, index),
    };
    (0..left.len().max(right.len())).map(step).collect()
}

/// What lines are aligned by: lines that the rules accept as equal get equal keys.
fn keys(rules: &Comparison, expected: &Lines, got: &Lines) -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
    let key = |line: &&[u8]| {
        if rules.spacing == Spacing::Exact { line.to_vec() } else { without_blanks(line).to_vec() }
    };
    let left: Vec<_> = expected.lines.iter().map(key).collect();
    let mut right: Vec<_> = got.lines.iter().map(key).collect();
    for (wanted, line) in left.iter().zip(&mut right).skip(1) {
        if compare::same(rules, wanted, line) {
            line.clone_from(wanted);
        }
    }
    // The first lines hold the difference, even if the parts of them that were kept are equal.
    if let Some(first) = right.first_mut().filter(|first| left.first() == Some(first)) {
        first.push(b'\n');
    }
    (left, right)
}

/// An excerpt as lines, each with its line break.
struct Lines<'a> {
    before: Vec<&'a [u8]>,
    /// From the line of the difference on.
    lines: Vec<&'a [u8]>,
    /// The line's number, and the byte in it, at which the difference is.
    number: u64,
    column: usize,
}

impl<'a> Lines<'a> {
    fn new(excerpt: &'a Excerpt, rules: &Comparison) -> Self {
        let split = |bytes: &'a [u8]| bytes.split_inclusive(|&byte| byte == b'\n');
        let start = memchr::memrchr(b'\n', &excerpt.bytes[..excerpt.at]).map_or(0, |at| at + 1);
        let mut before: Vec<_> = split(&excerpt.bytes[..start]).collect();
        let number = excerpt.first_line + before.len() as u64;
        let partial = usize::from(!excerpt.from_start).min(before.len());
        before.drain(..before.len().saturating_sub(CONTEXT).max(partial));
        let mut lines: Vec<_> = split(&excerpt.bytes[start..]).take(WINDOW + 1).collect();
        if lines.len() > WINDOW || (!excerpt.to_end && lines.len() > 1) {
            lines.pop();
        } else if rules.spacing != Spacing::Exact {
            let last_text = lines.iter().rposition(|line| !line.trim_ascii().is_empty());
            lines.truncate(last_text.map_or(0, |index| index + 1));
        }
        Self { before, lines, number, column: excerpt.at - start }
    }
}

struct Rows<'a> {
    rules: &'a Comparison,
    expected: &'a Lines<'a>,
    got: &'a Lines<'a>,
    rows: Vec<DiffLine>,
}

impl Rows<'_> {
    fn push(
        &mut self,
        change: Change,
        expected_line: Option<u64>,
        got_line: Option<u64>,
        shown: Shown,
    ) {
        let Shown { text, emphasis } = shown;
        self.rows.push(DiffLine { change, expected_line, got_line, text, emphasis });
    }

    fn note(&mut self, text: &str) {
        self.push(Change::Note, None, None, Shown::words(text));
    }

    fn context(&mut self, line: &[u8], expected: u64, got: u64) {
        self.push(Change::Same, Some(expected), Some(got), plain(line));
    }

    /// Returns whether there was room for all of them.
    fn changes(&mut self, step: &Step) -> bool {
        for offset in 0..step.expected.len().max(step.got.len()) {
            if self.rows.len() >= MOST_ROWS {
                return false;
            }
            self.change(step.expected.clone().nth(offset), step.got.clone().nth(offset));
        }
        true
    }

    /// One line of each side by its index, or a line that only one side has.
    fn change(&mut self, expected: Option<usize>, got: Option<usize>) {
        let left = expected.map(|index| self.expected.lines[index]);
        let right = got.map(|index| self.got.lines[index]);
        let (left_spot, right_spot) = match (left, right) {
            _ if expected == Some(0) && got == Some(0) => {
                (Some(self.expected.column), Some(self.got.column))
            }
            (Some(left), Some(right)) => Some(self.spots(left, right)).unzip(),
            _ => (None, None),
        };
        if let (Some(index), Some(line)) = (expected, left) {
            let number = self.expected.number + index as u64;
            self.push(Change::Expected, Some(number), None, self.changed(line, right, left_spot));
        }
        if let (Some(index), Some(line)) = (got, right) {
            let number = self.got.number + index as u64;
            self.push(Change::Got, None, Some(number), self.changed(line, left, right_spot));
        }
    }

    /// Where two lines first differ by the rules.
    fn spots(&self, left: &[u8], right: &[u8]) -> (usize, usize) {
        match compare::compare(self.rules, &mut &*left, &mut &*right) {
            Ok(Some(Mismatch { expected, got })) if expected.from_start && got.from_start => {
                (expected.at, got.at)
            }
            _ => (common_prefix(left, right), common_prefix(left, right)),
        }
    }

    fn changed(&self, line: &[u8], other: Option<&[u8]>, spot: Option<usize>) -> Shown {
        let exact = self.rules.spacing == Spacing::Exact;
        let body =
            if exact { line.strip_suffix(b"\n").unwrap_or(line) } else { without_blanks(line) };
        let mut shown = match spot {
            _ if body.is_empty() => Shown::words("(empty line)"),
            Some(spot) => emphasised(body, spot.min(body.len())),
            None => plain(body),
        };
        let lacks_newline =
            !line.ends_with(b"\n") && other.is_some_and(|other| other.ends_with(b"\n"));
        if exact && lacks_newline && !shown.text.ends_with('…') {
            shown.text.push_str(" (no newline at the end)");
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn diff(spacing: Spacing, expected: &[u8], got: &[u8]) -> Option<Vec<DiffLine>> {
        let rules = Comparison { spacing, ..Comparison::default() };
        let mismatch = compare::compare(&rules, &mut &*expected, &mut &*got).unwrap()?;
        Some(render(&rules, &mismatch))
    }

    fn shown(spacing: Spacing, expected: &str, got: &str) -> Vec<String> {
        let row = |line: DiffLine| {
            let sign = match line.change {
                Change::Expected => "-",
                Change::Got => "+",
                Change::Same | Change::Note => " ",
            };
            let [before, emphasis, after] = line.parts();
            let emphasis =
                if emphasis.is_empty() { String::new() } else { format!("<{emphasis}>") };
            format!("{sign}{before}{emphasis}{after}")
        };
        diff(spacing, expected.as_bytes(), got.as_bytes()).unwrap().into_iter().map(row).collect()
    }

    #[test]
    fn the_differing_token_is_emphasised_between_lines_of_context() {
        let rows =
            shown(Spacing::Lines, "a\nb\nc\n1 22 3\nd\ne\nf\n", "a\nb\nc\n1 23 3\nd\ne\nf\n");
        assert_eq!(rows, [" b", " c", "-1 <22> 3", "+1 <23> 3", " d", " e"]);
    }

    #[test]
    fn an_extra_line_is_one_change() {
        assert_eq!(shown(Spacing::Lines, "1\n2\n", "debug\n1\n2\n"), ["+debug", " 1", " 2"]);
    }

    #[test]
    fn invisible_differences_are_shown() {
        assert_eq!(shown(Spacing::Lines, "1 2\n", "1\t2\n"), ["-1<·>2", "+1<→>2"]);
        assert_eq!(shown(Spacing::Lines, "a\n", "a\x0c\n"), ["-<a>", "+a<\\u{c}>"]);
        assert_eq!(shown(Spacing::Lines, "a\n", "a\u{3164}\n"), ["-<a>", "+<a\\u{3164}>"]);
        assert_eq!(shown(Spacing::Exact, "1\n", "1\r\n"), ["-<1>", "+1<\\r>"]);
        assert_eq!(shown(Spacing::Exact, "1\n", "1"), ["-<1>", "+<1> (no newline at the end)"]);
    }

    #[test]
    fn a_long_line_is_shown_around_its_difference() {
        let line = |middle| format!("{}{middle} {}\n", "1 ".repeat(90_000), "2 ".repeat(90_000));
        let rows = shown(Spacing::Lines, &line("good"), &line("bad"));
        assert!(rows[0].contains("1 <good> 2") && rows[1].contains("1 <bad> 2"), "{rows:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..crate::seeded() })]

        #[test]
        fn every_mismatch_gives_a_short_diff_with_a_change(
            spacing in prop::sample::select(vec![Spacing::Lines, Spacing::Tokens, Spacing::Exact]),
            texts in prop::collection::vec(
                prop::collection::vec(prop::sample::select(&b"11112 \n\r\t\xea\xb0\x80\xff"[..]), 0..200),
                3,
            ),
        ) {
            let (expected, got) = ([&texts[0][..], &texts[1]].concat(), [&texts[0][..], &texts[2]].concat());
            if let Some(rows) = diff(spacing, &expected, &got) {
                prop_assert!(rows.len() <= MOST_ROWS + CONTEXT + 2);
                prop_assert!(rows.iter().any(|row| matches!(row.change, Change::Expected | Change::Got)));
            }
        }
    }
}
