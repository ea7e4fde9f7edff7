//! An input taken apart: its values in order, and where its lists and their items lie.

use super::layout::{List, Slot};
use super::state::Progress;
use super::value::Value;

#[derive(Default)]
pub struct Tape {
    pub entries: Vec<Entry>,
    pub lists: Vec<ListRecord>,
    /// The records of the lists that have not ended yet.
    unfinished: Vec<usize>,
}

#[derive(Clone)]
pub enum Entry {
    Value(Slot, Value),
    /// For an edit: the field's simplest value, or one that many steps from it.
    Simplest(Slot, u8),
    Kind(usize),
    /// Its place in `Tape::lists`.
    List(usize),
}

pub struct ListRecord {
    /// Its place in `Layout::lists`.
    pub id: usize,
    pub lengths: Vec<usize>,
    /// Its own entry, the first of each item, and the one after its last.
    pub start: usize,
    pub items: Vec<usize>,
    pub end: usize,
}

impl Tape {
    pub fn add_value(&mut self, slot: Slot, value: &Value) {
        self.entries.push(Entry::Value(slot, value.clone()));
    }

    pub fn add_kind(&mut self, kind: usize) {
        self.entries.push(Entry::Kind(kind));
    }

    pub fn begin_list(&mut self, id: usize, list: &List) {
        // Its count is known only at its end, and is replayed before it.
        self.entries.extend(list.open.as_ref().map(|open| Entry::Simplest(open.count, 0)));
        let start = self.entries.len();
        self.entries.push(Entry::List(self.lists.len()));
        self.unfinished.push(self.lists.len());
        self.lists.push(ListRecord { id, lengths: Vec::new(), start, items: Vec::new(), end: 0 });
    }

    pub fn begin_item(&mut self) {
        if let Some(&record) = self.unfinished.last() {
            self.lists[record].items.push(self.entries.len());
        }
    }

    pub fn end_list(&mut self, list: &List, progress: &Progress) {
        let Some(record) = self.unfinished.pop().map(|index| &mut self.lists[index]) else {
            return;
        };
        (record.lengths, record.end) = (progress.lengths.clone(), self.entries.len());
        if let Some(open) = &list.open {
            let count = Value::whole(progress.done as i128);
            self.entries[record.start - 1] = Entry::Value(open.count, count);
        }
    }
}
