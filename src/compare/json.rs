//! Reads the JSON values of a function problem as a stream, and holds them to their types.

use std::io::{self, BufReader, Read, Write};

use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use crate::model::{Base, Shape, Type};

pub type Reader<'r> = JsonStreamReader<BufReader<&'r mut dyn Read>>;

pub enum Flaw {
    /// With the line, from 1. It quotes nothing, as the text may be a hidden case's.
    NotJson {
        line: u64,
    },
    WrongType,
    Io(io::Error),
}

impl From<ReaderError> for Flaw {
    fn from(error: ReaderError) -> Self {
        match error {
            ReaderError::SyntaxError(error) => {
                Self::NotJson { line: error.location.line_pos.map_or(0, |at| at.line) + 1 }
            }
            ReaderError::IoError { error, location }
                if error.kind() == io::ErrorKind::InvalidData =>
            {
                Self::NotJson { line: location.line_pos.map_or(0, |at| at.line) + 1 }
            }
            ReaderError::IoError { error, .. } => Self::Io(error),
            _ => Self::WrongType,
        }
    }
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// For a text of any number of values.
pub fn reader(text: &mut dyn Read) -> Reader<'_> {
    let settings = ReaderSettings {
        allow_multiple_top_level: true,
        track_path: false,
        restrict_number_values: false,
        ..ReaderSettings::default()
    };
    JsonStreamReader::new_custom(BufReader::new(text), settings)
}

/// Fails unless `text` is one value of that shape.
pub fn check(shape: &Shape, text: &mut dyn Read) -> Result<(), Flaw> {
    let mut reader = reader(text);
    match shape {
        Shape::Value(kind) => copy_compact(*kind, &mut reader, &mut io::sink())?,
        Shape::Results(kinds) => {
            reader.begin_array()?;
            kinds.iter().try_for_each(|&kind| copy_compact(kind, &mut reader, &mut io::sink()))?;
            reader.end_array()?;
        }
    }
    Ok(reader.consume_trailing_whitespace()?)
}

/// How many values `text` holds, of whatever types.
pub fn count(text: &mut dyn Read) -> Result<usize, Flaw> {
    // A reader takes no text that lacks a value, so it is given one more.
    let mut text = (&b"0 "[..]).chain(text);
    let mut reader = reader(&mut text);
    reader.skip_value()?;
    let mut values = 0;
    while reader.has_next()? {
        reader.skip_value()?;
        values += 1;
    }
    Ok(values)
}

/// Copies the next value, which must be of type `kind`, in the one form that drivers read.
pub fn copy_compact(kind: Type, from: &mut Reader, to: &mut impl Write) -> Result<(), Flaw> {
    if let Some(element) = kind.element() {
        from.begin_array()?;
        let mut separator = &b""[..];
        to.write_all(b"[")?;
        while from.has_next()? {
            to.write_all(std::mem::replace(&mut separator, b","))?;
            copy_compact(element, from, to)?;
        }
        from.end_array()?;
        return Ok(to.write_all(b"]")?);
    }
    match kind.base {
        Base::Int | Base::Long => {
            write!(to, "{}", integer(kind.base, from.next_number_as_str()?)?)?
        }
        // Always with a point or an exponent, since dynamic languages take `1` for an integer.
        Base::Double => {
            let number = double(from.next_number_as_str()?)?;
            serde_json::to_writer(to, &number).map_err(io::Error::from)?;
        }
        Base::Bool => write!(to, "{}", from.next_bool()?)?,
        Base::String => copy_string(from, to)?,
        // A `char` is one byte in C++ and Go.
        Base::Char => match from.next_str()? {
            text if text.len() == 1 => serde_json::to_writer(to, text).map_err(io::Error::from)?,
            _ => return Err(Flaw::WrongType),
        },
        Base::List => copy_compact(INTEGERS, from, to)?,
        Base::Tree => copy_tree(from, to)?,
        Base::Void => {
            from.next_null()?;
            to.write_all(b"null")?;
        }
    }
    Ok(())
}

/// How a linked list is written.
pub const INTEGERS: Type = Type { base: Base::Int, depth: 1 };

/// Leaves out the nulls at the end, and refuses a node that has no parent.
fn copy_tree(from: &mut Reader, to: &mut impl Write) -> Result<(), Flaw> {
    let (mut free_places, mut nulls, mut separator) = (1_u64, 0, "");
    from.begin_array()?;
    to.write_all(b"[")?;
    while from.has_next()? {
        if take_null(from)? {
            free_places = free_places.saturating_sub(1);
            nulls += 1;
            continue;
        }
        if free_places == 0 {
            return Err(Flaw::WrongType);
        }
        free_places += 1;
        (0..std::mem::take(&mut nulls)).try_for_each(|_| to.write_all(b",null"))?;
        let value = integer(Base::Int, from.next_number_as_str()?)?;
        write!(to, "{}{value}", std::mem::replace(&mut separator, ","))?;
    }
    from.end_array()?;
    Ok(to.write_all(b"]")?)
}

/// Whether the next value is `null`, which is then read.
pub fn take_null(from: &mut Reader) -> Result<bool, Flaw> {
    let is_null = from.peek()? == ValueType::Null;
    if is_null {
        from.next_null()?;
    }
    Ok(is_null)
}

pub fn integer(base: Base, text: &str) -> Result<i64, Flaw> {
    let fits = |number: &i64| base == Base::Long || i32::try_from(*number).is_ok();
    text.parse().ok().filter(fits).ok_or(Flaw::WrongType)
}

pub fn double(text: &str) -> Result<f64, Flaw> {
    super::number::parse(text.as_bytes()).ok_or(Flaw::WrongType)
}

/// Fills `buffer` from a string's content, as far as that goes. Returns the part that it filled.
pub fn read_piece<'b>(string: &mut impl Read, buffer: &'b mut [u8]) -> Result<&'b [u8], Flaw> {
    let mut filled = 0;
    while filled < buffer.len() {
        match string.read(&mut buffer[filled..]).map_err(inside_string)? {
            0 => break,
            length => filled += length,
        }
    }
    Ok(&buffer[..filled])
}

/// A string's reader hands on a flaw in the text as a failure to read, and not as the system's.
fn inside_string(error: io::Error) -> Flaw {
    if error.raw_os_error().is_some() { Flaw::Io(error) } else { Flaw::WrongType }
}

pub const PIECE: usize = 256;

fn copy_string(from: &mut Reader, to: &mut impl Write) -> Result<(), Flaw> {
    let (mut string, mut buffer) = (from.next_string_reader()?, [0; PIECE]);
    to.write_all(b"\"")?;
    loop {
        let piece = read_piece(&mut string, &mut buffer)?;
        for &byte in piece {
            match byte {
                b'"' | b'\\' => to.write_all(&[b'\\', byte])?,
                b'\x08' => to.write_all(b"\\b")?,
                b'\x0c' => to.write_all(b"\\f")?,
                b'\n' => to.write_all(b"\\n")?,
                b'\r' => to.write_all(b"\\r")?,
                b'\t' => to.write_all(b"\\t")?,
                ..b' ' => write!(to, "\\u{byte:04x}")?,
                _ => to.write_all(&[byte])?,
            }
        }
        if piece.len() < PIECE {
            return Ok(to.write_all(b"\"")?);
        }
    }
}

/// The length of the array that comes next, or with `by_row` those of its rows, as JSON.
pub fn copy_lengths(by_row: bool, from: &mut Reader, to: &mut impl Write) -> Result<(), Flaw> {
    let mut length = 0;
    from.begin_array()?;
    if by_row {
        to.write_all(b"[")?;
    }
    while from.has_next()? {
        if by_row {
            to.write_all(if length > 0 { b"," } else { b"" })?;
            copy_lengths(false, from, to)?;
        } else {
            from.skip_value()?;
        }
        length += 1;
    }
    from.end_array()?;
    Ok(if by_row { to.write_all(b"]") } else { write!(to, "{length}") }?)
}
