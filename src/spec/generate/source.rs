//! One attempt at an input: answers the walk, and knows when to give up.

use super::plan::Plan;
use super::{MOST_BYTES, MOST_ITEMS, Wish};
use crate::model::Cancel;
use crate::random::Random;
use crate::spec::fault::{Span, Stop, Unmet, Walked};
use crate::spec::layout::{Constraint, Field, Kind, Layout, List, Slot};
use crate::spec::print::Printer;
use crate::spec::state::{Progress, State};
use crate::spec::value::{Number, Value};
use crate::spec::walk::{Redo, Source};

/// A rejection costs about as much as making this many items.
const REJECTION_WORK: usize = 20;
/// An attempt may have so many rejections and items, and a few more for each byte that it has got to.
const FREE_REJECTIONS: usize = 3000;
const FREE_ITEMS: usize = 100_000;

pub struct Generator<'a> {
    layout: &'a Layout,
    cancel: &'a Cancel,
    pub(super) wish: Wish,
    pub(super) random: Random,
    pub printer: Printer,
    pub(super) plans: Vec<Plan>,
    /// The lists that have begun and not ended.
    pub(super) open_lists: Vec<usize>,
    /// For each of those, a kind of line that it has more of.
    favourite_kinds: Vec<Option<usize>>,
    /// A value that may meet the condition which the field's last one broke.
    suggestion: Option<(Slot, Value)>,
    pub(super) items: usize,
    planned: usize,
    longest_output: usize,
    rejections: usize,
    pub largest_count: u64,
    pub(super) was_held_back: bool,
    pub wants_reasons: bool,
    last_obstacle: Option<Unmet>,
}

impl<'a> Generator<'a> {
    pub fn new(layout: &'a Layout, random: Random, wish: Wish, cancel: &'a Cancel) -> Self {
        Self {
            layout,
            cancel,
            wish,
            random,
            printer: Printer::new(layout.is_json),
            plans: layout.fields.iter().map(|_| Plan::default()).collect(),
            open_lists: Vec::new(),
            favourite_kinds: Vec::new(),
            suggestion: None,
            items: 0,
            planned: 0,
            longest_output: 0,
            rejections: 0,
            largest_count: 0,
            was_held_back: false,
            wants_reasons: false,
            last_obstacle: None,
        }
    }

    fn require_patience(&mut self) -> Walked<()> {
        self.cancel.check()?;
        self.longest_output = self.longest_output.max(self.printer.bytes.len());
        let is_stuck = self.rejections > FREE_REJECTIONS + 4 * self.longest_output
            || self.items > FREE_ITEMS + 2 * self.longest_output;
        if is_stuck { Err(Stop::GaveUp) } else { Ok(()) }
    }

    /// The constraint at which it stopped.
    pub fn obstacle(&mut self, stop: Stop) -> Option<Unmet> {
        match stop {
            Stop::Unmet(unmet) => Some(*unmet),
            _ => self.last_obstacle.take(),
        }
    }

    /// A count may be held back for items that never come, because a total bounds them.
    pub fn met_the_limit(&self) -> bool {
        self.was_held_back && self.items > MOST_ITEMS / 4
    }

    /// In items.
    pub fn work(&self) -> usize {
        self.items + self.planned + REJECTION_WORK * self.rejections
    }
}

impl Source for Generator<'_> {
    fn value(&mut self, slot: Slot, field: &Field, state: &State, retries: usize) -> Walked<Value> {
        let column = &state.columns[slot];
        if column.set.count() == 0 {
            return Err(field
                .span
                .unmet(format!("the range of {} is empty", state.name_of(field))));
        }
        if let Some((_, value)) = self.suggestion.take().filter(|(wanted, _)| *wanted == slot)
            && column.set.contains(&value, state)
        {
            return Ok(value);
        }
        if let Some(vertex) = self.vertex(slot, column, retries) {
            return Ok(Value::whole(vertex));
        }
        if column.tallies.iter().any(|tally| tally.of.is_some()) {
            return Ok(self.draw_within_limits(slot, field, state, retries));
        }
        let planned = self.planned_value(slot, field, column.count, retries);
        Ok(planned.unwrap_or_else(|| self.draw(slot, field, &column.set, state, retries)))
    }

    fn kind(&mut self, _: Span, kinds: &[Kind], _: &State, retries: usize) -> Walked<usize> {
        let favourite = self.favourite_kinds.last().copied().flatten();
        let favourite = favourite.filter(|_| retries == 0 && !self.random.one_in(5));
        Ok(favourite.map_or_else(|| self.random.below(kinds.len()), |it| it % kinds.len()))
    }

    fn wants_reasons(&self) -> bool {
        self.wants_reasons
    }

    fn printer(&mut self) -> Option<&mut Printer> {
        Some(&mut self.printer)
    }

    fn begin_list(&mut self, id: usize, list: &List, state: &State) -> Walked<()> {
        let progress = &state.lists[id];
        let longest = progress.lengths.iter().copied().fold(progress.items, usize::max);
        if self.items.saturating_add(longest) > MOST_ITEMS {
            return Err(Stop::TooLarge(list.span));
        }
        for &slot in &list.fields {
            self.plans[slot] = self.plan(slot, &self.layout.fields[slot], state)?;
            self.planned += self.plans[slot].values.len();
        }
        self.open_lists.push(id);
        let favourite = self.random.one_in(3).then(|| self.random.below(1 << 20));
        self.favourite_kinds.push(favourite);
        Ok(())
    }

    fn advance(&mut self, list: &List, _: &Progress) -> Walked<()> {
        self.items += 1;
        if self.items > 2 * MOST_ITEMS || self.printer.bytes.len() as u64 > MOST_BYTES {
            return Err(Stop::TooLarge(list.span));
        }
        if self.items.is_multiple_of(4096) {
            self.cancel.check()?;
        }
        Ok(())
    }

    fn end_list(&mut self) {
        self.open_lists.pop();
        self.favourite_kinds.pop();
    }

    /// A computed value cannot be drawn to fit its total, so one that takes too much is rejected.
    fn approve(&mut self, field: &Field, value: &Value, slot: Slot, state: &State) -> Walked<()> {
        let left = state.items_left(field) as i128;
        for (limit, tally) in field.rules.limits.iter().zip(&state.columns[slot].tallies) {
            let rest = tally.allowed.floor_in(0).saturating_sub(tally.reached.floor_in(0));
            let least = field.extent.map_or(0, |(least, _)| least);
            let most = rest.saturating_sub((left - 1).saturating_mul(least));
            let most = most.min((rest / left).saturating_mul(2));
            if limit.is_ceiling && tally.of.is_none() && value.number() > Some(Number::whole(most))
            {
                return Err(limit
                    .span
                    .unmet(format!("{} leaves too little of the total", field.name)));
            }
        }
        Ok(())
    }

    fn learn(&mut self, slot: Slot, constraint: &Constraint, state: &State) {
        let mut remedies = constraint.condition.remedies(slot, state);
        if !remedies.is_empty() && !self.random.one_in(3) {
            let remedy = remedies.swap_remove(self.random.below(remedies.len()));
            self.suggestion = Some((slot, remedy.moved(self.random.pick(&[0, 0, 0, 0, 1, -1]))));
        }
    }

    fn retries(&mut self, stop: &Stop, _: Redo) -> Walked<bool> {
        let Stop::Unmet(unmet) = stop else { return Ok(false) };
        self.rejections += 1;
        self.require_patience().inspect_err(|_| self.last_obstacle = Some(Unmet::clone(unmet)))?;
        Ok(true)
    }
}
