//! Holds values to their fields' rules. Reading, generating and shrinking all pass through here.

use super::expr::Operator;
use super::fault::Walked;
use super::graph::{Edge, Graph};
use super::layout::{Constraint, Field, Layout, Limit, Order, Slot};
use super::state::{Column, State, Tally};
use super::value::{Number, Value};
use crate::model::units::count;

impl State {
    /// Forgets the field's values, as its list begins.
    pub fn begin_column(&mut self, slot: Slot, field: &Field) -> Walked<()> {
        let mut column = Column::default();
        let places = field.most_places();
        if let Some(domain) = field.domain().filter(|domain| domain.is_steady)
            // It may be at fault only once a value is wanted.
            && let Ok(set) = domain.resolve(places, self, Default::default())
        {
            (column.set, column.is_settled) = (set, true);
        }
        for Limit { of, amount, .. } in &field.rules.limits {
            let of = of.as_ref().map(|of| of.resolve(places, self, Default::default()));
            let (of, allowed) = (of.transpose()?, amount.number(self)?);
            column.tallies.push(Tally { of, allowed, reached: Number::default() });
        }
        column.graph = field.rules.graph.map(|kind| Box::new(Graph::new(kind, column.set.keys())));
        self.columns[slot] = column;
        Ok(())
    }

    /// Checks `value` against its domain and the values before it.
    pub fn admit(&mut self, slot: Slot, field: &Field, value: &Value) -> Walked<()> {
        let (column, rules) = (&self.columns[slot], &field.rules);
        let says = |words: &str| {
            if self.gives_reasons {
                format!("{} is {}, {words}", self.name_of(field), value.quoted())
            } else {
                String::new()
            }
        };
        if field.domain().is_some() && !column.set.contains(value, self) {
            return Err(field.span.unmet(says(&format!("outside {}", column.set.describe()))));
        }
        if let Some(span) = rules.distinct
            && column.occurrences(value) > 0
        {
            return Err(field.span.to(span).unmet(says("which came before")));
        }
        if let (Some((span, order)), Some(last)) = (rules.order, &column.last)
            && (if order == Order::Ascending { value < last } else { value > last })
        {
            return Err(field.span.to(span).unmet(says(&format!("after {}", last.quoted()))));
        }
        for (limit, tally) in rules.limits.iter().zip(&column.tallies) {
            // A total can come down again, unless no value is negative.
            let only_grows = tally.of.is_some() || column.set.range().is_some_and(|it| it.0 >= 0);
            let reached = self.tally_with(tally, value);
            if limit.is_ceiling
                && only_grows
                && field.domain().is_some_and(|it| it.is_steady)
                && reached > tally.allowed
            {
                let words = format!("and then {}", describe(limit, tally, reached));
                return Err(limit.span.unmet(says(&words)));
            }
        }
        if let Some(edge @ (from, to)) = rules.graph.and_then(|_| self.edge_to(slot, value))
            && let Some(why) = self.columns[slot].graph.as_mut().and_then(|it| it.objection(edge))
        {
            return Err(field.span.unmet(format!("the edge {from} {to} {why}")));
        }
        Ok(())
    }

    pub fn require(
        &self,
        Constraint { span, condition }: &Constraint,
        layout: &Layout,
    ) -> Walked<()> {
        if condition.holds(self)? {
            return Ok(());
        }
        if !self.gives_reasons {
            return Err(span.unmet(""));
        }
        let mut slots = condition.slots();
        slots.sort_unstable();
        slots.dedup();
        let known = slots.into_iter().filter_map(|slot| {
            let value = self.columns[slot].current.as_ref()?;
            Some(format!("{} = {}", layout.fields[slot].name, value.quoted()))
        });
        let known = Vec::from_iter(known).join(", ");
        let given = match condition.sides()[..] {
            _ if !known.is_empty() => format!(" for {known}"),
            [[left, right]] => {
                format!(
                    ", with {} on its left and {} on its right",
                    left.value(self)?.quoted(),
                    right.value(self)?.quoted()
                )
            }
            _ => String::new(),
        };
        Err(span.unmet(format!("the condition fails{given}")))
    }

    /// Adds the current values of `fields` to their columns, as an item ends.
    pub fn end_item(&mut self, fields: &[Slot], layout: &Layout) {
        // Backwards, since the second end of an edge needs the first.
        for &slot in fields.iter().rev() {
            let (column, field) = (&mut self.columns[slot], &layout.fields[slot]);
            // Most lists have no rule, and moving their values about would be most of the work.
            if field.is_forgotten() {
                column.count += usize::from(column.current.is_some());
                column.current = None;
                continue;
            }
            let Some(value) = column.current.take() else { continue };
            for index in 0..self.columns[slot].tallies.len() {
                let reached = self.tally_with(&self.columns[slot].tallies[index], &value);
                self.columns[slot].tallies[index].reached = reached;
            }
            if self.columns[slot].graph.is_some()
                && let Some(edge) = self.edge_to(slot, &value)
            {
                self.columns[slot].graph.iter_mut().for_each(|graph| graph.add(edge));
            }
            self.columns[slot].add(value, field.needs);
        }
    }

    /// Checks what only the whole list can show.
    pub fn end_column(&mut self, slot: Slot, field: &Field) -> Walked<()> {
        let column = &mut self.columns[slot];
        for (limit, tally) in field.rules.limits.iter().zip(&column.tallies) {
            if (limit.is_floor && tally.reached < tally.allowed)
                || (limit.is_ceiling && tally.reached > tally.allowed)
            {
                let words = describe(limit, tally, tally.reached);
                return Err(limit.span.unmet(format!("for {}, {words}", field.name)));
            }
        }
        if let Some(span) = field.rules.permutation
            && column.count as i128 != column.set.count()
        {
            let (values, range) = (count(column.count, "value"), column.set.describe());
            return Err(field
                .span
                .to(span)
                .unmet(format!("{values} are no permutation of {range}")));
        }
        match column.graph.take().and_then(|graph| graph.flaw()) {
            Some(flaw) => Err(field.span.unmet(flaw)),
            None => Ok(()),
        }
    }

    fn edge_to(&self, slot: Slot, value: &Value) -> Option<Edge> {
        Some((self.columns[slot - 1].current.as_ref()?.number()?.units, value.number()?.units))
    }

    fn tally_with(&self, tally: &Tally, value: &Value) -> Number {
        let added = match &tally.of {
            Some(set) => Number::whole(set.contains(value, self).into()),
            None => value.number().unwrap_or_default(),
        };
        Operator::Add.apply(tally.reached, added).unwrap_or(Number::whole(i128::MAX))
    }
}

fn describe(limit: &Limit, tally: &Tally, reached: Number) -> String {
    let bound = match (limit.is_floor, limit.is_ceiling) {
        (true, true) => "exactly",
        (true, false) => "at least",
        _ => "at most",
    };
    let what = match &tally.of {
        Some(set) => format!("the count of {}", set.describe()),
        None => "the total".to_owned(),
    };
    format!("{what} is {reached}, and must be {bound} {}", tally.allowed)
}
