//! Function problems: what a driver is given, and how its answer is read and judged.

use std::io::Read;

use memchr::memmem;
use serde_json::Value;

use super::failure::Failure;
use super::hint::{self, Hint};
use crate::compare::{self, value};
use crate::diff;
use crate::error::{Error, Result};
use crate::language::{Calling, Program, RESULT_MARKER};
use crate::model::{Case, Comparison, Data, Signature};
use crate::process::{Capture, Input};

/// Refuses an input or an answer that the function could not take or give.
pub fn require_fit(signature: &Signature, case: &Case) -> Result<()> {
    arguments(signature, case, &case.input.read(true)?)?;
    if let Some(answer) = &case.answer {
        expected(signature, answer)?;
    }
    Ok(())
}

fn arguments(signature: &Signature, case: &Case, input: &[u8]) -> Result<Vec<u8>> {
    signature.arguments(input).map_err(|error| {
        let file = case.input.describe("input");
        error
            .context(format!("the input of case {} does not fit `{signature}`", case.name))
            .help(format!("{file} must hold one JSON value for each parameter"))
    })
}

pub fn expected(signature: &Signature, answer: &Data) -> Result<Value> {
    match value::parse(&answer.read(true)?) {
        Some(value) if signature.returns.fits(&value) => Ok(value),
        _ => {
            let file = answer.describe("answer");
            let cause = format!("{file} is not a JSON value of type {}", signature.returns);
            Err(Error::new(cause).help("correct it, or the reference that writes it"))
        }
    }
}

pub fn stdin(signature: &Signature, program: &Program, case: &Case) -> Result<Input> {
    let as_saved = case.input.read(true)?;
    let mut compact = arguments(signature, case, &as_saved)?;
    if program.calling == Calling::DrivenWithLengths {
        compact.extend(format!("{}\n", expected_lengths(signature, case)?).bytes());
    }
    let input = if program.calling == Calling::Whole { as_saved } else { compact };
    Ok(Input::copy_of(&mut &input[..])?)
}

/// The length of the expected array, or of each of its rows.
fn expected_lengths(signature: &Signature, case: &Case) -> Result<Value> {
    let Some(answer) = &case.answer else {
        return Err(Error::new("a C function cannot say how long its returned array is")
            .help("write the reference in another language"));
    };
    let length = |value: &Value| value.as_array().map_or(0, Vec::len);
    Ok(match expected(signature, answer)? {
        Value::Array(rows) if signature.returns.depth == 2 => rows.iter().map(length).collect(),
        flat => length(&flat).into(),
    })
}

pub struct DriverOutput {
    /// The line after the last marker.
    pub value: Vec<u8>,
    /// The start and the end of everything else.
    pub printed: String,
}

pub fn read_driver_output(output: &mut dyn Read) -> Result<DriverOutput> {
    let mut chunk = vec![0; 8192];
    let mut pending = Vec::new();
    let mut printed = Capture::default();
    let mut value = Vec::new();
    let mut in_value = false;
    while let length @ 1.. = output.read(&mut chunk)? {
        pending.extend(&chunk[..length]);
        loop {
            let delimiter = if in_value { b"\n" } else { RESULT_MARKER.as_bytes() };
            let found = memmem::find(&pending, delimiter);
            // The last few bytes could be the start of a marker.
            let end = found.unwrap_or(pending.len().saturating_sub(delimiter.len() - 1));
            if in_value {
                value.extend(&pending[..end]);
            } else {
                printed.push(&pending[..end]);
            }
            if found.is_none() {
                pending.drain(..end);
                break;
            }
            pending.drain(..end + delimiter.len());
            if in_value {
                value.push(b'\n');
            } else {
                value.clear();
            }
            in_value = !in_value;
        }
    }
    printed.push(&pending);
    Ok(DriverOutput { value, printed: printed.text() })
}

pub fn compare(
    signature: &Signature,
    rules: &Comparison,
    answer: &Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let returns = signature.returns;
    let expected = expected(signature, answer)?;
    let mut text = Vec::new();
    output.read_to_end(&mut text)?;
    let got = value::parse(&text);
    let is_of_type = got.as_ref().is_some_and(|got| returns.fits(got));
    let gave_nothing = text.trim_ascii().is_empty();
    let message = match &got {
        Some(got) => match value::difference(returns, rules.tolerance, &expected, got) {
            None => return Ok(None),
            Some(_) if !is_of_type => format!("the value is not of type {returns}"),
            Some(place) if place.is_empty() => "the value differs".to_owned(),
            Some(place) => format!("the value differs at {place}"),
        },
        None if gave_nothing => "it ended without giving a value".to_owned(),
        None => format!("its answer is not a JSON value of type {returns}"),
    };

    let expected = value::layout(&expected);
    let got = got.as_ref().map_or(text, value::layout);
    let mut failure = Failure::wrong(message);
    let by_lines = Comparison::default();
    if let Some(mismatch) = compare::compare(&by_lines, &mut &expected[..], &mut &got[..])? {
        failure.detail.diff = diff::render(&by_lines, &mismatch);
    }
    failure.hint = match hint::for_output(&without_brackets(&expected), &without_brackets(&got)) {
        _ if gave_nothing => Some(Hint::NoOutput),
        Some(Hint::DebugPrints) if !is_of_type => Some(Hint::DebugPrints),
        _ if !is_of_type => Some(Hint::WrongType),
        // An array that is empty or too long is just wrong.
        Some(Hint::NoOutput | Hint::DebugPrints) => None,
        near_miss => near_miss.filter(|_| shape(&got).eq(shape(&expected))),
    };
    Ok(Some(failure))
}

/// The items of a JSON text as plain words.
fn without_brackets(json: &[u8]) -> Vec<u8> {
    json.iter().map(|&byte| if b"[],".contains(&byte) { b' ' } else { byte }).collect()
}

fn shape(json: &[u8]) -> impl Iterator<Item = &u8> {
    json.iter().filter(|byte| b"[,".contains(byte))
}
