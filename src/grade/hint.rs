//! The well-known causes of a failure, and those that two outputs alone give away.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::text::{self, tokens};

#[derive(Clone, PartialEq)]
pub enum Hint {
    NoOutput,
    Whitespace,
    LetterCase,
    UnicodeForm,
    Encoding,
    Rounding,
    DebugPrints,
    WrongType,
    Order,
    InnerOrder,
    /// With the function's signature.
    MustReturn(String),
    /// With the signature of the function that it lacks.
    RanAsWholeProgram(String),
    /// With its name, if the source tells that.
    ReadsLocalFile(Option<String>),
    WritesLocalFile(Option<String>),
    /// With the name that the input has.
    ReadsOtherFile(String),
    MissingDataFile,
    MissingModule,
    MissingPackage,
    SeveralMains,
    RecursionLimit,
    DeepRecursion,
    FullStack,
    SmallStack,
    ThreadCrashed,
    VoidMain,
    Sleeping,
    NotFlushing,
    NotReading,
    NotEnding,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoOutput => "it printed no output at all; is the answer printed, and flushed?",
            Self::Whitespace => "only whitespace differs",
            Self::LetterCase => "only letter case differs",
            Self::UnicodeForm => "only the Unicode form differs: one side has its letters decomposed, as macOS does",
            Self::Encoding => "only the encoding differs; save the expected output as UTF-8",
            Self::Rounding => "the numbers differ only by rounding; check how many digits are printed",
            Self::DebugPrints => "the right answer is there among other output; remove debug prints, or send them to standard error",
            Self::WrongType => "the answer must be one JSON value of the declared type",
            Self::Order => "only the order differs; if any is right, a problem.toml says so with any_order = true under [compare]",
            Self::InnerOrder => "only the order inside the items differs; if any is right, a problem.toml says so with any_order = \"nested\" under [compare]",
            Self::MustReturn(signature) => {
                return write!(f, "`{signature}` must return a value of the declared type; what it prints is not judged");
            }
            Self::RanAsWholeProgram(signature) => {
                return write!(f, "it does not define `{signature}`, so it was run as a whole program");
            }
            Self::ReadsLocalFile(name) => {
                let name = text::shell_word(name.as_deref().unwrap_or("NAME"));
                return write!(f, "it opens a local input file, which most judges do not have; read standard input instead, or pass --input-file {name}");
            }
            Self::WritesLocalFile(name) => {
                let name = text::shell_word(name.as_deref().unwrap_or("NAME"));
                return write!(f, "it writes to a local file, which most judges do not read; print to standard output instead, or pass --output-file {name}");
            }
            Self::ReadsOtherFile(name) => {
                return write!(f, "it opens a file that is not there; the input is in {name}");
            }
            Self::MissingDataFile => "data files are not copied with a program; put the data in its source",
            Self::MissingModule => "install the module; or if it is yours, keep it beside the main file, and give it no program of its own",
            Self::MissingPackage => "node_modules is not copied with a program; under [languages.javascript] in judge.toml, write readable = [\"DIR\"] and env.NODE_PATH = \"DIR\", with that folder's full path",
            Self::SeveralMains => "it needs just one `main` function; remove or rename the others",
            Self::RecursionLimit => "the recursion was too deep; check its base case, or raise sys.setrecursionlimit",
            Self::DeepRecursion => "the recursion was too deep; check its base case",
            Self::FullStack => "the recursion was too deep; check its base case, or look for a huge local array",
            Self::SmallStack => "the recursion was too deep; check its base case, but this system gives it a smaller stack than a judge would",
            Self::ThreadCrashed => "one of its threads crashed, though the program then ended well; see its standard error",
            Self::VoidMain => "`void main` leaves the exit code to chance; write `int main`, and return 0",
            Self::Sleeping => "it used almost no CPU time, so it was sleeping or waiting",
            Self::NotFlushing => "it was waiting for input; flush the output after each line, and end it with a line break",
            Self::NotReading => "it did not read what the interactor sent; read each reply as it comes",
            Self::NotEnding => "the interactor had finished; end the program after the last answer",
        })
    }
}

/// For a wrong output that is short enough to have been kept whole.
pub fn for_output(expected: &[u8], got: &[u8]) -> Option<Hint> {
    let wanted: Vec<_> = tokens(expected).collect();
    let printed: Vec<_> = tokens(got).collect();
    let all_pairs = |test: fn(&[u8], &[u8]) -> bool| {
        wanted.len() == printed.len() && wanted.iter().zip(&printed).all(|(a, b)| test(a, b))
    };
    if printed.is_empty() && !wanted.is_empty() {
        Some(Hint::NoOutput)
    } else if wanted == printed {
        Some(Hint::Whitespace)
    } else if all_pairs(<[u8]>::eq_ignore_ascii_case) {
        Some(Hint::LetterCase)
    } else if all_pairs(is_same_when_composed) {
        Some(Hint::UnicodeForm)
    } else if all_pairs(is_rounded) {
        Some(Hint::Rounding)
    } else if !wanted.is_empty()
        && (printed.ends_with(&wanted) || has_lines_in_order(expected, got))
    {
        Some(Hint::DebugPrints)
    } else if is_same_when_decoded(expected, got) {
        Some(Hint::Encoding)
    } else {
        None
    }
}

fn has_lines_in_order(expected: &[u8], got: &[u8]) -> bool {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
    }
    let mut rest_of_got = lines(got);
    lines(expected).all(|wanted| rest_of_got.any(|line| line == wanted))
}

/// UTF-16 with no byte order mark is not decoded, and reads as the text with zeros in between.
fn is_same_when_decoded(expected: &[u8], got: &[u8]) -> bool {
    tokens(text::decode(expected).replace('\0', "").as_bytes()).eq(tokens(got))
}

fn is_same_when_composed(expected: &[u8], got: &[u8]) -> bool {
    match (str::from_utf8(expected), str::from_utf8(got)) {
        (Ok(expected), Ok(got)) => expected.nfc().eq(got.nfc()),
        _ => false,
    }
}

/// Whether two tokens agree to within one unit in the last place of the shorter decimal.
fn is_rounded(expected: &[u8], got: &[u8]) -> bool {
    if expected == got {
        return true;
    }
    let (Some((a, a_places)), Some((b, b_places))) = (decimal(expected), decimal(got)) else {
        return false;
    };
    let Some(places) = a_places.into_iter().chain(b_places).min() else { return false };
    let units = if a_places == b_places { 1.001 } else { 1.0 };
    (a - b).abs() < (units * 10f64.powi(-places)).max(1e-6 * a.abs())
}

/// A number, and how many digits follow its point if it has one.
fn decimal(token: &[u8]) -> Option<(f64, Option<i32>)> {
    let text = str::from_utf8(token).ok()?;
    let places = text.split_once('.').map(|(_, digits)| digits.len() as i32);
    Some((text.parse().ok()?, places))
}
