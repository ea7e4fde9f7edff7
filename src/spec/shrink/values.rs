//! Edits that make values simpler, and leave the lists as long as they are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Draft, Parsed, blocks};
use crate::spec::layout::Slot;
use crate::spec::tape::Entry;
use crate::spec::value::{Number, Value, ten_to};

/// Beyond this many, values are only changed together, until the input is smaller.
const MOST_VALUES: usize = 200;

#[derive(Clone)]
pub enum Change {
    /// Some of a field's values become its simplest.
    Flatten(Slot, Range<usize>),
    /// All numbers, or those of one field, are divided.
    Divide(Option<Slot>, i128),
    /// They become the smallest that keep their order and their signs.
    Rank(Option<Slot>),
    /// They all move towards zero, until one is there or at the end of its range.
    Shift(Slot),
    /// Wherever the first value is, the second comes, so that what was equal stays so.
    Replace(Value, Option<Value>),
    Set(usize, Entry),
}

impl Parsed<'_> {
    /// With their entries and fields. Counts are left to the cuts.
    fn values(&self) -> impl Iterator<Item = (usize, Slot, &Value)> {
        self.tape.entries.iter().enumerate().filter_map(|(index, entry)| match entry {
            Entry::Value(slot, value) if !self.layout.fields[*slot].is_count => {
                Some((index, *slot, value))
            }
            _ => None,
        })
    }

    /// Those that change the most come first.
    pub(super) fn all_changes(&self) -> Vec<Change> {
        let mut lengths: BTreeMap<Slot, usize> = BTreeMap::new();
        self.values().for_each(|(_, slot, _)| *lengths.entry(slot).or_default() += 1);
        let mut changes =
            vec![Change::Rank(None), Change::Divide(None, 1000), Change::Divide(None, 2)];
        for (&slot, &length) in lengths.iter().filter(|&(_, &length)| length > 1) {
            changes.extend([
                Change::Flatten(slot, 0..length),
                Change::Rank(Some(slot)),
                Change::Shift(slot),
            ]);
            changes.extend([1000, 2].map(|divisor| Change::Divide(Some(slot), divisor)));
            let parts = blocks(length).into_iter().filter(|block| block.len() > 1);
            changes.extend(parts.map(|block| Change::Flatten(slot, block)));
        }
        let (mut seen, mut repeated) = (BTreeSet::new(), BTreeSet::new());
        for (_, _, value) in self.values().take(MOST_VALUES) {
            if !seen.insert(value) && repeated.insert(value) {
                let others = simpler(value).into_iter().map(Some).chain([None]);
                changes.extend(others.map(|other| Change::Replace(value.clone(), other)));
            }
        }
        for (entry, slot, value) in self.values().take(MOST_VALUES) {
            let ranks = if value.number().is_some() { 0..1 } else { 0..3 };
            let others = simpler(value).into_iter().map(|other| Entry::Value(slot, other));
            changes.extend(
                ranks
                    .map(|rank| Entry::Simplest(slot, rank))
                    .chain(others)
                    .map(|it| Change::Set(entry, it)),
            );
        }
        changes
    }

    pub(super) fn change(&self, change: &Change, draft: &mut Draft) {
        let numbers_of = |only: Option<Slot>| {
            let chosen =
                self.values().filter(move |&(_, slot, _)| only.is_none_or(|only| only == slot));
            chosen.filter_map(|(entry, slot, value)| Some((entry, slot, value.number()?)))
        };
        let mut set = |entry: usize, slot, number| {
            draft.entries[entry] = Entry::Value(slot, Value::Number(number))
        };
        match change {
            Change::Flatten(slot, block) => {
                let own = self.values().filter(|(_, own, _)| own == slot);
                for (entry, ..) in own.skip(block.start).take(block.len()) {
                    draft.entries[entry] = Entry::Simplest(*slot, 0);
                }
            }
            &Change::Divide(only, divisor) => {
                // A vertex or a position means nothing once it is divided.
                let amounts = numbers_of(only)
                    .filter(|it| only.is_some() || self.layout.fields[it.1].numbers.is_none());
                amounts.for_each(|(entry, slot, it)| {
                    set(entry, slot, Number::new(it.units / divisor, it.places))
                });
            }
            &Change::Rank(only) => {
                let all: BTreeSet<_> =
                    numbers_of(only).map(|it| it.2).chain([Number::default()]).collect();
                let all = Vec::from_iter(all);
                let rank = |number: Number| all.partition_point(|&other| other < number) as i128;
                for (entry, slot, number) in numbers_of(only) {
                    set(entry, slot, Number::whole(rank(number) - rank(Number::default())));
                }
            }
            &Change::Shift(slot) => {
                let origin =
                    self.layout.fields[slot].extent.map_or(0, |(least, most)| 0.clamp(least, most));
                let distances =
                    numbers_of(Some(slot)).map(|it| it.2.floor_in(0).saturating_sub(origin));
                let nearest =
                    Number::whole(distances.min_by_key(|it| it.unsigned_abs()).unwrap_or(0));
                for (entry, slot, number) in numbers_of(Some(slot)) {
                    set(entry, slot, number.combine(nearest, i128::checked_sub).unwrap_or(number));
                }
            }
            Change::Replace(old, new) => {
                for (entry, slot, _) in self.values().filter(|(.., value)| *value == old) {
                    draft.entries[entry] =
                        new.clone().map_or(Entry::Simplest(slot, 0), |new| Entry::Value(slot, new));
                }
            }
            Change::Set(entry, new) => draft.entries[*entry] = new.clone(),
        }
    }
}

/// Large steps first, and then ever smaller ones, which close in on where the failure begins.
fn simpler(value: &Value) -> Vec<Value> {
    let Value::Number(Number { units, places }) = *value else {
        let word: Vec<char> = value.to_string().chars().collect();
        let without = |block: Range<usize>| {
            Value::text(&String::from_iter([&word[..block.start], &word[block.end..]].concat()))
        };
        return if word.len() > 1 {
            blocks(word.len()).into_iter().map(without).collect()
        } else {
            Vec::new()
        };
    };
    let mut others = vec![units.signum() * ten_to(places), units.abs(), units / 1000, units / 10];
    others.extend((1..=places).rev().map(|dropped| units - units % ten_to(dropped)));
    let steps =
        std::iter::successors(Some(units / 2), |step| Some(step / 4).filter(|step| *step != 0));
    others.extend(steps.chain([units.signum()]).map(|step| units - step));
    let mut seen = BTreeSet::from([units]);
    others.retain(|&other| other.abs() <= units.abs() && seen.insert(other));
    others.into_iter().map(|other| Value::Number(Number::new(other, places))).collect()
}
