//! Function problems: finds the function in a source, and renders the templates around it.

use minijinja::{Value, context};

use super::template;
use crate::config::{FunctionSupport, Language, Pattern};
use crate::error::{Error, Result};
use crate::model::{Origin, Param, Signature, Type};

/// A driver prints this, then the returned value as JSON, then a line break.
pub const RESULT_MARKER: &str = "<<judge:returned>>";

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub support: &'a FunctionSupport,
    pub signature: &'a Signature,
    pub site: Option<&'a str>,
}

impl Function<'_> {
    /// Each place where `code` defines the function with the declared number of parameters.
    pub fn find_in(&self, code: &str) -> Vec<usize> {
        let lengths = |kind: Type| if self.support.lengths { kind.depth } else { 0 };
        let wanted = self.signature.params.iter().map(|param| 1 + lengths(param.kind)).sum();
        let pattern =
            Pattern::from(self.support.definition.replace("{name}", &self.signature.name));
        let definitions = pattern.regex().into_iter().flat_map(|regex| regex.find_iter(code));
        let fits = |&at: &usize| {
            parameters(&code[..at], &code[at..]).is_some_and(|range| range.contains(&wanted))
        };
        definitions.map(|found| found.end()).filter(fits).collect()
    }

    /// Whether its solutions are expected in LeetCode's form.
    pub fn has_class_form(&self) -> bool {
        self.site == Some(Origin::LEETCODE) || !self.signature.features().is_empty()
    }

    /// The signature as it is written in this language.
    pub fn spelled(&self) -> Result<String> {
        let Signature { name, params, returns, .. } = self.signature;
        if self.support.signature.is_empty() || self.signature.is_design() {
            return Ok(self.signature.to_string());
        }
        self.heading(name, params, *returns)
    }

    fn heading(&self, name: &str, params: &[Param], returns: Type) -> Result<String> {
        let values = context! {
            class_form => self.has_class_form(),
            design => self.signature.is_design().then_some(&self.signature.name),
            judged => self.signature.judged_index(),
            marker => RESULT_MARKER,
            ..self.describe_call(name, params, returns)
        };
        template::render(self.support, &self.support.signature, values)
    }

    pub fn render(&self, template: &str, extra: Value) -> Result<String> {
        template::render(self.support, template, self.values(extra)?)
    }

    /// What every template but that of the signature is given.
    pub fn values(&self, extra: Value) -> Result<Value> {
        let signature = self.signature;
        let mut methods = Vec::new();
        for method in &signature.methods {
            methods.push(context! {
                signature => self.heading(&method.name, &method.params, method.returns)?,
                ..self.describe_call(&method.name, &method.params, method.returns)
            });
        }
        let own = self.describe_call(&signature.name, &signature.params, signature.returns);
        let call = context! { methods, judged => signature.judged_index(), ..own };
        Ok(context! {
            signature => self.spelled()?,
            marker => RESULT_MARKER,
            class_form => self.has_class_form(),
            features => signature.features(),
            json => serde_json::to_string(&call)?,
            ..context! { ..call, ..extra }
        })
    }

    fn describe_call(&self, name: &str, params: &[Param], returns: Type) -> Value {
        let describe = |param: &Param| context! { name => param.name, ..self.describe(param.kind) };
        let params: Vec<_> = params.iter().map(describe).collect();
        context! { name, params, returns => self.describe(returns) }
    }

    fn describe(&self, kind: Type) -> Value {
        let element = kind.element().map(|element| self.spell(element));
        let (base, depth) = (kind.base, kind.depth);
        context! { type => self.spell(kind), element, base, depth, kind => kind.to_string() }
    }

    fn spell(&self, kind: Type) -> String {
        let types = &self.support.types;
        match (types.get(&kind.to_string()), kind.element(), types.get("array")) {
            (Some(own), _, _) => own.clone(),
            (None, Some(element), Some(array)) => array.replace("{}", &self.spell(element)),
            _ => kind.to_string(),
        }
    }
}

/// How many arguments the parameter list at the start of `rest` takes, unless it is a call.
fn parameters(before: &str, rest: &str) -> Option<std::ops::RangeInclusive<usize>> {
    let head = before.rsplit(['\n', ';', '{', '}']).next().unwrap_or_default();
    if head.split_whitespace().any(|word| word == "return" || word == "new") {
        return None;
    }
    // A lambda's list has no parentheses, and ends at its colon or arrow.
    let is_bare = !before.ends_with('(');
    let (mut depth, mut start, mut params) = (0, 0, Vec::new());
    let mut characters = rest.char_indices();
    loop {
        // A list that never ends is for the compiler to complain about.
        let Some((at, character)) = characters.next() else { return Some(0..=usize::MAX) };
        let is_end = if is_bare { ":=;\n".contains(character) } else { character == ')' };
        match character {
            _ if depth == 0 && (is_end || character == ',') => {
                params.push(rest[start..at].trim());
                start = at + 1;
                if is_end {
                    break;
                }
            }
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            _ => {}
        }
    }
    let after = rest[start..].trim_start();
    let after = if after.starts_with("throws") {
        after.trim_start_matches(|c| c != ';' && c != '{')
    } else {
        after
    };
    if !is_bare && after.starts_with(';') {
        return None;
    }
    params.retain(|param| !["", "void", "/", "*"].contains(param));
    let is_open_ended = |param: &&str| param.starts_with('*') || param.starts_with("...");
    let required =
        params.iter().filter(|param| !param.contains('=') && !is_open_ended(param)).count();
    Some(required..=if params.iter().any(is_open_ended) { usize::MAX } else { params.len() })
}

/// A file to start a solution from.
pub fn starting_file(
    language: &Language,
    signature: Option<&Signature>,
    site: Option<&str>,
) -> Result<String> {
    if let (Some(signature), Some(support)) = (signature, &language.function) {
        let function = Function { support, signature, site };
        if function.has_class_form() && !support.class_starter.is_empty() {
            return function.render(&support.class_starter, context! {});
        }
        if signature.features().is_empty() && !support.starter.is_empty() {
            return function.render(&support.starter, context! {});
        }
    }
    let missing = format!("there is no starting file for {}", language.name);
    language
        .starter
        .clone()
        .ok_or_else(|| Error::new(missing).help("give the language a `starter` in judge.toml"))
}
