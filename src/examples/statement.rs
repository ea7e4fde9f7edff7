//! What a README says of its problem, before a solution has told the types.

use std::path::Path;

use serde_json::Value;

use super::page::Page;
use super::{Examples, leetcode, programmers, signature, wording};
use crate::config::{Languages, ProblemSettings};
use crate::error::Result;
use crate::files;
use crate::model::{Base, Example, Source};
use crate::text::contains_any;

pub struct Statement {
    /// With the title, the site and the limits.
    pub settings: ProblemSettings,
    pub shown: Shown,
    /// Without the notes that its author added.
    pub text: String,
    /// For a result that is a double.
    pub tolerance: f64,
}

/// The examples, as the statement shows them.
pub enum Shown {
    Programs(Vec<Example>),
    Calls(Calls),
}

#[derive(Clone)]
pub struct Calls {
    /// Of the parameters, where it names them.
    pub names: Vec<Option<String>>,
    pub rows: Vec<Call>,
}

#[derive(Clone)]
pub struct Call {
    pub arguments: Vec<Value>,
    pub result: Value,
}

impl Statement {
    /// `None` for a README that is no problem's, or that has no examples by design.
    pub fn read(source: &str, path: &Path) -> Option<Result<Self>> {
        // Most READMEs are told from a statement without parsing them.
        if !contains_any(source, &["Input", "输入", "입출력", "programmers.co.kr"]) {
            return None;
        }
        let page = match Page::read(source, !files::has_extension_in("html htm", path)) {
            Ok(page) => page,
            Err(error) => return Some(Err(error)),
        };
        let statement = programmers::read(&page).or_else(|| leetcode::read(&page))?;
        Some(statement.map(|mut statement| {
            let folder = || files::name_of(path.parent().unwrap_or(path));
            statement.settings.title.get_or_insert_with(folder);
            statement
        }))
    }

    pub fn into_examples(
        self,
        solution: Option<&Source>,
        languages: &Languages,
    ) -> Result<Examples> {
        let mut settings = self.settings.clone();
        let cases = match &self.shown {
            Shown::Programs(cases) => cases.clone(),
            Shown::Calls(calls) => {
                let (signature, calls) = signature::of(&self, calls.clone(), solution, languages)?;
                if signature.types().any(|kind| kind.base == Base::Double) {
                    settings.compare.tolerance = Some(self.tolerance);
                }
                (settings.compare.any_order, settings.compare.doubt) =
                    wording::rules(&self.text, &signature);
                let cases = calls.rows.iter().map(Call::to_example).collect();
                settings.function = Some(signature);
                cases
            }
        };
        Ok(Examples { settings, cases, statement: None, notes: Vec::new() })
    }
}

impl Calls {
    /// The arguments for each parameter.
    pub fn columns(&self) -> Vec<Vec<&Value>> {
        let column = |index: usize| self.rows.iter().map(|row| &row.arguments[index]).collect();
        (0..self.names.len()).map(column).collect()
    }

    pub fn reorder(&mut self, order: &[usize]) {
        self.names = order.iter().map(|&from| self.names[from].clone()).collect();
        for row in &mut self.rows {
            row.arguments = order.iter().map(|&from| row.arguments[from].clone()).collect();
        }
    }

    pub fn results(&self) -> Vec<&Value> {
        self.rows.iter().map(|row| &row.result).collect()
    }
}

impl Call {
    fn to_example(&self) -> Example {
        let input = self.arguments.iter().map(|value| format!("{value}\n")).collect();
        Example { input, output: format!("{}\n", self.result) }
    }
}
