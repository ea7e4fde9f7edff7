//! Cuts in an input with one JSON value on each line, as function problems have.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{Candidate, MOST_PIECES, blocks};

/// Items to take from one array or string, and from each of its rows.
#[derive(Clone)]
struct Cut {
    /// A JSON pointer into the array of all the parameters.
    pointer: String,
    rows: Range<usize>,
    columns: Range<usize>,
    /// The length, before the cut, of the side that is cut.
    length: usize,
}

pub fn cuts<'a>(parameters: Vec<Value>) -> Vec<Candidate<'a>> {
    let root = Arc::new(Value::Array(parameters));
    let mut candidates: Vec<Candidate> = Vec::new();
    for cut in cuts_in(&root) {
        for others_follow in [false, true] {
            let (root, cut) = (Arc::clone(&root), cut.clone());
            candidates.push(Box::new(move || cut.apply(Value::clone(&root), others_follow)));
        }
    }
    candidates
}

/// Outer values first.
fn cuts_in(root: &Value) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut pending = VecDeque::from(items_of("", root));
    while let Some((pointer, value)) = pending.pop_front() {
        let height = length_of(value);
        let width = value.get(0).map_or(0, length_of);
        let cut = |rows, columns, length| Cut { pointer: pointer.clone(), rows, columns, length };
        for block in blocks(height) {
            cuts.push(cut(block.clone(), 0..0, height));
            if height == width {
                cuts.push(cut(block.clone(), block, height));
            }
        }
        cuts.extend(blocks(width).into_iter().map(|block| cut(0..0, block, width)));
        pending.extend(items_of(&pointer, value));
    }
    cuts
}

/// The first items of an array, each with its pointer.
fn items_of<'v>(pointer: &str, value: &'v Value) -> Vec<(String, &'v Value)> {
    let items = value.as_array().into_iter().flatten().take(MOST_PIECES);
    items.enumerate().map(|(index, item)| (format!("{pointer}/{index}"), item)).collect()
}

impl Cut {
    /// With `others_follow`, a parameter that holds the length, or is as long, is cut as well.
    fn apply(&self, mut root: Value, others_follow: bool) -> String {
        if let Some(value) = root.pointer_mut(&self.pointer) {
            remove(value, &self.rows);
            for row in value.as_array_mut().into_iter().flatten() {
                remove(row, &self.columns);
            }
        }
        let mut text = String::new();
        for parameter in root.as_array_mut().into_iter().flatten() {
            if others_follow && parameter.as_u64() == Some(self.length as u64) {
                *parameter = (self.length - self.rows.len().max(self.columns.len())).into();
            } else if others_follow && length_of(parameter) == self.length {
                remove(parameter, &self.rows);
            }
            text += &format!("{parameter}\n");
        }
        text
    }
}

fn length_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::String(text) => text.chars().count(),
        _ => 0,
    }
}

fn remove(value: &mut Value, block: &Range<usize>) {
    match value {
        Value::Array(items) => {
            items.drain(block.start.min(items.len())..block.end.min(items.len()));
        }
        Value::String(text) => {
            let kept = text.chars().enumerate().filter(|(index, _)| !block.contains(index));
            *text = kept.map(|(_, character)| character).collect();
        }
        _ => {}
    }
}
