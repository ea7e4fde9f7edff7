//! Cuts in lines of tokens, with the counts that describe them lowered to match.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::{Candidate, MOST_PIECES, blocks};

type Table<'a> = [Vec<&'a str>];

/// Rows and columns to take from a run of lines.
#[derive(Clone, Default)]
struct Cut {
    run: Range<usize>,
    rows: Range<usize>,
    columns: Range<usize>,
    /// Whether the columns are characters, as in a grid without spaces.
    packed: bool,
    /// The number that counts what is taken, and by how much it goes down.
    count: Option<(Place, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    line: usize,
    token: usize,
}

pub fn cuts(text: &str) -> Vec<Candidate<'_>> {
    let table: Arc<Table> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let runs = runs(&table);
    let mut cuts = Vec::new();
    for run in &runs {
        let grid = Grid::new(&table, run.clone());
        cuts.extend(grid.row_cuts());
        cuts.extend(grid.column_cuts());
    }
    cuts.extend(test_cuts(&table, &runs));
    cuts.sort_by_key(|cut| Reverse(cut.tokens_taken(&table)));
    let candidate = |cut: Cut| {
        let table = Arc::clone(&table);
        Box::new(move || cut.apply(&table)) as Candidate
    };
    cuts.into_iter().map(candidate).collect()
}

/// Stretches of lines with as many tokens each. A header can look like the rows below it, so each
/// stretch is also taken without its first line, and that line alone.
fn runs(table: &Table) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for alike in table.chunk_by(|a, b| a.len() == b.len()).take(MOST_PIECES) {
        let end = start + alike.len();
        if !alike[0].is_empty() {
            runs.push(start..end);
            if alike.len() > 1 {
                runs.extend([start + 1..end, start..start + 1]);
            }
        }
        start = end;
    }
    runs
}

/// A run of lines, read as rows and columns.
struct Grid<'a> {
    table: &'a Table<'a>,
    run: Range<usize>,
    columns: usize,
    packed: bool,
}

impl<'a> Grid<'a> {
    fn new(table: &'a Table, run: Range<usize>) -> Self {
        match &table[run.start][..] {
            [only] => Self { table, run, columns: only.chars().count(), packed: true },
            tokens => Self { table, run, columns: tokens.len(), packed: false },
        }
    }

    fn row_cuts(&self) -> Vec<Cut> {
        let rows = self.run.len();
        let counts = self.counts_of(rows);
        // A tree on N vertices has N - 1 edges.
        let counts_of_vertices = self.counts_of(rows + 1);
        let mut cuts = Vec::new();
        for block in blocks(rows) {
            let lines = self.run.start + block.start..self.run.start + block.end;
            let uncounted = Cut { run: self.run.clone(), rows: lines, ..Cut::default() };
            for &place in counts.iter().chain(&counts_of_vertices) {
                let cut = Cut { count: Some((place, block.len())), ..uncounted.clone() };
                cuts.push(cut.clone());
                // One number may count both sides of a square.
                if rows == self.columns {
                    for columns in [block.clone(), rows - block.len()..rows] {
                        cuts.push(Cut { columns, packed: self.packed, ..cut.clone() });
                    }
                }
            }
            if counts.is_empty() {
                cuts.push(uncounted);
            }
        }
        cuts
    }

    fn column_cuts(&self) -> Vec<Cut> {
        if self.columns <= 1 {
            return Vec::new();
        }
        let counts = self.counts_of(self.columns);
        let first_line = &self.table[self.run.start];
        let starts_with_its_length =
            self.run.len() == 1 && first_line[0] == (first_line.len() - 1).to_string();
        let mut cuts = Vec::new();
        for block in blocks(self.columns) {
            let uncounted = Cut {
                run: self.run.clone(),
                columns: block.clone(),
                packed: self.packed,
                ..Cut::default()
            };
            let counted_at = |place| Cut { count: Some((place, block.len())), ..uncounted.clone() };
            cuts.extend(counts.iter().copied().map(counted_at));
            if starts_with_its_length && block.start > 0 {
                cuts.push(counted_at(Place { line: self.run.start, token: 0 }));
            }
            if counts.is_empty() {
                cuts.push(uncounted);
            }
        }
        cuts
    }

    /// The tokens equal to `value` on the short lines at the top, or just above the run.
    fn counts_of(&self, value: usize) -> Vec<Place> {
        let value = value.to_string();
        let mut places = Vec::new();
        for (line, tokens) in self.table[..self.run.start].iter().enumerate() {
            if (line < 2 || line + 1 == self.run.start) && tokens.len() <= 6 {
                let equal = (0..tokens.len()).filter(|&token| tokens[token] == value);
                places.extend(equal.map(|token| Place { line, token }));
            }
        }
        places
    }
}

/// One of several tests in a file, each a few runs long, with their number on the first line.
fn test_cuts(table: &Table, runs: &[Range<usize>]) -> Vec<Cut> {
    let count = Some((Place { line: 0, token: 0 }, 1));
    let mut cuts = Vec::new();
    for first in runs.iter().filter(|run| run.start > 0 && table[0].len() == 1) {
        for last in runs.iter().filter(|run| run.end > first.start + 1).take(4) {
            cuts.push(Cut { rows: first.start..last.end, count, ..Cut::default() });
        }
    }
    cuts
}

impl Cut {
    fn tokens_taken(&self, table: &Table) -> usize {
        let in_rows: usize = table[self.rows.clone()].iter().map(Vec::len).sum();
        in_rows + self.columns.len() * self.run.len()
    }

    fn apply(&self, table: &Table) -> String {
        let mut text = String::new();
        for (line, tokens) in table.iter().enumerate() {
            if !self.rows.contains(&line) {
                text += &self.what_stays_of(line, tokens).join(" ");
                text.push('\n');
            }
        }
        text
    }

    fn what_stays_of(&self, line: usize, tokens: &[&str]) -> Vec<String> {
        let is_taken = |column: usize| self.run.contains(&line) && self.columns.contains(&column);
        let mut kept = Vec::new();
        for (token, text) in tokens.iter().enumerate() {
            match self.count {
                _ if !self.packed && is_taken(token) => {}
                Some((place, by)) if place == (Place { line, token }) => {
                    kept.push(text.parse().unwrap_or(0usize).saturating_sub(by).to_string());
                }
                _ if self.packed => {
                    let characters =
                        text.chars().enumerate().filter(|(column, _)| !is_taken(*column));
                    kept.push(characters.map(|(_, character)| character).collect());
                }
                _ => kept.push((*text).to_owned()),
            }
        }
        kept
    }
}
