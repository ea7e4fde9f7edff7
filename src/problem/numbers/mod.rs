//! Which number in a path means a problem, when thousands of numbers could.
//!
//! Years, dates, weeks, ids and the numbers in titles all look like one. A doubtful number does not
//! match: a program that is left out is listed, and one on the wrong problem is blamed.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::people::{OF_PEOPLE, OF_PROBLEMS};
use super::sites;
use super::words::{
    Word, has_number_and_title, is_among, is_headed, key, key_of, spaced_words, words,
};
use crate::text::is_number;

const YEARS: RangeInclusive<u64> = 2000..=2039;
/// Such a number is most likely a problem's, even one that is not to be had.
const USUAL_NUMBERS: RangeInclusive<u64> = 1000..=99_999;

/// Words just before a number that say it is a problem's.
const MARKS: &str = "problem prob no num p q b main solution sol 문제";
/// Words just before a number, and just after it, that say it is something else.
const COUNTERS: &str = "year date day week round contest id room class cs version v size top max \
    limit port mod seed tmp temp build run pid";
/// The same, when nothing sets them apart from it. `lab_14502` may be a problem about a lab.
const PREFIXES: &str = "hw lab test input output";
/// How other sites' problems are told, by a word just before the number or by a level.
const OTHER_MARKS: &str = "sw pg prg pro";
const OTHER_LEVELS: &str = "d lv";
/// Baekjoon's, as in `[S2] 1260`.
const TIERS: &str = "b s g p bronze silver gold platinum 브론즈 실버 골드 플래티넘";
/// Folders whose own folders are days.
const DIARIES: &str = "til ssafy daily diary 월 oct nov dec october november december";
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
    meant.retain(|number| number.title.is_some() || USUAL_NUMBERS.contains(&number.value));
    // `2.py` in `1480/` is a second try, and `minsu1004.py` in `14502/` a person.
    prefer(&mut meant, |number| !number.is_short());
    prefer(&mut meant, |number| !number.is_weak());

    let nearest = meant.iter().map(|number| number.depth).max();
    meant.retain(|number| Some(number.depth) == nearest);
    prefer(&mut meant, Number::has_title);
    prefer(&mut meant, Number::is_marked);
    meant.retain(|number| number.title.is_some());
    let mut numbers: Vec<_> = meant.iter().map(|number| number.value.to_string()).collect();
    numbers.sort();
    numbers.dedup();
    numbers
}

/// Keeps only those that pass the test, unless none does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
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
            let searched = if has_number_and_title(words) { &words[..1] } else { words };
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
            let is_placed = self.at == 0 || self.is_within_site() || self.follows_tier();
            self.is_near() && is_placed && !self.is_day_in_a_diary()
        }
    }

    /// Whether it could as well be part of a user name, a day, or the start of a range.
    fn is_weak(&self) -> bool {
        let is_joined = (self.at > 0 && self.words()[self.at].gap.is_empty())
            || self.after().is_some_and(|word| word.gap.is_empty());
        let is_whole_file_name = self.is_in_file() && self.words().len() == 1;
        let is_doubtful = (self.could_be_day() && self.value_before().is_none())
            || (self.value.is_multiple_of(1000) && !self.is_in_file());
        !(self.has_title() || self.is_marked() || self.is_heading() || is_whole_file_name)
            && (is_joined || is_doubtful)
    }

    /// Whether the problem's title is in the same name, or is the file's.
    fn has_title(&self) -> bool {
        let title = key(&words(self.title.as_deref().unwrap_or_default()));
        let holds_title = |words: &[Word]| {
            let mut runs = (1..=words.len()).flat_map(|end| (0..end).map(move |start| start..end));
            runs.any(|run| key_of(&words[run]) == title)
        };
        // A short title is met by chance, and some titles are the problem's own number.
        title.len() > 2
            && !is_number(&title)
            && (holds_title(self.words()) || key_of(self.path.file()) == title)
    }

    fn others_in_its_title(&self) -> Vec<u64> {
        let words = words(self.title.as_deref().unwrap_or_default());
        words.iter().filter_map(|word| word.parse().ok()).filter(|it| *it != self.value).collect()
    }

    fn is_something_else(&self) -> bool {
        let is_joined = self.words()[self.at].gap.is_empty();
        let is_counted = self.before().is_some_and(|word| {
            is_among(COUNTERS, &word.text) || (is_joined && is_among(PREFIXES, &word.text))
        });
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

    /// As in `2023/1015/dfs.py` and `TIL/1015/dfs.py`.
    fn is_day_in_a_diary(&self) -> bool {
        let is_sign = |word: &Word| {
            is_among(DIARIES, &word.text) || word.text.parse().is_ok_and(|it| YEARS.contains(&it))
        };
        let above = self.path.names[..self.depth].last();
        above.is_some_and(|it| it.iter().any(is_sign))
            && self.could_be_day()
            && !self.holds_plain_file()
    }

    fn could_be_day(&self) -> bool {
        (1..=12).contains(&(self.value / 100)) && (1..=31).contains(&(self.value % 100))
    }

    fn looks_like_other_sites(&self) -> bool {
        let is_level = |words: &[Word]| matches!(words, [name, level] if is_among(OTHER_LEVELS, &name.text) && level.text.len() == 1);
        self.has_index_of_contest()
            || self.has_other_title()
            || self.before().is_some_and(|word| is_among(OTHER_MARKS, &word.text))
            || is_level(&self.words()[self.at.saturating_sub(2)..self.at])
            || self.path.names[..self.depth].last().is_some_and(|folder| is_level(folder))
    }

    /// As Codeforces has: `1850A`, `1850_C1` and `1850/A.cpp`.
    fn has_index_of_contest(&self) -> bool {
        let is_index = |word: &Word| matches!(word.text.as_bytes(), [b'A'..=b'H']);
        match &self.words()[self.at + 1..] {
            [letter] | [letter, _] if is_index(letter) => {
                self.words().get(self.at + 2).is_none_or(|part| is_number(&part.text))
            }
            [letter, ..] if letter.gap.is_empty() => is_among("a b c d e f g h", &letter.text),
            _ => !self.is_in_file() && matches!(self.path.file(), [only] if is_index(only)),
        }
    }

    /// For a number that the problem's own title is not beside.
    fn has_other_title(&self) -> bool {
        let is_title_word =
            |word: &&Word| word.text.is_ascii() && !is_among(OF_PROBLEMS, &word.text);
        let title_words = self.words()[self.at + 1..].iter().filter(is_title_word).count();
        self.title.as_ref().is_some_and(|title| !title.is_empty())
            && (self.is_heading() || title_words >= 4)
    }

    /// For a number that could be a year.
    fn is_no_year(&self) -> bool {
        if self.is_heading() || self.has_sign() {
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
                && (self.is_marked()
                    || (self.at == 0 && self.is_within_site())
                    || others.map(|(_, word)| word).all(is_harmless));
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

    fn follows_tier(&self) -> bool {
        matches!(&self.words()[..self.at], [.., tier, level] if is_among(TIERS, &tier.text) && level.text.len() == 1)
    }

    /// As in `14502. A title`.
    fn is_heading(&self) -> bool {
        self.at == 0 && is_headed(self.words())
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
