//! Arithmetic and conditions over the values that came before.

use super::fault::{Span, Walked};
use super::layout::Slot;
use super::state::State;
use super::value::{Number, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Of all the values that a field has had in its list so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Count,
    Sum,
    Min,
    Max,
    /// The characters of a string, as one word.
    Joined,
}

#[derive(Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone)]
pub enum ExprKind {
    Constant(Value),
    Current(Slot),
    /// Indices count from 1.
    Item {
        slot: Slot,
        list: usize,
        indices: Vec<Expr>,
    },
    Summary(Summary, Slot),
    Occurrences(Slot, Box<Expr>),
    Characters(Box<Expr>),
    Abs(Box<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    /// 1 or 0.
    Holds(Box<Condition>),
    /// A word that differs whenever one of these does.
    Tuple(Vec<Expr>),
}

#[derive(Clone)]
pub enum Condition {
    Compare(Comparison, Expr, Expr),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Expr {
    pub fn constant(span: Span, units: i128) -> Self {
        Self { span, kind: ExprKind::Constant(Value::whole(units)) }
    }

    pub fn arithmetic(self, operator: Operator, right: Self) -> Self {
        let span = self.span.to(right.span);
        Self { span, kind: ExprKind::Arithmetic(operator, Box::new([self, right])) }
    }

    pub fn value(&self, state: &State) -> Walked<Value> {
        let missing = || self.span.unmet("it refers to a value that is not there");
        Ok(match &self.kind {
            ExprKind::Constant(value) => value.clone(),
            ExprKind::Current(slot) => state.columns[*slot].current.clone().ok_or_else(missing)?,
            ExprKind::Item { slot, list, indices } => {
                let mut position = 0;
                for (index, &length) in indices.iter().zip(&state.lists[*list].lengths) {
                    let index = usize::try_from(index.number(state)?.floor_in(0)).ok();
                    let index = index.filter(|index| (1..=length).contains(index));
                    position = position * length + index.ok_or_else(missing)? - 1;
                }
                state.columns[*slot].item(position).ok_or_else(missing)?.clone()
            }
            ExprKind::Summary(summary, slot) => {
                state.columns[*slot].summary(*summary).ok_or_else(missing)?
            }
            ExprKind::Occurrences(slot, value) => {
                Value::whole(state.columns[*slot].occurrences(&value.value(state)?) as i128)
            }
            ExprKind::Characters(word) => {
                Value::whole(word.value(state)?.to_string().chars().count() as i128)
            }
            ExprKind::Abs(inner) => {
                let number = inner.number(state)?;
                Value::Number(number.max(number.negated()))
            }
            ExprKind::Arithmetic(operator, sides) => {
                let (left, right) = (sides[0].number(state)?, sides[1].number(state)?);
                Value::Number(operator.apply(left, right).ok_or_else(|| {
                    self.span.unmet(match operator {
                        Operator::Divide | Operator::Remainder => "it divides by zero",
                        Operator::Power => "it has more than 38 digits, or an exponent that is no whole number from 0 up",
                        _ => "it has more than 38 digits",
                    })
                })?)
            }
            ExprKind::Holds(condition) => Value::whole(condition.holds(state)?.into()),
            ExprKind::Tuple(members) => {
                let words = members.iter().map(|member| Ok(member.value(state)?.to_string()));
                Value::text(&words.collect::<Walked<Vec<_>>>()?.join(" "))
            }
        })
    }

    pub fn number(&self, state: &State) -> Walked<Number> {
        let value = self.value(state)?;
        value.number().ok_or_else(|| self.span.unmet(format!("{} is no number", value.quoted())))
    }

    /// The fields that it reads.
    pub fn slots(&self) -> Vec<Slot> {
        let (own, inner): (Option<Slot>, &[Self]) = match &self.kind {
            ExprKind::Constant(_) => (None, &[]),
            ExprKind::Current(slot) | ExprKind::Summary(_, slot) => (Some(*slot), &[]),
            ExprKind::Item { slot, indices, .. } => (Some(*slot), indices),
            ExprKind::Occurrences(slot, inner) => (Some(*slot), std::slice::from_ref(inner)),
            ExprKind::Characters(inner) | ExprKind::Abs(inner) => {
                (None, std::slice::from_ref(inner))
            }
            ExprKind::Arithmetic(_, sides) => (None, &sides[..]),
            ExprKind::Holds(condition) => return condition.slots(),
            ExprKind::Tuple(members) => (None, members),
        };
        own.into_iter().chain(inner.iter().flat_map(Self::slots)).collect()
    }
}

impl Operator {
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        match self {
            Self::Add => left.combine(right, i128::checked_add),
            Self::Subtract => left.combine(right, i128::checked_sub),
            Self::Multiply => left.times(right),
            Self::Divide => left.over(right),
            Self::Remainder => left.combine(right, i128::checked_rem_euclid),
            Self::Power => left.to_the(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => left.combine(right, gcd),
        }
    }
}

fn gcd(mut left: i128, mut right: i128) -> Option<i128> {
    while right != 0 {
        (left, right) = (right, left.checked_rem(right)?);
    }
    left.checked_abs()
}

impl Condition {
    pub fn holds(&self, state: &State) -> Walked<bool> {
        Ok(match self {
            Self::Compare(comparison, left, right) => {
                let order = left.value(state)?.cmp(&right.value(state)?);
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
            Self::Not(inner) => !inner.holds(state)?,
            Self::All(parts) => !any_is(false, parts, state)?,
            Self::Any(parts) => any_is(true, parts, state)?,
        })
    }

    /// Values for the field that may make it hold. Moving the current one by the gap between two
    /// sides often closes that, as for `a + b == n` or `x % 7 == 3`.
    pub fn remedies(&self, slot: Slot, state: &State) -> Vec<Value> {
        let current = state.columns[slot].current.as_ref().and_then(Value::number);
        let remedies = |[left, right]: [&Expr; 2]| {
            let (left, right) = (left.value(state).ok()?, right.value(state).ok()?);
            let Some(current) = current else { return Some([left, right]) };
            let gap = Operator::Subtract.apply(left.number()?, right.number()?)?;
            let moved = |operator: Operator| operator.apply(current, gap).map(Value::Number);
            Some([moved(Operator::Subtract)?, moved(Operator::Add)?])
        };
        self.sides().into_iter().filter_map(remedies).flatten().collect()
    }

    /// Both sides of each of its comparisons.
    pub fn sides(&self) -> Vec<[&Expr; 2]> {
        match self {
            Self::Compare(_, left, right) => vec![[left, right]],
            Self::Not(inner) => inner.sides(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::sides).collect(),
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.sides().into_iter().flatten().flat_map(Expr::slots).collect()
    }
}

/// It stops at the first that is, so that `i == 1 or a > a[i-1]` never reads `a[0]`.
fn any_is(wanted: bool, conditions: &[Condition], state: &State) -> Walked<bool> {
    for condition in conditions {
        if condition.holds(state)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}
