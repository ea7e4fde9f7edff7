//! Takes a spec's steps. Where the values come from is the source's business.

use super::fault::{Span, Stop, Walked};
use super::layout::{Constraint, Field, Kind, Layout, List, Mark, Open, Origin, Slot, Step};
use super::print::Printer;
use super::state::{Progress, State};
use super::tape::Tape;
use super::value::Value;

/// How often a value is drawn anew at most.
const MOST_TRIES: i128 = 400;

/// An input that is read, generated or edited.
pub trait Source {
    /// The field's set is in its column. `retries` is how many tries of this item were rejected.
    fn value(&mut self, slot: Slot, field: &Field, state: &State, retries: usize) -> Walked<Value>;

    fn kind(&mut self, span: Span, kinds: &[Kind], state: &State, retries: usize) -> Walked<usize>;

    fn wants_reasons(&self) -> bool {
        true
    }

    /// `None` for a source that reads.
    fn printer(&mut self) -> Option<&mut Printer>;

    fn mark(&mut self, mark: Mark, _span: Span) -> Walked<()> {
        if let Some(printer) = self.printer() {
            printer.mark(mark);
        }
        Ok(())
    }

    /// For a source that reads: whether a `repeat` with no count is over. It takes the last line.
    fn is_over(&mut self, _open: &Open, _span: Span) -> Walked<bool> {
        Ok(true)
    }

    fn begin_list(&mut self, _id: usize, _list: &List, _state: &State) -> Walked<()> {
        Ok(())
    }

    /// Called before each row and each item.
    fn advance(&mut self, list: &List, progress: &Progress) -> Walked<()>;

    fn end_list(&mut self) {}

    /// A last word on a value that the spec computes.
    fn approve(
        &mut self,
        _field: &Field,
        _value: &Value,
        _column: Slot,
        _state: &State,
    ) -> Walked<()> {
        Ok(())
    }

    /// Told of the constraint that the field's current value breaks.
    fn learn(&mut self, _slot: Slot, _constraint: &Constraint, _state: &State) {}

    /// Whether to try again after this.
    fn retries(&mut self, _stop: &Stop, _of: Redo) -> Walked<bool> {
        Ok(false)
    }
}

/// What would be tried again.
#[derive(Clone, Copy, PartialEq)]
pub enum Redo {
    Value,
    Steps,
}

struct Walk<'a, S> {
    layout: &'a Layout,
    source: &'a mut S,
    state: State,
    tape: Option<&'a mut Tape>,
    /// How many tries of the current item were rejected.
    retries: usize,
}

/// `tape` gets every value and list.
pub fn walk<S: Source>(layout: &Layout, source: &mut S, tape: Option<&mut Tape>) -> Walked<()> {
    let state = State::new(layout, source.wants_reasons());
    Walk { layout, source, state, tape, retries: 0 }.steps(&layout.steps)
}

impl<S: Source> Walk<'_, S> {
    fn steps(&mut self, steps: &[Step]) -> Walked<()> {
        for step in steps {
            match step {
                Step::Field(slot) => self.field(*slot)?,
                Step::List(id) => self.list(*id)?,
                Step::Mark(mark, span) => self.source.mark(*mark, *span)?,
                Step::Where(constraint) => self.state.require(constraint, self.layout)?,
                Step::OneOf { span, kinds } => {
                    let chosen = self.source.kind(*span, kinds, &self.state, self.retries)?;
                    if let Some(tape) = &mut self.tape {
                        tape.add_kind(chosen);
                    }
                    self.steps(&kinds[chosen].steps)?;
                }
                Step::If { condition, then, otherwise } => {
                    self.steps(if condition.holds(&self.state)? { then } else { otherwise })?;
                }
                Step::Attempt { steps, slots, tries } => {
                    self.attempt(Redo::Steps, *tries, slots.clone(), |walk| walk.steps(steps))?;
                }
            }
        }
        Ok(())
    }

    fn attempt(
        &mut self,
        redo: Redo,
        tries: usize,
        slots: std::ops::Range<Slot>,
        mut work: impl FnMut(&mut Self) -> Walked<()>,
    ) -> Walked<()> {
        let start = self.source.printer().map(|printer| printer.position());
        let (earlier_retries, mut tried) = (self.retries, 1);
        loop {
            match work(self) {
                Err(stop) if tried < tries && self.source.retries(&stop, redo)? => {}
                outcome => {
                    self.retries = earlier_retries;
                    return outcome;
                }
            }
            if let Some((printer, start)) = self.source.printer().zip(start) {
                printer.rewind(start);
            }
            self.state.columns[slots.clone()].iter_mut().for_each(|column| column.current = None);
            (tried, self.retries) = (tried + 1, self.retries + 1);
        }
    }

    fn field(&mut self, slot: Slot) -> Walked<()> {
        let field = &self.layout.fields[slot];
        if let Origin::Computed(expr) = &field.origin {
            let value = expr.value(&self.state)?;
            self.source.approve(field, &value, slot, &self.state)?;
            return self.take(slot, field, value);
        }
        self.resolve(slot, field)?;
        let give = |walk: &mut Self| {
            let value = walk.source.value(slot, field, &walk.state, walk.retries)?;
            if let Some(printer) = walk.source.printer() {
                printer.value(field, &value);
            }
            if let Some(tape) = &mut walk.tape {
                tape.add_value(slot, &value);
            }
            walk.take(slot, field, value)
        };
        if self.source.printer().is_none() {
            return give(self);
        }
        let choices = self.state.columns[slot].set.count();
        let tries = if choices <= 1 { 1 } else { (choices.min(MOST_TRIES) * 8).min(MOST_TRIES) };
        self.attempt(Redo::Value, tries as usize, slot..slot + 1, give)
    }

    fn resolve(&mut self, slot: Slot, field: &Field) -> Walked<()> {
        if let Some(domain) = field.domain().filter(|_| !self.state.columns[slot].is_settled) {
            let reused = std::mem::take(&mut self.state.columns[slot].set);
            self.state.columns[slot].set =
                domain.resolve(field.most_places(), &self.state, reused)?;
        }
        Ok(())
    }

    fn take(&mut self, slot: Slot, field: &Field, value: Value) -> Walked<()> {
        self.state.admit(slot, field, &value)?;
        self.state.columns[slot].current = Some(value);
        for constraint in &field.rules.constraints {
            if let Err(stop) = self.state.require(constraint, self.layout) {
                self.source.learn(slot, constraint, &self.state);
                return Err(stop);
            }
        }
        Ok(())
    }

    fn list(&mut self, id: usize) -> Walked<()> {
        let (layout, list) = (self.layout, &self.layout.lists[id]);
        let unknown_count = list.open.as_ref().filter(|_| self.source.printer().is_none());
        let mut lengths = Vec::new();
        if unknown_count.is_some() {
            lengths.push(usize::MAX);
        } else {
            list.open.iter().try_for_each(|open| self.field(open.count))?;
            for dimension in &list.dimensions {
                let length = dimension.length.number(&self.state)?;
                let whole = u64::try_from(length.units).ok().filter(|_| length.places == 0);
                let unfit = || dimension.length.span.unmet(format!("{length} is no length"));
                lengths.push(whole.ok_or_else(unfit)?.try_into().unwrap_or(usize::MAX));
            }
        }
        let items = lengths.iter().copied().fold(1, usize::saturating_mul);
        self.state.lists[id] = Progress { lengths, items, done: 0 };
        for &slot in &list.fields {
            self.state.begin_column(slot, &layout.fields[slot])?;
        }

        self.source.begin_list(id, list, &self.state)?;
        if let Some(tape) = &mut self.tape {
            tape.begin_list(id, list);
        }
        let retries = std::mem::take(&mut self.retries);
        let walked = match unknown_count {
            Some(open) => self.read_until_over(id, open),
            None => self.rows(id, 0).and_then(|()| self.write_last_line(list)),
        };
        self.retries = retries;
        self.source.end_list();
        walked?;
        if let Some(tape) = &mut self.tape {
            tape.end_list(list, &self.state.lists[id]);
        }
        list.fields.iter().try_for_each(|&slot| self.state.end_column(slot, &layout.fields[slot]))
    }

    /// One run along the dimension at this `depth`.
    fn rows(&mut self, id: usize, depth: usize) -> Walked<()> {
        let list = &self.layout.lists[id];
        let dimension = &list.dimensions[depth];
        dimension.before.iter().try_for_each(|&mark| self.source.mark(mark, list.span))?;
        for index in 0..self.state.lists[id].lengths[depth] {
            self.begin_row(id, depth, index)?;
            if depth + 1 < list.dimensions.len() {
                self.rows(id, depth + 1)?
            } else {
                self.item(id)?
            }
        }
        dimension.after.iter().try_for_each(|&mark| self.source.mark(mark, list.span))
    }

    fn begin_row(&mut self, id: usize, depth: usize, index: usize) -> Walked<()> {
        let list = &self.layout.lists[id];
        if let Some(slot) = list.dimensions[depth].index {
            self.state.columns[slot].current = Some(Value::whole(index as i128 + 1));
        }
        self.source.advance(list, &self.state.lists[id])
    }

    fn item(&mut self, id: usize) -> Walked<()> {
        let list = &self.layout.lists[id];
        if let Some(tape) = &mut self.tape {
            tape.begin_item();
        }
        match list.open.as_ref().and_then(|open| open.until.as_ref()) {
            Some(last_line) => self.item_other_than(last_line, list)?,
            None => self.steps(&list.body)?,
        }
        self.state.end_item(&list.fields, self.layout);
        self.state.lists[id].done += 1;
        Ok(())
    }

    /// An item that starts with the line which ends the list would be taken for that.
    fn item_other_than(&mut self, last_line: &str, list: &List) -> Walked<()> {
        let slots = list.fields.first().zip(list.fields.last());
        let slots = slots.map_or(0..0, |(&first, &last)| first..last + 1);
        self.attempt(Redo::Steps, MOST_TRIES as usize / 10, slots, |walk| {
            let start = walk.source.printer().map(|printer| printer.position());
            walk.steps(&list.body)?;
            match walk.source.printer().zip(start) {
                Some((printer, start)) if printer.line_at(start) == last_line.as_bytes() => {
                    Err(list.span.unmet("an item looks like the line that ends the list"))
                }
                _ => Ok(()),
            }
        })
    }

    fn read_until_over(&mut self, id: usize, open: &Open) -> Walked<()> {
        let (list, count) = (&self.layout.lists[id], &self.layout.fields[open.count]);
        self.resolve(open.count, count)?;
        let most = self.state.columns[open.count].set.keys().1;
        while self.state.lists[id].done as i128 <= most && !self.source.is_over(open, list.span)? {
            self.begin_row(id, 0, self.state.lists[id].done)?;
            self.item(id)?;
        }
        let progress = &mut self.state.lists[id];
        (progress.lengths[0], progress.items) = (progress.done, progress.done);
        let turns = Value::whole(progress.done as i128);
        self.take(open.count, count, turns)
    }

    fn write_last_line(&mut self, list: &List) -> Walked<()> {
        let last_line = list.open.as_ref().and_then(|open| open.until.as_ref());
        if let Some((printer, line)) = self.source.printer().zip(last_line) {
            printer.line(line);
        }
        Ok(())
    }
}
