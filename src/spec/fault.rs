//! Places in a spec, the mistakes found there, and the reasons why a walk through it stops.

use std::fmt::Display;

use crate::error::{Cancelled, Error};

/// Bytes of the spec's text, on one line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn mistake(self, cause: impl Display, fix: impl Display) -> Mistake {
        Mistake { span: self, cause: cause.to_string(), fix: fix.to_string() }
    }

    #[cold]
    pub fn unmet(self, why: impl Display) -> Stop {
        Stop::Unmet(Box::new(Unmet { span: self, why: why.to_string() }))
    }
}

/// The spec itself is wrong.
#[derive(Debug)]
pub struct Mistake {
    pub span: Span,
    pub cause: String,
    pub fix: String,
}

pub type Checked<T> = Result<T, Mistake>;

/// An input breaks the constraint at `span`.
#[derive(Clone, Debug)]
pub struct Unmet {
    pub span: Span,
    pub why: String,
}

#[derive(Debug)]
pub enum Stop {
    Unmet(Box<Unmet>),
    /// An input that is being made has outgrown the limit, at this part of the spec.
    TooLarge(Span),
    /// Too many tries were rejected.
    GaveUp,
    Cancelled,
}

impl From<Cancelled> for Stop {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub type Walked<T> = Result<T, Stop>;

/// A spec's text, which turns spans into words.
pub struct Listing {
    /// As it is shown.
    pub path: String,
    pub text: String,
}

impl Listing {
    /// Both count from 1.
    fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..span.start];
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, in_line.chars().count() + 1)
    }

    /// Such as "input.spec:2: a[n] in 1..9".
    pub fn cite(&self, span: Span) -> String {
        let constraint = crate::text::clip(&self.text[span.start..span.end], 100);
        format!("{}:{}: {constraint}", self.path, self.line_and_column(span).0)
    }

    pub fn error(&self, Mistake { span, cause, fix }: Mistake) -> Error {
        let (line, column) = self.line_and_column(span);
        let whole = self.text.lines().nth(line - 1).unwrap_or_default().replace('\t', " ");
        let skipped = column.saturating_sub(60);
        let shown: String = whole.chars().skip(skipped).take(100).collect();
        let before: String = shown.chars().take(column - 1 - skipped).collect();
        let marked = crate::text::width(&self.text[span.start..span.end]).clamp(1, 40);
        let marks = " ".repeat(crate::text::width(&before)) + &"^".repeat(marked);
        Error::new(cause)
            .quoting(&format!("  | {shown}\n  | {marks}"))
            .at(format!("{}:{line}:{column}", self.path))
            .help(fix)
    }
}
