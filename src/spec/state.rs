//! What is known at one point of an input.

use std::collections::HashMap;

use super::domain::Set;
use super::expr::{Operator, Summary};
use super::graph::Graph;
use super::layout::{Field, Layout, Needs};
use super::value::{Number, Value};

#[derive(Default)]
pub struct State {
    /// One for each field.
    pub columns: Vec<Column>,
    pub lists: Vec<Progress>,
    /// Whether a rejection says why. Wording it is most of its cost, and a generator has many.
    pub gives_reasons: bool,
}

#[derive(Default)]
pub struct Progress {
    pub lengths: Vec<usize>,
    pub items: usize,
    pub done: usize,
}

/// A field's values since its list began. A value joins them when its item is complete, so a
/// generator can take back a try by clearing `current`.
#[derive(Default)]
pub struct Column {
    pub current: Option<Value>,
    /// What `current` may be.
    pub set: Set,
    /// Whether `set` holds for the rest of the list.
    pub is_settled: bool,
    pub count: usize,
    pub last: Option<Value>,
    /// `None` if there are no numbers yet, or after an overflow.
    sum: Option<Number>,
    extremes: Option<(Value, Value)>,
    pub values: Vec<Value>,
    seen: HashMap<Value, usize>,
    /// One for each of the field's limits.
    pub tallies: Vec<Tally>,
    pub graph: Option<Box<Graph>>,
}

pub struct Tally {
    /// The values that it counts. Without them it adds up all.
    pub of: Option<Set>,
    pub allowed: Number,
    pub reached: Number,
}

impl State {
    pub fn new(layout: &Layout, gives_reasons: bool) -> Self {
        Self {
            gives_reasons,
            columns: layout.fields.iter().map(|_| Column::default()).collect(),
            lists: layout.lists.iter().map(|_| Progress::default()).collect(),
        }
    }

    /// How many items of the field's list are still to come, the current one included.
    pub fn items_left(&self, field: &Field) -> usize {
        field
            .list
            .map_or(1, |list| self.lists[list].items.saturating_sub(self.lists[list].done).max(1))
    }

    /// Such as `a[3]`.
    pub fn name_of(&self, field: &Field) -> String {
        let Some(Progress { lengths, done, .. }) = field.list.map(|list| &self.lists[list]) else {
            return field.name.clone();
        };
        let (mut indices, mut rest) = (String::new(), *done);
        for &length in lengths.iter().rev() {
            indices.insert_str(0, &format!("[{}]", rest % length.max(1) + 1));
            rest /= length.max(1);
        }
        if field.name.contains(' ') { field.name.clone() } else { field.name.clone() + &indices }
    }
}

impl Column {
    pub fn add(&mut self, value: Value, needs: Needs) {
        if needs.summary {
            self.sum = self.sum_with(&value);
            self.extremes = Some(match self.extremes.take() {
                Some((least, most)) => (least.min(value.clone()), most.max(value.clone())),
                None => (value.clone(), value.clone()),
            });
        }
        if needs.values {
            self.values.push(value.clone());
        }
        if needs.occurrences {
            *self.seen.entry(value.clone()).or_default() += 1;
        }
        self.count += 1;
        self.last = Some(value);
    }

    fn sum_with(&self, value: &Value) -> Option<Number> {
        if self.count == 0 {
            value.number()
        } else {
            Operator::Add.apply(self.sum?, value.number()?)
        }
    }

    /// This and the next two include the current value.
    pub fn item(&self, position: usize) -> Option<&Value> {
        self.values.get(position).or(self.current.as_ref().filter(|_| position == self.count))
    }

    pub fn occurrences(&self, value: &Value) -> usize {
        self.seen.get(value).unwrap_or(&0) + usize::from(self.current.as_ref() == Some(value))
    }

    pub fn summary(&self, summary: Summary) -> Option<Value> {
        let extremes = self.extremes.iter().flat_map(|(least, most)| [least, most]);
        match (summary, &self.current) {
            (Summary::Count, current) => {
                Some(Value::whole(self.count as i128 + i128::from(current.is_some())))
            }
            (Summary::Sum, Some(current)) => self.sum_with(current).map(Value::Number),
            (Summary::Sum, None) if self.count == 0 => Some(Value::whole(0)),
            (Summary::Sum, None) => self.sum.map(Value::Number),
            (Summary::Min, current) => extremes.chain(current).min().cloned(),
            (Summary::Max, current) => extremes.chain(current).max().cloned(),
            (Summary::Joined, _) => {
                let is_string = self.values.iter().all(|value| matches!(value, Value::Char(_)));
                let items: Vec<_> = self.values.iter().map(Value::to_string).collect();
                Some(Value::text(&items.join(if is_string { "" } else { " " })))
            }
        }
    }
}
