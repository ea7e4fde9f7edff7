//! Surveillance: tries every way to turn the cameras and keeps the one that leaves the least unseen.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

const MAX_SIDE: usize = 8;
const MAX_CAMERAS: usize = 8;
const FLOOR: usize = 0;
const WALL: usize = 6;

/// Row and column steps, each a quarter turn after the one before.
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// Row and column.
type Cell = (usize, usize);

/// A set of cells, one bit each: the largest office has exactly 64.
type Cells = u64;

struct Office(Vec<Vec<usize>>);

fn only((row, column): Cell) -> Cells {
    1 << (row * MAX_SIDE + column)
}

fn union(sets: impl Iterator<Item = Cells>) -> Cells {
    sets.fold(0, |all, set| all | set)
}

/// The ways that a camera looks, in quarter turns from the way it faces.
fn lenses(kind: usize) -> &'static [usize] {
    match kind {
        1 => &[0],
        2 => &[0, 2],
        3 => &[0, 1],
        4 => &[0, 1, 2],
        5 => &[0, 1, 2, 3],
        _ => &[],
    }
}

impl Office {
    fn cells(&self) -> impl Iterator<Item = (Cell, usize)> + '_ {
        self.0.iter().enumerate().flat_map(|(row, kinds)| {
            let kinds = kinds.iter().enumerate();
            kinds.map(move |(column, &kind)| ((row, column), kind))
        })
    }

    fn floor(&self) -> Cells {
        let floor = self.cells().filter(|&(_, kind)| kind == FLOOR);
        union(floor.map(|(cell, _)| only(cell)))
    }

    fn cameras(&self) -> impl Iterator<Item = (Cell, usize)> + '_ {
        self.cells().filter(|&(_, kind)| !lenses(kind).is_empty())
    }

    /// Only a wall or the edge of the office stops a view; another camera does not.
    fn next_in_view(&self, (row, column): Cell, direction: usize) -> Option<Cell> {
        let (down, right) = STEPS[direction];
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (*self.0.get(row)?.get(column)? != WALL).then_some((row, column))
    }

    fn line_of_sight(&self, from: Cell, direction: usize) -> Cells {
        let line = std::iter::successors(Some(from), |&cell| self.next_in_view(cell, direction));
        union(line.map(only))
    }

    /// What a camera sees in each of its four positions.
    fn views(&self, camera: Cell, kind: usize) -> [Cells; 4] {
        std::array::from_fn(|facing| {
            let directions = lenses(kind).iter().map(|lens| (facing + lens) % 4);
            union(directions.map(|direction| self.line_of_sight(camera, direction)))
        })
    }
}

fn fewest_unseen(unseen: Cells, cameras: &[[Cells; 4]]) -> u32 {
    let Some((views, others)) = cameras.split_first() else {
        return unseen.count_ones();
    };
    let outcomes = views.iter().map(|view| fewest_unseen(unseen & !view, others));
    outcomes.fold(u32::MAX, u32::min)
}

fn number(token: Option<&str>, what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let token = token.ok_or_else(|| format!("the input ends where {what} should be"))?;
    let (least, most) = (range.start(), range.end());
    match token.parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => Err(format!("{what} must be {least} to {most}, found {token:?}")),
    }
}

fn parse(input: &str) -> Result<Office, String> {
    let mut tokens = input.split_whitespace();
    let rows = number(tokens.next(), "N", 1..=MAX_SIDE)?;
    let columns = number(tokens.next(), "M", 1..=MAX_SIDE)?;
    let mut office = Office(vec![vec![FLOOR; columns]; rows]);
    for kind in office.0.iter_mut().flatten() {
        *kind = number(tokens.next(), "a cell", FLOOR..=WALL)?;
    }
    if let Some(extra) = tokens.next() {
        return Err(format!("found {extra:?} after the last cell"));
    }
    match office.cameras().count() {
        0..=MAX_CAMERAS => {}
        count => return Err(format!("at most {MAX_CAMERAS} cameras, found {count}")),
    }
    Ok(office)
}

pub fn solve(input: &str) -> Result<u32, String> {
    let office = parse(input)?;
    let cameras: Vec<_> = office.cameras().map(|(cell, kind)| office.views(cell, kind)).collect();
    if std::env::var_os("JUDGE_EXPLAIN").is_some() {
        eprint!("{}", picture::of_best_directions(&office, &cameras));
    }
    Ok(fewest_unseen(office.floor(), &cameras))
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
    use super::{Cells, FLOOR, Office, WALL, fewest_unseen, lenses, only};

    /// In the order of `STEPS`.
    const ARROWS: [char; 4] = ['→', '↓', '←', '↑'];

    pub fn of_best_directions(office: &Office, views: &[[Cells; 4]]) -> String {
        let mut unseen = office.floor();
        let mut cameras = Vec::new();
        for (index, (cell, kind)) in office.cameras().enumerate() {
            let outcome = |&facing: &usize| {
                fewest_unseen(unseen & !views[index][facing], &views[index + 1..])
            };
            let facing = (0..4).min_by_key(outcome).expect("there are four ways to face");
            unseen &= !views[index][facing];
            let arrows: String =
                lenses(kind).iter().map(|lens| ARROWS[(facing + lens) % 4]).collect();
            cameras.push((cell, format!("{kind}{arrows}")));
        }

        let width = cameras.iter().map(|(_, camera)| camera.chars().count()).max().unwrap_or(1);
        let mut text = String::from("The cameras look where their arrows point.\n");
        text += "· is seen, X is blind, and # is a wall.\n";
        for (cell, kind) in office.cells() {
            let symbol = match cameras.iter().find(|(at, _)| *at == cell) {
                Some((_, camera)) => camera,
                None if kind == WALL => "#",
                None if kind == FLOOR && unseen & only(cell) != 0 => "X",
                None => "·",
            };
            let gap = if cell.1 == 0 { "\n" } else { "  " };
            text += &format!("{gap}{symbol:width$}");
        }
        let (blind, floor) = (unseen.count_ones(), office.floor().count_ones());
        format!(
            "{text}\n\nBlind floor cells: {blind} of {floor}. No other directions leave fewer.\n"
        )
    }
}
