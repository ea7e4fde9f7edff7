//! The signature of a function problem.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Far more than any site has, and within what every parser takes.
const DEEPEST_ARRAY: usize = 32;

/// With `methods` it is a design problem: `name` is a class, and `params` are its constructor's.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    #[serde(default = "usual_name", deserialize_with = "identifier")]
    pub name: String,
    pub params: Vec<Param>,
    #[serde(default)]
    pub returns: Type,
    /// The parameter that a `void` function changes.
    pub judged: Option<String>,
    #[serde(default, rename = "method")]
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Method {
    #[serde(deserialize_with = "identifier")]
    pub name: String,
    #[serde(default)]
    pub params: Vec<Param>,
    #[serde(default)]
    pub returns: Type,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    #[serde(deserialize_with = "identifier")]
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
}

/// A base, or an array of them `depth` deep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Type {
    pub base: Base,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Base {
    Int,
    Long,
    Double,
    Bool,
    String,
    Char,
    /// A linked list of integers, written as an array.
    List,
    /// A binary tree of integers, written in level order with `null` for a missing child.
    Tree,
    /// Written as `null`.
    #[default]
    Void,
}

/// What the answer to a case must be.
#[derive(Clone, Debug)]
pub enum Shape {
    Value(Type),
    /// An array with the result of each call of a design problem.
    Results(Vec<Type>),
}

const BASES: [(&str, Base); 9] = [
    ("int", Base::Int),
    ("long", Base::Long),
    ("double", Base::Double),
    ("bool", Base::Bool),
    ("string", Base::String),
    ("char", Base::Char),
    ("list", Base::List),
    ("tree", Base::Tree),
    ("void", Base::Void),
];

fn usual_name() -> String {
    Signature::USUAL_NAME.to_owned()
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn identifier<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    if is_identifier(&name) {
        return Ok(name);
    }
    Err(serde::de::Error::custom(
        Error::new("is not an identifier").help("use letters, digits and `_`"),
    ))
}

impl Signature {
    pub const USUAL_NAME: &str = "solution";

    pub fn is_design(&self) -> bool {
        !self.methods.is_empty()
    }

    pub fn judged_index(&self) -> Option<usize> {
        self.params.iter().position(|param| Some(&param.name) == self.judged.as_ref())
    }

    /// The type of the value that is judged.
    pub fn result(&self) -> Type {
        self.judged_index().map_or(self.returns, |index| self.params[index].kind)
    }

    /// Of every parameter and result.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let results = self.methods.iter().map(|method| method.returns);
        self.all_params().map(|param| param.kind).chain(results).chain([self.returns])
    }

    fn all_params(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().chain(self.methods.iter().flat_map(|method| &method.params))
    }

    /// What it asks of a driver beyond a plain function, by the names that drivers list.
    pub fn features(&self) -> BTreeSet<&'static str> {
        let mut features = BTreeSet::from_iter(self.is_design().then_some("methods"));
        features.extend(self.judged.as_ref().map(|_| "void"));
        for kind in self.types() {
            features.extend((kind.depth > 2).then_some("deep arrays"));
            features.extend(match kind.base {
                Base::Char => Some("char"),
                Base::List => Some("list"),
                Base::Tree => Some("tree"),
                _ => None,
            });
        }
        features
    }

    /// Checks that its keys agree.
    pub fn validate(&self) -> Result<()> {
        let refuse = |cause: &str, fix: &str| Err(Error::new(cause).help(fix));
        if let Some(param) = self.all_params().find(|param| param.kind.base == Base::Void) {
            return refuse(&format!("the parameter `{}` is void", param.name), "give it a type");
        }
        for (index, method) in self.methods.iter().enumerate() {
            if self.methods[..index].iter().any(|earlier| earlier.name == method.name) {
                return refuse(
                    &format!("the method `{}` is listed twice", method.name),
                    "keep one",
                );
            }
        }
        let is_void = self.returns.base == Base::Void;
        match (&self.judged, self.is_design()) {
            (None, true) if is_void => Ok(()),
            (_, true) => refuse(
                "a class with methods has no `returns` or `judged` of its own",
                "give `returns` under each [[function.method]]",
            ),
            (None, false) if is_void => refuse(
                "the function gives nothing to judge",
                "give `returns` a type, or name the parameter that it changes with `judged`",
            ),
            (None, false) => Ok(()),
            (Some(_), false) if !is_void => {
                refuse("`judged` goes only with `returns = \"void\"`", "remove one of them")
            }
            (Some(name), false) if self.judged_index().is_none() => {
                refuse(&format!("`judged` names `{name}`, which is no parameter"), "name one")
            }
            (Some(name), false) if !self.result().is_compound() => refuse(
                &format!("`{name}` cannot be changed in place"),
                "`judged` must be an array, a list or a tree",
            ),
            (Some(_), false) => Ok(()),
        }
    }
}

impl Base {
    pub fn is_node(self) -> bool {
        matches!(self, Self::List | Self::Tree)
    }
}

impl Type {
    pub fn of(base: Base) -> Self {
        Self { base, depth: 0 }
    }

    pub fn element(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }

    /// Whether it is written as an array.
    pub fn is_compound(self) -> bool {
        self.depth > 0 || self.base.is_node()
    }
}

impl TryFrom<String> for Type {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let name = text.trim_end_matches("[]");
        let depth = (text.len() - name.len()) / 2;
        match BASES.iter().find(|(known, _)| *known == name) {
            Some(_) if depth > DEEPEST_ARRAY => Err(Error::new("nests arrays too deeply")
                .help(format!("use at most {DEEPEST_ARRAY} pairs of brackets"))),
            Some(&(_, base)) if base != Base::Void || depth == 0 => Ok(Self { base, depth }),
            _ => Err(Error::new("names an unknown type").help(
                "use int, long, double, bool, string, char, list or tree, with [] for each level of array",
            )),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = BASES.iter().find(|(_, base)| *base == self.base).map_or("", |(name, _)| name);
        write!(f, "{name}{}", "[]".repeat(self.depth))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(kind) => write!(f, "of type {kind}"),
            Self::Results(_) => f.write_str("with a result of the right type for each call"),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let call = |name: &str, params: &[Param]| {
            let params: Vec<_> = params.iter().map(|p| format!("{}: {}", p.name, p.kind)).collect();
            format!("{name}({})", params.join(", "))
        };
        let own = call(&self.name, &self.params);
        if !self.is_design() {
            return write!(f, "{own} -> {}", self.returns);
        }
        let method = |it: &Method| format!("{} -> {}", call(&it.name, &it.params), it.returns);
        let methods: Vec<_> = self.methods.iter().map(method).collect();
        write!(f, "class {own} {{ {} }}", methods.join("; "))
    }
}
