//! The signature of a function problem.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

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

impl Type {
    pub fn element(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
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
