//! Renders a driver, and asks its template what else a program needs.

use std::path::Path;

use heck::{ToSnakeCase, ToUpperCamelCase};
use minijinja::{Environment, State, Value};

use crate::config::{self, FunctionSupport, Pattern};
use crate::error::{Context, Result};

const DRIVERS: [(&str, &str); 8] = [
    ("built-in:c", include_str!("drivers/c.jinja")),
    ("built-in:cpp", include_str!("drivers/cpp.jinja")),
    ("built-in:go", include_str!("drivers/go.jinja")),
    ("built-in:java", include_str!("drivers/java.jinja")),
    ("built-in:javascript", include_str!("drivers/javascript.jinja")),
    ("built-in:kotlin", include_str!("drivers/kotlin.jinja")),
    ("built-in:python", include_str!("drivers/python.jinja")),
    ("built-in:rust", include_str!("drivers/rust.jinja")),
];

/// A driver's text, with what its template sets. A template that sets nothing asks for nothing.
pub struct Driver {
    pub text: String,
    /// The features beyond plain functions that it can call.
    pub handles: Vec<String>,
    /// Added to the language's own.
    pub flags: Vec<String>,
    /// Whether the source looks like a program that reads the input itself.
    pub reads_input: bool,
    /// For each source, in the order in which they were given.
    pub additions: Vec<Additions>,
}

/// Text for the copy of a source.
pub struct Additions {
    /// It takes the place of the `package` clause, or goes first.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Driver {
    /// `sources` holds the argument of the macros `judge_before` and `judge_after` for each source.
    pub fn render(
        support: &FunctionSupport,
        workspace_root: &Path,
        values: Value,
        sources: &[Value],
    ) -> Result<Self> {
        let template = match DRIVERS.iter().find(|(name, _)| *name == support.driver) {
            Some((_, template)) => (*template).to_owned(),
            None => config::read_text(&workspace_root.join(&support.driver))?,
        };
        let environment = environment();
        let rendered = environment.template_from_str(&template).and_then(|template| {
            let captured = template.render_captured(values)?;
            Self::from_state(captured.output(), captured.state(), sources)
        });
        rendered.context(broken(support))
    }

    fn from_state(text: &str, state: &State, sources: &[Value]) -> Result<Self, minijinja::Error> {
        let words = |name| {
            let items = state.lookup(name).and_then(|list| list.try_iter().ok());
            items.into_iter().flatten().map(|word| word.to_string()).collect()
        };
        let call = |name, source| {
            let is_there = state.lookup(name).is_some();
            is_there.then(|| state.call_macro(name, std::slice::from_ref(source))).transpose()
        };
        let mut additions = Vec::new();
        for source in sources {
            let (before, after) = (call("judge_before", source)?, call("judge_after", source)?);
            additions.push(Additions { before, after });
        }
        Ok(Self {
            text: text.to_owned(),
            handles: words("judge_handles"),
            flags: words("judge_flags"),
            reads_input: state.lookup("judge_reads_input").is_some_and(|it| it.is_true()),
            additions,
        })
    }
}

pub fn render(support: &FunctionSupport, template: &str, values: Value) -> Result<String> {
    environment().render_str(template, values).context(broken(support))
}

fn broken(support: &FunctionSupport) -> String {
    format!("a template that goes with the driver `{}` is broken", support.driver)
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_keep_trailing_newline(true);
    environment
        .add_test("matching", |text: &str, pattern: String| Pattern::from(pattern).is_match(text));
    environment.add_filter("snake_case", |name: &str| name.to_snake_case());
    environment.add_filter("pascal_case", |name: &str| name.to_upper_camel_case());
    environment
}
