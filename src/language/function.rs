//! Function problems: finds the function in a source, and renders the templates around it.

use std::path::Path;

use minijinja::{Environment, Value, context};

use crate::config::{self, FunctionSupport, Language, Pattern};
use crate::error::{Context, Error, Result};
use crate::model::{Signature, Type};

/// A driver prints this, then the returned value as JSON, then a line break.
pub const RESULT_MARKER: &str = "<<judge:returned>>";

const DRIVERS: [(&str, &str); 6] = [
    ("built-in:c", include_str!("drivers/c.jinja")),
    ("built-in:cpp", include_str!("drivers/cpp.jinja")),
    ("built-in:java", include_str!("drivers/java.jinja")),
    ("built-in:javascript", include_str!("drivers/javascript.jinja")),
    ("built-in:python", include_str!("drivers/python.jinja")),
    ("built-in:rust", include_str!("drivers/rust.jinja")),
];

pub struct Function<'a> {
    pub support: &'a FunctionSupport,
    pub signature: &'a Signature,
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

    /// The signature as it is written in this language.
    pub fn spelled(&self) -> Result<String> {
        match self.support.signature.as_str() {
            "" => Ok(self.signature.to_string()),
            template => self.render_with(template, context! {}),
        }
    }

    pub fn driver_template(&self, root: &Path) -> Result<String> {
        match DRIVERS.iter().find(|(name, _)| *name == self.support.driver) {
            Some((_, template)) => Ok((*template).to_owned()),
            None => config::read_text(&root.join(&self.support.driver)),
        }
    }

    pub fn render(&self, template: &str, extra: Value) -> Result<String> {
        self.render_with(template, context! { signature => self.spelled()?, ..extra })
    }

    fn render_with(&self, template: &str, extra: Value) -> Result<String> {
        let params = self
            .signature
            .params
            .iter()
            .map(|param| context! { name => param.name, ..self.describe(param.kind) });
        let values = context! {
            name => self.signature.name,
            params => params.collect::<Vec<_>>(),
            returns => self.describe(self.signature.returns),
            marker => RESULT_MARKER,
            ..extra
        };
        let mut templates = Environment::new();
        templates.set_keep_trailing_newline(true);
        let driver = &self.support.driver;
        templates
            .render_str(template, values)
            .context(format_args!("a template that goes with the driver `{driver}` is broken"))
    }

    fn describe(&self, kind: Type) -> Value {
        let element = kind.element().map(|element| self.spell(element));
        context! { type => self.spell(kind), element, base => kind.base, depth => kind.depth }
    }

    fn spell(&self, kind: Type) -> String {
        let types = &self.support.types;
        match (kind.element(), types.get("array")) {
            (Some(element), Some(array)) => array.replace("{}", &self.spell(element)),
            _ => types.get(&kind.to_string()).cloned().unwrap_or_else(|| kind.to_string()),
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
pub fn starting_file(language: &Language, signature: Option<&Signature>) -> Result<String> {
    if let Some(signature) = signature
        && let Some(support) = &language.function
        && !support.starter.is_empty()
    {
        return Function { support, signature }.render(&support.starter, context! {});
    }
    let missing = format!("there is no starting file for {}", language.name);
    language
        .starter
        .clone()
        .ok_or_else(|| Error::new(missing).help("give the language a `starter` in judge.toml"))
}
