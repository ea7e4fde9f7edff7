//! Finds the problem that a path names.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::people::{self, Meaning};

#[derive(Debug, PartialEq)]
pub enum Named {
    None,
    One(usize),
    Several(Vec<usize>),
}

/// Whether a word counts that could be a problem's name or a part of a person's.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Counts,
    DoesNotCount,
}

struct Label {
    problem: usize,
    /// A title can be part of another problem's title, so it must be a whole component.
    whole_only: bool,
}

pub struct Index(HashMap<String, Vec<Label>>);

impl Index {
    /// Takes each problem's name and aliases.
    pub fn new<'a>(problems: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        for (problem, (name, aliases)) in problems.enumerate() {
            labels.entry(key(&words(name))).or_default().push(Label { problem, whole_only: false });
            for alias in aliases.iter().map(|alias| key(&words(alias))) {
                let whole_only = !alias.bytes().all(|byte| byte.is_ascii_digit());
                labels.entry(alias).or_default().push(Label { problem, whole_only });
            }
        }
        labels.remove("");
        Self(labels)
    }

    pub fn exactly(&self, name: &str) -> Named {
        named(self.0.get(&key(&words(name))).into_iter().flatten().map(|label| label.problem))
    }

    /// The component nearest to the file decides.
    pub fn named_in(&self, path: &Path, doubt: Doubt) -> Named {
        let is_extension =
            |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.len() <= 5;
        let has_extension =
            path.extension().and_then(|word| word.to_str()).is_some_and(is_extension);
        let path = if has_extension { path.with_extension("") } else { path.to_owned() };
        let components: Vec<_> = path.iter().collect();
        let mut named = components.iter().enumerate().rev().map(|(depth, component)| {
            let is_person = depth == 1 && components[0] == "submissions" && components.len() > 2;
            self.in_component(&crate::text::decode(component.as_encoded_bytes()), is_person, doubt)
        });
        named.find(|named| *named != Named::None).unwrap_or(Named::None)
    }

    /// `is_person` is for a top-level folder of submissions/.
    fn in_component(&self, component: &str, is_person: bool, doubt: Doubt) -> Named {
        let words = words(component);
        let mut hits = Vec::new();
        for start in 0..words.len() {
            for end in start + 1..=words.len() {
                let key = key(&words[start..end]);
                for label in self.0.get(&key).into_iter().flatten() {
                    if !label.whole_only || end - start == words.len() {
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

#[derive(Clone, Copy, PartialEq)]
enum CharKind {
    Separator,
    Digit,
    Upper,
    Lower,
    /// Letters without case, such as Hangul.
    Caseless,
}

/// Words end at separators, between letters and digits, between scripts, and at humps.
fn words(text: &str) -> Vec<String> {
    let class = |c: &char| match c {
        _ if c.is_numeric() => CharKind::Digit,
        _ if c.is_uppercase() => CharKind::Upper,
        _ if c.is_lowercase() => CharKind::Lower,
        _ if c.is_alphabetic() => CharKind::Caseless,
        _ => CharKind::Separator,
    };
    let characters: Vec<char> = text.nfkc().collect();
    let classes: Vec<CharKind> = characters.iter().map(class).collect();
    let mut words: Vec<String> = Vec::new();
    for (index, character) in
        characters.iter().enumerate().filter(|(index, _)| classes[*index] != CharKind::Separator)
    {
        let before = index.checked_sub(1).map_or(CharKind::Separator, |index| classes[index]);
        let continues = match (before, classes[index]) {
            (CharKind::Upper, CharKind::Lower) => true,
            // In `BOJShark` the last capital starts a word.
            (CharKind::Upper, CharKind::Upper) => classes.get(index + 1) != Some(&CharKind::Lower),
            (before, now) => before == now,
        };
        match words.last_mut().filter(|_| continues) {
            Some(word) => word.push(*character),
            None => words.push(character.to_string()),
        }
    }
    words
}

/// Words joined without regard to separators, except that two numbers stay two.
fn key(words: &[String]) -> String {
    let mut key = String::new();
    for word in words {
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            key.extend(word.chars().flat_map(char::to_lowercase));
            continue;
        }
        if key.ends_with(|c: char| c.is_ascii_digit()) {
            key.push(' ');
        }
        let digits = word.trim_start_matches('0');
        key.push_str(if digits.is_empty() { "0" } else { digits });
    }
    key
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn named_in(path: &str) -> Named {
        let (shark, cameras) = (
            ["19236".to_owned(), "청소년 상어".to_owned()],
            ["15683".to_owned(), "감시".to_owned()],
        );
        let c = ["Watermelon".to_owned()];
        let problems =
            [("teen-shark", &shark[..]), ("surveillance", &cameras), ("shark", &[]), ("c", &c)];
        Index::new(problems.into_iter()).named_in(Path::new(path), Doubt::Counts)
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
