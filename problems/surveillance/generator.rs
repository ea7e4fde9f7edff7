//! `generator random SEED SIZE` prints an office with sides of at most SIZE + 1 and at most 2 × SIZE cameras,
//! as far as the constraints allow.

use std::process::ExitCode;

const MAX_SIZE: usize = 8;
const MAX_SIDE: usize = 8;
const MAX_CAMERAS: usize = 8;
const WALL: usize = 6;

/// The camera types that one office draws from. Narrow mixes find the mistakes that concern a single type.
const MIXES: [&[usize]; 10] = [
    &[1, 2, 3, 4, 5],
    &[1, 2, 3, 4, 5],
    &[1, 2, 3, 4],
    &[1, 2, 3, 4],
    &[1, 1, 2, 3],
    &[1, 2],
    &[1, 3],
    &[2, 3],
    &[1, 3, 4, 4],
    &[1, 4, 5, 5],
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

/// From 0 to `most`, leaning towards `most`, since cameras interact only where there are several and room for them.
fn mostly_large(random: &mut Random, most: usize) -> usize {
    random.below(most + 1).max(random.below(most + 1))
}

fn random_input(random: &mut Random, size: usize) -> String {
    let side = MAX_SIDE.min(size + 1);
    let rows = 1 + mostly_large(random, side - 1);
    let columns = 1 + mostly_large(random, side - 1);
    let area = rows * columns;

    // Crowded offices are rare because their answer is nearly always 0.
    let room = random.pick(&[area.div_ceil(3), area.div_ceil(2), area.div_ceil(2), area]);
    let cameras = mostly_large(random, MAX_CAMERAS.min(2 * size).min(room));
    let most_walls = (area - cameras) * random.pick(&[0, 1, 2, 2, 3, 3, 4, 8]) / 8;
    let walls = mostly_large(random, most_walls);

    let mix = random.pick(&MIXES);
    let mut cells: Vec<usize> = (0..cameras).map(|_| random.pick(mix)).collect();
    cells.resize(cameras + walls, WALL);
    cells.resize(area, 0);
    random.shuffle(&mut cells);

    let cells: Vec<String> = cells.iter().map(usize::to_string).collect();
    let grid: String = cells.chunks(columns).map(|row| row.join(" ") + "\n").collect();
    format!("{rows} {columns}\n{grid}")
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
