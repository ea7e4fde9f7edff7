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
    let sea = parse(input)?;
    if std::env::var_os("JUDGE_EXPLAIN").is_some() {
        eprint!("{}", picture::of_best_hunt(sea));
    }
    Ok(best_hunt(sea, Cell::TOP_LEFT).unwrap_or(0))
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

/// What `judge explain` shows. No answer depends on it.
mod picture {
    use super::{Cell, Direction, SIDE, Sea, best_hunt};

    const ARROWS: [char; 8] = ['↑', '↖', '←', '↙', '↓', '↘', '→', '↗'];
    const BOARDS_ACROSS: usize = 3;
    const BOARD_WIDTH: usize = 25;

    pub fn of_best_hunt(mut sea: Sea) -> String {
        let mut boards = vec![board("start", sea, None, Some(Cell::TOP_LEFT))];
        let (mut next, mut meals) = (Some(Cell::TOP_LEFT), Vec::new());
        while let Some(shark) = next {
            let eaten = sea.0[shark.0].take().expect("the shark stops only at a fish");
            meals.push(eaten.number);
            sea = sea.after_all_fish_move(shark);
            let hunts = shark.ray(eaten.direction).filter_map(|to| Some((best_hunt(sea, to)?, to)));
            next = hunts.max_by_key(|&(sum, _)| sum).map(|(_, to)| to);
            let title = format!("ate {}, sum {}", eaten.number, meals.iter().sum::<usize>());
            boards.push(board(&title, sea, Some((shark, eaten.direction)), next));
        }

        let mut text = String::from(
            "Each board is the sea after a meal, once the fish have moved.\n\
             S is the shark, and [ ] marks the fish that it eats next.\n",
        );
        for band in boards.chunks(BOARDS_ACROSS) {
            for line in 0..=SIDE {
                text.push('\n');
                text.extend(band.iter().map(|board| format!("{:BOARD_WIDTH$}", board[line])));
            }
            text.push('\n');
        }
        let terms: Vec<_> = meals.iter().map(usize::to_string).collect();
        let (terms, sum) = (terms.join(" + "), meals.iter().sum::<usize>());
        format!("{text}\nNo fish lies ahead of the shark now. The best hunt is\n{terms} = {sum}.\n")
    }

    /// The title, and then the rows.
    fn board(
        title: &str,
        sea: Sea,
        shark: Option<(Cell, Direction)>,
        prey: Option<Cell>,
    ) -> Vec<String> {
        let draw = |cell: Cell| match (sea.0[cell.0], shark) {
            (Some(fish), _) if prey == Some(cell) => {
                format!("[{:2}{}]", fish.number, ARROWS[fish.direction.0])
            }
            (Some(fish), _) => format!(" {:2}{} ", fish.number, ARROWS[fish.direction.0]),
            (None, Some((at, facing))) if at == cell => format!("  S{} ", ARROWS[facing.0]),
            (None, _) => "  ·  ".to_owned(),
        };
        let row = |row| (0..SIDE).map(|column| draw(Cell(row * SIDE + column))).collect();
        [title.to_owned()].into_iter().chain((0..SIDE).map(row)).collect()
    }
}
