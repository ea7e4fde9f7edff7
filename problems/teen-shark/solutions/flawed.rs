//! A solver that makes one chosen mistake. The file that picks a mistake says what it is.

use std::collections::HashSet;
use std::io;

use Mistake::*;

// Each solution constructs only one of these.
#[allow(dead_code)]
#[derive(Clone, Copy, PartialEq)]
pub enum Mistake {
    TurnsClockwise,
    ForgetsTurn,
    TriesSixDirections,
    TurnsFurtherEachTry,
    SwapsOnlyNumbers,
    AvoidsEmptyCells,
    WaitsForShark,
    SharkStaysTopLeft,
    SharkBlocksOldCell,
    MovesInReadingOrder,
    SkipsFish16,
    StalePositions,
    StopsAtEmptyCell,
    ReachesTwoCells,
    KeepsFirstDirection,
    TakesStartingDirection,
    EatsLargest,
    ScoresOnlyAtEdge,
    ScoresOnlyAfterMoving,
    SharesDirections,
    AddsUpBranches,
    RemembersEatenSet,
    StopsAfterTwelve,
    TurnsPastTable,
    StuckOnEmptyCell,
}

const DY: [i32; 8] = [-1, -1, 0, 1, 1, 1, 0, -1];
const DX: [i32; 8] = [0, -1, -1, -1, 0, 1, 1, 1];

/// `grid` holds 0 for an empty cell; `heading` is indexed by fish.
#[derive(Clone, Copy, Default)]
struct Sea {
    grid: [usize; 16],
    heading: [usize; 17],
}

#[derive(Clone, Copy, Default)]
struct Shark {
    cell: usize,
    came_from: usize,
    score: usize,
    /// One bit per fish.
    eaten: u32,
}

struct Search {
    mistake: Mistake,
    start: Sea,
    seen: HashSet<u32>,
    best: usize,
}

fn step(cell: usize, heading: usize, distance: i32) -> Option<usize> {
    let y = cell as i32 / 4 + DY[heading] * distance;
    let x = cell as i32 % 4 + DX[heading] * distance;
    ((0..4).contains(&y) && (0..4).contains(&x)).then(|| (y * 4 + x) as usize)
}

impl Search {
    fn move_fish(&self, sea: &mut Sea, fish: usize, from: usize, shark: Shark) {
        let tries = if self.mistake == TriesSixDirections { 6 } else { 8 };
        for turn in 0..tries {
            let heading = match self.mistake {
                TurnsClockwise => (sea.heading[fish] + 8 - turn) % 8,
                TurnsFurtherEachTry => (sea.heading[fish] + turn * (turn + 1) / 2) % 8,
                TurnsPastTable => sea.heading[fish] + turn,
                _ => (sea.heading[fish] + turn) % 8,
            };
            let Some(to) = step(from, heading, 1) else {
                continue;
            };
            match self.mistake {
                WaitsForShark if to == shark.cell => return,
                AvoidsEmptyCells if sea.grid[to] == 0 => continue,
                SharkStaysTopLeft if to == 0 => continue,
                SharkBlocksOldCell if to == shark.came_from => continue,
                _ if to == shark.cell => continue,
                _ => {}
            }
            if self.mistake != ForgetsTurn {
                sea.heading[fish] = heading;
            }
            if self.mistake == SwapsOnlyNumbers && sea.grid[to] != 0 {
                sea.heading.swap(fish, sea.grid[to]);
            }
            sea.grid.swap(from, to);
            return;
        }
    }

    fn move_all_fish(&self, sea: &mut Sea, shark: Shark) {
        let before = sea.grid;
        let order: Vec<usize> = match self.mistake {
            MovesInReadingOrder => before.into_iter().filter(|&fish| fish != 0).collect(),
            SkipsFish16 => (1..16).collect(),
            _ => (1..=16).collect(),
        };
        for fish in order {
            let grid = if self.mistake == StalePositions { before } else { sea.grid };
            if let Some(from) = grid.iter().position(|&number| number == fish) {
                self.move_fish(sea, fish, from, shark);
            }
        }
    }

    fn prey_cells(&self, sea: &Sea, from: usize, heading: usize) -> Vec<usize> {
        let mut cells = Vec::new();
        let mut distance = 1;
        while let Some(cell) = step(from, heading, distance) {
            match (self.mistake, sea.grid[cell]) {
                (ReachesTwoCells, _) if distance > 2 => break,
                (StopsAtEmptyCell, 0) => break,
                (StuckOnEmptyCell, 0) => continue,
                (_, 0) => {}
                _ => cells.push(cell),
            }
            distance += 1;
        }
        if self.mistake == EatsLargest {
            return Vec::from_iter(cells.into_iter().max_by_key(|&cell| sea.grid[cell]));
        }
        cells
    }

    fn hunt(&mut self, sea: &mut Sea, mut shark: Shark) {
        let prey = std::mem::take(&mut sea.grid[shark.cell]);
        shark.score += prey;
        shark.eaten |= 1 << prey;
        let heading = match self.mistake {
            KeepsFirstDirection => self.start.heading[self.start.grid[0]],
            TakesStartingDirection => self.start.heading[prey],
            _ => sea.heading[prey],
        };
        let (counts, goes_on) = match self.mistake {
            ScoresOnlyAtEdge => (step(shark.cell, heading, 1).is_none(), true),
            ScoresOnlyAfterMoving => (shark.eaten.count_ones() > 1, true),
            RemembersEatenSet => (true, self.seen.insert(shark.eaten)),
            StopsAfterTwelve => (true, shark.eaten.count_ones() < 12),
            _ => (true, true),
        };
        if counts {
            self.best = self.best.max(shark.score);
        }
        if !goes_on {
            return;
        }

        self.move_all_fish(sea, shark);
        for cell in self.prey_cells(sea, shark.cell, heading) {
            let mut branch = *sea;
            self.hunt(&mut branch, Shark { cell, came_from: shark.cell, ..shark });
            match self.mistake {
                SharesDirections => sea.heading = branch.heading,
                AddsUpBranches => shark.score += sea.grid[cell],
                _ => {}
            }
        }
    }
}

pub fn run(mistake: Mistake) {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut sea = Sea::default();
    for (cell, pair) in numbers.chunks(2).enumerate() {
        sea.grid[cell] = pair[0];
        sea.heading[pair[0]] = pair[1] - 1;
    }
    let mut search = Search { mistake, start: sea, seen: HashSet::new(), best: 0 };
    search.hunt(&mut sea, Shark::default());
    println!("{}", search.best);
}
