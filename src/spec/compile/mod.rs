//! Turns the lines of a spec into steps, and finds the mistakes that no input is needed for.

mod arguments;
mod domains;
mod fields;
mod items;
mod kinds;
mod lists;
mod names;
mod rules;
mod terms;

use super::fault::{Checked, Span};
use super::layout::{Constraint, Layout, Slot, Step};
use super::parse::syntax::{Head, Line, Term};
use super::state::State;
use crate::model::Signature;
pub use arguments::declared_function;
use names::Binding;

/// How often a generator takes a line anew, a line with a `where` below it, and a whole item.
const LINE_TRIES: usize = 10;
const CONDITION_TRIES: usize = 100;
const ITEM_TRIES: usize = 5;

struct Compiler<'a> {
    layout: Layout,
    signature: Option<&'a Signature>,
    /// How many of the function's arguments are done.
    arguments: usize,
    bindings: Vec<Binding>,
    scope: Scope,
    /// Every field at its least value, and at its greatest.
    ends: [State; 2],
    /// The last field whose current value a term has read.
    latest_read: Option<Slot>,
}

/// What surrounds the steps that are being made.
#[derive(Clone, Copy, Default)]
struct Scope {
    list: Option<usize>,
    /// The first field that can differ from one item of that list to the next.
    first_slot: Slot,
    is_optional: bool,
    /// The JSON arrays that are open.
    arrays: usize,
    /// Whether more follows on the line.
    is_followed: bool,
}

/// With a `signature`, each value at the top is an argument of that function.
pub fn compile(lines: &[Line], signature: Option<&Signature>) -> Checked<Layout> {
    let mut compiler = Compiler {
        layout: Layout { is_json: signature.is_some(), ..Layout::default() },
        signature,
        arguments: 0,
        bindings: Vec::new(),
        scope: Scope::default(),
        ends: Default::default(),
        latest_read: None,
    };
    compiler.layout.steps = compiler.block(lines)?;
    compiler.require_all_arguments(lines.last().map_or(Span::default(), |line| line.span))?;
    Ok(compiler.layout)
}

impl Compiler<'_> {
    fn next_slot(&self) -> Slot {
        self.layout.fields.len()
    }

    fn block(&mut self, lines: &[Line]) -> Checked<Vec<Step>> {
        let (mut steps, mut lines) = (Vec::new(), lines.iter().peekable());
        while let Some(line) = lines.next() {
            let first_slot = self.next_slot();
            let (inner, tries) = match &line.head {
                Head::Where(condition) => {
                    self.add_condition(line.span, condition, &mut steps)?;
                    continue;
                }
                Head::Function(_)
                    if steps.is_empty() && self.next_slot() == 0 && self.layout.is_json =>
                {
                    continue;
                }
                Head::Function(_) => {
                    let fix = "put it first, or for a problem write [function] in its problem.toml";
                    return Err(line.span.mistake(
                        "a function can be declared only at the top of a loose spec",
                        fix,
                    ));
                }
                Head::Items(items) => (self.line(line.span, items)?, LINE_TRIES),
                Head::Let { name, value, rules } => (vec![self.computed(name, value, rules)?], 1),
                _ if self.layout.is_json => {
                    let fix = "write an array of rows as `(x in 1..9, y in 1..9)[n]`";
                    return Err(line
                        .span
                        .mistake("a function's arguments have no lines to repeat or choose", fix));
                }
                Head::Repeat { size, until } => (vec![self.repeat(line, size, until.clone())?], 1),
                Head::OneOf => (vec![self.one_of(line)?], CONDITION_TRIES),
                Head::If(condition) => {
                    let condition = self.condition(condition)?;
                    let then = self.branch(&line.body)?;
                    let other = lines.next_if(|next| matches!(next.head, Head::Else));
                    let otherwise = self.branch(other.map_or(&[], |other| &other.body))?;
                    (vec![Step::If { condition, then, otherwise }], 1)
                }
                Head::Else => {
                    return Err(line
                        .span
                        .mistake("this `else` follows no `if`", "indent it as far as its `if`"));
                }
            };
            steps.push(Step::Attempt { steps: inner, slots: first_slot..self.next_slot(), tries });
        }
        Ok(steps)
    }

    /// Lines that an input may lack.
    fn branch(&mut self, lines: &[Line]) -> Checked<Vec<Step>> {
        let (outer, first_binding) = (self.scope, self.bindings.len());
        self.scope.is_optional = true;
        let steps = self.block(lines)?;
        self.close_names(first_binding, outer.list);
        self.scope = outer;
        Ok(steps)
    }

    /// A condition goes as near to the last value that it reads as it can, so that a generator has
    /// the least to do again.
    fn add_condition(&mut self, span: Span, term: &Term, steps: &mut Vec<Step>) -> Checked<()> {
        let constraint = Constraint { span, condition: self.condition(term)? };
        let last_read = constraint.condition.slots().into_iter().max();
        match (steps.last_mut(), last_read) {
            (Some(Step::Attempt { steps, slots, tries }), Some(slot)) if slots.contains(&slot) => {
                *tries = CONDITION_TRIES;
                if self.is_open(slot) {
                    self.layout.fields[slot].rules.constraints.push(constraint);
                } else {
                    steps.push(Step::Where(constraint));
                }
            }
            _ => steps.push(Step::Where(constraint)),
        }
        Ok(())
    }
}
