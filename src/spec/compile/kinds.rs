//! `one of`: finds what tells each kind of line from the others, so that a reader never guesses.

use super::Compiler;
use crate::spec::domain::{Domain, Set};
use crate::spec::fault::Checked;
use crate::spec::layout::{Form, Kind, Mark, Sign, Slot, Step};
use crate::spec::parse::syntax::{Head, Line};

const MOST_KINDS: usize = 100;
/// Of two larger sets, only plain ranges are seen to be apart.
const MOST_COMPARED: i128 = 1000;

/// How a line starts.
#[derive(Default)]
struct Outline {
    /// The fields up to its first list.
    tokens: Vec<Slot>,
    /// Set if it has no list.
    width: Option<usize>,
}

impl Compiler<'_> {
    pub(super) fn one_of(&mut self, line: &Line) -> Checked<Step> {
        let (mut kinds, mut outlines): (Vec<Kind>, Vec<Outline>) = (Vec::new(), Vec::new());
        for lines in line.body.chunk_by(|_, next| matches!(next.head, Head::Where(_))) {
            let span = lines[0].span;
            if !matches!(lines[0].head, Head::Items(_)) || kinds.len() == MOST_KINDS {
                let cause =
                    format!("`one of` holds up to {MOST_KINDS} lines of input, and nothing else");
                return Err(span.mistake(cause, "read the kind as a value, and choose with `if`"));
            }
            let (steps, mut outline, mut signs) =
                (self.branch(lines)?, Outline::default(), Vec::new());
            self.trace(&steps, &mut outline);
            for (earlier, its_outline) in kinds.iter_mut().zip(&outlines) {
                let [its_sign, sign] = self.tell_apart(its_outline, &outline).ok_or_else(|| {
                    let fix =
                        "start each kind with a word or a number of its own, as in `1, x in 1..9`";
                    span.mistake("this line cannot be told from one above it", fix)
                })?;
                earlier.signs.push(its_sign);
                signs.push(sign);
            }
            kinds.push(Kind { steps, signs });
            outlines.push(outline);
        }
        Ok(Step::OneOf { span: line.span, kinds })
    }

    /// False once the outline is complete.
    fn trace(&self, steps: &[Step], outline: &mut Outline) -> bool {
        steps.iter().all(|step| match step {
            Step::Attempt { steps, .. } => self.trace(steps, outline),
            Step::Field(slot) => {
                let form = self.layout.fields[*slot].form();
                outline.tokens.extend((form == Some(Form::Token)).then_some(slot));
                matches!(form, None | Some(Form::Token))
            }
            Step::Mark(Mark::EndLine, _) => {
                outline.width = Some(outline.tokens.len());
                false
            }
            other => matches!(other, Step::Where(_)),
        })
    }

    fn tell_apart(&self, one: &Outline, other: &Outline) -> Option<[Sign; 2]> {
        for (position, (&mine, &theirs)) in one.tokens.iter().zip(&other.tokens).enumerate() {
            if let (Some(my_set), Some(their_set)) = (self.fixed_set(mine), self.fixed_set(theirs))
                && self.are_apart(&my_set, &their_set)
            {
                let sign = |(slot, among)| Sign::Token { position, slot, among };
                return Some([(mine, my_set), (theirs, their_set)].map(sign));
            }
        }
        let widths = [one.width?, other.width?];
        (widths[0] != widths[1]).then(|| widths.map(Sign::Width))
    }

    /// Its values, if they are the same in every input.
    pub(super) fn fixed_set(&self, slot: Slot) -> Option<Set> {
        let field = &self.layout.fields[slot];
        self.fixed_values(field.domain()?, field.most_places())
    }

    pub(super) fn fixed_values(&self, domain: &Domain, places: u32) -> Option<Set> {
        let is_fixed = domain.slots().is_empty();
        is_fixed.then(|| domain.resolve(places, &self.ends[0], Set::default()).ok())?
    }

    pub(super) fn are_apart(&self, one: &Set, other: &Set) -> bool {
        let (small, large) = if one.count() < other.count() { (one, other) } else { (other, one) };
        let (state, (first, last)) = (&self.ends[0], small.keys());
        if small.count() <= MOST_COMPARED {
            return (first..=last).all(|key| !large.contains(&small.at(key, state), state));
        }
        let ends =
            |set: &Set| set.range().map(|(low, high)| (set.at(low, state), set.at(high, state)));
        ends(small).zip(ends(large)).is_some_and(|(one, other)| one.1 < other.0 || other.1 < one.0)
    }
}
