//! The signature of a design problem, whose examples are lists of calls.

use serde_json::Value;

use super::labelled::quote;
use super::signature::Typing;
use super::statement::{Call, Calls};
use crate::error::{Error, Result};
use crate::model::{Base, Method, Param, Signature, Type, is_identifier};
use crate::submission::{Declaration, is_same_name};

/// What the languages call a constructor, besides by the name of its class.
const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "new"];

/// The calls of one method, in all the examples.
struct Uses<'c> {
    name: &'c str,
    arguments: Vec<&'c [Value]>,
    results: Vec<&'c Value>,
}

pub fn is_one(calls: &Calls) -> bool {
    calls.names.iter().all(Option::is_none) && calls.rows.iter().all(|row| steps(row).is_some())
}

/// The name, the arguments and the result of each call in an example.
fn steps(example: &Call) -> Option<Vec<(&str, &[Value], &Value)>> {
    let [Value::Array(names), Value::Array(arguments)] = &example.arguments[..] else {
        return None;
    };
    let results = example.result.as_array()?;
    if names.len() < 2 || names.len() != arguments.len() || names.len() != results.len() {
        return None;
    }
    let step = |index: usize| {
        Some((names[index].as_str()?, &arguments[index].as_array()?[..], &results[index]))
    };
    (0..names.len()).map(step).collect()
}

pub fn signature(calls: &Calls, typing: &Typing) -> Result<Signature> {
    let mut all: Vec<Uses> = Vec::new();
    for (name, arguments, result) in calls.rows.iter().filter_map(steps).flatten() {
        let index = all.iter().position(|uses| uses.name == name).unwrap_or_else(|| {
            all.push(Uses { name, arguments: Vec::new(), results: Vec::new() });
            all.len() - 1
        });
        all[index].arguments.push(arguments);
        all[index].results.push(result);
    }
    let (class, others) = all.split_first().ok_or_else(|| Error::new("it has no calls"))?;
    let functions = || typing.files.iter().flat_map(|file| &file.functions);
    let constructor = functions().find(|function| {
        let is_named = function.name == class.name
            || CONSTRUCTORS.iter().any(|it| is_same_name(it, &function.name));
        is_named
            && function.owner.as_ref().is_none_or(|owner| owner == class.name)
            && function.takes(class.count())
    });

    let mut methods = Vec::new();
    for uses in others {
        let declared =
            typing.files.iter().find_map(|it| it.method(class.name, uses.name, uses.count()));
        let returns = if uses.results.iter().all(|result| result.is_null()) {
            Type::of(Base::Void)
        } else {
            let spelled = declared.and_then(|method| method.returns.as_deref());
            typing.type_of(&format!("the result of `{}`", uses.name), spelled, &uses.results)?
        };
        methods.push(Method {
            name: uses.name.to_owned(),
            params: uses.params(declared, typing)?,
            returns,
        });
    }
    let (name, params) = (class.name.to_owned(), class.params(constructor, typing)?);
    Ok(Signature { name, params, returns: Type::of(Base::Void), judged: None, methods })
}

impl Uses<'_> {
    fn count(&self) -> usize {
        self.arguments[0].len()
    }

    fn params(&self, declared: Option<&Declaration>, typing: &Typing) -> Result<Vec<Param>> {
        if !is_identifier(self.name) || self.arguments.iter().any(|it| it.len() != self.count()) {
            return Err(Error::new(format!(
                "the calls of `{}` fit no one method",
                quote(self.name)
            )));
        }
        let column = |index: usize| self.arguments.iter().map(|call| &call[index]).collect();
        typing.params(declared, &[], &(0..self.count()).map(column).collect::<Vec<_>>())
    }
}
