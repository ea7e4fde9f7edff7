//! Which number in a path means a problem, when thousands of numbers could.
//!
//! Years, dates, weeks, ids and the numbers in titles all look like one. A doubtful number does not
//! match: a program that is left out is listed, and one on the wrong problem is blamed.

use std::ops::RangeInclusive;

use super::people::{OF_PEOPLE, OF_PROBLEMS};
use super::sites;
use super::words::{Word, is_among, is_headed, is_number, key, key_of, spaced_words, words};

const YEARS: RangeInclusive<u64> = 2000..=2039;
/// Such a number is most likely a problem's, even one that is not to be had.
const USUAL_NUMBERS: RangeInclusive<u64> = 1000..=99_999;

/// Words just before a number that say it is a problem's.
const MARKS: &str = "problem prob no num p q b main solution sol 문제";
/// Words just before a number, and just after it, that say it is something else.
const COUNTERS: &str = "year date day week round contest id room class cs version v size top max \
    limit port mod seed tmp temp build run pid";
const UNITS: &str = "ms kb mb x xx s th 년 년도 학년 학년도 학번 주차 회 회차 점 번대 번째 대";
/// The names of a program's file that say nothing of their own.
const PLAIN_NAMES: &str = "main solution sol solve code answer index app program source a";
/// Folders that only a build tool cares about.
const SOURCE_FOLDERS: &str = "src main java kotlin bin";
/// How many other folders may lie between a bare number and the file, as a person's does.
const MOST_FOLDERS_BETWEEN: usize = 1;

/// Gives a problem's title by its number: empty if it has none, and `None` if there is no problem.
pub type Titles<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Whether any of a path's `names` has what looks like a problem's number.
pub fn has_usual_number(names: &[String]) -> bool {
    let mut values = names.iter().flat_map(|name| words(name)).filter_map(|it| it.parse().ok());
    values.any(|value| USUAL_NUMBERS.contains(&value) && !YEARS.contains(&value))
}

/// As in `2023/week1/1001.py`. `names` start at the folder in question.
pub fn is_year_above_number(names: &[String]) -> bool {
    let numbers: Vec<u64> = words(&names[0]).iter().filter_map(|it| it.parse().ok()).collect();
    numbers.iter().any(|number| YEARS.contains(number))
        && !has_usual_number(&names[..1])
        && has_usual_number(&names[1..])
}

/// The numbers of the problems that a path names: none, one, or several if it is ambiguous.
/// `site_at` is the position of the name that says whose numbers they are.
pub fn problems_in(names: &[String], site_at: Option<usize>, titles: Titles) -> Vec<String> {
    let path = NumberedPath { names: names.iter().map(|it| spaced_words(it)).collect(), site_at };
    let mut meant = path.numbers(titles);
    meant.retain(|number| number.means_a_problem());
    // As the 2048 in `12100/2048.py`.
    let in_titles: Vec<_> = meant.iter().flat_map(Number::others_in_its_title).collect();
    meant.retain(|number| !in_titles.contains(&number.value));
    // `2.py` in `1480/` is a second try.
    if meant.iter().any(|number| !number.is_short()) {
        meant.retain(|number| !number.is_short());
    }
    meant.retain(|number| number.title.is_some() || USUAL_NUMBERS.contains(&number.value));

    let nearest = meant.iter().map(|number| number.depth).max();
    meant.retain(|number| Some(number.depth) == nearest && number.title.is_some());
    if meant.iter().any(|number| number.has_title()) {
        meant.retain(|number| number.has_title());
    }
    let mut numbers: Vec<_> = meant.iter().map(|number| number.value.to_string()).collect();
    numbers.sort();
    numbers.dedup();
    numbers
}

struct NumberedPath {
    /// The words of each folder, and last those of the file.
    names: Vec<Vec<Word>>,
    site_at: Option<usize>,
}

impl NumberedPath {
    fn numbers(&self, titles: Titles) -> Vec<Number<'_>> {
        let mut numbers = Vec::new();
        for (depth, words) in self.names.iter().enumerate() {
            if depth + 1 == self.names.len() && self.file_repeats_title() {
                break;
            }
            let searched = if is_headed(words) { &words[..1] } else { words };
            for (at, word) in searched.iter().enumerate() {
                if let Ok(value) = word.text.parse::<u64>() {
                    let title = titles(&value.to_string());
                    numbers.push(Number { path: self, depth, at, value, title });
                }
            }
        }
        numbers
    }

    /// As BaekjoonHub writes it: `1924. 2007년/2007년.py`.
    fn file_repeats_title(&self) -> bool {
        matches!(&self.names[..], [.., folder, file] if is_headed(folder) && key_of(&folder[1..]) == key_of(file))
    }

    fn file(&self) -> &[Word] {
        self.names.last().map_or(&[], Vec::as_slice)
    }
}

/// One number in a path.
struct Number<'a> {
    path: &'a NumberedPath,
    /// Which of the path's names it is in, and which word of that it is.
    depth: usize,
    at: usize,
    value: u64,
    /// Of the problem that has this number, if there is one.
    title: Option<String>,
}

impl Number<'_> {
    fn means_a_problem(&self) -> bool {
        if self.has_title() {
            true
        } else if self.is_something_else() || (!self.has_site() && self.looks_like_other_sites()) {
            false
        } else if self.is_short() {
            self.is_within_site() && self.is_near() && (self.at == 0 || self.is_marked())
        } else if YEARS.contains(&self.value) {
            self.is_no_year()
        } else if self.is_in_file() || self.is_marked() {
            true
        } else {
            self.is_near() && (self.at == 0 || self.is_within_site()) && !self.is_day_of_a_year()
        }
    }

    /// Whether the problem's title stands beside it, or is the file's name.
    fn has_title(&self) -> bool {
        let title = key(&words(self.title.as_deref().unwrap_or_default()));
        let sides = [&self.words()[..self.at], &self.words()[self.at + 1..], self.path.file()];
        let is_title = |words: &[Word]| (1..=words.len()).any(|end| key_of(&words[..end]) == title);
        // A short title is met by chance, and some titles are the problem's own number.
        title.len() > 2 && !is_number(&title) && sides.into_iter().any(is_title)
    }

    fn others_in_its_title(&self) -> Vec<u64> {
        let words = words(self.title.as_deref().unwrap_or_default());
        words.iter().filter_map(|word| word.parse().ok()).filter(|it| *it != self.value).collect()
    }

    fn is_something_else(&self) -> bool {
        let is_counted = self.before().is_some_and(|word| is_among(COUNTERS, &word.text));
        let has_unit =
            self.after().is_some_and(|it| it.gap.is_empty() && is_among(UNITS, &it.text));
        let is_an_id = self.before().is_some_and(|word| is_among(OF_PEOPLE, &word.text))
            || self.after().is_some_and(|word| word.text == "assignsubmission");
        is_counted || has_unit || is_an_id || self.is_in_range() || self.is_in_date()
    }

    /// As in `1000-1999`.
    fn is_in_range(&self) -> bool {
        let is_range = |from: u64, to: u64| {
            to.saturating_sub(from) > 50 && from % 100 <= 1 && [99, 0].contains(&(to % 100))
        };
        self.value_at(self.at + 1).is_some_and(|to| is_range(self.value, to))
            || self.value_before().is_some_and(|from| is_range(from, self.value))
    }

    /// As in `2023-10-15`, and in a folder's `2023_1015`.
    fn is_in_date(&self) -> bool {
        let is_date_from = |at: usize| {
            let [year, month, day] = [at, at + 1, at + 2].map(|at| self.value_at(at).unwrap_or(0));
            YEARS.contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day)
        };
        let follows_year = self.value_before().is_some_and(|year| YEARS.contains(&year));
        (self.at.saturating_sub(2)..=self.at).any(is_date_from)
            || (follows_year && !self.is_in_file() && self.could_be_day())
    }

    /// As in `2023/1015/dfs.py`.
    fn is_day_of_a_year(&self) -> bool {
        let is_year = |word: &Word| word.text.parse().is_ok_and(|year| YEARS.contains(&year));
        let is_under_year =
            self.path.names[..self.depth].last().is_some_and(|it| it.iter().any(is_year));
        is_under_year && self.could_be_day() && !self.holds_plain_file()
    }

    fn could_be_day(&self) -> bool {
        (1..=12).contains(&(self.value / 100)) && (1..=31).contains(&(self.value % 100))
    }

    /// Codeforces has `1850A` and `1850/A.cpp`. Others put a title after it, which is not ours.
    fn looks_like_other_sites(&self) -> bool {
        let is_index = |word: &Word| matches!(word.text.as_bytes(), [b'A'..=b'H']);
        let is_title_word = |word: &&Word| {
            word.gap == "-" && word.text.is_ascii() && !is_among(OF_PROBLEMS, &word.text)
        };
        let has_other_title = self.title.as_ref().is_some_and(|title| !title.is_empty())
            && (is_headed(self.words())
                || self.words()[self.at + 1..].iter().filter(is_title_word).count() >= 3);
        has_other_title
            || (self.words().len() == self.at + 2 && self.after().is_some_and(is_index))
            || (!self.is_in_file() && matches!(self.path.file(), [only] if is_index(only)))
    }

    /// For a number that could be a year.
    fn is_no_year(&self) -> bool {
        if is_headed(self.words()) || self.has_sign() {
            return true;
        }
        if self.is_in_file() {
            let is_harmless = |word: &Word| {
                let is_try = is_number(&word.text) && word.text.len() == 1;
                is_try || is_among(OF_PROBLEMS, &word.text) || is_among(MARKS, &word.text)
            };
            let others = self.words().iter().enumerate().filter(|(at, _)| *at != self.at);
            let has_other_number = |word: &Word| has_usual_number(std::slice::from_ref(&word.text));
            return !self.words().iter().any(has_other_number)
                && (self.is_marked() || others.map(|(_, word)| word).all(is_harmless));
        }
        let is_below_site = self.words().len() == 1 && self.is_within_site();
        self.holds_plain_file() && (self.is_marked() || is_below_site)
    }

    fn is_marked(&self) -> bool {
        let is_mark = |word: &Word| is_among(MARKS, &word.text) || self.follows_site(word);
        self.has_sign() || self.before().is_some_and(is_mark)
    }

    /// The site's name may be two words, as in `BaekJoon1000`.
    fn follows_site(&self, before: &Word) -> bool {
        sites::is_known(&before.text) || sites::is_known(&key_of(&self.words()[..self.at]))
    }

    /// As in `#1000` and `1000번`.
    fn has_sign(&self) -> bool {
        self.words()[self.at].gap.ends_with('#') || self.after().is_some_and(|it| it.text == "번")
    }

    fn has_site(&self) -> bool {
        self.path.site_at.is_some()
    }

    fn is_within_site(&self) -> bool {
        self.path.site_at.is_some_and(|at| at <= self.depth)
    }

    fn is_short(&self) -> bool {
        self.value < *USUAL_NUMBERS.start()
    }

    fn is_in_file(&self) -> bool {
        self.depth + 1 == self.path.names.len()
    }

    fn is_near(&self) -> bool {
        self.folders_below() <= MOST_FOLDERS_BETWEEN
    }

    /// Whether its folder is one program's, as in `1000/src/Main.java`.
    fn holds_plain_file(&self) -> bool {
        let first_word = self.path.file().first();
        self.folders_below() == 0 && first_word.is_some_and(|it| is_among(PLAIN_NAMES, &it.text))
    }

    fn folders_below(&self) -> usize {
        let below = self.path.names[self.depth + 1..].iter().rev().skip(1);
        below.filter(|words| !is_among(SOURCE_FOLDERS, &key_of(words))).count()
    }

    fn words(&self) -> &[Word] {
        &self.path.names[self.depth]
    }

    fn before(&self) -> Option<&Word> {
        self.words()[..self.at].last()
    }

    fn after(&self) -> Option<&Word> {
        self.words().get(self.at + 1)
    }

    fn value_at(&self, at: usize) -> Option<u64> {
        self.words().get(at)?.text.parse().ok()
    }

    fn value_before(&self) -> Option<u64> {
        self.value_at(self.at.checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::words::names_in;

    /// In a library that has every number up to 35,000 but 9999.
    fn numbers(path: &str) -> String {
        let titles = |number: &str| match number {
            "12100" => Some("2048 (Easy)".to_owned()),
            "14502" => Some("연구소".to_owned()),
            "2023" => Some("신기한 소수".to_owned()),
            "9999" => None,
            _ => (number.parse::<u64>().unwrap() <= 35_000).then(|| "어떤 제목".to_owned()),
        };
        let names = names_in(path.as_ref());
        let site_at = sites::nearest(&names, &Default::default()).map(|(at, _)| at);
        problems_in(&names, site_at, &titles).join(" ")
    }

    #[test]
    fn a_number_matches_as_people_write_it() {
        for path in [
            "14502.py",
            "0x0D/solutions/14502_1.cpp",
            "week3/Main_14502_연구소.java",
            "BOJ#14502/src/com/example/Main.java",
            "백준/Gold/14502.\u{2005}연구소/연구소.java",
            "Gold/14502. 연구소/연구소.java",
            "백준/14502. A translated title/x.py",
            "14502/alice/src/main/java/Main.java",
            "14502/20231234.py",
            "14502/2.py",
            "bfs14502.cpp",
            "lab_14502.py",
            "14502번.py",
            "p014502.rs",
            "14000-14999/14502.c",
            "2023/week1/14502.py",
            "2023_14502.py",
            "2023-10-15_14502.py",
            "231015_14502.py",
            "1015/14502.py",
            "1015_14502_연구소.py",
            "boj/[G4] 14502 bfs/kim.py",
        ] {
            assert_eq!(numbers(path), "14502", "{path}");
        }
    }

    #[test]
    fn a_number_in_a_title_is_no_problem() {
        for path in
            ["백준/12100. 2048 （Easy）/2048 （Easy）.java", "12100/2048.py", "BOJ_12100_2048.java"]
        {
            assert_eq!(numbers(path), "12100", "{path}");
        }
        assert_eq!(numbers("백준/9999. 1000 ways/1000 ways.py"), "");
    }

    #[test]
    fn a_year_is_a_problem_only_where_it_says_so() {
        for path in [
            "2023.py",
            "2024/2023_2.cpp",
            "BOJ_2023_dfs.java",
            "백준/Gold/2023/Main.java",
            "boj2023/main.py",
            "2023번/alice.py",
            "2023/신기한 소수.py",
            "백준/2023. 신기한 소수/신기한 소수.py",
        ] {
            assert_eq!(numbers(path), "2023", "{path}");
        }
    }

    #[test]
    fn other_numbers_match_nothing() {
        for path in [
            "2023/week1/9999.py",
            "1000/9999.py",
            "2023/main.py",
            "백준/2023/week1/main.py",
            "boj-2023/dfs.py",
            "2023-10-15.py",
            "kakao_2023_1.py",
            "2023년.py",
            "2023/1015/dfs.py",
            "2023_1015/dfs.py",
            "day1015.py",
            "1000-1999/util.py",
            "백준/1000번대/util.py",
            "cs1010/main.py",
            "project_1234/main.py",
            "run/user/1000/a/b/main.py",
            "student-10234/main.py",
            "Ann Lee_19236_assignsubmission_file/main.py",
            "sort_1000ms.py",
            "1850A.cpp",
            "1850/B.cpp",
            "D5/1247. 최적 경로/최적 경로.java",
            "1480-running-sum-of-1d-array/1480-running-sum-of-1d-array.cpp",
            "week1/2.py",
            "boj/week2/dfs.py",
        ] {
            assert_eq!(numbers(path), "", "{path}");
        }
    }

    #[test]
    fn a_short_number_needs_its_site_and_two_numbers_are_ambiguous() {
        assert_eq!(numbers("leetcode/0001-two-sum/0001-two-sum.cpp"), "1");
        assert_eq!(numbers("1000_1001.py"), "1000 1001");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_folder_takes_a_file_from_its_own_number(
            folders in "(([a-z]{0,4}[-_ ]?[0-9]{1,8}|20[0-3][0-9]|백준)/){0,4}",
            number in 1000..9999u64,
        ) {
            prop_assume!(number != 2048);
            prop_assert_eq!(numbers(&format!("{folders}{number}.py")), number.to_string());
        }

        #[test]
        fn any_name_gives_only_numbers_that_it_holds(path in "([0-9]{1,22}|[-_./# ]|\\PC){0,12}") {
            let composed: String = words(&path).join(" ");
            prop_assert!(numbers(&path).split(' ').all(|number| composed.contains(number)));
        }
    }
}
