//! The items on a line: values, groups of them, and their rules.

use super::domains::graph_kind;
use super::terms::require_alike;
use super::{Compiler, LINE_TRIES};
use crate::spec::domain::{Domain, Part};
use crate::spec::expr::{Expr, ExprKind, Summary};
use crate::spec::fault::{Checked, Mistake, Span};
use crate::spec::layout::{Constraint, Form, Limit, Mark, Order, Origin, Slot, Step};
use crate::spec::parse::slips::keyword_fix;
use crate::spec::parse::syntax::{
    Bound, Choice, Item, Name, Rule, RuleKind, Shape, Term, TermKind,
};
use crate::spec::value::MOST_PLACES;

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
            Shape::Values { names, .. } => (self.values(item)?, names.len() <= 1),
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
            [Item { shape: Shape::Values { names, .. }, .. }] => names.len() <= 1,
            _ => items.len() == 1,
        };
        if !self.layout.is_json || (is_one_value && self.scope.arrays > 0) {
            return self.items(items);
        }
        self.scope.arrays += 1;
        let inner = self.items(items)?;
        self.scope.arrays -= 1;
        let [open, close] = [Mark::OpenArray, Mark::CloseArray].map(|mark| Step::Mark(mark, span));
        Ok([open].into_iter().chain(inner).chain([close]).collect())
    }

    /// A field for each of the item's names.
    fn values(&mut self, item: &Item) -> Checked<Vec<Step>> {
        let Shape::Values { names, graph, .. } = &item.shape else {
            unreachable!("groups go elsewhere")
        };
        let (mut domain, places) = self.domain_of(item)?;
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

    fn domain_of(&mut self, item: &Item) -> Checked<(Domain, u32)> {
        let Shape::Values { names, choices, .. } = &item.shape else {
            unreachable!("groups go elsewhere")
        };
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
            let range = Part::Range(Expr::constant(item.span, 1), length);
            return Ok((Domain { has_numbers: true, ..Domain::of(item.span, vec![range]) }, 0));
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
            let fix = "name its two ends and the vertices, as in `u v in tree 1..n`";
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
    fn tuple(&mut self, span: Span, members: &[Slot], rule: &Rule) -> Checked<Step> {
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

    fn add_rule(&mut self, slot: Slot, Rule { span, kind }: &Rule) -> Checked<()> {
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
        let sorts = of.as_ref().map_or((true, false), |of| (of.has_numbers, of.has_words));
        require_alike(span, self.layout.fields[slot].sorts(), sorts)?;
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

fn lacks_range(span: Span, names: &[Name]) -> Mistake {
    let name = &names[0].text;
    let fix = names.iter().filter(|it| it.text.len() > 3).find_map(|it| keyword_fix(&it.text));
    let usual =
        format!("give it one, as in `{name} in 1..100`; or for a fixed word, write \"{name}\"");
    span.mistake(format!("`{name}` has no range"), fix.unwrap_or(usual))
}
