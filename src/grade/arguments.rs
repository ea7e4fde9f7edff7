//! The standard input of a solution to a function problem. It is streamed, whatever its size.

use std::io::{self, BufWriter, Write};

use struson::reader::JsonReader;

use super::calls::write_calls;
use super::function::require_answer_fits;
use crate::compare::json::{self, Flaw};
use crate::error::{Error, Result};
use crate::language::{Calling, Program};
use crate::model::units::count;
use crate::model::{Case, Shape, Signature};
use crate::process::Input;

pub fn stdin(signature: &Signature, program: &Program, case: &Case) -> Result<Input> {
    if program.calling == Calling::Whole {
        write_arguments(signature, case, &mut io::sink())?;
        return Input::of(&case.input, true);
    }
    Input::written_by(|file| {
        let mut writer = BufWriter::new(file);
        write_arguments(signature, case, &mut writer)?;
        if program.calling == Calling::DrivenWithLengths {
            write_expected_lengths(signature, case, &mut writer)?;
        }
        writer.flush().map_err(|error| case.input.failed_to("copy", error))
    })
}

/// The arguments as drivers read them: one compact JSON value on each line.
pub fn write_arguments(signature: &Signature, case: &Case, to: &mut impl Write) -> Result<()> {
    if signature.is_design() {
        return write_calls(signature, case, to).map(drop);
    }
    let mut text = case.input.open(true)?;
    let mut reader = json::reader(&mut text);
    let mut misfit = None;
    for param in &signature.params {
        match json::copy_compact(param.kind, &mut reader, to)
            .and_then(|()| Ok(to.write_all(b"\n")?))
        {
            Ok(()) => continue,
            Err(Flaw::Io(error)) => return Err(case.input.failed_to("copy", error)),
            Err(_) => misfit = Some(format!("`{}` is not of type {}", param.name, param.kind)),
        }
        break;
    }
    let wanted = signature.params.len();
    if misfit.is_none() && wanted > 0 && reader.consume_trailing_whitespace().is_ok() {
        return Ok(());
    }

    // A flaw in the file as a whole explains more than the first value that did not fit.
    let cause = match (json::count(&mut case.input.open(true)?), misfit) {
        (Ok(found), _) if found != wanted => {
            format!("it holds {}, and the function takes {wanted}", count(found, "value"))
        }
        (Err(Flaw::Io(error)), _) => return Err(case.input.failed(error)),
        (Err(Flaw::NotJson { line }), _) => format!("it is not JSON, at line {line}"),
        (_, Some(misfit)) => misfit,
        (Err(Flaw::WrongType), None) => "it is nested too deeply".to_owned(),
        (Ok(_), None) => return Ok(()),
    };
    let file = case.input.describe("input");
    Err(Error::new(cause).context(does_not_fit(case, signature)).help(format!(
        "{file} must hold one JSON value for each parameter, each on a line, with no names"
    )))
}

pub fn does_not_fit(case: &Case, signature: &Signature) -> String {
    match &*case.name {
        "" => format!("the input does not fit `{signature}`"),
        name => format!("the input of case {name} does not fit `{signature}`"),
    }
}

/// The length of the expected array, or of each of its rows.
fn write_expected_lengths(signature: &Signature, case: &Case, to: &mut impl Write) -> Result<()> {
    let Some(answer) = &case.answer else {
        return Err(Error::new("a C function cannot say how long its returned array is")
            .help("write the reference in another language"));
    };
    let mut text = answer.open(true)?;
    match json::copy_lengths(signature.returns.depth == 2, &mut json::reader(&mut text), to) {
        Ok(()) => Ok(to.write_all(b"\n")?),
        Err(Flaw::Io(error)) => Err(answer.failed_to("copy", error)),
        Err(_) => require_answer_fits(&Shape::Value(signature.returns), answer),
    }
}
