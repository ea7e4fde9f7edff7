//! The values that an item names, and how the input shows them.

use super::Compiler;
use super::domains::graph_kind;
use crate::spec::domain::{Domain, Part};
use crate::spec::expr::{Expr, ExprKind};
use crate::spec::fault::{Checked, Mistake, Span};
use crate::spec::layout::{Form, Origin, Slot, Step};
use crate::spec::parse::slips::keyword_fix;
use crate::spec::parse::syntax::{Choice, Item, Name, RuleKind, Term, TermKind, Values};
use crate::spec::value::MOST_PLACES;

impl Compiler<'_> {
    /// A field for each of the item's names.
    pub(super) fn values(&mut self, item: &Item, values: &Values) -> Checked<Vec<Step>> {
        let Values { names, graph, .. } = values;
        let (mut domain, places) = self.domain_of(item, values)?;
        domain.is_steady = domain.slots().iter().all(|&slot| slot < self.scope.first_slot);
        let (mut steps, is_followed) = (Vec::new(), self.scope.is_followed);
        let unnamed = names.is_empty().then_some(None);
        for (index, name) in names.iter().map(Some).chain(unnamed).enumerate() {
            self.scope.is_followed = is_followed || index + 1 < names.len();
            let form = self.form_of(item, &domain)?;
            let shown = name.map_or("the fixed word", |name| &name.text);
            let slot = self.add_input(item.span, shown, domain.clone(), form, places);
            name.iter().try_for_each(|name| self.bind(name, slot))?;
            steps.push(Step::Field(slot));
            if item.sizes.is_empty() {
                self.end_argument(item.span, &mut steps);
            }
        }
        self.scope.is_followed = is_followed;
        if let Some(words) = graph {
            self.make_edge(item, names, words, &domain)?;
        }
        Ok(steps)
    }

    fn domain_of(&mut self, item: &Item, values: &Values) -> Checked<(Domain, u32)> {
        let Values { names, choices, .. } = values;
        if names.len() > 1 && !item.sizes.is_empty() {
            let fix = "for pairs write `(x y in 1..9)[n]`, and put a comma between other values";
            return Err(item.span.mistake("several names cannot share a length", fix));
        }
        let is_permutation =
            item.rules.iter().any(|rule| matches!(rule.kind, RuleKind::Permutation));
        let Some(choices) = choices else {
            let Some(length) = self.items_of_list().filter(|_| is_permutation) else {
                return Err(lacks_range(item.span, names));
            };
            return Ok((Domain::range(item.span, Expr::constant(item.span, 1), length), 0));
        };
        if let ([Choice::One(Term { kind: TermKind::Text(word), .. })], [_, ..]) =
            (&choices.list[..], &item.sizes[..])
            && word.chars().count() > 1
        {
            let fix = "write an alphabet in brackets, as in [abc], and words as \"a\" | \"b\"";
            return Err(choices.span.mistake("this repeats one word", fix));
        }
        let stated = item.rules.iter().find_map(|rule| match rule.kind {
            RuleKind::Places(_, most) => Some(most.min(MOST_PLACES)),
            _ => None,
        });
        let (domain, places) = (self.domain(choices)?, stated.unwrap_or(self.places_in(choices)));
        self.require_values(&domain, places)?;
        Ok((domain, places))
    }

    fn form_of(&self, item: &Item, domain: &Domain) -> Checked<Form> {
        let is_string = self.is_string(item);
        if self.layout.is_json {
            let is_quoted = self.require_fit(item.span, domain)?;
            let form = if is_quoted { Form::JsonString } else { Form::Token };
            return Ok(if is_string { Form::Character } else { form });
        }
        match (is_string, self.can_hold_space(domain)) {
            (true, _) => Ok(Form::Character),
            (false, false) => Ok(Form::Token),
            (false, true) => {
                self.require_last(item.span, "text with spaces").map(|()| Form::RestOfLine)
            }
        }
    }

    /// Or be empty. Either way, it is no token.
    fn can_hold_space(&self, domain: &Domain) -> bool {
        domain.parts.iter().any(|part| match part {
            Part::Characters(low, high) => (low..=high).contains(&&' '),
            Part::Pattern(pattern) => pattern.can_hold(' ') || pattern.matches(""),
            Part::Member(slot) => self.layout.fields[*slot].form() == Some(Form::RestOfLine),
            Part::One(Expr { kind: ExprKind::Constant(word), .. }) => {
                let word = word.to_string();
                word.is_empty() || word.contains([' ', '\t'])
            }
            Part::One(_) | Part::Range(..) => false,
        })
    }

    pub(super) fn require_last(&self, span: Span, what: &str) -> Checked<()> {
        if self.scope.is_followed {
            let cause = format!("{what} takes the rest of its line, so nothing can follow it");
            return Err(span.mistake(
                cause,
                "give it a length that is known, or one pattern for the whole line",
            ));
        }
        Ok(())
    }

    pub(super) fn add_input(
        &mut self,
        span: Span,
        name: &str,
        domain: Domain,
        form: Form,
        places: u32,
    ) -> Slot {
        let ends = domain.clone();
        let slot = self.add_field(span, name, Origin::Input { domain, form }, places);
        let (lows, highs) = ends.ends();
        self.set_extent(slot, &lows, &highs);
        let bound = highs.into_iter().flat_map(Expr::slots).next();
        self.layout.fields[slot].numbers =
            bound.map(|it| self.layout.fields[it].numbers.unwrap_or(it));
        slot
    }

    fn make_edge(
        &mut self,
        item: &Item,
        names: &[Name],
        words: &[Name],
        domain: &Domain,
    ) -> Checked<()> {
        let kind = graph_kind(words)?;
        let second = self.next_slot() - 1;
        let ([Part::Range(_, last)], [_, _], 0) =
            (&domain.parts[..], names, self.layout.fields[second].most_places())
        else {
            let fix = "name its two ends and the vertices, and then any weight: `u v in tree 1..n, w in 1..9`";
            return Err(item.span.mistake("this is no edge", fix));
        };
        if self.scope.list.is_none() || self.scope.is_optional || !domain.is_steady {
            let fix = "put it right below a `repeat m:`, with vertices that are known before that";
            return Err(item.span.mistake("a graph is a list of edges", fix));
        }
        self.mark_counts(last);
        self.layout.fields[second].rules.graph = Some(kind);
        Ok(())
    }
}

fn lacks_range(span: Span, names: &[Name]) -> Mistake {
    let name = &names[0].text;
    let fix = names.iter().filter(|it| it.text.len() > 3).find_map(|it| keyword_fix(&it.text));
    let usual = format!(
        "give it one, as in `{name} in 1..100` or, for two alike, `{name} other in 1..100`; or for a fixed word, write \"{name}\""
    );
    span.mistake(format!("`{name}` has no range"), fix.unwrap_or(usual))
}
