//! Judges the value that a function returned.

use std::io::{self, Read, Seek};

use serde_json::Value;

use super::arguments::write_arguments;
use super::failure::Failure;
use super::hint::{self, Hint};
use super::returned::{cannot_store, new_store};
use crate::compare::json::{self, Flaw};
use crate::compare::value::{self, Difference};
use crate::error::{Error, Result};
use crate::model::{Case, Comparison, Data, Signature};
use crate::text::BOM;
use crate::{compare, diff, files};

/// Of longer values, only the items that differ are shown.
const LONGEST_SHOWN: u64 = 256 * 1024;

/// Refuses an input or an answer that the function could not take or give.
pub fn require_fit(signature: &Signature, case: &Case) -> Result<()> {
    write_arguments(signature, case, &mut io::sink())?;
    case.answer.iter().try_for_each(|answer| require_answer_fits(signature, answer))
}

pub fn require_answer_fits(signature: &Signature, answer: &Data) -> Result<()> {
    match json::check(signature.returns, &mut answer.open(true)?) {
        Ok(()) => Ok(()),
        Err(Flaw::Io(error)) => Err(answer.failed(error)),
        Err(_) => {
            let file = answer.describe("answer");
            let cause = format!("{file} is not a JSON value of type {}", signature.returns);
            Err(Error::new(cause).help("correct it, or the reference that writes it"))
        }
    }
}

pub fn compare(
    signature: &Signature,
    rules: &Comparison,
    answer: &Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    let returns = signature.returns;
    // A wrong value is read several times, to say what is wrong with it.
    let mut got = new_store();
    files::copy(&mut without_bom(output)?, &mut got).map_err(cannot_store)?;
    let found =
        value::difference(returns, rules.tolerance, &mut answer.open(true)?, rewound(&mut got)?);
    let Some(difference) = found.map_err(|error| answer.failed(error))? else { return Ok(None) };
    require_answer_fits(signature, answer)?;

    let values = json::count(rewound(&mut got)?).ok();
    let is_of_type = json::check(returns, rewound(&mut got)?).is_ok();
    let place: String = difference.place.iter().map(|index| format!("[{index}]")).collect();
    let mut failure = Failure::wrong(match values {
        Some(1) if !is_of_type => format!("the value is not of type {returns}"),
        Some(1) if place.is_empty() => "the value differs".to_owned(),
        Some(1) => format!("the value differs at {place}"),
        Some(0) => "it ended without giving a value".to_owned(),
        _ => format!("its answer is not a JSON value of type {returns}"),
    });

    let whole = laid_out(&mut answer.open(true)?)?.zip(laid_out(rewound(&mut got)?)?);
    let near_miss = whole.as_ref().and_then(|(expected, got)| hint_for(expected, got, is_of_type));
    failure.hint = match values {
        Some(0) => Some(Hint::NoOutput),
        _ if is_of_type => near_miss,
        _ => near_miss.or(Some(Hint::WrongType)),
    };
    let by_lines = Comparison::default();
    if let Some((expected, got)) = whole.or_else(|| items_of(difference))
        && let Some(mismatch) = compare::compare(&by_lines, &mut &expected[..], &mut &got[..])?
    {
        failure.detail.diff = diff::render(&by_lines, &mismatch);
    }
    Ok(Some(failure))
}

fn without_bom(text: &mut dyn Read) -> io::Result<impl Read> {
    let mut start = Vec::new();
    text.take(BOM.len() as u64).read_to_end(&mut start)?;
    Ok(io::Cursor::new(if start == BOM { Vec::new() } else { start }).chain(text))
}

fn rewound<F: Seek>(file: &mut F) -> io::Result<&mut F> {
    file.rewind()?;
    Ok(file)
}

/// The text as a diff shows it, unless it is too long.
fn laid_out(text: &mut dyn Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if text.take(LONGEST_SHOWN).read_to_end(&mut bytes)? as u64 == LONGEST_SHOWN {
        return Ok(None);
    }
    Ok(Some(serde_json::from_slice::<Value>(&bytes).map_or(bytes, |value| value::layout(&value))))
}

fn items_of(difference: Difference) -> Option<(Vec<u8>, Vec<u8>)> {
    Some(difference.items?.map(String::into_bytes).into())
}

fn hint_for(expected: &[u8], got: &[u8], is_of_type: bool) -> Option<Hint> {
    match hint::for_output(&without_brackets(expected), &without_brackets(got))? {
        Hint::DebugPrints if !is_of_type => Some(Hint::DebugPrints),
        _ if !is_of_type => None,
        // An array that is empty or too long is just wrong.
        Hint::NoOutput | Hint::DebugPrints => None,
        near_miss => shape(got).eq(shape(expected)).then_some(near_miss),
    }
}

/// The items of a JSON text as plain words.
fn without_brackets(json: &[u8]) -> Vec<u8> {
    json.iter().map(|&byte| if b"[],".contains(&byte) { b' ' } else { byte }).collect()
}

fn shape(json: &[u8]) -> impl Iterator<Item = &u8> {
    json.iter().filter(|byte| b"[,".contains(byte))
}
