//! Ways to cut rows, columns and items out of an input whose format is unknown.
//!
//! These are guesses. Most are not valid, and the validator sorts them out.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

/// An input that is only written out when its turn comes.
pub type Candidate<'a> = Box<dyn Fn() -> String + Send + Sync + 'a>;

const MOST_BLOCKS: usize = 48;
const MOST_RUNS: usize = 60;

/// Larger cuts come first.
pub fn cuts(text: &str) -> Vec<Candidate<'_>> {
    let values =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    match values
        .ok()
        .filter(|values| values.iter().any(|value| value.is_array() || value.is_string()))
    {
        Some(values) => json_cuts(values),
        None => table_cuts(text),
    }
}

/// Halves, quarters and so on down to single items.
fn blocks(length: usize) -> Vec<Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    let of_size = |size: usize| {
        (0..length).step_by(size.max(1)).take(MOST_BLOCKS).map(move |at| at..length.min(at + size))
    };
    sizes.flat_map(of_size).collect()
}

/// Rows and columns to take from a run of lines, and the counts to lower by as much.
#[derive(Clone, Default)]
struct Cut {
    run: Range<usize>,
    rows: Range<usize>,
    columns: Range<usize>,
    /// Whether the columns are characters, as in a grid without spaces.
    packed: bool,
    /// A line, a token in it, and by how much it goes down.
    counts: Vec<(usize, usize, usize)>,
}

type Table<'a> = [Vec<&'a str>];

fn table_cuts(text: &str) -> Vec<Candidate<'_>> {
    let table: Arc<Table> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let mut cuts = Vec::new();
    let runs = runs(&table);
    for run in &runs {
        let base = Cut { run: run.clone(), ..Cut::default() };
        let width = table[run.start].len();
        let packed = (width == 1).then(|| table[run.start][0].chars().count());
        let (rows, columns) = (run.len(), packed.unwrap_or(width));
        let counts_of = |value: usize| counts(&table, run.start, value);

        for block in blocks(rows) {
            let (rows_cut, by) = (run.start + block.start..run.start + block.end, block.len());
            let cut = Cut { rows: rows_cut, ..base.clone() };
            // A tree on N vertices has N - 1 edges.
            for (line, token) in counts_of(rows).into_iter().chain(counts_of(rows + 1)) {
                cuts.push(Cut { counts: vec![(line, token, by)], ..cut.clone() });
                let far_end = columns.saturating_sub(by)..columns;
                for columns in [block.clone(), far_end].into_iter().filter(|_| rows == columns) {
                    cuts.push(Cut {
                        columns,
                        packed: packed.is_some(),
                        counts: vec![(line, token, by)],
                        ..cut.clone()
                    });
                }
            }
            cuts.extend(counts_of(rows).is_empty().then_some(cut));
        }
        for block in blocks(columns).into_iter().filter(|_| columns > 1) {
            let cut = Cut { columns: block.clone(), packed: packed.is_some(), ..base.clone() };
            cuts.extend(counts_of(columns).into_iter().map(|(line, token)| Cut {
                counts: vec![(line, token, block.len())],
                ..cut.clone()
            }));
            // A list may start with its own length.
            if rows == 1 && block.start > 0 && table[run.start][0] == (width - 1).to_string() {
                cuts.push(Cut { counts: vec![(run.start, 0, block.len())], ..cut.clone() });
            }
            cuts.extend(counts_of(columns).is_empty().then_some(cut));
        }
    }
    // One of several tests in a file, each a few runs long, with their number on the first line.
    let ends: Vec<_> = runs.iter().map(|run| run.end).collect();
    for start in runs.iter().map(|run| run.start).filter(|&start| start > 0 && table[0].len() == 1)
    {
        let tests = ends.iter().filter(|&&end| end > start + 1).take(4);
        cuts.extend(tests.map(|&end| Cut {
            rows: start..end,
            counts: vec![(0, 0, 1)],
            ..Cut::default()
        }));
    }

    cuts.sort_by_key(|cut| {
        std::cmp::Reverse(
            cut.rows.clone().map(|row| table[row].len()).sum::<usize>()
                + cut.columns.len() * cut.run.len(),
        )
    });
    let candidate = |cut: Cut| {
        let table = Arc::clone(&table);
        Box::new(move || cut.apply(&table)) as Candidate
    };
    cuts.into_iter().map(candidate).collect()
}

/// Stretches of lines with as many tokens each. A header can look like the rows below it, so each
/// stretch is also taken without its first line, and that line alone.
fn runs(table: &Table) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for alike in table.chunk_by(|a, b| a.len() == b.len()).take(MOST_RUNS) {
        let end = start + alike.len();
        if !alike[0].is_empty() {
            runs.push(start..end);
            runs.extend([start + 1..end, start..start + 1].into_iter().filter(|_| alike.len() > 1));
        }
        start = end;
    }
    runs
}

/// The tokens that could count what starts at line `below`: on the first lines, or just above.
fn counts(table: &Table, below: usize, value: usize) -> Vec<(usize, usize)> {
    let lines =
        (0..below).filter(|&line| (line < 2 || line + 1 == below) && table[line].len() <= 6);
    let value = value.to_string();
    lines
        .flat_map(|line| (0..table[line].len()).map(move |token| (line, token)))
        .filter(|&(line, token)| table[line][token] == value)
        .collect()
}

impl Cut {
    fn apply(&self, table: &Table) -> String {
        let mut text = String::new();
        for (line, tokens) in table.iter().enumerate().filter(|(line, _)| !self.rows.contains(line))
        {
            let is_kept =
                |column: &usize| !self.run.contains(&line) || !self.columns.contains(column);
            let rewrite = |(index, token): (usize, &&str)| match self
                .counts
                .iter()
                .find(|it| (it.0, it.1) == (line, index))
            {
                Some((_, _, by)) => token.parse().unwrap_or(0usize).saturating_sub(*by).to_string(),
                None => token
                    .chars()
                    .enumerate()
                    .filter(|it| !self.packed || is_kept(&it.0))
                    .map(|it| it.1)
                    .collect(),
            };
            let kept: Vec<_> = tokens
                .iter()
                .enumerate()
                .filter(|it| self.packed || is_kept(&it.0))
                .map(rewrite)
                .collect();
            text.extend([&kept.join(" "), "\n"]);
        }
        text
    }
}

/// One JSON value on each line, as function problems have.
fn json_cuts<'a>(values: Vec<Value>) -> Vec<Candidate<'a>> {
    let root = Arc::new(Value::Array(values));
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut add = |pointer: &str, rows: Range<usize>, columns: Range<usize>, length: usize| {
        // Other parameters may hold this length, or be arrays that run in step with it.
        for in_step in [false, true] {
            let (root, pointer, rows, columns) =
                (Arc::clone(&root), pointer.to_owned(), rows.clone(), columns.clone());
            candidates.push(Box::new(move || {
                let mut root = Value::clone(&root);
                if let Some(value) = root.pointer_mut(&pointer) {
                    remove(value, &rows);
                    value
                        .as_array_mut()
                        .into_iter()
                        .flatten()
                        .for_each(|row| remove(row, &columns));
                }
                let values = root.as_array_mut().into_iter().flatten();
                let follow = |value: &mut Value| match value.as_u64() {
                    Some(count) if in_step && count == length as u64 => {
                        *value = (length - rows.len().max(columns.len())).into()
                    }
                    _ if in_step && length_of(value) == length => remove(value, &rows),
                    _ => {}
                };
                values.map(|value| (follow(value), format!("{value}\n")).1).collect()
            }));
        }
    };

    let children = |pointer: &str, value: &Value| {
        (0..value.as_array().map_or(0, Vec::len).min(MOST_RUNS))
            .map(|it| format!("{pointer}/{it}"))
            .collect::<Vec<_>>()
    };
    let mut pending = std::collections::VecDeque::from(children("", &root));
    while let Some((pointer, value)) =
        pending.pop_front().and_then(|it| Some((it.clone(), root.pointer(&it)?)))
    {
        let (rows, columns) = (length_of(value), value.get(0).map_or(0, length_of));
        for block in blocks(rows) {
            add(&pointer, block.clone(), 0..0, rows);
            if rows == columns {
                add(&pointer, block.clone(), block, rows);
            }
        }
        blocks(columns).into_iter().for_each(|block| add(&pointer, 0..0, block, columns));
        pending.extend(children(&pointer, value));
    }
    candidates
}

fn length_of(value: &Value) -> usize {
    value.as_array().map(Vec::len).or(value.as_str().map(|text| text.chars().count())).unwrap_or(0)
}

fn remove(value: &mut Value, block: &Range<usize>) {
    match value {
        Value::Array(items) => {
            drop(items.drain(block.start.min(items.len())..block.end.min(items.len())))
        }
        Value::String(text) => {
            *text = text
                .chars()
                .enumerate()
                .filter(|it| !block.contains(&it.0))
                .map(|it| it.1)
                .collect()
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::cuts;

    fn offers(input: &str, smaller: &str) -> bool {
        cuts(input).iter().any(|candidate| candidate() == smaller)
    }

    #[test]
    fn counts_follow_what_is_cut() {
        assert!(offers("2 3\n1 2 3\n4 5 6\n", "1 3\n4 5 6\n"));
        assert!(offers("2 3\n1 2 3\n4 5 6\n", "2 2\n1 3\n4 6\n"));
        assert!(offers("2 2\n1 2\n3 4\n", "2 1\n2\n4\n"));
        assert!(offers("2\n1 2\n3 4\n", "1\n4\n"));
        assert!(offers("2 3\n#.#\n..#\n", "2 2\n##\n.#\n"));
        assert!(offers("3\n7 8 9\n", "2\n7 9\n"));
        assert!(offers("3\n7\n8\n9\n", "2\n7\n9\n"));
        assert!(offers("3 7 8 9\n", "2 7 9\n"));
        assert!(offers("2\n2\n7 8\n3\n4 5 6\n", "1\n3\n4 5 6\n"));
        assert!(offers("[[1, 2], [3, 4]]\n", "[[2],[4]]\n"));
        assert!(offers("3\n[7, 8, 9]\n", "2\n[7,9]\n"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_cut_of_any_text_is_whole_lines(input in "([0-3가\\[\\],\"]{0,3}[ \n]){0,12}") {
            for candidate in cuts(&input) {
                let smaller = candidate();
                prop_assert!(smaller.is_empty() || smaller.ends_with('\n'));
            }
        }
    }
}
