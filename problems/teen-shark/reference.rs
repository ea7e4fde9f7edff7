//! Teen shark: plays out every hunt and keeps the best one.

use std::io;
use std::process::ExitCode;

const SIDE: usize = 4;
const FISH: usize = SIDE * SIDE;

/// Row and column steps, anticlockwise from "up".
const STEPS: [(isize, isize); 8] =
    [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];

#[derive(Clone, Copy, PartialEq)]
struct Cell(usize);

#[derive(Clone, Copy)]
struct Direction(usize);

#[derive(Clone, Copy)]
struct Fish {
    number: usize,
    direction: Direction,
}

#[derive(Clone, Copy)]
struct Sea([Option<Fish>; FISH]);

impl Cell {
    const TOP_LEFT: Cell = Cell(0);

    fn neighbour(self, direction: Direction) -> Option<Cell> {
        let (down, right) = STEPS[direction.0];
        let row = (self.0 / SIDE).checked_add_signed(down)?;
        let column = (self.0 % SIDE).checked_add_signed(right)?;
        (row < SIDE && column < SIDE).then_some(Cell(row * SIDE + column))
    }

    /// The cells from here to the edge of the grid, without this one.
    fn ray(self, direction: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(self), move |cell| cell.neighbour(direction)).skip(1)
    }
}

impl Direction {
    /// All eight directions, this one first.
    fn turning_anticlockwise(self) -> impl Iterator<Item = Direction> {
        (0..STEPS.len()).map(move |turns| Direction((self.0 + turns) % STEPS.len()))
    }
}

impl Sea {
    fn find(&self, number: usize) -> Option<(Cell, Fish)> {
        self.0.iter().enumerate().find_map(|(index, fish)| {
            let fish = fish.filter(|fish| fish.number == number)?;
            Some((Cell(index), fish))
        })
    }

    fn after_one_fish_moves(mut self, number: usize, shark: Cell) -> Sea {
        let Some((from, fish)) = self.find(number) else {
            return self;
        };
        let way = fish.direction.turning_anticlockwise().find_map(|direction| {
            let to = from.neighbour(direction).filter(|&to| to != shark)?;
            Some((direction, to))
        });
        if let Some((direction, to)) = way {
            self.0[from.0] = Some(Fish { number, direction });
            self.0.swap(from.0, to.0);
        }
        self
    }

    fn after_all_fish_move(self, shark: Cell) -> Sea {
        (1..=FISH).fold(self, |sea, number| sea.after_one_fish_moves(number, shark))
    }
}

/// The most that the shark can eat from the moment it enters `shark`, or `None` if no fish is there.
fn best_hunt(mut sea: Sea, shark: Cell) -> Option<usize> {
    let eaten = sea.0[shark.0].take()?;
    let sea = sea.after_all_fish_move(shark);
    let rest = shark.ray(eaten.direction).filter_map(|next| best_hunt(sea, next)).max();
    Some(eaten.number + rest.unwrap_or(0))
}

fn number(token: &str, what: &str, most: usize) -> Result<usize, String> {
    match token.parse() {
        Ok(value) if (1..=most).contains(&value) => Ok(value),
        _ => Err(format!("{what} must be 1 to {most}, found {token:?}")),
    }
}

fn parse(input: &str) -> Result<Sea, String> {
    let tokens: Vec<&str> = input.split_whitespace().collect();
    if tokens.len() != 2 * FISH {
        return Err(format!("expected {} numbers, found {}", 2 * FISH, tokens.len()));
    }
    let mut sea = Sea([None; FISH]);
    for (index, pair) in tokens.chunks(2).enumerate() {
        let fish = Fish {
            number: number(pair[0], "a fish", FISH)?,
            direction: Direction(number(pair[1], "a direction", STEPS.len())? - 1),
        };
        if sea.find(fish.number).is_some() {
            return Err(format!("fish {} appears twice", fish.number));
        }
        sea.0[index] = Some(fish);
    }
    Ok(sea)
}

pub fn solve(input: &str) -> Result<usize, String> {
    Ok(best_hunt(parse(input)?, Cell::TOP_LEFT).unwrap_or(0))
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| solve(&input)) {
        Ok(answer) => {
            println!("{answer}");
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!("malformed input: {problem}");
            ExitCode::FAILURE
        }
    }
}
