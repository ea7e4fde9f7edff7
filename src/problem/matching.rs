//! Finds the problem that a path names.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::numbers;
use super::people::{self, Meaning};
use super::words::{key, names_in, words};
use crate::text::is_number;

#[derive(Debug, PartialEq)]
pub enum Named {
    None,
    One(usize),
    Several(Vec<usize>),
}

impl Named {
    pub fn indices(self) -> Vec<usize> {
        match self {
            Self::None => Vec::new(),
            Self::One(index) => vec![index],
            Self::Several(indices) => indices,
        }
    }
}

/// Whether a word counts that could be a problem's name or a part of a person's.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Counts,
    DoesNotCount,
}

/// What a problem answers to.
pub struct Label {
    pub problem: usize,
    pub kind: LabelKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LabelKind {
    Name,
    /// A name or an alias. Another site has other problems under the same numbers.
    Number,
    /// Any other alias. It can be part of another problem's title, so it must be a whole component.
    Title,
}

/// Whether a label may match in the path at hand.
pub type Admits<'a> = &'a dyn Fn(&Label) -> bool;

pub struct Index(HashMap<String, Vec<Label>>);

impl Index {
    /// Takes each problem's name and aliases.
    pub fn new<'a>(problems: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        for (problem, (name, aliases)) in problems.enumerate() {
            let aliases = aliases.iter().map(|alias| (alias.as_str(), LabelKind::Title));
            for (text, kind) in [(name, LabelKind::Name)].into_iter().chain(aliases) {
                let text = key(&words(text));
                let kind = if is_number(&text) { LabelKind::Number } else { kind };
                labels.entry(text).or_default().push(Label { problem, kind });
            }
        }
        labels.remove("");
        Self(labels)
    }

    pub fn exactly(&self, name: &str) -> Named {
        named(self.0.get(&key(&words(name))).into_iter().flatten().map(|label| label.problem))
    }

    /// The component nearest to the file decides.
    pub fn named_in(&self, path: &Path, doubt: Doubt, admits: Admits) -> Named {
        let names = names_in(path);
        let mut named = names.iter().enumerate().rev().map(|(depth, name)| {
            let is_person = depth == 1 && names[0] == "submissions" && names.len() > 2;
            let is_year = numbers::is_year_above_number(&names[depth..]);
            let admits =
                |label: &Label| admits(label) && !(is_year && label.kind == LabelKind::Number);
            self.in_component(name, is_person, doubt, &admits)
        });
        named.find(|named| *named != Named::None).unwrap_or(Named::None)
    }

    /// `is_person` is for a top-level folder of submissions/.
    fn in_component(
        &self,
        component: &str,
        is_person: bool,
        doubt: Doubt,
        admits: Admits,
    ) -> Named {
        let words = words(component);
        let mut hits = Vec::new();
        for start in 0..words.len() {
            for end in start + 1..=words.len() {
                let key = key(&words[start..end]);
                for label in self.0.get(&key).into_iter().flatten() {
                    let is_whole = end - start == words.len();
                    if (is_whole || label.kind != LabelKind::Title) && admits(label) {
                        hits.push(Hit {
                            words: start..end,
                            length: key.chars().count(),
                            problem: label.problem,
                        });
                    }
                }
            }
        }
        // As in `A. Watermelon`, which could otherwise be a person.
        let has_title = |hit: &Hit| {
            let mut labels = self.0.get(&key(&words[hit.words.end..])).into_iter().flatten();
            labels.any(|label| label.problem == hit.problem)
        };
        hits.retain(|hit| match people::meaning(&words, hit.words.clone(), is_person) {
            _ if has_title(hit) => true,
            Meaning::Problem => true,
            Meaning::Either => doubt == Doubt::Counts,
            Meaning::Person => false,
        });
        let winners = hits.iter().filter(|hit| !hits.iter().any(|other| other.beats(hit)));
        named(winners.map(|hit| hit.problem))
    }
}

/// A run of words that is a problem's name or alias.
struct Hit {
    words: Range<usize>,
    /// In characters.
    length: usize,
    problem: usize,
}

impl Hit {
    /// Of two names that overlap, the longer wins.
    fn beats(&self, other: &Self) -> bool {
        self.length > other.length
            && self.words.start < other.words.end
            && other.words.start < self.words.end
    }
}

fn named(problems: impl Iterator<Item = usize>) -> Named {
    let mut problems: Vec<_> = problems.collect();
    problems.sort_unstable();
    problems.dedup();
    match problems[..] {
        [] => Named::None,
        [one] => Named::One(one),
        _ => Named::Several(problems),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    fn named_in(path: &str) -> Named {
        let (shark, cameras) = (
            ["19236".to_owned(), "청소년 상어".to_owned()],
            ["15683".to_owned(), "감시".to_owned()],
        );
        let c = ["Watermelon".to_owned()];
        let problems =
            [("teen-shark", &shark[..]), ("surveillance", &cameras), ("shark", &[]), ("c", &c)];
        Index::new(problems.into_iter()).named_in(Path::new(path), Doubt::Counts, &|_| true)
    }

    #[test]
    fn names_numbers_and_titles_match_as_people_write_them() {
        let decomposed: String = "청소년 상어.py".nfd().collect();
        for path in [
            "TeenShark.java",
            "teen_shark_v2.py",
            "TEENSHARK.c",
            "BOJ_19236.cpp",
            "boj19236/Main.java",
            "청소년상어.py",
            "BOJ#19236/src/Main.java",
            "백준/Gold/19236.\u{2005}청소년\u{2005}상어/a.java",
            "surveillance/BOJTeenShark.py",
            "p019236.rs",
            "sol.19236",
            &decomposed,
        ] {
            assert_eq!(named_in(path), Named::One(0), "{path}");
        }
        assert_eq!(named_in("week3/Main_15683_감시.java"), Named::One(1));
        assert_eq!(named_in("big-shark.py"), Named::One(2));
    }

    #[test]
    fn parts_of_words_numbers_and_titles_do_not_match() {
        for path in [
            "119236.cpp",
            "192-36.cpp",
            "감시 피하기.py",
            "18428. 감시 피하기/x.py",
            "sharks.py",
            "main.c",
        ] {
            assert_eq!(named_in(path), Named::None, "{path}");
        }
    }

    #[test]
    fn a_persons_name_is_no_problems_name() {
        for person in [
            "John C. Smith",
            "john-c-smith",
            "C. Smith",
            "Ann Shark",
            "Team C",
            "student-19236",
            "Ann Lee_19236_assignsubmission_file",
        ] {
            assert_eq!(named_in(&format!("submissions/{person}/main.py")), Named::None, "{person}");
        }
        assert_eq!(named_in("class/teen-shark/John C. Smith.py"), Named::One(0));
        for folder in ["BOJ#19236", "19236. 청소년 상어", "Kim TeenShark", "Kim_19236"] {
            assert_eq!(
                named_in(&format!("submissions/{folder}/main.py")),
                Named::One(0),
                "{folder}"
            );
        }
        for path in [
            "submissions/c/a.py",
            "submissions/Problem C/a.py",
            "submissions/ann-c/a.py",
            "submissions/C. Watermelon/a.py",
            "x/C. Two Buttons.py",
        ] {
            assert_eq!(named_in(path), Named::One(3), "{path}");
        }
    }

    #[test]
    fn a_component_that_fits_two_problems_names_both() {
        assert_eq!(named_in("19236_15683.py"), Named::Several(vec![0, 1]));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn case_separators_and_neighbours_change_nothing(
            path in "([x-z]{1,4}/){0,3}([x-z]{1,3}[-_ .])?(teen|Teen|TEEN)[-_ .\u{2005}]?(shark|Shark|SHARK)([-_ ][x-z]{1,3})?(/x)?\\.py",
        ) {
            prop_assert_eq!(named_in(&path), Named::One(0));
        }

        #[test]
        fn a_longer_number_is_another_problem(path in "\\PC{0,6}([1-9]19236|19236[0-9])\\.py") {
            prop_assert_ne!(named_in(&path), Named::One(0));
        }
    }
}
