//! Prints an edited tape. Each value gives way to the nearest one that the spec now allows.

use super::Draft;
use crate::spec::domain::Set;
use crate::spec::fault::{Span, Stop, Walked};
use crate::spec::layout::{Constraint, Field, Kind, Layout, List, Slot};
use crate::spec::print::Printer;
use crate::spec::state::{Progress, State};
use crate::spec::tape::{Entry, ListRecord};
use crate::spec::value::Value;
use crate::spec::walk::{Redo, Source, walk};

const MOST_REPAIRS: usize = 30;

struct Replay<'a> {
    entries: &'a [Entry],
    records: &'a [ListRecord],
    cut_at: usize,
    columns_cut_at: usize,
    next: usize,
    /// For each list that has begun, its record. One that an edit has brought about has none.
    open_lists: Vec<Option<&'a ListRecord>>,
    turns: usize,
    /// The last value as the edit has it, what to try if that is rejected, and how often it was.
    wanted: Value,
    remedies: Vec<Value>,
    repairs: usize,
    printer: Printer,
}

/// `None` if the edit breaks a constraint.
pub fn replay(layout: &Layout, draft: &Draft, records: &[ListRecord]) -> Option<Vec<u8>> {
    let mut replay = Replay {
        entries: &draft.entries,
        records,
        cut_at: draft.cut_at,
        columns_cut_at: draft.columns_cut_at.unwrap_or(draft.cut_at),
        next: 0,
        open_lists: Vec::new(),
        turns: 0,
        wanted: Value::whole(0),
        remedies: Vec::new(),
        repairs: 0,
        printer: Printer::new(layout.is_json),
    };
    walk(layout, &mut replay, None).ok().map(|()| replay.printer.bytes)
}

impl Replay<'_> {
    fn next_value(&mut self, slot: Slot, set: &Set, state: &State) -> Value {
        let value = match self.entries.get(self.next) {
            Some(Entry::Value(own, value)) if *own == slot => set.nearest(value, state),
            Some(&Entry::Simplest(own, rank)) if own == slot => set.simplest(rank.into(), state),
            _ => return set.simplest(0, state),
        };
        self.next += 1;
        value
    }

    /// Where the item that is now at `progress` was.
    fn old_item(&self, record: &ListRecord, progress: &Progress) -> Option<usize> {
        let (mut rest, mut old, mut stride) = (progress.done, 0, 1);
        let mut cut_at = if record.lengths.len() > 1 { self.columns_cut_at } else { self.cut_at };
        for (&length, &old_length) in progress.lengths.iter().zip(&record.lengths).rev() {
            let index = rest.checked_rem(length)?;
            let skipped = if index >= cut_at { old_length.saturating_sub(length) } else { 0 };
            old += stride * (index + skipped).min(old_length.checked_sub(1)?);
            (rest, stride, cut_at) = (rest / length, stride * old_length, self.cut_at);
        }
        record.items.get(old).copied()
    }
}

impl Source for Replay<'_> {
    fn value(&mut self, slot: Slot, field: &Field, state: &State, retries: usize) -> Walked<Value> {
        let column = &state.columns[slot];
        if column.set.count() == 0 {
            return Err(field.span.unmet("the range is empty"));
        }
        if retries == 0 {
            self.wanted = self.next_value(slot, &column.set, state);
            // What breaks the order can at best be equal to the value before it.
            self.remedies = Vec::from_iter(field.rules.order.and(column.last.clone()));
            self.repairs = 0;
        }
        let step = (retries as i128 + 1) / 2 * if retries % 2 == 1 { 1 } else { -1 };
        let remedy = if retries > 0 { self.remedies.pop() } else { None };
        Ok(column.set.nearest(&remedy.unwrap_or_else(|| self.wanted.clone().moved(step)), state))
    }

    fn learn(&mut self, slot: Slot, constraint: &Constraint, state: &State) {
        if self.repairs == 0 {
            self.remedies.extend(constraint.condition.remedies(slot, state));
        }
    }

    fn retries(&mut self, _: &Stop, of: Redo) -> Walked<bool> {
        self.repairs += 1;
        Ok(of == Redo::Value && self.repairs <= MOST_REPAIRS)
    }

    fn kind(&mut self, _: Span, kinds: &[Kind], _: &State, _: usize) -> Walked<usize> {
        let Some(&Entry::Kind(kind)) = self.entries.get(self.next) else { return Ok(0) };
        self.next += 1;
        Ok(kind.min(kinds.len() - 1))
    }

    fn wants_reasons(&self) -> bool {
        false
    }

    fn printer(&mut self) -> Option<&mut Printer> {
        Some(&mut self.printer)
    }

    fn begin_list(&mut self, id: usize, _: &List, _: &State) -> Walked<()> {
        let record = match self.entries.get(self.next) {
            Some(&Entry::List(record)) => {
                Some(&self.records[record]).filter(|record| record.id == id)
            }
            _ => None,
        };
        self.open_lists.push(record);
        Ok(())
    }

    fn advance(&mut self, list: &List, progress: &Progress) -> Walked<()> {
        // A lower number can mean a longer list, as in `a[n - k]`.
        self.turns += 1;
        if self.turns > 4 * self.entries.len() + 1000 {
            return Err(list.span.unmet("the input has grown"));
        }
        if let Some(&Some(record)) = self.open_lists.last() {
            self.next = self.old_item(record, progress).unwrap_or(usize::MAX);
        }
        Ok(())
    }

    fn end_list(&mut self) {
        if let Some(Some(record)) = self.open_lists.pop() {
            self.next = record.end;
        }
    }
}
