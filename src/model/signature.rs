//! The signature of a function problem, and the JSON values that fit it.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::units::count;
use crate::error::{Context, Error, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    #[serde(default = "usual_name", deserialize_with = "identifier")]
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Type,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    #[serde(deserialize_with = "identifier")]
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
}

/// A scalar, or an array of them `depth` deep.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Type {
    pub base: Scalar,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    Int,
    Long,
    Double,
    Bool,
    String,
}

const SCALARS: [(&str, Scalar); 5] = [
    ("int", Scalar::Int),
    ("long", Scalar::Long),
    ("double", Scalar::Double),
    ("bool", Scalar::Bool),
    ("string", Scalar::String),
];

fn usual_name() -> String {
    "solution".to_owned()
}

fn identifier<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    let valid = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if valid {
        return Ok(name);
    }
    Err(serde::de::Error::custom(
        Error::new("is not an identifier").help("use letters, digits and `_`"),
    ))
}

impl Signature {
    /// The arguments in `input` as drivers read them: one compact JSON value on each line.
    pub fn arguments(&self, input: &[u8]) -> Result<Vec<u8>> {
        let mut values: Vec<Value> = serde_json::Deserializer::from_slice(input)
            .into_iter()
            .collect::<Result<_, _>>()
            .context("it is not JSON")?;
        if values.len() != self.params.len() {
            let (found, wanted) = (count(values.len(), "value"), self.params.len());
            return Err(Error::new(format!("it holds {found}, and the function takes {wanted}")));
        }
        let mut compact = Vec::with_capacity(input.len());
        for (param, value) in self.params.iter().zip(&mut values) {
            if !param.kind.fits(value) {
                return Err(Error::new(format!("`{}` is not of type {}", param.name, param.kind)));
            }
            if param.kind.base == Scalar::Double {
                make_fractional(value);
            }
            serde_json::to_writer(&mut compact, value)?;
            compact.push(b'\n');
        }
        Ok(compact)
    }
}

/// Dynamic languages take `1` for an integer, whatever the signature says.
fn make_fractional(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_fractional),
        number => *number = number.as_f64().into(),
    }
}

impl Type {
    pub fn element(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }

    pub fn fits(self, value: &Value) -> bool {
        if let Some(element) = self.element() {
            return value
                .as_array()
                .is_some_and(|items| items.iter().all(|item| element.fits(item)));
        }
        match self.base {
            Scalar::Int => value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()),
            Scalar::Long => value.is_i64(),
            Scalar::Double => value.is_number(),
            Scalar::Bool => value.is_boolean(),
            Scalar::String => value.is_string(),
        }
    }
}

impl TryFrom<String> for Type {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let name = text.trim_end_matches("[]");
        let depth = (text.len() - name.len()) / 2;
        match SCALARS.iter().find(|(known, _)| *known == name) {
            Some(&(_, base)) if depth <= 2 => Ok(Self { base, depth }),
            _ => Err(Error::new("names an unknown type")
                .help("use int, long, double, bool or string, with [] or [][] for arrays")),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = SCALARS.iter().find(|(_, base)| *base == self.base).map_or("", |(name, _)| name);
        write!(f, "{name}{}", "[]".repeat(self.depth))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let params: Vec<_> =
            self.params.iter().map(|p| format!("{}: {}", p.name, p.kind)).collect();
        write!(f, "{}({}) -> {}", self.name, params.join(", "), self.returns)
    }
}
