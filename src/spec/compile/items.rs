//! The items on a line, and groups of them.

use super::{Compiler, LINE_TRIES};
use crate::spec::fault::{Checked, Span};
use crate::spec::layout::{Constraint, Mark, Slot, Step};
use crate::spec::parse::syntax::{Item, RuleKind, Shape};

impl Compiler<'_> {
    pub(super) fn line(&mut self, span: Span, items: &[Item]) -> Checked<Vec<Step>> {
        if let Some(grid) = items.iter().find(|item| self.has_rows(item)) {
            if items.len() > 1 {
                return Err(grid
                    .span
                    .mistake("a grid takes whole lines", "put it on a line of its own"));
            }
            return self.item(grid);
        }
        let mut steps = self.items(items)?;
        steps.extend((!self.layout.is_json).then_some(Step::Mark(Mark::EndLine, span)));
        Ok(steps)
    }

    fn has_rows(&self, item: &Item) -> bool {
        item.sizes.len() > 1 && !self.layout.is_json
    }

    fn items(&mut self, items: &[Item]) -> Checked<Vec<Step>> {
        let (mut steps, is_followed) = (Vec::new(), self.scope.is_followed);
        for (index, item) in items.iter().enumerate() {
            self.scope.is_followed = is_followed || index + 1 < items.len();
            steps.extend(self.item(item)?);
        }
        self.scope.is_followed = is_followed;
        Ok(steps)
    }

    fn item(&mut self, item: &Item) -> Checked<Vec<Step>> {
        let mut steps =
            if item.sizes.is_empty() { self.element(item)?.0 } else { self.list(item)? };
        if !item.sizes.is_empty() || matches!(item.shape, Shape::Group(_)) {
            self.end_argument(item.span, &mut steps);
        }
        Ok(steps)
    }

    /// The steps of one element of the item, and the conditions that are about its whole list.
    pub(super) fn element(&mut self, item: &Item) -> Checked<(Vec<Step>, Vec<Step>)> {
        let (first_slot, first_binding) = (self.next_slot(), self.bindings.len());
        let (mut steps, is_single) = match &item.shape {
            Shape::Group(items) => (self.group(item.span, items)?, false),
            Shape::Values(values) => (self.values(item, values)?, values.names.len() <= 1),
        };
        let members: Vec<Slot> = self.bindings[first_binding..].iter().map(|it| it.slot).collect();
        let mut afterwards = Vec::new();
        for rule in &item.rules {
            match (&rule.kind, &item.shape) {
                (RuleKind::Where(term), _) => {
                    self.latest_read = None;
                    let constraint =
                        Constraint { span: rule.span, condition: self.condition(term)? };
                    let last = self.next_slot() - 1;
                    if !item.sizes.is_empty() && self.latest_read < Some(self.scope.first_slot) {
                        afterwards.push(Step::Where(constraint));
                    } else if is_single || self.is_open(last) {
                        self.layout.fields[last].rules.constraints.push(constraint);
                    } else {
                        steps.push(Step::Where(constraint));
                    }
                }
                (RuleKind::Distinct, _) if !is_single => {
                    steps.push(self.tuple(item.span, &members, rule)?)
                }
                (_, Shape::Group(_)) => {
                    let fix = "put it after the value that it is about, inside the parentheses";
                    return Err(rule
                        .span
                        .mistake("a group takes only `distinct` and `where`", fix));
                }
                _ if is_single => self.add_rule(first_slot, rule)?,
                _ => members.iter().try_for_each(|&slot| self.add_rule(slot, rule))?,
            }
        }
        if !is_single {
            let tries = LINE_TRIES * if item.rules.is_empty() { 1 } else { LINE_TRIES };
            steps = vec![Step::Attempt { steps, slots: first_slot..self.next_slot(), tries }];
        }
        Ok((steps, afterwards))
    }

    fn group(&mut self, span: Span, items: &[Item]) -> Checked<Vec<Step>> {
        if let Some(grid) = items.iter().find(|item| self.has_rows(item)) {
            return Err(grid.span.mistake("a grid takes whole lines", "put it below a `repeat`"));
        }
        let is_one_value = match items {
            [Item { shape: Shape::Values(values), .. }] => values.names.len() <= 1,
            _ => items.len() == 1,
        };
        if !self.layout.is_json || (is_one_value && self.scope.arrays > 0) {
            return self.items(items);
        }
        self.scope.arrays += 1;
        let inner = self.items(items)?;
        let is_tree = self.takes_tree_at(self.scope.arrays);
        self.scope.arrays -= 1;
        let close = if is_tree { Mark::CloseTree } else { Mark::CloseArray };
        let [open, close] = [Mark::OpenArray, close].map(|mark| Step::Mark(mark, span));
        Ok([open].into_iter().chain(inner).chain([close]).collect())
    }
}
