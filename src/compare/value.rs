//! Compares what a function returned with what was expected, as JSON values.

use serde_json::Value;

use super::number;
use crate::model::{Scalar, Tolerance, Type};
use crate::text::BOM;

pub fn parse(text: &[u8]) -> Option<Value> {
    serde_json::from_slice(text.strip_prefix(BOM).unwrap_or(text)).ok()
}

/// Where the values first differ, as indices such as `[2][0]`; `None` when they are equal.
pub fn difference(
    kind: Type,
    tolerance: Option<Tolerance>,
    expected: &Value,
    got: &Value,
) -> Option<String> {
    if let (Some(element), Value::Array(expected), Value::Array(got)) =
        (kind.element(), expected, got)
    {
        let inside = expected.iter().zip(got).enumerate().find_map(|(index, (expected, got))| {
            difference(element, tolerance, expected, got).map(|rest| format!("[{index}]{rest}"))
        });
        let shorter = expected.len().min(got.len());
        return inside.or_else(|| (expected.len() != got.len()).then(|| format!("[{shorter}]")));
    }
    let equal = match (expected.as_f64(), got.as_f64(), kind.base) {
        (Some(expected), Some(got), Scalar::Double) => {
            number::is_close(tolerance.unwrap_or_default(), expected, got)
        }
        (Some(_), Some(_), _) => integer(expected).is_some() && integer(expected) == integer(got),
        _ => expected == got,
    };
    (!equal).then(String::new)
}

/// `3.0` is the integer 3, as long as a double holds it exactly.
fn integer(value: &Value) -> Option<i64> {
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() <= 2f64.powi(53);
    value.as_i64().or_else(|| value.as_f64().filter(is_exact).map(|number| number as i64))
}

/// `value` with one row on each line, so that a diff can point at the row.
pub fn layout(value: &Value) -> Vec<u8> {
    fn inline(value: &Value) -> String {
        match value {
            Value::Array(items) => {
                format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
            }
            scalar => scalar.to_string(),
        }
    }
    let text = match value {
        Value::Array(rows) if rows.iter().any(Value::is_array) => {
            format!("[{}]", rows.iter().map(inline).collect::<Vec<_>>().join(",\n "))
        }
        _ => inline(value),
    };
    (text + "\n").into_bytes()
}
