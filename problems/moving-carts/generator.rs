//! `generator random SEED SIZE` prints a maze: four cells at SIZE 1, up to sixteen at SIZE 8.

use std::process::ExitCode;

const MAX_SIZE: usize = 8;
const WALL: usize = 5;

/// The rows and columns to choose from at each size. Each may also be turned on its side.
const SHAPES: [&[(usize, usize)]; MAX_SIZE] = [
    &[(1, 4), (2, 2)],
    &[(2, 3)],
    &[(2, 3), (2, 4)],
    &[(2, 4), (3, 3)],
    &[(3, 3), (3, 4)],
    &[(3, 4)],
    &[(3, 4), (4, 4)],
    &[(4, 4)],
];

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

fn random_input(random: &mut Random, size: usize) -> String {
    let (rows, columns) = random.pick(SHAPES[size - 1]);
    let area = rows * columns;
    let width = random.pick(&[rows, columns]);
    // A few walls force detours; many just cut a cart off from its goal.
    let most_walls = (area - 4).div_ceil(random.pick(&[2, 3, 3]));
    let walls = random.below(most_walls + 1);

    let mut cells = vec![1, 2, 3, 4];
    cells.resize(4 + walls, WALL);
    cells.resize(area, 0);
    random.shuffle(&mut cells);

    let cells: Vec<String> = cells.iter().map(usize::to_string).collect();
    let rows: Vec<String> = cells.chunks(width).map(|row| row.join(",")).collect();
    format!("[[{}]]\n", rows.join("],["))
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
