// Each `main` is unused here.
#[allow(dead_code)]
#[path = "../../problems/moving-carts/generator.rs"]
mod generator;
#[path = "../../problems/moving-carts/reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../../problems/moving-carts/validator.rs"]
mod validator;

use crate::{assert_rejected, check_damage_is_located, check_generator, generated, numbers};

const VALID: &str = "[[1,0,3],[2,5,4]]\n";

fn parse(input: &str) -> Vec<Vec<i32>> {
    input.split("],").map(numbers).collect()
}

/// Every route from `start` to `goal` that repeats no cell, padded by standing on the goal.
fn routes(maze: &[Vec<i32>], start: i32, goal: i32) -> Vec<Vec<usize>> {
    let (cells, width) = (maze.concat(), maze[0].len());
    let adjacent =
        |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) == 1;
    let mut finished = Vec::new();
    let mut open = vec![vec![cells.iter().position(|&cell| cell == start).unwrap()]];
    while let Some(mut route) = open.pop() {
        let last = route[route.len() - 1];
        if cells[last] == goal {
            route.resize(cells.len(), last);
            finished.push(route);
            continue;
        }
        for (next, &mark) in cells.iter().enumerate() {
            if adjacent(last, next) && mark != 5 && !route.contains(&next) {
                open.push([&route[..], &[next]].concat());
            }
        }
    }
    finished
}

/// Plans each cart alone and compares the timetables afterwards, where the reference moves both together.
fn naive(maze: &[Vec<i32>]) -> i32 {
    let arrival = |route: &[usize]| route.windows(2).filter(|step| step[0] != step[1]).count();
    let compatible = |red: &[usize], blue: &[usize]| {
        let mut turns = red.windows(2).zip(blue.windows(2));
        turns.all(|(red, blue)| red[1] != blue[1] && red != [blue[1], blue[0]])
    };
    let blues = routes(maze, 2, 4);
    let mut durations = Vec::new();
    for red in routes(maze, 1, 3) {
        let fitting = blues.iter().filter(|blue| compatible(&red, blue));
        durations.extend(fitting.map(|blue| arrival(&red).max(arrival(blue))));
    }
    durations.into_iter().min().unwrap_or(0) as i32
}

#[test]
fn reference_agrees_with_a_naive_solver() {
    for input in generated(generator::generate, 5000) {
        let maze = parse(&input);
        assert_eq!(reference::solution(maze.clone()), naive(&maze), "{input}");
    }
}

#[test]
fn reference_rejects_a_malformed_maze() {
    for (input, message) in [
        ("[[]]", "each side must be 1 to 4"),
        ("[[1,2,3,4,0]]", "each side must be 1 to 4"),
        ("[[1],[2],[3],[4],[0]]", "each side must be 1 to 4"),
        ("[[1,2,3],[4]]", "the rows differ in length"),
        ("[[1,2,3],[4,0,6]]", "a cell must be 0 to 5"),
        ("[[1,2,3]]", "exactly one 4, found 0"),
        ("[[1,2,3],[4,0,1]]", "exactly one 1, found 2"),
    ] {
        let result = std::panic::catch_unwind(|| reference::solution(parse(input)));
        let result = result.map_err(|panic| match panic.downcast::<String>() {
            Ok(text) => *text,
            Err(panic) => panic.downcast::<&str>().unwrap().to_string(),
        });
        assert_rejected(input, result, message);
    }
}

#[test]
fn validator_accepts_any_spacing() {
    assert_eq!(validator::validate(b" [ [1, 2] ,[3 ,\t4 ]] \n"), Ok(()));
}

#[test]
fn validator_names_the_line_and_the_constraint() {
    for (input, message) in [
        ("", "line 1: expected '['"),
        ("[1,2,3,4]\n", "line 1: expected '['"),
        ("[[1,2],[3,4],]\n", "line 1: expected '['"),
        ("[[1 2],[3,4]]\n", "line 1: expected ',' or ']'"),
        ("[[1,2],[3,4]]]\n", "line 1: expected the end of the line"),
        ("[]\n", "line 1: the maze must have 1 to 4 rows"),
        ("[[1],[2],[3],[4],[0]]\n", "line 1: the maze must have 1 to 4 rows"),
        ("[[]]\n", "line 1: the maze must have 1 to 4 columns"),
        ("[[1,2,3,4,0]]\n", "line 1: the maze must have 1 to 4 columns"),
        ("[[1,2,3],[4]]\n", "line 1: all rows must have the same length"),
        ("[[1,2,3],[4,0,6]]\n", "line 1: a cell must be 0 to 5"),
        ("[[1,2,3,04]]\n", "line 1: a cell must be 0 to 5"),
        ("[[1,2,3,4,]]\n", "line 1: a cell must be 0 to 5"),
        ("[[1,2,3]]\n", "line 1: expected exactly one blue goal (4), found 0"),
        ("[[1,2,3],[4,0,1]]\n", "line 1: expected exactly one red start (1), found 2"),
        ("[[1,2,3,4]]", "line 1: the line must end with a newline"),
        ("[[1,2,3,4]]\r\n", "line 1: the line must end with LF"),
        ("[[1,2,3,4]]\n\n", "line 2: the input must end"),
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
