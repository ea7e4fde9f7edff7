//! Compares what a function returned with what was expected, as JSON values.

use std::io::{self, Read};

use serde_json::Value;
use struson::reader::JsonReader;

use super::json::{self, Flaw, PIECE, Reader};
use super::number;
use crate::model::{Base, Shape, Tolerance, Type};
use crate::text;

/// Where two values first differ.
#[derive(Debug, Default)]
pub struct Difference {
    /// The indices that lead there, outermost first.
    pub place: Vec<usize>,
    /// What each side has there, if those are scalars of the right type: the expected one first.
    pub items: Option<[String; 2]>,
}

/// `None` only if both texts are one value of that shape, and equal. Reads up to the difference.
pub fn difference(
    shape: &Shape,
    tolerance: Option<Tolerance>,
    expected: &mut dyn Read,
    got: &mut dyn Read,
) -> io::Result<Option<Difference>> {
    let mut values = Values {
        expected: json::reader(expected),
        got: json::reader(got),
        tolerance: tolerance.unwrap_or_default(),
        difference: Difference::default(),
    };
    let compared = match shape {
        Shape::Value(kind) => values.are_equal(*kind),
        Shape::Results(kinds) => values.are_arrays_equal(|index| kinds.get(index).copied()),
    };
    let outcome = match compared {
        Ok(true) => (values.expected.consume_trailing_whitespace())
            .and_then(|()| values.got.consume_trailing_whitespace())
            .map(|()| true)
            .map_err(Flaw::from),
        other => other,
    };
    match outcome {
        Ok(true) => Ok(None),
        Err(Flaw::Io(error)) => Err(error),
        Ok(false) | Err(_) => Ok(Some(values.difference)),
    }
}

struct Values<'e, 'g> {
    expected: Reader<'e>,
    got: Reader<'g>,
    tolerance: Tolerance,
    /// Its place follows the reading.
    difference: Difference,
}

impl Values<'_, '_> {
    fn are_equal(&mut self, kind: Type) -> Result<bool, Flaw> {
        if let Some(element) = kind.element() {
            return self.are_arrays_equal(|_| Some(element));
        }
        self.difference.items = match kind.base {
            Base::List => return self.are_equal(json::INTEGERS),
            Base::Tree => return self.are_trees_equal(),
            Base::Void => {
                return Ok(json::take_null(&mut self.expected)? && json::take_null(&mut self.got)?);
            }
            Base::String | Base::Char => string_difference(&mut self.expected, &mut self.got)?,
            Base::Bool => {
                let both = [self.expected.next_bool()?, self.got.next_bool()?];
                (both[0] != both[1]).then(|| both.map(|truth| truth.to_string()))
            }
            Base::Int | Base::Long | Base::Double => {
                let expected = self.expected.next_number_as_str()?;
                let got = self.got.next_number_as_str()?;
                let is_equal = if kind.base == Base::Double {
                    number::is_close(self.tolerance, json::double(expected)?, json::double(got)?)
                } else {
                    whole_number(got) == Some(json::integer(kind.base, expected)?)
                };
                (!is_equal).then(|| [expected, got].map(str::to_owned))
            }
        };
        Ok(self.difference.items.is_none())
    }

    fn are_arrays_equal(&mut self, type_at: impl Fn(usize) -> Option<Type>) -> Result<bool, Flaw> {
        self.expected.begin_array()?;
        self.got.begin_array()?;
        for index in 0.. {
            self.difference.place.push(index);
            match (self.expected.has_next()?, self.got.has_next()?, type_at(index)) {
                (true, true, Some(kind)) if self.are_equal(kind)? => self.difference.place.pop(),
                (false, false, _) => break,
                _ => return Ok(false),
            };
        }
        self.end_arrays()
    }

    /// Nulls at the end do not count.
    fn are_trees_equal(&mut self) -> Result<bool, Flaw> {
        let has_node =
            |side: &mut Reader| Ok::<_, Flaw>(side.has_next()? && !json::take_null(side)?);
        self.expected.begin_array()?;
        self.got.begin_array()?;
        for index in 0.. {
            self.difference.place.push(index);
            if !self.expected.has_next()? && !self.got.has_next()? {
                break;
            }
            match (has_node(&mut self.expected)?, has_node(&mut self.got)?) {
                (true, true) if self.are_equal(Type::of(Base::Int))? => self.difference.place.pop(),
                (false, false) => self.difference.place.pop(),
                _ => return Ok(false),
            };
        }
        self.end_arrays()
    }

    fn end_arrays(&mut self) -> Result<bool, Flaw> {
        self.difference.place.pop();
        self.expected.end_array()?;
        self.got.end_array()?;
        Ok(true)
    }
}

/// The first pieces of two strings that differ.
fn string_difference(expected: &mut Reader, got: &mut Reader) -> Result<Option<[String; 2]>, Flaw> {
    let (mut expected, mut got) = (expected.next_string_reader()?, got.next_string_reader()?);
    let (mut left, mut right) = ([0; PIECE], [0; PIECE]);
    loop {
        let pieces =
            [json::read_piece(&mut expected, &mut left)?, json::read_piece(&mut got, &mut right)?];
        if pieces[0] != pieces[1] {
            let whole = |piece| text::without_cut_end(text::without_cut_start(piece));
            return Ok(Some(
                pieces.map(|piece| format!("{:?}", text::escape_invalid(whole(piece)))),
            ));
        }
        if pieces[0].len() < PIECE {
            return Ok(None);
        }
    }
}

/// `3.0` and `3e0` are the integer 3.
fn whole_number(text: &str) -> Option<i64> {
    if !text.contains(['e', 'E']) {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        return whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'));
    }
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 2f64.powi(53);
    text.parse().ok().filter(is_exact).map(|number: f64| number as i64)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn place(base: Base, depth: usize, expected: &str, got: &str) -> Option<Vec<usize>> {
        let kind = Type { base, depth };
        let found =
            difference(&Shape::Value(kind), None, &mut expected.as_bytes(), &mut got.as_bytes());
        found.unwrap().map(|difference| difference.place)
    }

    #[test]
    fn an_integer_may_be_written_as_a_decimal_and_is_never_rounded() {
        let is_equal = |expected, got| place(Base::Long, 0, expected, got).is_none();
        assert!(is_equal("3", "3.00") && is_equal("30", "3e1") && is_equal("0", "-0.0"));
        for got in ["3.0000000000000000001", "\"3\"", "[3]", "3 3", "3,", "true", ""] {
            assert!(!is_equal("3", got), "{got}");
        }
        assert!(!is_equal("9007199254740992", "9007199254740993.0"));
        assert!(!is_equal("-1", "18446744073709551615"));
    }

    #[test]
    fn a_tree_may_end_in_nulls_and_has_no_node_without_a_parent() {
        assert_eq!(place(Base::Tree, 0, "[1,null,2,null,null]", "[1,null,2]"), None);
        assert_eq!(place(Base::Tree, 1, "[[null],[1]]", "[[],[1,null]]"), None);
        assert_eq!(place(Base::Tree, 0, "[1,null,2]", "[1,2]"), Some(vec![1]));
        assert_eq!(place(Base::Tree, 0, "[1]", "[1,null,2]"), Some(vec![2]));

        let shape = Shape::Value(Type::of(Base::Tree));
        let is_tree = |text: &str| json::check(&shape, &mut text.as_bytes()).is_ok();
        assert!(is_tree("[1,null,2,3]") && !is_tree("[1,null,null,2]") && !is_tree("[null,1]"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn arrays_are_equal_just_when_their_values_are(
            expected in prop::collection::vec(prop::collection::vec(-1i64..2, 0..3), 0..3),
            got in prop::collection::vec(prop::collection::vec(-1i64..2, 0..3), 0..3),
        ) {
            let (left, right) = (json!(expected).to_string(), format!("{:#}", json!(got)));
            prop_assert_eq!(place(Base::Int, 2, &left, &right).is_none(), expected == got);
            prop_assert_eq!(place(Base::Int, 2, &left, &format!("{:#}", json!(expected))), None);
        }

        #[test]
        fn strings_are_copied_and_compared_as_a_whole_parser_would(
            text in "(?s).{0,300}",
            more in "(?s).{1,2}",
        ) {
            let (written, longer) = (json!(text).to_string(), json!(text + &more).to_string());
            prop_assert_eq!(place(Base::String, 0, &written, &written), None);
            prop_assert_eq!(place(Base::String, 0, &written, &longer), Some(Vec::new()));

            let (kind, mut copy) = (Type { base: Base::String, depth: 0 }, Vec::new());
            let copied = json::copy_compact(kind, &mut json::reader(&mut written.as_bytes()), &mut copy);
            prop_assert!(copied.is_ok() && copy == written.as_bytes());
        }

        #[test]
        fn no_other_text_passes_for_a_value(got in r#"[\[\]12, ."e\\u-]{0,9}"#) {
            let is_same = serde_json::from_str::<Vec<f64>>(&got).is_ok_and(|items| items == [1.0]);
            prop_assert_eq!(place(Base::Int, 1, "[1]", &got).is_none(), is_same);
            prop_assert!(place(Base::String, 1, "[\"a\"]", &got).is_some());
        }
    }
}
