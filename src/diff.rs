//! Turns a mismatch into a few numbered lines: never more than a screen.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::compare::{self, Excerpt, Mismatch, common_prefix};
use crate::model::{Change, Comparison, DiffLine, Spacing};
use crate::text::{clip, escape_invalid, is_space};

const CONTEXT: usize = 2;
/// Lines of each side that are aligned with each other.
const WINDOW: usize = 60;
const MOST_ROWS: usize = 14;
/// The bytes shown of a long line, and how many of them come before the difference.
const SHOWN: usize = 72;
const LEAD: usize = 24;
const DEADLINE: Duration = Duration::from_millis(100);

pub fn render(rules: &Comparison, mismatch: &Mismatch) -> Vec<DiffLine> {
    let (expected, got) = (Side::new(&mismatch.expected, rules), Side::new(&mismatch.got, rules));
    let mut rows = Rows { rules, expected: &expected, got: &got, rows: Vec::new() };
    for back in (1..=expected.before.len().min(got.before.len())).rev() {
        let line = expected.before[expected.before.len() - back];
        rows.context(line, expected.number - back as u64, got.number - back as u64);
    }

    let (left, right) = keys(rules, &expected, &got);
    let deadline = Some(Instant::now() + DEADLINE);
    let mut steps: Vec<_> =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &left, &right, deadline)
            .iter()
            .map(similar::DiffOp::as_tag_tuple)
            .collect();
    // Answers repeat, so an alignment can be found by chance. Prefer line against line when that
    // explains the difference as briefly.
    let cost: usize =
        steps.iter().filter(|it| it.0 != DiffTag::Equal).map(|it| it.1.len().max(it.2.len())).sum();
    let in_place = line_against_line(&left, &right);
    if in_place.iter().filter(|step| step.0 != DiffTag::Equal).count() <= cost {
        steps = in_place;
    }

    let mut equal_run = 0;
    for (position, (tag, old, new)) in steps.iter().cloned().enumerate() {
        let shown = if tag == DiffTag::Equal {
            let room = CONTEXT.saturating_sub(equal_run);
            equal_run += old.len();
            for (old, new) in old.zip(new).take(room) {
                rows.context(
                    expected.lines[old],
                    expected.number + old as u64,
                    got.number + new as u64,
                );
            }
            equal_run <= CONTEXT
        } else {
            equal_run = 0;
            rows.changes(old, new)
        };
        if !shown {
            if tag != DiffTag::Equal
                || steps[position..].iter().any(|step| step.0 != DiffTag::Equal)
            {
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

type Step = (DiffTag, Range<usize>, Range<usize>);

fn line_against_line(left: &[Vec<u8>], right: &[Vec<u8>]) -> Vec<Step> {
    let span =
        |lines: &[Vec<u8>], index: usize| index.min(lines.len())..(index + 1).min(lines.len());
    let tag =
        |index| if left.get(index) == right.get(index) { DiffTag::Equal } else { DiffTag::Replace };
    (0..left.len().max(right.len()))
        .map(|index| (tag(index), span(left, index), span(right, index)))
        .collect()
}

/// What lines are aligned by: lines that the rules accept as equal get equal keys.
fn keys(rules: &Comparison, expected: &Side, got: &Side) -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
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
struct Side<'a> {
    before: Vec<&'a [u8]>,
    /// From the line of the difference on.
    lines: Vec<&'a [u8]>,
    number: u64,
    column: usize,
}

impl<'a> Side<'a> {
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
    expected: &'a Side<'a>,
    got: &'a Side<'a>,
    rows: Vec<DiffLine>,
}

impl Rows<'_> {
    fn push(&mut self, change: Change, numbers: (Option<u64>, Option<u64>), shown: Shown) {
        let ((expected_line, got_line), (text, emphasis)) = (numbers, shown);
        self.rows.push(DiffLine { change, expected_line, got_line, text, emphasis });
    }

    fn note(&mut self, text: &str) {
        self.push(Change::Note, (None, None), (text.to_owned(), None));
    }

    fn context(&mut self, line: &[u8], expected: u64, got: u64) {
        self.push(Change::Same, (Some(expected), Some(got)), plain(line));
    }

    /// Returns whether there was room for all of them.
    fn changes(&mut self, old: Range<usize>, new: Range<usize>) -> bool {
        for offset in 0..old.len().max(new.len()) {
            if self.rows.len() >= MOST_ROWS {
                return false;
            }
            let (old, new) = (old.clone().nth(offset), new.clone().nth(offset));
            let (left, right) =
                (old.map(|it| self.expected.lines[it]), new.map(|it| self.got.lines[it]));
            let spots = left.zip(right).map(|(left, right)| {
                if (old, new) == (Some(0), Some(0)) {
                    (self.expected.column, self.got.column)
                } else {
                    self.spots(left, right)
                }
            });
            if let (Some(index), Some(line)) = (old, left) {
                let shown = self.changed(line, right, spots.map(|spots| spots.0));
                self.push(
                    Change::Expected,
                    (Some(self.expected.number + index as u64), None),
                    shown,
                );
            }
            if let (Some(index), Some(line)) = (new, right) {
                let shown = self.changed(line, left, spots.map(|spots| spots.1));
                self.push(Change::Got, (None, Some(self.got.number + index as u64)), shown);
            }
        }
        true
    }

    /// Where two lines first differ by the rules.
    fn spots(&self, left: &[u8], right: &[u8]) -> (usize, usize) {
        match compare::compare(self.rules, &mut &*left, &mut &*right) {
            Ok(Some(it)) if it.expected.from_start && it.got.from_start => {
                (it.expected.at, it.got.at)
            }
            _ => (common_prefix(left, right), common_prefix(left, right)),
        }
    }

    fn changed(&self, line: &[u8], other: Option<&[u8]>, spot: Option<usize>) -> Shown {
        let exact = self.rules.spacing == Spacing::Exact;
        let body =
            if exact { line.strip_suffix(b"\n").unwrap_or(line) } else { without_blanks(line) };
        let (mut text, emphasis) = match spot {
            _ if body.is_empty() => ("(empty line)".to_owned(), None),
            Some(spot) => emphasised(body, spot.min(body.len())),
            None => plain(body),
        };
        let unterminated = |line: &[u8]| !line.ends_with(b"\n");
        if exact
            && unterminated(line)
            && other.is_some_and(|other| !unterminated(other))
            && !text.ends_with('…')
        {
            text.push_str(" (no newline at the end)");
        }
        (text, emphasis)
    }
}

type Shown = (String, Option<(usize, usize)>);

/// Less what `lines` ignores at the end of a line. A form feed is not among that.
fn without_blanks(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !b" \t\r\n".contains(byte)).map_or(0, |last| last + 1)]
}

fn plain(line: &[u8]) -> Shown {
    let line = without_blanks(line);
    (clip(&escape_invalid(&line[..line.len().min(4 * SHOWN)]), SHOWN).into_owned(), None)
}

/// The part of `line` around `spot`, with the token or the gap at `spot` emphasised.
fn emphasised(line: &[u8], spot: usize) -> Shown {
    let is_inside_character = |at: usize| line.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let boundary = |at: usize| {
        (at.saturating_sub(3)..=at).rev().find(|&at| !is_inside_character(at)).unwrap_or(at)
    };
    let from = if line.len() <= SHOWN { 0 } else { boundary(spot.saturating_sub(LEAD)) };
    let to = boundary(line.len().min(from + SHOWN));

    let is_gap = line.get(spot).or(line.last()).is_some_and(|&byte| is_space(byte));
    let alike = |byte: &&u8| is_space(**byte) == is_gap;
    let mut start = spot - line[from..spot].iter().rev().take_while(alike).count();
    let mut end = spot + line[spot..to].iter().take_while(alike).count();
    if end - start > LEAD {
        // A token this long, such as a row of a grid, would say nothing about where to look.
        start = boundary(spot).max(from);
        end = (spot + 1..to).find(|&at| !is_inside_character(at)).unwrap_or(to);
    }

    let mut text =
        format!("{}{}", if from > 0 { "…" } else { "" }, escape_invalid(&line[from..start]));
    let emphasis_start = text.len();
    for character in escape_invalid(&line[start..end]).chars() {
        match character {
            ' ' => text.push('·'),
            '\t' => text.push('→'),
            '\r' => text.push_str("\\r"),
            // Hangul fillers and variation selectors show as nothing.
            '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' => {
                text.extend(character.escape_unicode())
            }
            _ if character.is_whitespace() => text.extend(character.escape_unicode()),
            _ => text.push(character),
        }
    }
    let emphasis = (emphasis_start, text.len());
    text.push_str(&escape_invalid(&line[end..to]));
    if to < line.len() {
        text.push('…');
    }
    (text, Some(emphasis))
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
