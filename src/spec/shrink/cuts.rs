//! Edits that lower a count, take out the items that it counted, and renumber the rest.

use std::collections::HashMap;
use std::ops::Range;

use super::{Draft, Parsed, blocks};
use crate::spec::graph::Parts;
use crate::spec::layout::{List, Slot};
use crate::spec::tape::{Entry, ListRecord};

/// The most counts that are cut in one input. The others come into view as it shrinks.
const MOST_COUNTS: usize = 60;

#[derive(Clone)]
pub struct Cut {
    /// The entry of the count.
    count: usize,
    items: Range<usize>,
    renumbering: Renumbering,
}

/// What becomes of the values that number the count's items or vertices.
#[derive(Clone, Copy)]
enum Renumbering {
    /// They are only kept in range.
    None,
    ByPosition,
    /// The count is both sides of a square, which loses its first columns or its last.
    Askew(usize),
    /// The list of this record is a permutation, and loses the values that are cut. The field is its own.
    ByValue(usize, Slot),
    /// It holds edges, whose ends merge as they are cut. The field is the second end.
    ByMerging(usize, Slot),
}

impl Parsed<'_> {
    /// The counts of the whole come before those of its parts, and larger cuts before smaller.
    pub(super) fn all_cuts(&self) -> Vec<Cut> {
        let counts = self.numbers().filter(|&(_, slot, _)| self.layout.fields[slot].is_count);
        let is_cuttable = |&(_, slot, number): &(usize, Slot, i128)| {
            number > self.layout.fields[slot].extent.map_or(0, |(least, _)| least.max(0))
        };
        let mut cuts = Vec::new();
        for (count, slot, number) in counts.filter(is_cuttable).take(MOST_COUNTS) {
            let renumberings = self.renumberings(count, slot);
            for items in blocks(usize::try_from(number).unwrap_or(usize::MAX)) {
                cuts.extend(renumberings.iter().map(|&renumbering| Cut {
                    count,
                    items: items.clone(),
                    renumbering,
                }));
            }
        }
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.items.len()));
        cuts
    }

    fn renumberings(&self, count: usize, slot: Slot) -> Vec<Renumbering> {
        let (reach, mut renumberings) = (self.reach(count, slot), Vec::new());
        let records =
            self.tape.lists.iter().enumerate().filter(|(_, record)| reach.contains(&record.start));
        for (index, record) in records.take(MOST_COUNTS) {
            let list = &self.layout.lists[record.id];
            if list.dimensions.len() > 1 || !list.dimensions[0].length.slots().contains(&slot) {
                continue;
            }
            for &own in &list.fields {
                let field = &self.layout.fields[own];
                if field.rules.graph.is_some() {
                    renumberings.push(Renumbering::ByMerging(index, own));
                } else if field.rules.distinct.is_some() && field.numbers == Some(slot) {
                    renumberings.push(Renumbering::ByValue(index, own));
                }
            }
        }
        if self.layout.fields.iter().any(|field| field.numbers == Some(slot)) {
            renumberings.push(Renumbering::ByPosition);
        }
        renumberings.push(Renumbering::None);
        let sides = |list: &List| {
            list.dimensions.iter().filter(|it| it.length.slots().contains(&slot)).count()
        };
        if self.layout.lists.iter().any(|list| sides(list) > 1) {
            renumberings.extend([0, usize::MAX].map(Renumbering::Askew));
        }
        renumberings
    }

    /// The entries for which the one at `entry` is the field's current value.
    fn reach(&self, entry: usize, slot: Slot) -> Range<usize> {
        let later = &self.tape.entries[entry + 1..];
        let length = later.iter().position(|it| matches!(it, Entry::Value(own, _) if *own == slot));
        entry + 1..entry + 1 + length.unwrap_or(later.len())
    }

    pub(super) fn cut(
        &self,
        Cut { count, items, renumbering }: &Cut,
        draft: &mut Draft,
    ) -> Option<()> {
        let (slot, number) = self.number_at(*count)?;
        draft.set_number(*count, number - items.len() as i128);
        draft.cut_at = items.start;
        match *renumbering {
            Renumbering::None => {}
            Renumbering::Askew(column) => draft.columns_cut_at = Some(column),
            Renumbering::ByPosition => {
                let first = self.first_label(slot) + items.start as i128;
                let gone = |label: i128| (label - first + 1).clamp(0, items.len() as i128);
                self.renumber(*count, draft, |label| label - gone(label))?;
            }
            Renumbering::ByValue(record, own) => {
                let gone = self.values_of(&self.tape.lists[record], items, own);
                self.renumber(*count, draft, closing_gaps(gone))?;
            }
            Renumbering::ByMerging(record, second) => {
                let record = &self.tape.lists[record];
                let edges = self
                    .values_of(record, items, second - 1)
                    .into_iter()
                    .zip(self.values_of(record, items, second));
                let mut parts = Parts::default();
                let gone: Vec<_> = edges.filter_map(|edge| parts.join(edge)).collect();
                let roots: HashMap<_, _> =
                    gone.iter().map(|&vertex| (vertex, parts.root(vertex))).collect();

                let vertices = self.layout.fields[second].numbers?;
                let is_it =
                    |entry: &Entry| matches!(entry, Entry::Value(own, _) if *own == vertices);
                let entry = self.tape.entries[..record.start].iter().rposition(is_it)?;
                draft.set_number(entry, self.number_at(entry)?.1 - gone.len() as i128);
                let closed = closing_gaps(gone);
                self.renumber(entry, draft, |vertex| {
                    closed(*roots.get(&vertex).unwrap_or(&vertex))
                })?;
            }
        }
        Some(())
    }

    /// Whether the count's items are numbered from 0 or from 1.
    fn first_label(&self, count: Slot) -> i128 {
        let labels = self.layout.fields.iter().filter(|field| field.numbers == Some(count));
        labels
            .filter_map(|field| field.extent)
            .map(|(least, _)| least.clamp(0, 1))
            .max()
            .unwrap_or(1)
    }

    fn values_of(&self, record: &ListRecord, items: &Range<usize>, slot: Slot) -> Vec<i128> {
        let start_of = |item: usize| record.items.get(item).copied().unwrap_or(record.end);
        let numbers =
            (start_of(items.start)..start_of(items.end)).filter_map(|entry| self.number_at(entry));
        numbers.filter(|(own, _)| *own == slot).map(|(_, number)| number).collect()
    }

    /// Changes every value that numbers the items of the count at `entry`.
    fn renumber(
        &self,
        entry: usize,
        draft: &mut Draft,
        new_label: impl Fn(i128) -> i128,
    ) -> Option<()> {
        let count = self.number_at(entry)?.0;
        for entry in self.reach(entry, count) {
            if let Some((slot, label)) = self.number_at(entry)
                && let field = &self.layout.fields[slot]
                && field.numbers == Some(count)
                && !field.is_count
            {
                draft.set_number(entry, new_label(label));
            }
        }
        Some(())
    }
}

/// Lowers each label by the number of those below it that are `gone`.
fn closing_gaps(mut gone: Vec<i128>) -> impl Fn(i128) -> i128 {
    gone.sort_unstable();
    move |label| label - gone.partition_point(|&other| other < label) as i128
}
