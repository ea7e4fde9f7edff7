//! Hands parsed TOML to serde, and keeps each mistake as data.
//!
//! The `toml` crate's own deserializer turns a mistake into a sentence, from which the fix could
//! only be chosen by reading that sentence back.

use std::fmt::{self, Display};

use serde::de::value::SeqDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer, Error as _, Expected, IntoDeserializer, MapAccess,
    Unexpected, Visitor,
};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Debug)]
pub enum Mistake {
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    UnknownValue {
        value: String,
        known: &'static [&'static str],
    },
    MissingKey(&'static str),
    WrongType(String),
    /// By a setting's own parser, whose words bring their fix, and lack a subject.
    Refused(String),
}

#[derive(Debug)]
pub struct TomlError {
    pub mistake: Mistake,
    /// Of the innermost key or value that holds the mistake.
    pub offset: Option<usize>,
}

impl From<Mistake> for TomlError {
    fn from(mistake: Mistake) -> Self {
        Self { mistake, offset: None }
    }
}

impl de::Error for TomlError {
    fn custom<T: Display>(words: T) -> Self {
        Mistake::Refused(words.to_string()).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Mistake::UnknownKey { key: key.to_owned(), known }.into()
    }

    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        Mistake::UnknownValue { value: value.to_owned(), known }.into()
    }

    fn missing_field(key: &'static str) -> Self {
        Mistake::MissingKey(key).into()
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        Mistake::WrongType(format!("invalid type: {found}, expected {wanted}")).into()
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Mistake::WrongType(format!("invalid value: {found}, expected {wanted}")).into()
    }
}

impl Display for TomlError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.mistake)
    }
}

impl std::error::Error for TomlError {}

/// A key or a value, and where it starts in the file.
pub struct TomlValue<'i> {
    pub offset: usize,
    pub value: DeValue<'i>,
}

impl<'i> From<Spanned<DeValue<'i>>> for TomlValue<'i> {
    fn from(value: Spanned<DeValue<'i>>) -> Self {
        Self { offset: value.span().start, value: value.into_inner() }
    }
}

fn located<T>(offset: usize, result: Result<T, TomlError>) -> Result<T, TomlError> {
    result.map_err(|error| TomlError { offset: error.offset.or(Some(offset)), ..error })
}

impl<'de> Deserializer<'de> for TomlValue<'_> {
    type Error = TomlError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlError> {
        let result = match self.value {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Boolean(truth) => visitor.visit_bool(truth),
            DeValue::Integer(number) => {
                let (digits, radix) = (number.as_str(), number.radix());
                match (i64::from_str_radix(digits, radix), u64::from_str_radix(digits, radix)) {
                    (Ok(signed), _) => visitor.visit_i64(signed),
                    (_, Ok(large)) => visitor.visit_u64(large),
                    _ => {
                        Err(TomlError::invalid_value(Unexpected::Other("a huge number"), &visitor))
                    }
                }
            }
            DeValue::Float(number) => {
                visitor.visit_f64(number.as_str().parse().unwrap_or(f64::NAN))
            }
            DeValue::Datetime(_) => {
                Err(TomlError::invalid_type(Unexpected::Other("a date"), &visitor))
            }
            DeValue::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(TomlValue::from)))
            }
            DeValue::Table(table) => {
                visitor.visit_map(Entries { rest: table.into_iter(), value: None })
            }
        };
        located(self.offset, result)
    }

    /// TOML has no null: a value that is there is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlError> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, TomlError> {
        match &self.value {
            DeValue::String(text) => {
                located(self.offset, visitor.visit_enum((**text).into_deserializer()))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, TomlError> for TomlValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A table's entries. A setting's parser may refuse a value after reading it, and that mistake
/// must point at the value and not at its table.
struct Entries<'i> {
    rest: <DeTable<'i> as IntoIterator>::IntoIter,
    value: Option<TomlValue<'i>>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = TomlError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, TomlError> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value.into());
        let key = TomlValue { offset: key.span().start, value: DeValue::String(key.into_inner()) };
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, TomlError> {
        let value = self.value.take().expect("serde asks for a key before its value");
        located(value.offset, seed.deserialize(value))
    }
}
