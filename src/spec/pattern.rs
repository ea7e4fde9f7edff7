//! Words that are given by a regular expression.

use regex_lite::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::random::Random;

/// How many more times than it must a `*` or `+` is taken at most.
const MOST_EXTRA: u32 = 100;
/// From here on, nothing is repeated more often than it must be.
const LONG_WORD: usize = 1_000_000;

pub struct Pattern {
    regex: Regex,
    tree: Hir,
}

/// How to choose among the ways to go on.
struct Chooser<'a> {
    /// Without it, the first way is taken.
    random: Option<&'a mut Random>,
    size: u32,
    /// Only this many of the first characters of a class are used, which makes words alike.
    letters: u32,
}

impl Pattern {
    /// The error is the cause.
    pub fn new(source: &str) -> Result<Self, String> {
        let mut parser = ParserBuilder::new().unicode(!source.is_ascii()).utf8(false).build();
        let tree = parser.parse(source).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let regex = Regex::new(&format!("^(?:{source})$")).map_err(|error| error.to_string())?;
        Ok(Self { regex, tree })
    }

    pub fn matches(&self, word: &str) -> bool {
        self.regex.is_match(word)
    }

    pub fn can_hold(&self, character: char) -> bool {
        can_hold(&self.tree, character)
    }

    pub fn simplest(&self) -> String {
        Chooser { random: None, size: 0, letters: 1 }.word(&self.tree)
    }

    /// Nothing is repeated more than `size` times, unless it must be.
    pub fn draw(&self, size: u64, is_narrow: bool, random: &mut Random) -> String {
        let letters = if is_narrow { 2 } else { u32::MAX };
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        Chooser { random: Some(random), size, letters }.word(&self.tree)
    }
}

fn can_hold(tree: &Hir, character: char) -> bool {
    match tree.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).contains(character),
        HirKind::Class(class) => {
            printable(class).iter().any(|&(low, high)| (low..=high).contains(&character.into()))
        }
        other => other.subs().iter().any(|inner| can_hold(inner, character)),
    }
}

/// A class such as `.` has far more, which no input should get.
fn printable(class: &Class) -> Vec<(u32, u32)> {
    let ranges: Vec<(u32, u32)> = match class {
        Class::Unicode(class) => {
            class.iter().map(|it| (it.start().into(), it.end().into())).collect()
        }
        Class::Bytes(class) => {
            class.iter().map(|it| (it.start().into(), it.end().into())).collect()
        }
    };
    let is_negated = ranges.first().is_some_and(|&(low, _)| low == 0);
    let last = if is_negated || matches!(class, Class::Bytes(_)) { '~' } else { char::MAX };
    let ranges = ranges.into_iter().map(|(low, high)| (low.max(' '.into()), high.min(last.into())));
    ranges.filter(|(low, high)| low <= high).collect()
}

impl Chooser<'_> {
    fn word(mut self, tree: &Hir) -> String {
        let mut word = String::new();
        self.write(tree, &mut word);
        word
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.random.as_mut().map_or(0, |random| random.below(bound.max(1) as usize) as u32)
    }

    fn write(&mut self, tree: &Hir, word: &mut String) {
        match tree.kind() {
            HirKind::Literal(literal) => word.push_str(&String::from_utf8_lossy(&literal.0)),
            HirKind::Class(class) => {
                let ranges = printable(class);
                let count: u32 = ranges.iter().map(|(low, high)| high - low + 1).sum();
                let chosen = self.below(count.min(self.letters)) as usize;
                let code = ranges.into_iter().flat_map(|(low, high)| low..=high).nth(chosen);
                word.extend(code.and_then(char::from_u32));
            }
            HirKind::Repetition(repetition) => {
                let least = repetition.min;
                let most = repetition.max.unwrap_or(least + MOST_EXTRA).min(self.size.max(least));
                let times =
                    if self.below(3) == 1 { most } else { least + self.below(most - least + 1) };
                for time in 0..times {
                    if time < least || word.len() < LONG_WORD {
                        self.write(&repetition.sub, word);
                    }
                }
            }
            HirKind::Alternation(ways) => {
                let chosen = self.below(ways.len() as u32) as usize;
                self.write(&ways[chosen], word);
            }
            other => other.subs().iter().for_each(|inner| self.write(inner, word)),
        }
    }
}
