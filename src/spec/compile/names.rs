//! New fields, and what each name means where it is used.

use super::Compiler;
use crate::spec::expr::Expr;
use crate::spec::fault::{Checked, Span};
use crate::spec::layout::{Field, Needs, Origin, Rules, Slot};
use crate::spec::parse::syntax::Name;
use crate::spec::value::{Number, Value};
use crate::text;

pub struct Binding {
    name: String,
    pub slot: Slot,
    /// Whether it has a current value. Once its list or its branch is over, it is a list.
    pub is_open: bool,
}

impl Compiler<'_> {
    /// `name` is for messages. `bind` lets terms use it.
    pub(super) fn add_field(
        &mut self,
        span: Span,
        name: &str,
        origin: Origin,
        places: u32,
    ) -> Slot {
        // An index is one value: a list does not collect it.
        let list = self.scope.list.filter(|_| !matches!(origin, Origin::Index));
        self.layout.fields.push(Field {
            span,
            name: name.to_owned(),
            origin,
            list,
            is_optional: self.scope.is_optional,
            places: places..=places,
            rules: Rules::default(),
            needs: Needs::default(),
            is_count: false,
            numbers: None,
            extent: None,
        });
        self.ends.iter_mut().for_each(|state| state.columns.push(Default::default()));
        self.layout.fields.len() - 1
    }

    /// Notes how far the field can go: from the least of `lows` to the greatest of `highs`.
    pub(super) fn set_extent(&mut self, slot: Slot, lows: &[&Expr], highs: &[&Expr]) {
        let least = lows.iter().filter_map(|low| self.least(low)).min();
        let most = highs.iter().filter_map(|high| self.most(high)).chain(least).max();
        for (state, end) in self.ends.iter_mut().zip([least, most]) {
            state.columns[slot].current = end.map(Value::Number);
        }
        let extent = least.zip(most).map(|(least, most)| (least.floor_in(0), most.ceil_in(0)));
        self.layout.fields[slot].extent = extent;
    }

    pub(super) fn least(&self, expr: &Expr) -> Option<Number> {
        expr.number(&self.ends[0]).ok()
    }

    pub(super) fn most(&self, expr: &Expr) -> Option<Number> {
        expr.number(&self.ends[1]).ok()
    }

    pub(super) fn bind(&mut self, name: &Name, slot: Slot) -> Checked<()> {
        if self.bindings.iter().any(|binding| binding.is_open && binding.name == name.text) {
            let cause = format!("`{}` is the name of an earlier value", name.text);
            return Err(name.span.mistake(cause, "choose another name"));
        }
        self.bindings.push(Binding { name: name.text.clone(), slot, is_open: true });
        Ok(())
    }

    /// The names from `first` on become lists if they are those of `list`, and otherwise go.
    pub(super) fn close_names(&mut self, first: usize, list: Option<usize>) {
        for binding in self.bindings.split_off(first) {
            let field = &self.layout.fields[binding.slot];
            if list.is_some() && field.list == list {
                self.bindings.push(Binding { is_open: false, ..binding });
            }
        }
    }

    pub(super) fn is_open(&self, slot: Slot) -> bool {
        self.bindings.iter().any(|binding| binding.slot == slot && binding.is_open)
    }

    pub(super) fn look_up(&self, name: &Name) -> Checked<&Binding> {
        let word = &name.text;
        let mut named = self.bindings.iter().rev().filter(|binding| binding.name == *word);
        if let Some(binding) = named.next() {
            let list_of = |binding: &Binding| self.layout.fields[binding.slot].list;
            if !binding.is_open && named.any(|other| list_of(other) == list_of(binding)) {
                let cause =
                    format!("`{word}` is given in several branches, so it could mean either");
                return Err(name.span.mistake(cause, "give each a name of its own"));
            }
            return Ok(binding);
        }
        let known = self.bindings.iter().map(|binding| binding.name.as_str());
        let fix = match text::did_you_mean(word, known) {
            _ if self.layout.fields.iter().any(|field| field.name == *word) => {
                "it holds only inside the block that gives it".to_owned()
            }
            _ if ["tree", "graph"].contains(&word.as_str()) => {
                format!("give its vertices, as in `u v in {word} 1..n`")
            }
            _ if ["i", "j"].contains(&word.as_str()) => {
                format!(
                    "a list has its length in brackets, as in `a[n]`; `a[n as {word}]` or `repeat n as {word}:` names the index"
                )
            }
            Some(guess) => guess,
            None => format!(
                "give it a range first, as in `{word} in 1..100`; or for a word, write \"{word}\""
            ),
        };
        Err(name.span.mistake(format!("no earlier value is named `{word}`"), fix))
    }

    /// The field that `name` means, which must be in a list, and that list.
    pub(super) fn look_up_list(&self, name: &Name) -> Checked<(Slot, usize)> {
        let slot = self.look_up(name)?.slot;
        match self.layout.fields[slot].list {
            Some(list) => Ok((slot, list)),
            None => Err(name.span.mistake(
                format!("`{}` is one value, and no list", name.text),
                format!("write just `{}`", name.text),
            )),
        }
    }

    /// Marks the fields that a length depends on, so that a small input keeps them small.
    pub(super) fn mark_counts(&mut self, length: &Expr) {
        let mut pending = length.slots();
        while let Some(slot) = pending.pop() {
            let field = &mut self.layout.fields[slot];
            if !field.holds_numbers() || std::mem::replace(&mut field.is_count, true) {
                continue;
            }
            match &field.origin {
                Origin::Computed(expr) => pending.extend(expr.slots()),
                Origin::Input { domain, .. } => {
                    pending.extend(domain.ends().0.into_iter().flat_map(Expr::slots));
                }
                Origin::Index => {}
            }
        }
    }
}
