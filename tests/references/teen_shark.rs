// Each `main` is unused here.
#[allow(dead_code)]
#[path = "../../problems/teen-shark/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../../problems/teen-shark/reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../../problems/teen-shark/validator.rs"]
mod validator;

use crate::{assert_rejected, check_damage_is_located, check_generator, generated, numbers};

const VALID: &str = "1 7 2 7 3 7 4 7\n5 7 6 7 7 7 8 7\n9 7 10 7 11 7 12 7\n13 7 14 7 15 7 16 7\n";

#[derive(Clone, Copy)]
struct Fish {
    number: i32,
    at: (i32, i32),
    step: (i32, i32),
}

/// An eighth of a turn anticlockwise, by geometry, so that a slip in the reference's table would show.
fn turned((down, right): (i32, i32)) -> (i32, i32) {
    ((down - right).signum(), (down + right).signum())
}

/// Replays the hunt in which the shark moves these distances; `None` if one of them finds no fish.
fn replay(start: &[Fish], distances: &[i32]) -> Option<i32> {
    let mut school = start.to_vec();
    let mut shark = school.remove(0);
    let mut sum = shark.number;
    school.sort_by_key(|fish| fish.number);
    for distance in distances {
        for index in 0..school.len() {
            let Fish { at, mut step, .. } = school[index];
            let to = loop {
                let to = (at.0 + step.0, at.1 + step.1);
                if (0..4).contains(&to.0) && (0..4).contains(&to.1) && to != shark.at {
                    break to;
                }
                step = turned(step);
            };
            if let Some(other) = school.iter_mut().find(|fish| fish.at == to) {
                other.at = at;
            }
            (school[index].at, school[index].step) = (to, step);
        }
        let to = (shark.at.0 + distance * shark.step.0, shark.at.1 + distance * shark.step.1);
        shark = school.remove(school.iter().position(|fish| fish.at == to)?);
        sum += shark.number;
    }
    Some(sum)
}

fn naive(input: &str) -> usize {
    let fish = |(cell, pair): (i32, &[i32])| Fish {
        number: pair[0],
        at: (cell / 4, cell % 4),
        step: (1..pair[1]).fold((-1, 0), |step, _| turned(step)),
    };
    let start: Vec<Fish> = (0..).zip(numbers(input).chunks(2)).map(fish).collect();
    let mut best = 0;
    let mut plans = vec![vec![]];
    while let Some(plan) = plans.pop() {
        if let Some(sum) = replay(&start, &plan) {
            best = best.max(sum as usize);
            plans.extend((1..=3).map(|distance| [&plan[..], &[distance]].concat()));
        }
    }
    best
}

#[test]
fn reference_agrees_with_a_naive_solver() {
    for input in generated(generator::generate, 5000) {
        assert_eq!(reference::solve(&input), Ok(naive(&input)), "{input}");
    }
}

#[test]
fn reference_rejects_malformed_input() {
    for (from, to, message) in [
        (VALID, "", "expected 32 numbers, found 0"),
        ("16 7", "16 7 1", "expected 32 numbers, found 33"),
        ("16 7", "17 7", "a fish must be 1 to 16"),
        ("16 7", "0 7", "a fish must be 1 to 16"),
        ("16 7", "16 0", "a direction must be 1 to 8"),
        ("16 7", "16 9", "a direction must be 1 to 8"),
        ("16 7", "16 up", "a direction must be 1 to 8"),
        ("16 7", "3 7", "fish 3 appears twice"),
    ] {
        let input = VALID.replace(from, to);
        assert_rejected(&input, reference::solve(&input), message);
    }
}

#[test]
fn validator_names_the_line_and_the_constraint() {
    for (from, to, message) in [
        ("9 7", "17 7", "line 3: a fish must be 1 to 16"),
        ("9 7", "0 7", "line 3: a fish must be 1 to 16"),
        ("9 7", "09 7", "line 3: a fish must be 1 to 16"),
        ("9 7", "9 0", "line 3: a direction must be 1 to 8"),
        ("9 7", "9 9", "line 3: a direction must be 1 to 8"),
        ("9 7", "2 7", "line 3: fish 2 appears twice"),
        ("9 7", "9", "line 3: expected 8 numbers, found 7"),
        ("9 7", "9  7", "line 3: numbers must be separated by single spaces"),
        ("\n", "\r\n", "line 1: the line must end with LF"),
        ("16 7\n", "16 7", "line 4: the line must end with a newline"),
        ("16 7\n", "16 7\n\n", "line 5: the input must end"),
    ] {
        let input = VALID.replace(from, to);
        assert_rejected(&input, validator::validate(input.as_bytes()), message);
    }
}

#[test]
fn generator_makes_valid_and_varied_inputs() {
    check_generator(generator::generate, validator::validate);
}

#[test]
fn validator_locates_any_damage() {
    check_damage_is_located(validator::validate, VALID);
}
