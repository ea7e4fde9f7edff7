//! A spec with its names resolved: the steps that make up an input.

use std::ops::{Range, RangeInclusive};

use super::domain::{Domain, Set};
use super::expr::{Condition, Expr};
use super::fault::Span;
use super::value::Sorts;

/// A field's place in `Layout::fields`. Fields are numbered in the order of the input.
pub type Slot = usize;

#[derive(Default)]
pub struct Layout {
    pub steps: Vec<Step>,
    pub fields: Vec<Field>,
    pub lists: Vec<List>,
    /// Whether each line is a function's argument.
    pub is_json: bool,
}

pub enum Step {
    Field(Slot),
    /// Its place in `Layout::lists`.
    List(usize),
    Mark(Mark, Span),
    Where(Constraint),
    OneOf {
        span: Span,
        kinds: Vec<Kind>,
    },
    If {
        condition: Condition,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// A generator takes these steps again if they break a constraint. `slots` are their fields.
    Attempt {
        steps: Vec<Step>,
        slots: Range<Slot>,
        tries: usize,
    },
}

/// What stands between values.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    EndLine,
    OpenArray,
    CloseArray,
    /// Closes the array of a binary tree, which people may end with `null`s.
    CloseTree,
    OpenString,
    CloseString,
}

pub struct Constraint {
    pub span: Span,
    pub condition: Condition,
}

/// One value, or one for each item of the list that it is in.
pub struct Field {
    pub span: Span,
    /// For messages.
    pub name: String,
    pub origin: Origin,
    pub list: Option<usize>,
    /// Whether some items of its list may lack it.
    pub is_optional: bool,
    /// How many decimal places it is written with.
    pub places: RangeInclusive<u32>,
    pub rules: Rules,
    pub needs: Needs,
    /// Whether the length of a list depends on it.
    pub is_count: bool,
    /// The count whose items or vertices it numbers, as `l in 1..n` does.
    pub numbers: Option<Slot>,
    /// Its least and greatest value, roughly: every earlier field is taken at the same end.
    pub extent: Option<(i128, i128)>,
}

pub enum Origin {
    Input {
        domain: Domain,
        form: Form,
    },
    Computed(Expr),
    /// The number of a list's current item.
    Index,
}

/// How a field shows in the input.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Token,
    /// It can hold spaces.
    RestOfLine,
    JsonString,
    /// One of a string's.
    Character,
    /// That many `null`s, which are the missing children in a binary tree.
    Nulls,
    /// It is not written, and is the length of what follows.
    Length(Measure),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// The rest of the line, in items of this many tokens.
    Tokens(usize),
    Word,
    RestOfLine,
    /// A JSON array or string, which is the first item of this many arrays.
    Json(usize),
    /// The turns of a `repeat`, which only its end tells.
    Turns,
}

#[derive(Default)]
pub struct Rules {
    pub distinct: Option<Span>,
    pub order: Option<(Span, Order)>,
    pub permutation: Option<Span>,
    pub limits: Vec<Limit>,
    /// Set on the second end of an edge. The first is the field before it.
    pub graph: Option<GraphKind>,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

/// A bound on how many values are among `of`, or without that on their total.
pub struct Limit {
    pub span: Span,
    pub of: Option<Domain>,
    pub amount: Expr,
    pub is_floor: bool,
    pub is_ceiling: bool,
}

#[derive(Clone, Copy, Default)]
pub struct GraphKind {
    pub is_simple: bool,
    pub is_connected: bool,
    pub is_acyclic: bool,
    pub is_directed: bool,
    /// If it is directed, its edges lead away from the first vertex.
    pub is_tree: bool,
}

/// What must be remembered of a field's values. With none of it, a list takes no memory.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub summary: bool,
    pub values: bool,
    pub occurrences: bool,
}

/// A `repeat`, or the items on a line, in a string or in a grid.
#[derive(Default)]
pub struct List {
    pub span: Span,
    pub dimensions: Vec<Dimension>,
    pub body: Vec<Step>,
    /// Those of its body that are in no list inside it.
    pub fields: Vec<Slot>,
    /// Set for a `repeat` whose count is not in the input.
    pub open: Option<Open>,
    /// The list that it is in.
    pub outer: Option<usize>,
    /// The least and the greatest length of each dimension, as rough as a field's extent.
    pub extents: Vec<(i128, i128)>,
}

pub struct Dimension {
    pub length: Expr,
    pub index: Option<Slot>,
    pub before: Vec<Mark>,
    pub after: Vec<Mark>,
}

pub struct Open {
    pub count: Slot,
    /// The line that ends it. Without one, the end of the input does.
    pub until: Option<String>,
}

/// One of the lines of a `one of`.
pub struct Kind {
    pub steps: Vec<Step>,
    /// Together they tell it from the others.
    pub signs: Vec<Sign>,
}

pub enum Sign {
    Token { position: usize, slot: Slot, among: Set },
    Width(usize),
}

impl Mark {
    pub fn ends_value(self) -> bool {
        matches!(self, Self::CloseArray | Self::CloseTree | Self::CloseString)
    }
}

impl Field {
    pub fn domain(&self) -> Option<&Domain> {
        match &self.origin {
            Origin::Input { domain, .. } => Some(domain),
            Origin::Computed(_) | Origin::Index => None,
        }
    }

    pub fn form(&self) -> Option<Form> {
        match self.origin {
            Origin::Input { form, .. } => Some(form),
            Origin::Computed(_) | Origin::Index => None,
        }
    }

    pub fn most_places(&self) -> u32 {
        *self.places.end()
    }

    pub fn sorts(&self) -> Sorts {
        self.domain().map_or(Sorts::NUMBERS, |domain| domain.sorts)
    }

    /// Whether no later step needs more of its values than their count.
    pub fn is_forgotten(&self) -> bool {
        let (Needs { summary, values, occurrences }, rules) = (self.needs, &self.rules);
        let is_checked = rules.order.is_some() || rules.graph.is_some() || !rules.limits.is_empty();
        // A generator likes to repeat the last word of a pattern.
        !(summary
            || values
            || occurrences
            || is_checked
            || self.domain().is_some_and(Domain::is_pattern))
    }

    pub fn holds_numbers(&self) -> bool {
        self.sorts().numbers
    }
}

impl List {
    /// The least and the most items that it has.
    pub fn extent(&self) -> (i128, i128) {
        self.extents.iter().fold((1, 1), |(least, most), &(low, high)| {
            (least.saturating_mul(low), most.saturating_mul(high))
        })
    }
}
