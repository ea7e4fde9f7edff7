//! For a function problem: holds the spec's items to the function's parameters.

use super::Compiler;
use crate::model::{Base, Param, Signature, Type, is_identifier};
use crate::spec::domain::Domain;
use crate::spec::fault::{Checked, Span};
use crate::spec::layout::{Mark, Step};
use crate::spec::parse::syntax::{Declaration, Head, Line, Name};

impl Compiler<'_> {
    fn parameter(&self) -> Option<&Param> {
        self.signature?.params.get(self.arguments)
    }

    pub(super) fn takes_characters(&self) -> bool {
        self.parameter().is_some_and(|param| param.kind.base == Base::Char)
    }

    /// Whether an array at this level of the argument is a binary tree. The outermost is level 1.
    pub(super) fn takes_tree_at(&self, level: usize) -> bool {
        let kind = self.parameter().map(|param| param.kind);
        kind.is_some_and(|kind| kind.base == Base::Tree && level == kind.depth + 1)
    }

    /// Does nothing inside an argument, or for a program that reads lines.
    pub(super) fn end_argument(&mut self, span: Span, steps: &mut Vec<Step>) {
        if self.layout.is_json && self.scope.arrays == 0 && self.scope.list.is_none() {
            steps.push(Step::Mark(Mark::EndLine, span));
            self.arguments += 1;
        }
    }

    /// Refuses a value that the parameter cannot hold here. Returns whether it goes in quotes.
    pub(super) fn require_fit(&self, span: Span, domain: &Domain) -> Checked<bool> {
        let Some(Param { name, kind }) = self.parameter() else {
            return Err(span.mistake("the function has no parameter left for this", self.usage()));
        };
        let is_quoted = matches!(kind.base, Base::String | Base::Char);
        let fix = if self.scope.arrays != kind.depth + usize::from(kind.base.is_node()) {
            "give it a length for each level of array, and one more for a string over an alphabet"
        } else if kind.base == Base::Bool && domain.sorts.numbers {
            "write \"true\" | \"false\""
        } else if kind.base != Base::Bool && !is_quoted && domain.sorts.words {
            "give it a range of numbers"
        } else {
            return Ok(is_quoted);
        };
        Err(span.mistake(format!("this does not fit the parameter `{name}: {kind}`"), fix))
    }

    pub(super) fn require_all_arguments(&self, last_line: Span) -> Checked<()> {
        match self.parameter() {
            Some(param) => Err(last_line
                .mistake(format!("the parameter `{}` is left out", param.name), self.usage())),
            None => Ok(()),
        }
    }

    fn usage(&self) -> String {
        let signature = self.signature.map(ToString::to_string).unwrap_or_default();
        format!(
            "describe each parameter of `{signature}` in turn; a length goes in brackets, as in `a[n in 1..9]`"
        )
    }
}

/// The function that the first line declares, if it does.
pub fn declared_function(lines: &[Line]) -> Checked<Option<Signature>> {
    let Some(Line { span, head: Head::Function(Declaration { name, params, result }), .. }) =
        lines.first()
    else {
        return Ok(None);
    };
    let identifier = |name: &Name| {
        let mistake =
            || name.span.mistake("this is not an identifier", "use ASCII letters, digits and `_`");
        is_identifier(&name.text).then(|| name.text.clone()).ok_or_else(mistake)
    };
    let kind = |name: &Name| {
        Type::try_from(name.text.clone()).map_err(|error| {
            name.span.mistake(format!("this {}", error.cause), error.help.concat())
        })
    };
    let param = |(name, its_type): &(Name, Name)| {
        Ok(Param { name: identifier(name)?, kind: kind(its_type)? })
    };
    let judged =
        params.iter().any(|(name, _)| name.text == result.text).then(|| result.text.clone());
    let signature = Signature {
        name: identifier(name)?,
        params: params.iter().map(param).collect::<Checked<_>>()?,
        returns: if judged.is_some() { Type::default() } else { kind(result)? },
        judged,
        methods: Vec::new(),
    };
    let fix = "after `->`, write the type that it returns, or the array that it changes in place";
    signature.validate().map_err(|error| span.mistake(error.cause, fix))?;
    Ok(Some(signature))
}
