//! The input of a design problem: an array of the names that are called, and one of their arguments.

use std::io::Write;

use struson::reader::JsonReader;

use super::arguments::does_not_fit;
use crate::compare::json::{self, Flaw, Reader};
use crate::error::{Error, Result};
use crate::model::{Case, Param, Signature, Type};

/// Writes the constructor's arguments, and then for each call its method's index and its arguments,
/// each on a line. Returns the type of each call's result, the constructor's first.
pub fn write_calls(signature: &Signature, case: &Case, to: &mut impl Write) -> Result<Vec<Type>> {
    let (mut names, mut arguments) = (case.input.open(true)?, case.input.open(true)?);
    let mut results = Vec::new();
    let copied =
        copy(signature, json::reader(&mut names), json::reader(&mut arguments), &mut results, to);
    let cause = match copied {
        Ok(()) => return Ok(results),
        Err(Flaw::Io(error)) => return Err(case.input.failed_to("copy", error)),
        Err(Flaw::NotJson { line }) => format!("it is not JSON, at line {line}"),
        Err(Flaw::WrongType) => format!("call {} is none that it takes", results.len() + 1),
    };
    let (file, class) = (case.input.describe("input"), &signature.name);
    Err(Error::new(cause)
        .context(does_not_fit(case, signature))
        .help(format!(
            "{file} must hold an array of names that starts with \"{class}\", and an array with the arguments of each"
        )))
}

fn copy(
    signature: &Signature,
    mut names: Reader,
    mut arguments: Reader,
    results: &mut Vec<Type>,
    to: &mut impl Write,
) -> Result<(), Flaw> {
    arguments.skip_value()?;
    names.begin_array()?;
    arguments.begin_array()?;
    if names.next_str()? != signature.name {
        return Err(Flaw::WrongType);
    }
    copy_arguments(&signature.params, &mut arguments, to)?;
    results.push(signature.returns);
    while names.has_next()? {
        let name = names.next_str()?;
        let found = signature.methods.iter().enumerate().find(|(_, method)| method.name == name);
        let (index, method) = found.ok_or(Flaw::WrongType)?;
        writeln!(to, "{index}")?;
        copy_arguments(&method.params, &mut arguments, to)?;
        results.push(method.returns);
    }
    arguments.end_array()?;
    Ok(arguments.consume_trailing_whitespace()?)
}

fn copy_arguments(params: &[Param], from: &mut Reader, to: &mut impl Write) -> Result<(), Flaw> {
    from.begin_array()?;
    for param in params {
        json::copy_compact(param.kind, from, to)?;
        to.write_all(b"\n")?;
    }
    Ok(from.end_array()?)
}
