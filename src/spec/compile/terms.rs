//! Terms to expressions and conditions.

use super::Compiler;
use crate::spec::expr::{Condition, Expr, ExprKind, Operator, Summary};
use crate::spec::fault::{Checked, Span, Stop};
use crate::spec::layout::Form;
use crate::spec::parse::syntax::{Name, Term, TermKind};
use crate::spec::value::{Number, Sorts, Value};
use crate::text;

const FUNCTIONS: [&str; 7] = ["min", "max", "abs", "gcd", "sum", "len", "count"];

impl Compiler<'_> {
    pub(super) fn condition(&mut self, term: &Term) -> Checked<Condition> {
        let mut each =
            |terms: &[Term]| terms.iter().map(|it| self.condition(it)).collect::<Checked<_>>();
        Ok(match &term.kind {
            TermKind::All(terms) => Condition::All(each(terms)?),
            TermKind::Any(terms) => Condition::Any(each(terms)?),
            TermKind::Not(inner) => Condition::Not(Box::new(self.condition(inner)?)),
            TermKind::Chain(first, rest) => {
                let (mut left, mut links) = (self.expr(first)?, Vec::new());
                for (comparison, term) in rest {
                    let right = self.expr(term)?;
                    require_alike(
                        left.span.to(right.span),
                        self.sorts_of(&left),
                        self.sorts_of(&right),
                    )?;
                    let left = std::mem::replace(&mut left, right.clone());
                    links.push(Condition::Compare(*comparison, left, right));
                }
                Condition::All(links)
            }
            _ => {
                return Err(term
                    .span
                    .mistake("this is no condition", "compare it, as in `n % 2 == 1`"));
            }
        })
    }

    pub(super) fn number(&mut self, term: &Term) -> Checked<Expr> {
        let expr = self.expr(term)?;
        if !self.sorts_of(&expr).numbers {
            let fix = "for a range of characters, write an alphabet such as [a-z]";
            return Err(term.span.mistake("this is a word, where a number is needed", fix));
        }
        Ok(expr)
    }

    pub(super) fn expr(&mut self, term: &Term) -> Checked<Expr> {
        let span = term.span;
        let kind = match &term.kind {
            TermKind::Number(digits) => ExprKind::Constant(Value::Number(literal(digits, span)?.0)),
            TermKind::Text(word) => ExprKind::Constant(Value::text(word)),
            TermKind::Name(name, indices) if indices.is_empty() => self.name(name)?,
            TermKind::Name(name, indices) => self.item_of(name, indices)?,
            TermKind::Call(name, arguments) => self.call(name, arguments)?,
            TermKind::Negated(inner) => {
                Expr::constant(span, 0).arithmetic(Operator::Subtract, self.number(inner)?).kind
            }
            TermKind::Arithmetic(operator, sides) => {
                self.number(&sides[0])?.arithmetic(*operator, self.number(&sides[1])?).kind
            }
            TermKind::Chain(..) | TermKind::Not(_) | TermKind::All(_) | TermKind::Any(_) => {
                ExprKind::Holds(Box::new(self.condition(term)?))
            }
        };
        self.folded(Expr { span, kind })
    }

    /// Works out what depends on no input.
    fn folded(&self, expr: Expr) -> Checked<Expr> {
        if !expr.slots().is_empty() {
            return Ok(expr);
        }
        match expr.value(&self.ends[0]) {
            Ok(value) => Ok(Expr { span: expr.span, kind: ExprKind::Constant(value) }),
            Err(Stop::Unmet(unmet)) => Err(unmet.span.mistake(unmet.why, TOO_LONG)),
            Err(_) => Ok(expr),
        }
    }

    fn name(&mut self, name: &Name) -> Checked<ExprKind> {
        let binding = self.look_up(name)?;
        let (slot, word) = (binding.slot, &name.text);
        if binding.is_open {
            self.latest_read = self.latest_read.max(Some(slot));
            return Ok(ExprKind::Current(slot));
        }
        let field = &mut self.layout.fields[slot];
        if field.form() != Some(Form::Character) {
            return Err(name.span.mistake(
                format!("outside its own line or block, `{word}` is the list of all its values"),
                format!("write {word}[1], len({word}), sum({word}), min({word}) or max({word}); a `where` on its own line holds for each item"),
            ));
        }
        field.needs.values = true;
        Ok(ExprKind::Summary(Summary::Joined, slot))
    }

    fn item_of(&mut self, name: &Name, terms: &[Term]) -> Checked<ExprKind> {
        let (slot, list) = self.look_up_list(name)?;
        let dimensions = self.layout.lists[list].dimensions.len();
        if terms.len() != dimensions {
            let fix = format!("write `{}{}`", name.text, "[…]".repeat(dimensions));
            return Err(name
                .span
                .mistake(format!("`{}` takes another number of indices", name.text), fix));
        }
        let indices: Vec<_> = terms.iter().map(|term| self.number(term)).collect::<Checked<_>>()?;
        if let Some(zero) = indices
            .iter()
            .find(|it| it.slots().is_empty() && self.least(it) < Some(Number::whole(1)))
        {
            return Err(zero.span.mistake("there is no such item", "indices count from 1"));
        }
        self.layout.fields[slot].needs.values = true;
        Ok(ExprKind::Item { slot, list, indices })
    }

    fn call(&mut self, function: &Name, arguments: &[Term]) -> Checked<ExprKind> {
        let list = match &arguments[0].kind {
            TermKind::Name(name, indices) if indices.is_empty() => Some(name),
            _ => None,
        };
        match (function.text.as_str(), list, arguments) {
            ("abs", _, [only]) => Ok(ExprKind::Abs(Box::new(self.number(only)?))),
            ("len", Some(name), [only]) if !self.is_word(name)? => self.summary(Summary::Count, name, only),
            ("len", _, [word]) => Ok(ExprKind::Characters(Box::new(self.expr(word)?))),
            ("count", Some(name), [only]) => self.summary(Summary::Count, name, only),
            ("sum", Some(name), [only]) => self.summary(Summary::Sum, name, only),
            ("min", Some(name), [only]) => self.summary(Summary::Min, name, only),
            ("max", Some(name), [only]) => self.summary(Summary::Max, name, only),
            ("count", Some(name), [_, value]) => {
                let (slot, value) = (self.look_up_list(name)?.0, self.expr(value)?);
                require_alike(value.span, self.layout.fields[slot].sorts(), self.sorts_of(&value))?;
                self.layout.fields[slot].needs.occurrences = true;
                Ok(ExprKind::Occurrences(slot, Box::new(value)))
            }
            ("min", _, [_, _, ..]) => self.across(Operator::Min, arguments),
            ("max", _, [_, _, ..]) => self.across(Operator::Max, arguments),
            ("gcd", _, [_, _, ..]) => self.across(Operator::Gcd, arguments),
            (word, ..) if FUNCTIONS.contains(&word) => Err(function.span.mistake(
                format!("`{word}` does not take these arguments"),
                "write abs(x), gcd(x, y) or min(x, y); or for a list, min(a), sum(a), len(a) or count(a, x). `let` names a term",
            )),
            (word, ..) => {
                let fix = text::did_you_mean(word, FUNCTIONS).unwrap_or_else(|| {
                    format!("the functions are {}; a validator can check the rest", FUNCTIONS.join(", "))
                });
                Err(function.span.mistake(format!("there is no function `{word}`"), fix))
            }
        }
    }

    /// Whether the name has a word as its current value, and is no string's character.
    fn is_word(&self, name: &Name) -> Checked<bool> {
        let binding = self.look_up(name)?;
        let field = &self.layout.fields[binding.slot];
        Ok(binding.is_open && !field.holds_numbers() && field.form() != Some(Form::Character))
    }

    fn summary(&mut self, summary: Summary, name: &Name, term: &Term) -> Checked<ExprKind> {
        let slot = self.look_up_list(name)?.0;
        let field = &mut self.layout.fields[slot];
        if summary == Summary::Sum && !field.holds_numbers() {
            return Err(term
                .span
                .mistake("words have no sum", format!("write count({}, \"…\")", name.text)));
        }
        field.needs.summary |= summary != Summary::Count;
        Ok(ExprKind::Summary(summary, slot))
    }

    fn across(&mut self, operator: Operator, terms: &[Term]) -> Checked<ExprKind> {
        let mut result = self.number(&terms[0])?;
        for term in &terms[1..] {
            result = result.arithmetic(operator, self.number(term)?);
        }
        Ok(result.kind)
    }

    pub(super) fn sorts_of(&self, expr: &Expr) -> Sorts {
        match &expr.kind {
            ExprKind::Constant(Value::Char(_) | Value::Text(_)) => Sorts::WORDS,
            ExprKind::Current(slot)
            | ExprKind::Item { slot, .. }
            | ExprKind::Summary(Summary::Min | Summary::Max, slot) => {
                self.layout.fields[*slot].sorts()
            }
            ExprKind::Summary(Summary::Joined, _) | ExprKind::Tuple(_) => Sorts::WORDS,
            _ => Sorts::NUMBERS,
        }
    }

    /// The most decimal places that any part of the term is written with.
    pub(super) fn places_of(&self, term: &Term) -> u32 {
        let of_all = |terms: &[Term]| terms.iter().map(|it| self.places_of(it)).max().unwrap_or(0);
        match &term.kind {
            TermKind::Number(digits) => literal(digits, term.span).map_or(0, |(_, places)| places),
            TermKind::Name(name, _) => self
                .look_up(name)
                .map_or(0, |binding| self.layout.fields[binding.slot].most_places()),
            TermKind::Call(name, _) if ["len", "count"].contains(&&*name.text) => 0,
            TermKind::Call(_, arguments) => of_all(arguments),
            TermKind::Negated(inner) => self.places_of(inner),
            TermKind::Arithmetic(_, sides) => of_all(&sides[..]),
            _ => 0,
        }
    }
}

const TOO_LONG: &str =
    "mend the arithmetic; a longer number is a pattern, such as /[1-9][0-9]{0,99}/";

/// A number is never equal to a word, so comparing them is a slip.
pub fn require_alike(span: Span, one: Sorts, other: Sorts) -> Checked<()> {
    if one.overlap(other) {
        return Ok(());
    }
    Err(span.mistake(
        "this mixes numbers and words",
        "a character of a string is written in quotes, as \"1\"",
    ))
}

/// With the number of its decimal places.
fn literal(digits: &str, span: Span) -> Checked<(Number, u32)> {
    let digits = digits.replace('_', "");
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((&digits, "0"));
    if mantissa.len() > 1 && mantissa.starts_with('0') && !mantissa.starts_with("0.") {
        return Err(span.mistake(
            "a number has no leading zero",
            "for padded digits write a pattern, such as /[0-5][0-9]/",
        ));
    }
    let parsed = || {
        let (number, places) = Number::parse(mantissa.as_bytes())?;
        let exponent: u32 = exponent.parse().ok()?;
        let scale = Number::whole(10).to_the(Number::whole(exponent.into()))?;
        Some((number.times(scale)?, places.saturating_sub(exponent)))
    };
    parsed().ok_or_else(|| {
        span.mistake("a number may have 38 digits, 18 of them after the point", TOO_LONG)
    })
}
