//! Tells a problem's name from the same word in a person's, as the B in "John B. Smith".

use std::ops::Range;

use super::sites;
use super::words::is_among;

/// Words that stand beside the name of a problem, and not of a person.
pub const OF_PROBLEMS: &str = "problem prob task exercise ex question assignment hw homework lab week day \
    contest round div level solution solutions sol main final old new v ver version boj baekjoon acmicpc \
    programmers pgs swea leetcode codeforces cf atcoder abc arc kattis 백준 프로그래머스 문제 번 주차 과제";
/// Words that make a letter or a number beside them a person's.
pub const OF_PEOPLE: &str = "student team group user assignsubmission 학생 학번 조 팀";
/// A shorter number is often a part of a user name.
const SHORTEST_SURE_NUMBER: usize = 4;

#[derive(PartialEq)]
pub enum Meaning {
    Problem,
    Either,
    Person,
}

/// What the words at `hit`, which spell a problem's name, mean among the `words` of one name.
/// `is_person` is for a name in a place where people's stand.
pub fn meaning(words: &[String], hit: Range<usize>, is_person: bool) -> Meaning {
    let ([word], before, after) = (&words[hit.clone()], &words[..hit.start], &words[hit.end..])
    else {
        return Meaning::Problem;
    };
    let is_number = word.starts_with(char::is_numeric);
    let is_letter = !is_number && word.chars().count() == 1;
    let neighbours = [before.last(), after.first()];
    let is_between = |test: fn(&str) -> bool| {
        is_letter && neighbours.iter().all(|other| other.is_some_and(|other| test(other)))
    };
    if is_between(is_capitalised_name) {
        return Meaning::Person;
    }
    if !is_person {
        return Meaning::Problem;
    }

    let others = || before.iter().chain(after).map(String::as_str);
    if (is_number || is_letter) && others().any(|other| is_among(OF_PEOPLE, other)) {
        Meaning::Person
    } else if !others().any(could_be_name) || (is_number && word.len() >= SHORTEST_SURE_NUMBER) {
        Meaning::Problem
    } else if is_between(could_be_name)
        || (word.starts_with(char::is_uppercase) && others().any(is_capitalised_name))
    {
        Meaning::Person
    } else {
        Meaning::Either
    }
}

pub fn is_word_of_problems(word: &str) -> bool {
    is_among(OF_PROBLEMS, word) || sites::is_known(word)
}

fn could_be_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && !is_among(OF_PROBLEMS, word)
}

fn is_capitalised_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.chars().count() > 1 && could_be_name(word)
}
