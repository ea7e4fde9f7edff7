//! A spec as it is written.

use crate::spec::expr::{Comparison, Operator};
use crate::spec::fault::Span;

pub struct Line {
    pub span: Span,
    pub head: Head,
    /// The lines that are indented below it.
    pub body: Vec<Line>,
}

pub enum Head {
    Items(Vec<Item>),
    Repeat { size: Size, until: Option<String> },
    OneOf,
    Function(Declaration),
    If(Term),
    Else,
    Where(Term),
    Let { name: Name, value: Term, rules: Vec<Rule> },
}

/// Such as `solution(nums: int[]) -> long`.
pub struct Declaration {
    pub name: Name,
    /// Each with its type.
    pub params: Vec<(Name, Name)>,
    /// A type, or the parameter that is changed in place.
    pub result: Name,
}

#[derive(Clone)]
pub struct Name {
    pub span: Span,
    pub text: String,
}

/// What stands between the commas of a line, with the rules that follow it.
pub struct Item {
    pub span: Span,
    pub shape: Shape,
    pub sizes: Vec<Size>,
    pub rules: Vec<Rule>,
}

pub enum Shape {
    Values(Values),
    Group(Vec<Item>),
}

pub struct Values {
    /// A fixed word has none.
    pub names: Vec<Name>,
    /// Such as `simple graph`.
    pub graph: Option<Vec<Name>>,
    pub choices: Option<Choices>,
}

/// `n`, `1..9` or `n in 1..9`, and then perhaps `as i`.
pub struct Size {
    pub span: Span,
    pub name: Option<Name>,
    pub low: Term,
    pub high: Option<Term>,
    pub index: Option<Name>,
}

pub struct Choices {
    pub span: Span,
    pub list: Vec<Choice>,
}

pub enum Choice {
    Range(Term, Term),
    One(Term),
    Alphabet(Vec<(char, char)>),
    Pattern(String),
}

pub struct Rule {
    pub span: Span,
    pub kind: RuleKind,
}

pub enum RuleKind {
    Distinct,
    Sorted,
    Descending,
    Permutation,
    Places(u32, u32),
    Count(Bound, Term, Choices),
    Total(Bound, Term),
    Where(Term),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Exactly,
    AtMost,
    AtLeast,
}

pub struct Term {
    pub span: Span,
    pub kind: TermKind,
}

pub enum TermKind {
    Number(String),
    Text(String),
    /// With its indices.
    Name(Name, Vec<Term>),
    Call(Name, Vec<Term>),
    Negated(Box<Term>),
    Arithmetic(Operator, Box<[Term; 2]>),
    /// Such as `1 <= l < r`.
    Chain(Box<Term>, Vec<(Comparison, Term)>),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
}
