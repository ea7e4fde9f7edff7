// Each `main` is unused here.
#[allow(dead_code)]
#[path = "../../problems/surveillance/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../../problems/surveillance/reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../../problems/surveillance/validator.rs"]
mod validator;

use crate::{assert_rejected, check_damage_is_located, check_generator, generated, numbers};

const VALID: &str = "2 3\n0 1 6\n5 0 0\n";
const NINE_CAMERAS: &str = "3 3\n1 2 3\n4 5 1\n2 3 4\n";

/// Every position of each type, spelled out: north, east, south and west.
fn positions(kind: i32) -> &'static [&'static str] {
    match kind {
        1 => &["N", "E", "S", "W"],
        2 => &["NS", "EW"],
        3 => &["NE", "ES", "SW", "WN"],
        4 => &["NES", "ESW", "SWN", "WNE"],
        5 => &["NESW"],
        _ => &[],
    }
}

/// Looks from each floor cell towards each camera, the other way round from the reference.
fn naive(input: &str) -> u32 {
    let numbers = numbers(input);
    let (columns, office) = (numbers[1] as usize, &numbers[2..]);
    let way_to_look = |camera: usize, cell: usize| {
        let (way, stride) = match (cell / columns == camera / columns, cell < camera) {
            (true, true) => ('W', 1),
            (true, false) => ('E', 1),
            _ if cell % columns != camera % columns => return None,
            (false, true) => ('N', columns),
            (false, false) => ('S', columns),
        };
        let mut between = (cell.min(camera)..cell.max(camera)).step_by(stride);
        between.all(|cell| office[cell] != 6).then_some(way)
    };

    // One entry for each way to turn the cameras so far: the cells that it leaves unseen.
    let floor: Vec<usize> = (0..office.len()).filter(|&cell| office[cell] == 0).collect();
    let mut outcomes = vec![floor];
    for camera in (0..office.len()).filter(|&cell| !positions(office[cell]).is_empty()) {
        let mut next = Vec::new();
        for position in positions(office[camera]) {
            let misses = |cell| way_to_look(camera, cell).is_none_or(|way| !position.contains(way));
            let missed: Vec<bool> = (0..office.len()).map(misses).collect();
            for unseen in &outcomes {
                next.push(unseen.iter().copied().filter(|&cell| missed[cell]).collect());
            }
        }
        outcomes = next;
    }
    outcomes.iter().map(Vec::len).min().unwrap() as u32
}

#[test]
fn reference_agrees_with_a_naive_solver() {
    for input in generated(generator::generate, 3000) {
        assert_eq!(reference::solve(&input), Ok(naive(&input)), "{input}");
    }
}

#[test]
fn reference_rejects_malformed_input() {
    for (input, message) in [
        ("", "the input ends where N should be"),
        ("0 1\n", "N must be 1 to 8"),
        ("1 9\n", "M must be 1 to 8"),
        ("1 2\n0\n", "the input ends where a cell should be"),
        ("1 1\n7\n", "a cell must be 0 to 6"),
        ("1 1\n#\n", "a cell must be 0 to 6"),
        ("1 1\n0 0\n", "after the last cell"),
        (NINE_CAMERAS, "at most 8 cameras, found 9"),
    ] {
        assert_rejected(input, reference::solve(input), message);
    }
}

#[test]
fn validator_names_the_line_and_the_constraint() {
    for (input, message) in [
        ("", "line 1: expected 2 numbers, found the end of the input"),
        ("0 1\n", "line 1: N must be 1 to 8"),
        ("9 1\n", "line 1: N must be 1 to 8"),
        ("1 0\n", "line 1: M must be 1 to 8"),
        ("1 9\n", "line 1: M must be 1 to 8"),
        ("2 1\n0\n7\n", "line 3: a cell must be 0 to 6"),
        ("1 1\n+1\n", "line 2: a cell must be 0 to 6"),
        ("1 2\n0\n", "line 2: expected 2 numbers, found 1"),
        ("1 2\n0 0 \n", "line 2: numbers must be separated by single spaces"),
        ("1 1\r\n0\r\n", "line 1: the line must end with LF"),
        ("1 1\n0", "line 2: the line must end with a newline"),
        ("1 1\n0\n0\n", "line 3: the input must end"),
        (NINE_CAMERAS, "line 4: at most 8 cameras"),
    ] {
        assert_rejected(input, validator::validate(input.as_bytes()), message);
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
