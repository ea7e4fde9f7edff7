//! Function problems: what a driver is given, and how its answer is read and judged.

use std::io::Read;

use anyhow::Result;
use serde_json::Value;

use super::failure::Failure;
use super::{Data, Trial, hints};
use crate::compare::{self, value};
use crate::diff;
use crate::language::{Calling, Program, RESULT_MARKER};
use crate::model::{Comparison, Signature, advice};
use crate::process::{Capture, Input};

impl Trial<'_> {
    /// Refuses an input or an answer that the function could not take or give.
    pub fn require_fit(&self, signature: &Signature) -> Result<()> {
        self.arguments(signature, &self.input.read(true)?)?;
        self.answer.map(|answer| expected(signature, answer)).transpose().map(drop)
    }

    fn arguments(&self, signature: &Signature, input: &[u8]) -> Result<Vec<u8>> {
        signature.arguments(input).map_err(|cause| {
            let (name, file) = (&self.name, self.input.describe("input"));
            let cause = format!("the input of case {name} does not fit `{signature}`: {cause}");
            advice(cause, format!("{file} must hold one JSON value for each parameter"))
        })
    }
}

pub fn stdin(signature: &Signature, program: &Program, trial: &Trial) -> Result<Input> {
    let text = trial.input.read(true)?;
    let mut arguments = trial.arguments(signature, &text)?;
    if program.calling == Calling::DrivenWithLengths {
        let answer = trial.answer.ok_or_else(|| {
            advice(
                "a C function cannot say how long its returned array is",
                "write the reference in another language",
            )
        })?;
        let length = |value: &Value| value.as_array().map_or(0, Vec::len);
        let lengths: Value = match expected(signature, answer)? {
            Value::Array(rows) if signature.returns.depth == 2 => rows.iter().map(length).collect(),
            flat => length(&flat).into(),
        };
        arguments.extend(format!("{lengths}\n").bytes());
    }
    Data::Bytes(if program.calling == Calling::Whole { &text } else { &arguments }).to_input(false)
}

/// For a program with a driver: the value that it returned, and whatever else it printed.
pub fn split_output(program: &Program, output: &mut dyn Read) -> Result<Option<(Vec<u8>, String)>> {
    if program.calling == Calling::Whole {
        return Ok(None);
    }
    let (marker, mut chunk) = (RESULT_MARKER.as_bytes(), vec![0; 8192]);
    let (mut printed, mut pending, mut value) = (Capture::default(), Vec::new(), Vec::new());
    let mut in_value = false;
    while let length @ 1.. = output.read(&mut chunk)? {
        pending.extend(&chunk[..length]);
        loop {
            let end = if in_value { &b"\n"[..] } else { marker };
            let found = memchr::memmem::find(&pending, end);
            // The last few bytes could be the start of a marker.
            let settled = found.unwrap_or(pending.len().saturating_sub(end.len() - 1));
            if in_value {
                value.extend(&pending[..settled])
            } else {
                printed.push(&pending[..settled])
            }
            pending.drain(..settled + found.map_or(0, |_| end.len()));
            if found.is_none() {
                break;
            }
            in_value = !in_value;
            if in_value { value.clear() } else { value.push(b'\n') }
        }
    }
    printed.push(&pending);
    Ok(Some((value, printed.text())))
}

pub fn compare(
    signature: &Signature,
    rules: &Comparison,
    answer: Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let expected = expected(signature, answer)?;
    let mut text = Vec::new();
    output.read_to_end(&mut text)?;
    let got = value::parse(&text);
    let is_mistyped = !got.as_ref().is_some_and(|got| signature.returns.fits(got));
    let gave_nothing = text.trim_ascii().is_empty();
    let (message, shown) = match got {
        Some(got) => match value::difference(signature.returns, rules.tolerance, &expected, &got) {
            None => return Ok(None),
            Some(_) if is_mistyped => {
                (format!("the value is not of type {}", signature.returns), value::layout(&got))
            }
            Some(place) if place.is_empty() => {
                ("the value differs".to_owned(), value::layout(&got))
            }
            Some(place) => (format!("the value differs at {place}"), value::layout(&got)),
        },
        None if gave_nothing => ("it ended without giving a value".to_owned(), text),
        None => (format!("its answer is not a JSON value of type {}", signature.returns), text),
    };
    let (wanted, plain) = (value::layout(&expected), Comparison::default());
    let mut failure = Failure::wrong(message);
    if let Some(mismatch) = compare::compare(&plain, &mut &wanted[..], &mut &shown[..])? {
        failure.detail.diff = diff::render(&plain, &mismatch);
    }
    failure.hint = match (gave_nothing, is_mistyped) {
        (true, _) => Some(hints::NO_OUTPUT),
        (_, true) => hints::for_output(&bare(&wanted), &bare(&shown))
            .filter(|&hint| hint == hints::DEBUG_PRINTS)
            .or(Some(hints::WRONG_TYPE)),
        _ => hints::for_output(&bare(&wanted), &bare(&shown)).filter(|&hint| {
            shape(&shown).eq(shape(&wanted))
                && ![hints::NO_OUTPUT, hints::DEBUG_PRINTS].contains(&hint)
        }),
    };
    Ok(Some(failure))
}

/// The items of a JSON text as plain words.
fn bare(json: &[u8]) -> Vec<u8> {
    json.iter().map(|&byte| if b"[],".contains(&byte) { b' ' } else { byte }).collect()
}

fn shape(json: &[u8]) -> impl Iterator<Item = &u8> {
    json.iter().filter(|byte| b"[,".contains(byte))
}

pub fn expected(signature: &Signature, answer: Data) -> Result<Value> {
    value::parse(&answer.read(true)?).filter(|value| signature.returns.fits(value)).ok_or_else(
        || {
            let cause = format!(
                "{} is not a JSON value of type {}",
                answer.describe("answer"),
                signature.returns
            );
            advice(cause, "correct it, or the reference that writes it")
        },
    )
}
