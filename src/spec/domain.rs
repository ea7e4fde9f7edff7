//! The values that a field may have: as the spec says it, and at one point of an input.

use std::sync::Arc;

use super::expr::{Expr, ExprKind};
use super::fault::{Span, Walked};
use super::layout::Slot;
use super::pattern::Pattern;
use super::state::State;
use super::value::{Number, Sorts, Value};
use crate::text;

/// Leaves room to subtract one end of a range from the other, and to add up a few ranges.
const LARGEST: i128 = 10_i128.pow(36);

#[derive(Clone)]
pub struct Domain {
    pub span: Span,
    pub parts: Vec<Part>,
    pub sorts: Sorts,
    /// Whether it is the same for all the items of its list.
    pub is_steady: bool,
}

#[derive(Clone)]
pub enum Part {
    Range(Expr, Expr),
    One(Expr),
    Characters(char, char),
    /// Any value that an earlier list holds.
    Member(Slot),
    /// Always the only part.
    Pattern(Arc<Pattern>),
}

/// Its values are numbered by *keys*. Those of a single range are its numbers, in units of the
/// last decimal place, and any others count from 0.
#[derive(Clone, Default)]
pub struct Set {
    pieces: Vec<Piece>,
    places: u32,
}

#[derive(Clone)]
enum Piece {
    Numbers(i128, i128),
    Characters(char, char),
    Word(Value),
    Member { slot: Slot, count: usize },
    Pattern(Arc<Pattern>),
}

impl Domain {
    pub fn range(span: Span, low: Expr, high: Expr) -> Self {
        Self { span, parts: vec![Part::Range(low, high)], sorts: Sorts::NUMBERS, is_steady: false }
    }

    pub fn is_pattern(&self) -> bool {
        matches!(self.parts[..], [Part::Pattern(_)])
    }

    /// The lower ends of its parts, and the upper ends.
    pub fn ends(&self) -> (Vec<&Expr>, Vec<&Expr>) {
        let ends = self.parts.iter().filter_map(|part| match part {
            Part::Range(low, high) => Some((low, high)),
            Part::One(value) => Some((value, value)),
            _ => None,
        });
        ends.unzip()
    }

    pub fn slots(&self) -> Vec<Slot> {
        let slots_of = |part: &Part| match part {
            Part::Range(low, high) => [low.slots(), high.slots()].concat(),
            Part::One(value) => value.slots(),
            Part::Member(slot) => vec![*slot],
            Part::Characters(..) | Part::Pattern(_) => Vec::new(),
        };
        self.parts.iter().flat_map(slots_of).collect()
    }

    /// Roughly how many of its characters or words come before this one. For a number, none.
    pub fn rank_of(&self, value: &Value) -> u64 {
        let mut rank = 0;
        for part in &self.parts {
            match (part, value) {
                (&Part::Characters(low, high), &Value::Char(it)) if (low..=high).contains(&it) => {
                    return rank + u64::from(it) - u64::from(low);
                }
                (&Part::Characters(low, high), _) => rank += u64::from(high) - u64::from(low) + 1,
                (Part::One(Expr { kind: ExprKind::Constant(word), .. }), _) if word == value => {
                    return rank;
                }
                _ if value.number().is_some() => return 0,
                (Part::Pattern(_), _) => return value.to_string().chars().map(u64::from).sum(),
                _ => rank += 1,
            }
        }
        rank
    }

    /// `reused` lends its memory.
    pub fn resolve(&self, places: u32, state: &State, reused: Set) -> Walked<Set> {
        let mut pieces = reused.pieces;
        pieces.clear();
        let numbers = |low: Number, high: Number| {
            let (low, high) = (low.ceil_in(places), high.floor_in(places));
            if low < -LARGEST || high > LARGEST {
                return Err(self.span.unmet("it has more than 36 digits"));
            }
            Ok((low <= high).then_some(Piece::Numbers(low, high)))
        };
        for part in &self.parts {
            pieces.extend(match part {
                Part::Range(low, high) => numbers(low.number(state)?, high.number(state)?)?,
                Part::One(value) => match value.value(state)? {
                    Value::Number(number) => numbers(number, number)?,
                    word => Some(Piece::Word(word)),
                },
                &Part::Characters(low, high) => Some(Piece::Characters(low, high)),
                &Part::Member(slot) => {
                    let count = state.columns[slot].count;
                    (count > 0).then_some(Piece::Member { slot, count })
                }
                Part::Pattern(pattern) => Some(Piece::Pattern(Arc::clone(pattern))),
            });
        }
        Ok(Set { pieces, places })
    }
}

impl Piece {
    fn count(&self) -> i128 {
        match self {
            Self::Numbers(low, high) => high - low + 1,
            Self::Characters(low, high) => *high as i128 - *low as i128 + 1,
            Self::Word(_) => 1,
            Self::Member { count, .. } => *count as i128,
            Self::Pattern(_) => LARGEST,
        }
    }
}

impl Set {
    pub fn contains(&self, value: &Value, state: &State) -> bool {
        self.pieces.iter().any(|piece| match (piece, value) {
            (Piece::Numbers(low, high), Value::Number(number)) => {
                number.places <= self.places
                    && (*low..=*high).contains(&number.floor_in(self.places))
            }
            (Piece::Characters(low, high), Value::Char(it)) => (low..=high).contains(&it),
            (Piece::Word(word), _) => word == value,
            (Piece::Member { slot, .. }, _) => state.columns[*slot].occurrences(value) > 0,
            (Piece::Pattern(pattern), _) => pattern.matches(&value.to_string()),
            (Piece::Numbers(..) | Piece::Characters(..), _) => false,
        })
    }

    pub fn count(&self) -> i128 {
        self.pieces.iter().map(Piece::count).fold(0, i128::saturating_add).min(4 * LARGEST)
    }

    /// Its ends, if it is a single range of numbers.
    pub fn range(&self) -> Option<(i128, i128)> {
        match self.pieces[..] {
            [Piece::Numbers(low, high)] => Some((low, high)),
            _ => None,
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.pieces[..] {
            [Piece::Pattern(pattern)] => Some(pattern),
            _ => None,
        }
    }

    /// The first key and the last.
    pub fn keys(&self) -> (i128, i128) {
        self.range().unwrap_or_else(|| (0, self.count() - 1))
    }

    /// The set must have that key.
    pub fn at(&self, mut key: i128, state: &State) -> Value {
        if self.range().is_some() {
            return Value::Number(Number::new(key, self.places));
        }
        for piece in &self.pieces {
            match piece {
                _ if key >= piece.count() => key -= piece.count(),
                Piece::Numbers(low, _) => {
                    return Value::Number(Number::new(low + key, self.places));
                }
                Piece::Characters(low, _) => {
                    return Value::Char(char::from_u32(*low as u32 + key as u32).unwrap_or(*low));
                }
                Piece::Word(word) => return word.clone(),
                Piece::Member { slot, .. } => {
                    return state.columns[*slot].values[key as usize].clone();
                }
                Piece::Pattern(pattern) => return Value::text(&pattern.simplest()),
            }
        }
        unreachable!("the key is below the count")
    }

    /// The value that is `rank` steps from the one nearest zero, or from the first.
    pub fn simplest(&self, rank: i128, state: &State) -> Value {
        let (first, last) = self.keys();
        self.at((0.clamp(first, last) + rank).min(last), state)
    }

    /// Its value that is most like `wanted`. It must not be empty.
    pub fn nearest(&self, wanted: &Value, state: &State) -> Value {
        match (self.range(), wanted) {
            _ if self.contains(wanted, state) => wanted.clone(),
            (Some((low, high)), Value::Number(number)) => {
                self.at(number.floor_in(self.places).clamp(low, high), state)
            }
            _ => self.simplest(0, state),
        }
    }

    /// For a message.
    pub fn describe(&self) -> String {
        let number = |units| Number::new(units, self.places);
        let describe = |piece: &Piece| match piece {
            &Piece::Numbers(low, high) if low == high => number(low).to_string(),
            &Piece::Numbers(low, high) => format!("{}..{}", number(low), number(high)),
            &Piece::Characters(low, high) if low == high => Value::Char(low).quoted(),
            Piece::Characters(low, high) => format!("[{low}-{high}]"),
            Piece::Word(word) => word.quoted(),
            Piece::Member { .. } => "the earlier list".to_owned(),
            Piece::Pattern(_) => "the pattern".to_owned(),
        };
        let pieces: Vec<_> = self.pieces.iter().map(describe).collect();
        if pieces.is_empty() {
            return "its range, which is empty here".to_owned();
        }
        text::clip(&pieces.join(" | "), 100).into_owned()
    }
}
