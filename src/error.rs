//! The judge's own failures. A submission's failure is a verdict, and never an `Error`.

use std::fmt::{self, Display};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where something is wrong, what it is, and how to fix it:
///
/// ```text
/// problems/sum/problem.toml:6: `time = 1000` has no unit
///   help: write "1s" or "1000ms"
/// ```
///
/// It can be cloned, because one broken problem or toolchain is the error of many submissions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Error {
    /// The file, with the line if it is known.
    pub place: Option<String>,
    pub cause: String,
    pub help: Vec<String>,
    /// What state the failure has left things in.
    note: Option<&'static str>,
    kind: Kind,
}

/// The errors that some caller does not just pass on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Other,
    Cancelled,
    /// A checker gave no verdict, and the machine is not to blame.
    Malfunction,
}

/// Work that was abandoned on request.
#[derive(Debug)]
pub struct Cancelled;

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), ..Self::default() }
    }

    /// Sets the place, unless a nearer one is known already.
    pub fn at(mut self, place: impl Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    pub fn help(mut self, fix: impl Display) -> Self {
        self.help.push(fix.to_string());
        self
    }

    pub fn note(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }

    /// Completes a cause that has no subject, such as "has no unit".
    pub fn about(self, subject: impl Display) -> Self {
        Self { cause: format!("{subject} {}", self.cause), ..self }
    }

    /// Says first what could not be done because of this error.
    pub fn context(self, failure: impl Display) -> Self {
        let cause = match &self.place {
            Some(place) => format!("{failure}: {place}: {}", self.cause),
            None => format!("{failure}: {}", self.cause),
        };
        Self { place: None, cause, ..self }
    }

    /// Adds what a program printed, on the lines below the cause. A hidden case shows only the
    /// first line, so text from a program must come in this way.
    pub fn quoting(mut self, printed: &str) -> Self {
        if !printed.trim_end().is_empty() {
            self.cause = format!("{}\n{}", self.cause, printed.trim_end());
        }
        self
    }

    /// Without what `quoting` added.
    pub fn without_quotes(self) -> Self {
        Self { cause: self.cause.lines().take(1).collect(), ..self }
    }

    pub fn is_cancelled(&self) -> bool {
        self.kind == Kind::Cancelled
    }

    pub fn malfunction(cause: impl Display) -> Self {
        Self { kind: Kind::Malfunction, ..Self::new(cause) }
    }

    pub fn is_malfunction(&self) -> bool {
        self.kind == Kind::Malfunction
    }

    pub fn without_place(self) -> Self {
        Self { place: None, ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        for fix in &self.help {
            write!(f, "\n  help: {fix}")?;
        }
        match self.note {
            Some(note) => write!(f, "\n  note: {note}"),
            None => Ok(()),
        }
    }
}

/// Lets `?` take the errors of libraries. It is why `Error` cannot implement the standard trait.
impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self { kind: Kind::Cancelled, ..Self::new("interrupted") }
    }
}

/// `Error::context`, on a result.
pub trait Context<T> {
    fn context(self, failure: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn context(self, failure: impl Display) -> Result<T> {
        self.map_err(|error| error.into().context(failure))
    }
}
