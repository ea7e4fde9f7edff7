//! Smaller inputs that a spec still allows, made by editing a valid one.

mod cuts;
mod replay;
mod values;

use std::ops::Range;

use super::layout::{Layout, Slot};
use super::tape::{Entry, Tape};
use super::value::Value;

const MOST_BLOCKS: usize = 48;

/// A valid input, taken apart.
pub struct Parsed<'a> {
    layout: &'a Layout,
    tape: Tape,
}

#[derive(Clone)]
pub enum Edit {
    Cut(cuts::Cut),
    Change(values::Change),
}

/// A tape that is being edited.
struct Draft {
    entries: Vec<Entry>,
    /// A list that has become shorter loses its items from here on.
    cut_at: usize,
    /// Set if a square loses other columns than rows.
    columns_cut_at: Option<usize>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(layout: &'a Layout, tape: Tape) -> Self {
        Self { layout, tape }
    }

    /// The edits that take items out, the boldest first.
    pub fn cuts(&self) -> Vec<Edit> {
        self.all_cuts().into_iter().map(Edit::Cut).collect()
    }

    /// The edits that make values simpler, the boldest first.
    pub fn changes(&self) -> Vec<Edit> {
        self.all_changes().into_iter().map(Edit::Change).collect()
    }

    /// How far its characters and words are from the first of their choices, in all.
    pub fn oddness(&self) -> u64 {
        let oddness = |entry: &Entry| match entry {
            Entry::Value(slot, value) => {
                self.layout.fields[*slot].domain().map_or(0, |it| it.rank_of(value))
            }
            _ => 0,
        };
        self.tape.entries.iter().map(oddness).sum()
    }

    /// `None` if the edit would break a constraint.
    pub fn edited(&self, edit: &Edit) -> Option<Vec<u8>> {
        let mut draft =
            Draft { entries: self.tape.entries.clone(), cut_at: usize::MAX, columns_cut_at: None };
        match edit {
            Edit::Cut(cut) => self.cut(cut, &mut draft)?,
            Edit::Change(change) => self.change(change, &mut draft),
        }
        replay::replay(self.layout, &draft, &self.tape.lists)
    }

    /// The field and the value of an entry that is an integer.
    fn number_at(&self, entry: usize) -> Option<(Slot, i128)> {
        let Entry::Value(slot, Value::Number(number)) = &self.tape.entries[entry] else {
            return None;
        };
        (number.places == 0).then_some((*slot, number.units))
    }

    fn numbers(&self) -> impl Iterator<Item = (usize, Slot, i128)> {
        (0..self.tape.entries.len())
            .filter_map(|entry| self.number_at(entry).map(|(slot, it)| (entry, slot, it)))
    }
}

impl Draft {
    fn set_number(&mut self, entry: usize, number: i128) {
        if let Entry::Value(_, value) = &mut self.entries[entry] {
            *value = Value::whole(number);
        }
    }
}

/// Halves, quarters and so on down to single items.
pub fn blocks(length: usize) -> Vec<Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    let of_size = |size: usize| {
        (0..length)
            .step_by(size.max(1))
            .take(MOST_BLOCKS)
            .map(move |at| at..length.min(at.saturating_add(size)))
    };
    sizes.flat_map(of_size).collect()
}
