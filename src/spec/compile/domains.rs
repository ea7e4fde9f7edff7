//! What follows `in`.

use std::sync::Arc;

use regex_lite::Regex;

use super::Compiler;
use crate::spec::domain::{Domain, Part};
use crate::spec::expr::Operator;
use crate::spec::fault::{Checked, Span, Stop};
use crate::spec::layout::GraphKind;
use crate::spec::parse::syntax::{Choice, Choices, Name, Term, TermKind};
use crate::spec::pattern::Pattern;
use crate::spec::value::Sorts;
use crate::text;

const GRAPH_WORDS: [&str; 4] = ["simple", "connected", "directed", "acyclic"];

impl Compiler<'_> {
    pub(super) fn domain(&mut self, Choices { span, list }: &Choices) -> Checked<Domain> {
        let mut domain =
            Domain { span: *span, parts: Vec::new(), sorts: Sorts::default(), is_steady: false };
        for choice in list {
            let (parts, Sorts { numbers, words }) = match choice {
                Choice::Range(low, high) => {
                    (vec![Part::Range(self.number(low)?, self.number(high)?)], Sorts::NUMBERS)
                }
                Choice::One(term) => {
                    let (part, sorts) = self.one(term)?;
                    (vec![part], sorts)
                }
                Choice::Alphabet(ranges) => (alphabet(*span, ranges)?, Sorts::WORDS),
                Choice::Pattern(_) if list.len() > 1 => {
                    let fix = "put the other choices inside it, as in /-|[a-z]+/";
                    return Err(span.mistake("a pattern must be the only choice", fix));
                }
                Choice::Pattern(source) => {
                    let pattern = Pattern::new(source).map_err(|cause| {
                        let fix =
                            "mend the regular expression; a long string is `s[1..10^5] in [a-z]`";
                        span.mistake(format!("the pattern cannot be used: {cause}"), fix)
                    })?;
                    (vec![Part::Pattern(Arc::new(pattern))], Sorts::WORDS)
                }
            };
            domain.parts.extend(parts);
            domain.sorts.numbers |= numbers;
            domain.sorts.words |= words;
        }
        Ok(domain)
    }

    fn one(&mut self, term: &Term) -> Checked<(Part, Sorts)> {
        let is_unknown = |term: &Term| matches!(&term.kind, TermKind::Name(name, _) if self.look_up(name).is_err());
        match &term.kind {
            TermKind::Arithmetic(Operator::Subtract, sides) if sides.iter().all(is_unknown) => {
                Err(term.span.mistake(
                    "these are no earlier values",
                    "write an alphabet in brackets, as [a-z]",
                ))
            }
            TermKind::Name(name, indices) if indices.is_empty() && !self.look_up(name)?.is_open => {
                let slot = self.look_up(name)?.slot;
                let field = &mut self.layout.fields[slot];
                (field.needs.values, field.needs.occurrences) = (true, true);
                Ok((Part::Member(slot), field.sorts()))
            }
            TermKind::Arithmetic(Operator::Subtract, sides)
                if matches!(sides[0].kind, TermKind::Number(_)) && self.is_constant(&sides[1]) =>
            {
                Err(term
                    .span
                    .mistake("this is a subtraction, and no range", "write a range as `1..9`"))
            }
            _ => {
                let value = self.expr(term)?;
                let sorts = self.sorts_of(&value);
                Ok((Part::One(value), sorts))
            }
        }
    }

    fn is_constant(&mut self, term: &Term) -> bool {
        self.expr(term).is_ok_and(|expr| expr.slots().is_empty())
    }

    pub(super) fn places_in(&self, choices: &Choices) -> u32 {
        let places = choices.list.iter().map(|choice| match choice {
            Choice::Range(low, high) => self.places_of(low).max(self.places_of(high)),
            Choice::One(term) => self.places_of(term),
            Choice::Alphabet(_) | Choice::Pattern(_) => 0,
        });
        places.max().unwrap_or(0)
    }

    /// Refuses a domain that is empty whatever the input.
    pub(super) fn require_values(&self, domain: &Domain, places: u32) -> Checked<()> {
        if !domain.slots().is_empty() {
            return Ok(());
        }
        match domain.resolve(places, &self.ends[0], Default::default()) {
            Ok(set) if set.count() == 0 => {
                Err(domain.span.mistake("this range is empty", "put the lower end first"))
            }
            Err(Stop::Unmet(unmet)) => {
                Err(unmet.span.mistake(unmet.why, "write a pattern, such as /[1-9][0-9]{0,99}/"))
            }
            _ => Ok(()),
        }
    }
}

fn alphabet(span: Span, ranges: &[(char, char)]) -> Checked<Vec<Part>> {
    let written = ranges
        .iter()
        .flat_map(|&(low, high)| if low == high { vec![low] } else { vec![low, '-', high] });
    let like_a_range =
        Regex::new(r"^-?[\d^]+\s*(,|\.\.)\s*-?[\w^*]+$").expect("the pattern is tested");
    if like_a_range.is_match(&String::from_iter(written)) {
        let fix = "write a range of numbers without brackets, as `1..100`, and choices as `1 | 5`";
        return Err(span.mistake("brackets hold an alphabet of characters", fix));
    }
    for (index, &(low, high)) in ranges.iter().enumerate() {
        let cause = if low > high {
            format!("`{low}-{high}` is no range of characters")
        } else if low.is_control()
            || (low < '\u{80}') != (high < '\u{80}')
            || (low..=high).contains(&'\u{d7ff}')
        {
            "an alphabet cannot hold control characters".to_owned()
        } else if ranges[..index].iter().any(|&(first, last)| low <= last && first <= high) {
            format!("`{low}` is in this alphabet twice")
        } else {
            continue;
        };
        let fix = "list each character once, with nothing between them, and put `-` last: [a-z+*-]; numbers are `1..100`";
        return Err(span.mistake(text::printable(&cause), fix));
    }
    Ok(ranges.iter().map(|&(low, high)| Part::Characters(low, high)).collect())
}

/// From words such as `simple connected graph`.
pub fn graph_kind(words: &[Name]) -> Checked<GraphKind> {
    let has = |word: &str| words.iter().any(|name| name.text == word);
    let adjectives = &words[..words.len() - 1];
    if let Some(odd) =
        adjectives.iter().find(|it| !GRAPH_WORDS.contains(&&*it.text) && it.text != "undirected")
    {
        let fix = text::did_you_mean(&odd.text, GRAPH_WORDS).unwrap_or_else(|| {
            format!(
                "a graph can be {}; a weight is one more value on the line",
                GRAPH_WORDS.join(", ")
            )
        });
        return Err(odd.span.mistake(format!("there is no `{}` graph", odd.text), fix));
    }
    let is_tree = has("tree");
    Ok(GraphKind {
        is_simple: is_tree || has("simple"),
        is_connected: is_tree || has("connected"),
        is_acyclic: is_tree || has("acyclic"),
        is_directed: has("directed"),
        is_tree,
    })
}
