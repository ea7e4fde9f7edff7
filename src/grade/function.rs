//! Judges the value that a function returned.

use std::io::{self, Read, Seek};

use serde_json::Value;

use super::arguments::write_arguments;
use super::calls;
use super::failure::Failure;
use super::hint::{self, Hint};
use super::returned::{cannot_store, new_store};
use crate::compare::json::{self, Flaw};
use crate::compare::order;
use crate::compare::value::{self, Difference};
use crate::error::{Error, Result};
use crate::model::{Case, Comparison, Data, Order, Shape, Signature, Type};
use crate::text::BOM;
use crate::{compare, diff, files};

/// Of longer values, only the items that differ are shown.
const LONGEST_SHOWN: u64 = 256 * 1024;

/// Refuses an input or an answer that the function could not take or give.
pub fn require_fit(signature: &Signature, case: &Case) -> Result<()> {
    write_arguments(signature, case, &mut io::sink())?;
    let shape = shape_of(signature, case)?;
    case.answer.iter().try_for_each(|answer| require_answer_fits(&shape, answer))
}

pub fn shape_of(signature: &Signature, case: &Case) -> Result<Shape> {
    if signature.is_design() {
        calls::write_calls(signature, case, &mut io::sink()).map(Shape::Results)
    } else {
        Ok(Shape::Value(signature.result()))
    }
}

pub fn require_answer_fits(shape: &Shape, answer: &Data) -> Result<()> {
    match json::check(shape, &mut answer.open(true)?) {
        Ok(()) => Ok(()),
        Err(Flaw::Io(error)) => Err(answer.failed(error)),
        Err(_) => {
            let cause = format!("{} is not a JSON value {shape}", answer.describe("answer"));
            Err(Error::new(cause).help("correct it, or the reference that writes it"))
        }
    }
}

pub fn compare(
    shape: &Shape,
    rules: &Comparison,
    answer: &Data,
    output: &mut dyn Read,
) -> Result<Option<Failure>> {
    // A wrong value is read several times, to say what is wrong with it.
    let mut got = new_store();
    files::copy(&mut without_bom(output)?, &mut got).map_err(cannot_store)?;
    let found =
        value::difference(shape, rules.tolerance, &mut answer.open(true)?, rewound(&mut got)?);
    let Some(difference) = found.map_err(|error| answer.failed(error))? else { return Ok(None) };
    require_answer_fits(shape, answer)?;
    let mut is_equal_in = |order| is_reordered(shape, rules, order, answer, rewound(&mut got)?);
    if rules.order != Order::Fixed && is_equal_in(rules.order)? {
        return Ok(None);
    }
    let is_short = answer.preview().bytes < LONGEST_SHOWN;
    let order_hint = match rules.order {
        Order::Fixed if is_short && is_equal_in(Order::Any)? => Some(Hint::Order),
        Order::Any if is_short && is_equal_in(Order::Nested)? => Some(Hint::InnerOrder),
        _ => None,
    };

    let values = json::count(rewound(&mut got)?).ok();
    let is_of_type = json::check(shape, rewound(&mut got)?).is_ok();
    let place: String = difference.place.iter().map(|index| format!("[{index}]")).collect();
    let mut failure = Failure::wrong(match values {
        Some(1) if !is_of_type => format!("the value is not {}", not_of(shape)),
        Some(1) if place.is_empty() => "the value differs".to_owned(),
        Some(1) if rules.order != Order::Fixed => "the value differs, in any order".to_owned(),
        Some(1) => format!("the value differs at {place}"),
        Some(0) => "it ended without giving a value".to_owned(),
        _ => format!("its answer is not a JSON value {shape}"),
    });

    let whole = laid_out(&mut answer.open(true)?)?.zip(laid_out(rewound(&mut got)?)?);
    let near_miss = whole.as_ref().and_then(|(expected, got)| hint_for(expected, got, is_of_type));
    failure.hint = match values {
        Some(0) => Some(Hint::NoOutput),
        _ if is_of_type => order_hint.or(near_miss),
        _ => near_miss.or(Some(Hint::WrongType)),
    };
    let by_lines = Comparison::default();
    if let Some((expected, got)) = whole.or_else(|| items_of(difference))
        && let Some(mismatch) = compare::compare(&by_lines, &mut &expected[..], &mut &got[..])?
    {
        failure.detail.diff = diff::render(&by_lines, &mismatch);
    }
    Ok(Some(if is_of_type { failure.unless_in_doubt(rules.doubt) } else { failure }))
}

fn not_of(shape: &Shape) -> String {
    match shape {
        Shape::Value(_) => shape.to_string(),
        Shape::Results(_) => format!("an array {shape}"),
    }
}

/// Whether the two values are equal once they are sorted as `order` allows.
fn is_reordered(
    shape: &Shape,
    rules: &Comparison,
    order: Order,
    answer: &Data,
    got: &mut dyn Read,
) -> Result<bool> {
    let &Shape::Value(kind @ Type { depth: 1.., .. }) = shape else { return Ok(false) };
    let (expected, mut returned) = (answer.read(true)?, Vec::new());
    let most = order::longest_reordering(expected.len());
    if got.take(most).read_to_end(&mut returned)? as u64 == most {
        return Ok(false);
    }
    let sorted = |text: &[u8]| {
        let mut value = serde_json::from_slice(text).ok()?;
        order::sort_value(&mut value, kind, order);
        Some(value.to_string())
    };
    let Some((expected, got)) = sorted(&expected).zip(sorted(&returned)) else { return Ok(false) };
    let found =
        value::difference(shape, rules.tolerance, &mut expected.as_bytes(), &mut got.as_bytes());
    Ok(found?.is_none())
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
