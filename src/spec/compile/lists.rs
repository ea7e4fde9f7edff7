//! Lists: a `repeat`, or an item with lengths in brackets.

use super::{Compiler, ITEM_TRIES, Scope};
use crate::spec::domain::Domain;
use crate::spec::expr::{Expr, ExprKind, Operator, Summary};
use crate::spec::fault::{Checked, Span};
use crate::spec::layout::{Dimension, Form, List, Mark, Measure, Open, Origin, Slot, Step};
use crate::spec::parse::syntax::{Choice, Item, Line, Shape, Size, Values};
use crate::spec::value::Number;

impl Compiler<'_> {
    pub(super) fn repeat(
        &mut self,
        line: &Line,
        size: &Size,
        until: Option<String>,
    ) -> Checked<Step> {
        let (length, open) = match (&size.name, &size.high) {
            (Some(name), _) => {
                let fix = format!(
                    "give `{} in …` a line above it; or for an index, write `repeat n as {0}:`",
                    name.text
                );
                return Err(size
                    .span
                    .mistake("a `repeat` takes a count, and gives it no name", fix));
            }
            (None, Some(_)) => {
                if until.is_none() && self.scope.list.is_some() {
                    let fix = "say which line ends it, as in `repeat 1..9 until \"0\":`";
                    return Err(size.span.mistake("only the end of the input could end this", fix));
                }
                let count = self.free_length(size, "the number of repeats", Measure::Turns)?;
                (
                    Expr { span: size.span, kind: ExprKind::Current(count) },
                    Some(Open { count, until }),
                )
            }
            (None, None) if until.is_some() => {
                let fix = "write `repeat 1..100 until \"0\":`";
                return Err(size.span.mistake("`until` needs the least and the most repeats", fix));
            }
            (None, None) => (self.number(&size.low)?, None),
        };
        let dimension = Dimension { length, index: None, before: Vec::new(), after: Vec::new() };
        let list = List { span: line.span, dimensions: vec![dimension], open, ..List::default() };
        self.with_body(list, std::slice::from_ref(size), |compiler| {
            let first_slot = compiler.next_slot();
            let steps = compiler.block(&line.body)?;
            if steps.len() == 1 {
                return Ok(steps);
            }
            Ok(vec![Step::Attempt {
                steps,
                slots: first_slot..compiler.next_slot(),
                tries: ITEM_TRIES,
            }])
        })
    }

    pub(super) fn list(&mut self, item: &Item) -> Checked<Vec<Step>> {
        let (mut steps, mut dimensions) = (Vec::new(), Vec::new());
        for (depth, size) in item.sizes.iter().enumerate() {
            let length = if size.high.is_some() || size.name.is_some() {
                let name = match &item.shape {
                    Shape::Values(Values { names, .. }) => {
                        format!("the length of {}", names[0].text)
                    }
                    Shape::Group(_) => "the number of groups".to_owned(),
                };
                let count = self.free_length(size, &name, self.measure_of(item, depth)?)?;
                steps.push(Step::Field(count));
                Expr { span: size.span, kind: ExprKind::Current(count) }
            } else {
                self.number(&size.low)?
            };
            let (before, after) = self.marks_around(item, depth);
            dimensions.push(Dimension { length, index: None, before, after });
        }
        let arrays = dimensions.iter().filter(|it| it.before.contains(&Mark::OpenArray)).count();
        let list = List { span: item.span, dimensions, ..List::default() };
        let mut afterwards = Vec::new();
        steps.push(self.with_body(list, &item.sizes, |compiler| {
            compiler.scope.arrays += arrays;
            compiler.scope.is_followed = true;
            let mut body = Vec::from_iter(compiler.missing_children(item));
            let (element, conditions) = compiler.element(item)?;
            body.extend(element);
            afterwards = conditions;
            Ok(body)
        })?);
        steps.extend(afterwards);
        Ok(steps)
    }

    fn with_body(
        &mut self,
        list: List,
        sizes: &[Size],
        body: impl FnOnce(&mut Self) -> Checked<Vec<Step>>,
    ) -> Checked<Step> {
        let (id, outer, first_binding) = (self.layout.lists.len(), self.scope, self.bindings.len());
        let lengths: Vec<_> = list.dimensions.iter().map(|it| it.length.clone()).collect();
        self.layout.lists.push(list);
        self.ends.iter_mut().for_each(|state| state.lists.push(Default::default()));
        self.scope =
            Scope { list: Some(id), first_slot: self.next_slot(), is_optional: false, ..outer };
        for (depth, (size, length)) in sizes.iter().zip(&lengths).enumerate() {
            self.mark_counts(length);
            let ends = [self.least(length), self.most(length)];
            self.layout.lists[id]
                .extents
                .push(ends.map(|end| end.map_or(0, |it| it.floor_in(0).max(0))).into());
            if length.slots().is_empty()
                && ends[0].is_some_and(|it| it.places > 0 || it < Number::default())
            {
                return Err(size
                    .span
                    .mistake("this is no length", "write a whole number from 0 up"));
            }
            if let Some(name) = &size.index {
                let slot = self.add_field(name.span, &name.text, Origin::Index, 0);
                self.set_extent(slot, &[&Expr::constant(name.span, 1)], &[length]);
                self.bind(name, slot)?;
                self.layout.lists[id].dimensions[depth].index = Some(slot);
            }
        }
        self.layout.lists[id].body = body(self)?;

        let is_own = |slot: &Slot| self.layout.fields[*slot].list == Some(id);
        let fields: Vec<_> = (self.scope.first_slot..self.next_slot()).filter(is_own).collect();
        let (least, most) = self.layout.lists[id].extent();
        for (state, count) in self.ends.iter_mut().zip([least, most]) {
            for &slot in &fields {
                state.columns[slot].count =
                    usize::try_from(count).unwrap_or(usize::MAX / 2).saturating_sub(1);
            }
        }
        self.layout.lists[id].fields = fields;
        self.layout.lists[id].outer = outer.list;
        self.close_names(first_binding, Some(id));
        self.scope = outer;
        Ok(Step::List(id))
    }

    /// The number of items of the list that is being made.
    pub(super) fn items_of_list(&self) -> Option<Expr> {
        let list = &self.layout.lists[self.scope.list?];
        let lengths = list.dimensions.iter().map(|dimension| dimension.length.clone());
        lengths
            .reduce(|left, right| left.arithmetic(Operator::Multiply, right))
            .filter(|_| list.open.is_none())
    }

    /// A field for a length that the input does not state.
    fn free_length(&mut self, size: &Size, name: &str, measure: Measure) -> Checked<Slot> {
        let low = self.number(&size.low)?;
        let high = size.high.as_ref().map_or(Ok(low.clone()), |high| self.number(high))?;
        let domain = Domain::range(size.span, low, high);
        self.require_values(&domain, 0)?;
        let slot = self.add_input(size.span, name, domain, Form::Length(measure), 0);
        size.name.iter().try_for_each(|name| self.bind(name, slot))?;
        Ok(slot)
    }

    /// How a reader finds the item's length at this `depth`.
    fn measure_of(&self, item: &Item, depth: usize) -> Checked<Measure> {
        let span = item.sizes[depth].span;
        if self.layout.is_json {
            return Ok(Measure::Json(depth));
        }
        if depth + 1 < item.sizes.len() {
            let fix = "give the number of rows a line above, or write `repeat 1..9:` with one row below it";
            return Err(span.mistake("the input would not say how many rows there are", fix));
        }
        let measure = match &item.shape {
            _ if !self.is_string(item) => {
                Measure::Tokens(width_of(&item.shape).ok_or_else(|| {
                    span.mistake(
                        "the input would not say how many groups there are",
                        "give their number before them",
                    )
                })?)
            }
            shape if alphabets_of(shape).any(|&(low, high)| (low..=high).contains(&' ')) => {
                Measure::RestOfLine
            }
            _ => return Ok(Measure::Word),
        };
        self.require_last(span, "a list with no stated length")?;
        Ok(measure)
    }

    /// Whether its last dimension is that of characters with nothing between them.
    pub(super) fn is_string(&self, item: &Item) -> bool {
        let Shape::Values(Values { choices: Some(choices), .. }) = &item.shape else {
            return false;
        };
        !item.sizes.is_empty()
            && choices.list.iter().all(|choice| matches!(choice, Choice::Alphabet(_)))
            && !self.takes_characters()
    }

    fn marks_around(&self, item: &Item, depth: usize) -> (Vec<Mark>, Vec<Mark>) {
        let is_last = depth + 1 == item.sizes.len();
        let (before, mut after) = if is_last && self.is_string(item) {
            (vec![Mark::OpenString], vec![Mark::CloseString])
        } else if self.takes_tree_at(self.scope.arrays + depth + 1) {
            (vec![Mark::OpenArray], vec![Mark::CloseTree])
        } else if self.layout.is_json {
            (vec![Mark::OpenArray], vec![Mark::CloseArray])
        } else {
            (Vec::new(), Vec::new())
        };
        after.extend((is_last && depth > 0 && !self.layout.is_json).then_some(Mark::EndLine));
        (before, after)
    }

    /// In a binary tree, the `null`s before a node. Each node opens two places, and takes one.
    fn missing_children(&mut self, item: &Item) -> Option<Step> {
        if !self.takes_tree_at(self.scope.arrays) {
            return None;
        }
        let (span, slot): (Span, Slot) = (item.span, self.next_slot());
        let so_far = |summary| Expr { span, kind: ExprKind::Summary(summary, slot) };
        let most = so_far(Summary::Count).arithmetic(Operator::Subtract, so_far(Summary::Sum));
        let domain = Domain::range(span, Expr::constant(span, 0), most);
        let origin = Origin::Input { domain, form: Form::Nulls };
        self.add_field(span, "the number of nulls in a row", origin, 0);
        self.layout.fields[slot].needs.summary = true;
        Some(Step::Field(slot))
    }
}

fn alphabets_of(shape: &Shape) -> impl Iterator<Item = &(char, char)> {
    let choices = match shape {
        Shape::Values(Values { choices: Some(choices), .. }) => &choices.list[..],
        _ => &[],
    };
    choices.iter().flat_map(|choice| match choice {
        Choice::Alphabet(ranges) => &ranges[..],
        _ => &[],
    })
}

/// How many tokens one element has, if that is always the same.
fn width_of(shape: &Shape) -> Option<usize> {
    let of_item = |item: &Item| match item.sizes[..] {
        [] => width_of(&item.shape),
        [_] if alphabets_of(&item.shape).next().is_some() => Some(1),
        _ => None,
    };
    match shape {
        Shape::Values(Values { names, .. }) => Some(names.len().max(1)),
        Shape::Group(items) => items.iter().map(of_item).sum(),
    }
}
