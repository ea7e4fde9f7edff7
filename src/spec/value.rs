//! What an input is made of: exact numbers, characters and words.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::text;

pub const MOST_PLACES: u32 = 18;

/// `units` / 10^`places`, with no more places than it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// Aligned for `i128`, a value would be half as large again.
#[repr(Rust, packed(8))]
pub struct Number {
    pub units: i128,
    pub places: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
// With a whole word for the tag, a value is copied in aligned words, which is much quicker.
#[repr(u64)]
pub enum Value {
    Number(Number),
    /// Any text of one character, which keeps a long string cheap.
    Char(char),
    Text(Arc<str>),
}

impl Number {
    pub fn new(mut units: i128, mut places: u32) -> Self {
        while places > 0 && units % 10 == 0 {
            (units, places) = (units / 10, places - 1);
        }
        Self { units, places }
    }

    pub fn whole(units: i128) -> Self {
        Self { units, places: 0 }
    }

    /// Takes only the plain form, with no `+`, no leading zero and no `-0`. Also returns the number
    /// of places as it is written.
    pub fn parse(token: &[u8]) -> Option<(Self, u32)> {
        let unsigned = token.strip_prefix(b"-").unwrap_or(token);
        let is_negative = unsigned.len() < token.len();
        let (mut units, mut point) = (0_u128, None);
        if unsigned.len() > 38 {
            return None;
        }
        for (at, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => units = units * 10 + u128::from(byte - b'0'),
                b'.' if point.is_none() && at + 1 < unsigned.len() => point = Some(at),
                _ => return None,
            }
        }
        let whole_digits = point.unwrap_or(unsigned.len());
        let places = unsigned.len().saturating_sub(whole_digits + 1) as u32;
        let is_plain = whole_digits == 1 || (whole_digits > 1 && unsigned[0] != b'0');
        if !is_plain || (is_negative && units == 0) || places > MOST_PLACES {
            return None;
        }
        let units = if is_negative { -(units as i128) } else { units as i128 };
        Some((Self::new(units, places), places))
    }

    /// In units of 10^-`places`, rounded down.
    pub fn floor_in(self, places: u32) -> i128 {
        match places.cmp(&self.places) {
            Ordering::Equal => self.units,
            Ordering::Greater => self.units.saturating_mul(ten_to(places - self.places)),
            Ordering::Less => self.units.div_euclid(ten_to(self.places - places)),
        }
    }

    pub fn ceil_in(self, places: u32) -> i128 {
        self.negated().floor_in(places).saturating_neg()
    }

    pub fn negated(self) -> Self {
        Self { units: self.units.saturating_neg(), ..self }
    }

    /// Applies `operation` to both in the same units. `None` is an overflow.
    pub fn combine(self, other: Self, operation: fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let (left, right, places) = self.aligned(other)?;
        Some(Self::new(operation(left, right)?, places))
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let product = Self::new(self.units.checked_mul(other.units)?, self.places + other.places);
        (product.places <= 2 * MOST_PLACES).then_some(product)
    }

    /// Rounded down to as many places as either has.
    pub fn over(self, other: Self) -> Option<Self> {
        let (left, right, places) = self.aligned(other)?;
        Some(Self::new(left.checked_mul(ten_to(places))?.checked_div_euclid(right)?, places))
    }

    pub fn to_the(self, exponent: Self) -> Option<Self> {
        let exponent = u8::try_from(exponent.units).ok().filter(|_| exponent.places == 0)?;
        (0..exponent).try_fold(Self::whole(1), |power, _| power.times(self))
    }

    fn aligned(self, other: Self) -> Option<(i128, i128, u32)> {
        let places = self.places.max(other.places);
        let scaled = |number: Self| number.units.checked_mul(ten_to(places - number.places));
        Some((scaled(self)?, scaled(other)?, places))
    }

    /// With zeros at the end, if it has fewer than `least_places`.
    pub fn write(self, least_places: u32, out: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        let places = self.places.max(least_places) as usize;
        match i64::try_from(self.units) {
            Ok(small) if places == 0 => out.extend_from_slice(buffer.format(small).as_bytes()),
            _ => {
                let zeros = "0".repeat(places - self.places as usize);
                let width = self.places as usize + 1;
                let digits = format!("{:0width$}{zeros}", self.units.unsigned_abs());
                let (whole, fraction) = digits.split_at(digits.len() - places);
                let sign = if self.units < 0 { "-" } else { "" };
                let point = if places > 0 { "." } else { "" };
                out.extend([sign, whole, point, fraction].iter().flat_map(|part| part.bytes()));
            }
        }
    }
}

pub fn ten_to(power: u32) -> i128 {
    10_i128.saturating_pow(power)
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let places = self.places.max(other.places);
        self.floor_in(places).cmp(&other.floor_in(places))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = Vec::new();
        self.write(0, &mut digits);
        f.write_str(&String::from_utf8_lossy(&digits))
    }
}

impl Value {
    pub fn whole(units: i128) -> Self {
        Self::Number(Number::whole(units))
    }

    pub fn text(text: &str) -> Self {
        let mut characters = text.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Self::Char(only),
            _ => Self::Text(text.into()),
        }
    }

    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Char(_) | Self::Text(_) => None,
        }
    }

    /// A word stays as it is.
    pub fn moved(self, by: i128) -> Self {
        let sum = self.number().and_then(|it| it.combine(Number::whole(by), i128::checked_add));
        sum.map_or(self, Self::Number)
    }

    /// For a message.
    pub fn quoted(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            _ => quoted(&self.to_string()),
        }
    }
}

pub fn quoted(words: &str) -> String {
    format!("\"{}\"", text::printable(&text::clip(words, 40)))
}

impl Ord for Value {
    /// Numbers come before text.
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::Number(_), _) => Ordering::Less,
            (_, Self::Number(_)) => Ordering::Greater,
            (Self::Char(left), Self::Char(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            _ => self.to_string().cmp(&other.to_string()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Char(character) => character.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Which sorts of value something can be.
#[derive(Clone, Copy, Default)]
pub struct Sorts {
    pub numbers: bool,
    pub words: bool,
}

impl Sorts {
    pub const NUMBERS: Self = Self { numbers: true, words: false };
    pub const WORDS: Self = Self { numbers: false, words: true };

    pub fn overlap(self, other: Self) -> bool {
        (self.numbers && other.numbers) || (self.words && other.words)
    }
}
