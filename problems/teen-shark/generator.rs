//! `generator random SEED SIZE` prints a sea.
//!
//! Every sea has sixteen fish, so SIZE sets the disorder instead: 2 × SIZE cells are random, and the others hold
//! their fish in reading order, all facing the same way.

use std::process::ExitCode;

const MAX_SIZE: usize = 8;
const DOWN: usize = 5;
const DOWN_RIGHT: usize = 6;
const RIGHT: usize = 7;

/// SplitMix64, so that a seed gives the same bytes on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Mostly any direction; sometimes one towards the middle, which makes for long hunts.
fn direction(random: &mut Random, cell: usize, inward: bool) -> usize {
    if !inward {
        return 1 + random.below(8);
    }
    random.pick(match (cell / 4 < 2, cell % 4 < 2) {
        (true, true) => &[5, 6, 7],
        (true, false) => &[3, 4, 5],
        (false, true) => &[7, 8, 1],
        (false, false) => &[1, 2, 3],
    })
}

fn random_input(random: &mut Random, size: usize) -> String {
    let mut cells: Vec<usize> = (0..16).collect();
    random.shuffle(&mut cells);
    cells.truncate(2 * size);
    let mut numbers: Vec<usize> = cells.iter().map(|cell| cell + 1).collect();
    random.shuffle(&mut numbers);

    let usual = 1 + random.below(8);
    let inward = random.below(4) == 0;
    let mut sea: Vec<(usize, usize)> = (1..=16).map(|number| (number, usual)).collect();
    for (cell, number) in cells.into_iter().zip(numbers) {
        sea[cell] = (number, direction(random, cell, inward));
    }
    // The five other directions end the hunt before it starts.
    if random.below(16) > 0 {
        sea[0].1 = random.pick(&[DOWN, DOWN_RIGHT, RIGHT]);
    }

    let pairs: Vec<String> =
        sea.iter().map(|(number, direction)| format!("{number} {direction}")).collect();
    pairs.chunks(4).map(|row| row.join(" ") + "\n").collect()
}

/// The input that these arguments ask for, or `None` if they make no sense.
pub fn generate(args: &[&str]) -> Option<String> {
    let ["random", seed, size] = args else {
        return None;
    };
    let size = size.parse().ok().filter(|size| (1..=MAX_SIZE).contains(size))?;
    Some(random_input(&mut Random(seed.parse().ok()?), size))
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let Some(input) = generate(&args) else {
        eprintln!("usage: generator random SEED SIZE, with SIZE from 1 to {MAX_SIZE}");
        return ExitCode::FAILURE;
    };
    print!("{input}");
    ExitCode::SUCCESS
}
