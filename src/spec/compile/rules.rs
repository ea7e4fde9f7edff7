//! The rules that follow a value, and the computed values that carry some.

use super::Compiler;
use super::terms::require_alike;
use crate::spec::domain::Domain;
use crate::spec::expr::{Expr, ExprKind, Summary};
use crate::spec::fault::{Checked, Span};
use crate::spec::layout::{Constraint, Limit, Order, Origin, Slot, Step};
use crate::spec::parse::syntax::{Bound, Name, Rule, RuleKind, Term};
use crate::spec::value::{MOST_PLACES, Sorts};

impl Compiler<'_> {
    /// `let`.
    pub(super) fn computed(&mut self, name: &Name, term: &Term, rules: &[Rule]) -> Checked<Step> {
        let (value, places) = (self.number(term)?, self.places_of(term));
        let slot = self.add_field(
            name.span.to(term.span),
            &name.text,
            Origin::Computed(value.clone()),
            places,
        );
        self.set_extent(slot, &[&value], &[&value]);
        self.bind(name, slot)?;
        rules.iter().try_for_each(|rule| self.add_rule(slot, rule))?;
        Ok(Step::Field(slot))
    }

    /// A field that is distinct when its `members` are, taken together.
    pub(super) fn tuple(&mut self, span: Span, members: &[Slot], rule: &Rule) -> Checked<Step> {
        let member = |slot: Slot| {
            let kind = if self.is_open(slot) {
                ExprKind::Current(slot)
            } else {
                ExprKind::Summary(Summary::Joined, slot)
            };
            Expr { span, kind }
        };
        let tuple =
            Expr { span, kind: ExprKind::Tuple(members.iter().copied().map(member).collect()) };
        let names: Vec<_> =
            members.iter().map(|&slot| self.layout.fields[slot].name.as_str()).collect();
        let name = format!("the group ({})", names.join(", "));
        for &slot in members {
            self.layout.fields[slot].needs.values |= !self.is_open(slot);
        }
        let slot = self.add_field(span, &name, Origin::Computed(tuple), 0);
        self.add_rule(slot, rule)?;
        Ok(Step::Field(slot))
    }

    pub(super) fn add_rule(&mut self, slot: Slot, Rule { span, kind }: &Rule) -> Checked<()> {
        let span = *span;
        if self.scope.list.is_none() && !matches!(kind, RuleKind::Places(..) | RuleKind::Where(_)) {
            let fix = "use it on a list or inside a `repeat`; for values on one line, write `where x != y`";
            return Err(span.mistake("this rule is about a list, and here is one value", fix));
        }
        match kind {
            RuleKind::Distinct | RuleKind::Permutation => {
                let field = &mut self.layout.fields[slot];
                (field.rules.distinct, field.needs.occurrences) = (Some(span), true);
                if matches!(kind, RuleKind::Permutation) {
                    field.rules.permutation = Some(span);
                }
            }
            RuleKind::Sorted => {
                self.layout.fields[slot].rules.order = Some((span, Order::Ascending))
            }
            RuleKind::Descending => {
                self.layout.fields[slot].rules.order = Some((span, Order::Descending))
            }
            &RuleKind::Places(least, most) if least <= most && most <= MOST_PLACES => {
                self.layout.fields[slot].places = least..=most;
            }
            RuleKind::Places(..) => {
                return Err(span.mistake(
                    format!("places go from 0 to {MOST_PLACES}"),
                    "write `places 2` or `places 0..6`",
                ));
            }
            RuleKind::Count(bound, amount, choices) => {
                let of = self.domain(choices)?;
                self.add_limit(slot, span, *bound, amount, Some(of))?;
            }
            RuleKind::Total(bound, amount) => self.add_limit(slot, span, *bound, amount, None)?,
            RuleKind::Where(term) => {
                let constraint = Constraint { span, condition: self.condition(term)? };
                self.layout.fields[slot].rules.constraints.push(constraint);
            }
        }
        Ok(())
    }

    fn add_limit(
        &mut self,
        slot: Slot,
        span: Span,
        bound: Bound,
        amount: &Term,
        of: Option<Domain>,
    ) -> Checked<()> {
        let amount = self.number(amount)?;
        let sorts = of.as_ref().map_or(Sorts::NUMBERS, |of| of.sorts);
        require_alike(span, self.layout.fields[slot].sorts(), sorts)?;
        let own = self.fixed_set(slot);
        let places = self.layout.fields[slot].most_places();
        let counted = of.as_ref().and_then(|of| self.fixed_values(of, places));
        if own.zip(counted).is_some_and(|(own, counted)| self.are_apart(&own, &counted)) {
            return Err(span
                .mistake("the list can hold none of these", "add them to what follows its `in`"));
        }
        let mut read = amount.slots().into_iter().chain(of.iter().flat_map(Domain::slots));
        if read.any(|slot| slot >= self.scope.first_slot) {
            return Err(
                span.mistake("this bound must be known before its list begins", "write a `where`")
            );
        }
        let (is_floor, is_ceiling) = (bound != Bound::AtMost, bound != Bound::AtLeast);
        self.layout.fields[slot].rules.limits.push(Limit {
            span,
            of,
            amount,
            is_floor,
            is_ceiling,
        });
        Ok(())
    }
}
