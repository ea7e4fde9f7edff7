//! Puts an answer whose order does not count into one fixed order.

use std::cmp::Ordering;
use std::io::{self, Read};

use serde_json::Value;

use super::{Mismatch, number};
use crate::model::{Comparison, Order, Spacing, Type};
use crate::text::{BOM, tokens};

/// An output that is longer than this cannot be `expected_bytes` in another order, short of absurd
/// padding, and is not held in memory.
pub fn longest_reordering(expected_bytes: usize) -> u64 {
    8 * expected_bytes as u64 + 64 * 1024
}

/// Compares two outputs line by line, once each is sorted.
pub fn compare_sorted(
    rules: &Comparison,
    expected: &[u8],
    got: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let mut start = Vec::new();
    got.take(longest_reordering(expected.len())).read_to_end(&mut start)?;
    let (expected, start) = (sorted_lines(rules, expected), sorted_lines(rules, &start));
    super::compare(rules, &mut &expected[..], &mut start.as_slice().chain(got))
}

/// `text` with its lines sorted, so that lines which `rules` take for equal get the same place.
fn sorted_lines(rules: &Comparison, text: &[u8]) -> Vec<u8> {
    let text = match rules.spacing {
        Spacing::Exact => text.strip_suffix(b"\n").unwrap_or(text),
        _ => text.strip_prefix(BOM).unwrap_or(text).trim_ascii_end(),
    };
    let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    if rules.order == Order::Nested {
        for line in &mut lines {
            let mut words: Vec<_> = tokens(line).collect();
            words.sort_by(|a, b| by_value(a, b).then_with(|| a.cmp(b)));
            *line = words.join(&b' ');
        }
    }
    lines.sort_by(|a, b| {
        let first = tokens(a).zip(tokens(b)).map(|(a, b)| by_value(a, b)).find(|it| it.is_ne());
        let by_words = first.unwrap_or_else(|| tokens(a).count().cmp(&tokens(b).count()));
        by_words.then_with(|| tokens(a).cmp(tokens(b))).then_with(|| a.cmp(b))
    });
    let mut sorted = lines.join(&b'\n');
    sorted.push(b'\n');
    sorted
}

/// Numbers come first, so that `1.0` and `0.9999999` are neighbours under a tolerance.
fn by_value(a: &[u8], b: &[u8]) -> Ordering {
    match (number::parse(a), number::parse(b)) {
        (Some(x), Some(y)) => by_size(x, y),
        (x, y) => y.is_some().cmp(&x.is_some()).then_with(|| a.cmp(b)),
    }
}

/// Adding zero makes −0 equal to 0.
fn by_size(a: f64, b: f64) -> Ordering {
    (a + 0.0).total_cmp(&(b + 0.0))
}

/// Sorts the arrays of a value of type `kind`. The inside of a list or a tree stays as it is.
pub fn sort_value(value: &mut Value, kind: Type, order: Order) {
    let (Some(items), Some(element)) = (value.as_array_mut(), kind.element()) else { return };
    if order == Order::Nested {
        items.iter_mut().for_each(|item| sort_value(item, element, order));
    }
    items.sort_by(by_content);
}

fn by_content(a: &Value, b: &Value) -> Ordering {
    let rank = |value: &Value| (value.is_array(), value.is_number(), value.is_string());
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            let first = a.iter().zip(b).map(|(a, b)| by_content(a, b)).find(|it| it.is_ne());
            first.unwrap_or_else(|| a.len().cmp(&b.len()))
        }
        (Value::Number(a), Value::Number(b)) => {
            let [x, y] = [a, b].map(|number| number.as_f64().unwrap_or_default());
            // Two longs can round to one double.
            let exact = |number: &serde_json::Number, near| number.as_i64().unwrap_or(near as i64);
            by_size(x, y).then_with(|| exact(a, x).cmp(&exact(b, y)))
        }
        _ => (rank(a), a.as_str(), a.as_bool()).cmp(&(rank(b), b.as_str(), b.as_bool())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::model::Base;

    fn rows() -> impl Strategy<Value = Vec<Vec<i64>>> {
        prop::collection::vec(prop::collection::vec(-1i64..2, 1..3), 0..3)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn two_answers_sort_alike_just_when_they_have_the_same_rows(a in rows(), b in rows()) {
            let rules = Comparison { order: Order::Any, ..Comparison::default() };
            let forms = |rows: &Vec<Vec<i64>>| {
                let mut value = json!(rows);
                sort_value(&mut value, Type { base: Base::Int, depth: 2 }, Order::Any);
                let text: String = rows.iter().map(|row| format!("{row:?}\n")).collect();
                let mut plain = rows.clone();
                plain.sort();
                (value, sorted_lines(&rules, text.as_bytes()), plain)
            };
            let reversed = a.iter().rev().cloned().collect();
            prop_assert_eq!(forms(&a), forms(&reversed));
            let (a, b) = (forms(&a), forms(&b));
            prop_assert_eq!((a.0 == b.0, a.1 == b.1), (a.2 == b.2, a.2 == b.2));
        }
    }
}
