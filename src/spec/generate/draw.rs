//! Draws one value: by its plan, within the wish, and with room for those to come.

use super::mood::{Mood, Window};
use super::source::Generator;
use super::{MOST_ITEMS, Slant, Style};
use crate::spec::domain::Set;
use crate::spec::layout::{Field, Order, Slot};
use crate::spec::state::{Column, Progress, State};
use crate::spec::value::{Value, ten_to};

/// A set this small is of kinds and not of amounts, so even a modest input uses all of it.
const FEW_VALUES: i128 = 10;

static ALONE: Progress = Progress { lengths: Vec::new(), items: 1, done: 0 };

impl Generator<'_> {
    pub(super) fn is_largest(&self) -> bool {
        self.wish.style == Style::Largest
    }

    pub(super) fn any_key(&mut self, window: Window) -> i128 {
        Mood::for_value(&mut self.random).draw(window, 0, 1, &mut self.random)
    }

    /// The part of `whole` that suits the wish.
    pub(super) fn window(&self, field: &Field, set: &Set, whole: Window) -> Window {
        let size = i128::from(self.wish.size);
        match set.range() {
            Some(_) if field.is_count => Window { high: whole.clamp(size), ..whole },
            _ if !field.is_count
                && (self.wish.style != Style::Modest || set.count() <= FEW_VALUES) =>
            {
                whole
            }
            Some(_) => {
                whole.around(whole.origin(), size.saturating_mul(ten_to(field.most_places())))
            }
            None => whole.around(whole.origin(), size),
        }
    }

    fn count(&mut self, mut window: Window, state: &State, retries: usize) -> i128 {
        let to_come = |&list: &usize| state.lists[list].items - state.lists[list].done;
        let turns = self.open_lists.iter().map(to_come).fold(1, usize::saturating_mul).max(1);
        // An item can be a line of several values.
        let room = (MOST_ITEMS.saturating_sub(self.items) / turns / 3) as i128;
        if !self.open_lists.is_empty() && room < window.high {
            self.was_held_back |= self.is_largest();
            window.high = window.clamp(room);
        }
        // What was rejected was most often too much.
        if retries % 2 == 1 {
            window.high = window.low + ((window.high - window.low) >> (retries / 2 % 24));
        }
        let is_wanted = (self.is_largest() || self.wish.is_full) && retries == 0;
        let is_full = is_wanted || self.random.below(5) < 2;
        let key = if is_full { window.high } else { self.any_key(window) };
        self.largest_count = self.largest_count.max(u64::try_from(key).unwrap_or(0));
        key
    }

    /// Leaves the items to come what they need, for the list's order and its total.
    fn leave_room(&self, slot: Slot, field: &Field, state: &State, mut window: Window) -> Window {
        let (column, left) = (&state.columns[slot], state.items_left(field) as i128);
        let (Some((low, high)), places) = (column.set.range(), field.most_places()) else {
            return window;
        };
        let whole = Window { low, high };
        if let (Some((_, order)), Some(last)) =
            (field.rules.order, column.last.as_ref().and_then(Value::number))
        {
            let (last, step) = (last.floor_in(places), i128::from(field.rules.distinct.is_some()));
            let reach = |distance: i128| (2 * distance / left).max(step);
            window = match order {
                Order::Ascending => Window {
                    low: whole.clamp(last + step),
                    high: whole.clamp(last + reach(high - last)),
                },
                Order::Descending => Window {
                    low: whole.clamp(last - reach(last - low)),
                    high: whole.clamp(last - step),
                },
            };
        }
        for (limit, tally) in
            field.rules.limits.iter().zip(&column.tallies).filter(|it| it.1.of.is_none())
        {
            let rest =
                tally.allowed.floor_in(places).saturating_sub(tally.reached.floor_in(places));
            if limit.is_ceiling {
                let most = rest.saturating_sub((left - 1).saturating_mul(low));
                let share = (rest / left).saturating_mul(2).saturating_sub(low);
                window.high = whole.clamp(window.high.min(if self.plans[slot].is_even {
                    most.min(share)
                } else {
                    most
                }));
                window.low = window.low.min(window.high);
            }
            if limit.is_floor {
                window.low = whole
                    .clamp(window.low.max(rest.saturating_sub((left - 1).saturating_mul(high))));
                window.high = window.high.max(window.low);
            }
        }
        window
    }

    pub(super) fn draw(
        &mut self,
        slot: Slot,
        field: &Field,
        set: &Set,
        state: &State,
        retries: usize,
    ) -> Value {
        let is_planned = retries == 0 && field.list.is_some();
        let mood =
            if is_planned { self.plans[slot].mood } else { Mood::for_value(&mut self.random) };
        if let Some(pattern) = set.pattern() {
            let (size, last) =
                (self.wish.size.saturating_add(retries as u64), &state.columns[slot].last);
            return match (mood, last) {
                (Mood::Same(_) | Mood::Mostly(_), Some(last)) if !self.random.one_in(4) => {
                    last.clone()
                }
                _ => Value::text(&pattern.draw(
                    size,
                    !matches!(mood, Mood::Uniform | Mood::Scales),
                    &mut self.random,
                )),
            };
        }
        let (low, high) = set.keys();
        // What the wish allows may not be enough.
        let mut window = Window { low, high };
        if field.is_count || retries < 20 || retries.is_multiple_of(2) || field.list.is_none() {
            window = self.window(field, set, window);
        }
        if set.range().is_some() && (field.rules.order.is_some() || !field.rules.limits.is_empty())
        {
            window = self.leave_room(slot, field, state, window);
        }
        if field.is_count {
            return set.at(self.count(window, state, retries), state);
        }
        let is_limit =
            field.list.is_none() && field.numbers.is_none() && self.is_largest() && retries == 0;
        let Progress { done, items, .. } = field.list.map_or(&ALONE, |list| &state.lists[list]);
        let key = match self.wish.slant {
            Some(Slant::Zero) if is_limit => window.origin(),
            Some(Slant::High) if is_limit => high,
            _ if is_limit && !self.random.one_in(4) => high,
            _ => mood.draw(window, *done, *items, &mut self.random),
        };
        match if is_planned { self.plans[slot].rounding } else { self.rounding(field) } {
            0 => set.at(key, state),
            rounding => set.at(window.clamp(key - key % ten_to(rounding)), state),
        }
    }

    /// Each value that a limit still wants is as likely to come now as at any later item.
    pub(super) fn draw_within_limits(
        &mut self,
        slot: Slot,
        field: &Field,
        state: &State,
        retries: usize,
    ) -> Value {
        let Column { set, tallies, .. } = &state.columns[slot];
        let mut lot = self.random.below(state.items_left(field)) as i128;
        for (index, tally) in tallies.iter().enumerate() {
            lot -= (self.plans[slot].targets[index] - tally.reached.units).max(0)
                * i128::from(tally.of.is_some());
            if let Some(wanted) = tally.of.as_ref().filter(|of| lot < 0 && of.count() > 0) {
                return self.draw(slot, field, wanted, state, retries);
            }
        }
        let is_counted = |value: &Value| {
            tallies.iter().flat_map(|tally| &tally.of).any(|of| of.contains(value, state))
        };
        let mut value = self.draw(slot, field, set, state, retries);
        for tried in 1..30 {
            if !is_counted(&value) {
                break;
            }
            value = self.draw(slot, field, set, state, retries + tried);
        }
        value
    }

    pub(super) fn planned_value(
        &mut self,
        slot: Slot,
        field: &Field,
        index: usize,
        retries: usize,
    ) -> Option<Value> {
        let values = &mut self.plans[slot].values;
        if retries > 0 && index < values.len() {
            if field.rules.order.is_some() || retries.is_multiple_of(2) {
                return None;
            }
            let later = index + self.random.below(values.len() - index);
            values.swap(index, later);
        }
        values.get(index).cloned()
    }

    /// If the field is an end of an edge.
    pub(super) fn vertex(&mut self, slot: Slot, column: &Column, retries: usize) -> Option<i128> {
        let is_first = self.plans.get(slot + 1).is_some_and(|next| next.edges.is_some());
        let edges = self.plans[slot + usize::from(is_first)].edges.as_mut()?;
        let ((from, to), (low, high)) = (edges.list[column.count], column.set.keys());
        if is_first {
            edges.current = if retries % 2 == 1 { (to, from) } else { (from, to) };
            return Some(if retries < 4 {
                edges.current.0
            } else {
                self.random.between(low, high)
            });
        }
        Some(edges.current.1)
    }
}
