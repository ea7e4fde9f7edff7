//! What a generator decides about a field as its list begins.

use std::collections::HashSet;

use super::Slant;
use super::graphs::{self, Edges};
use super::mood::{Mood, Spot, Window};
use super::source::Generator;
use crate::model::units::count;
use crate::spec::fault::Walked;
use crate::spec::layout::{Field, Order, Slot};
use crate::spec::state::{Column, State};
use crate::spec::value::Value;

pub struct Plan {
    pub mood: Mood,
    /// The values that are distinct or sorted, which cannot be drawn one by one.
    pub values: Vec<Value>,
    /// For each limit on a count, how many such values there will be.
    pub targets: Vec<i128>,
    /// Whether a total is shared out evenly, or goes to whichever items come first.
    pub is_even: bool,
    /// How many decimal places are left off, where the spec allows that.
    pub rounding: u32,
    pub edges: Option<Edges>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            mood: Mood::Uniform,
            values: Vec::new(),
            targets: Vec::new(),
            is_even: true,
            rounding: 0,
            edges: None,
        }
    }
}

impl Generator<'_> {
    pub(super) fn plan(&mut self, slot: Slot, field: &Field, state: &State) -> Walked<Plan> {
        let (column, items) =
            (&state.columns[slot], field.list.map_or(1, |list| state.lists[list].items));
        let mut plan = Plan {
            mood: match self.wish.slant {
                Some(Slant::High) => Mood::Same(Spot::High),
                Some(Slant::Zero) => Mood::Same(Spot::Origin),
                Some(Slant::Rising) => Mood::Rising,
                Some(Slant::Falling) => Mood::Falling,
                None => Mood::for_list(&mut self.random),
            },
            is_even: self.random.one_in(2),
            rounding: self.rounding(field),
            targets: self.targets(field, column, items)?,
            ..Plan::default()
        };
        if !column.is_settled || items == 0 {
            return Ok(plan);
        }
        if let Some(kind) = field.rules.graph {
            let edges =
                graphs::plan(kind, column.set.keys(), items, self.wish.slant, &mut self.random);
            plan.edges = Some(edges.map_err(|why| field.span.unmet(why))?);
        } else if field.rules.distinct.is_some() || field.rules.order.is_some() {
            plan.values = self.ordered_values(field, column, items, plan.mood, state)?;
        }
        Ok(plan)
    }

    pub(super) fn rounding(&mut self, field: &Field) -> u32 {
        match field.most_places() {
            places @ 1.. if self.random.one_in(2) => 1 + self.random.below(places as usize) as u32,
            _ => 0,
        }
    }

    fn targets(&mut self, field: &Field, column: &Column, items: usize) -> Walked<Vec<i128>> {
        let (mut targets, mut room) = (Vec::new(), items as i128);
        let limits = || field.rules.limits.iter().zip(&column.tallies);
        for (limit, tally) in limits().filter(|(limit, tally)| limit.is_floor && tally.of.is_some())
        {
            let least = tally.allowed.ceil_in(0);
            if least > items as i128 {
                return Err(limit
                    .span
                    .unmet(format!("{least} do not fit among {}", count(items, "value"))));
            }
            room -= least.max(0);
        }
        for (limit, tally) in limits() {
            let allowed = tally.allowed.floor_in(0).max(0);
            let least = if limit.is_floor { allowed } else { 0 };
            let most = if limit.is_ceiling { allowed } else { i128::MAX };
            if tally.of.is_none() {
                targets.push(0);
                continue;
            }
            let window = Window { low: least, high: most.min(least + room.max(0)) };
            let target = if self.is_largest() { window.high } else { self.any_key(window) };
            room -= target - least;
            targets.push(target);
        }
        Ok(targets)
    }

    fn ordered_values(
        &mut self,
        field: &Field,
        column: &Column,
        items: usize,
        mood: Mood,
        state: &State,
    ) -> Walked<Vec<Value>> {
        let (set, is_distinct) = (&column.set, field.rules.distinct.is_some());
        if set.count() < if is_distinct { items as i128 } else { 1 } {
            if field.is_optional {
                return Ok(Vec::new());
            }
            let (values, range) = (count(items, "distinct value"), set.describe());
            return Err(field.span.unmet(format!("{values} do not fit in {range}")));
        }
        let mut values: Vec<Value> = match set.pattern() {
            Some(pattern) => {
                let (mut seen, size) = (HashSet::new(), self.wish.size);
                let words = (0..items * 20).map(|tried| {
                    pattern.draw(
                        size.saturating_add((tried / items) as u64),
                        false,
                        &mut self.random,
                    )
                });
                let words = words.filter(|word| !is_distinct || seen.insert(word.clone()));
                words.take(items).map(|word| Value::text(&word)).collect()
            }
            None => {
                // Sorted keys become distinct when each is raised by its index.
                let spread = if is_distinct { items as i128 - 1 } else { 0 };
                let (first, last) = set.keys();
                let window = self.window(field, set, Window { low: first, high: last - spread });
                let mut keys: Vec<_> = (0..items)
                    .map(|index| mood.draw(window, index, items, &mut self.random))
                    .collect();
                keys.sort_unstable();
                (0..).zip(keys).map(|(index, key)| set.at(key + index.min(spread), state)).collect()
            }
        };
        values.sort();
        let arrangement = match self.wish.slant {
            Some(Slant::Rising) => 0,
            Some(Slant::Falling) => 1,
            _ => self.random.below(8),
        };
        match (field.rules.order, arrangement) {
            (Some((_, Order::Ascending)), _) | (None, 0) => {}
            (Some((_, Order::Descending)), _) | (None, 1) => values.reverse(),
            (None, 2) => {
                let (one, other) =
                    (self.random.below(values.len()), self.random.below(values.len()));
                values.swap(one, other);
            }
            (None, _) => self.random.shuffle(&mut values),
        }
        Ok(values)
    }
}
