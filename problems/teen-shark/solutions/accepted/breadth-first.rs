//! Plays all hunts side by side, one meal at a time, on a grid with a border of rock.

use std::io;

const WIDTH: isize = 6;
const STEPS: [isize; 8] = [-WIDTH, -WIDTH - 1, -1, WIDTH - 1, WIDTH, WIDTH + 1, 1, 1 - WIDTH];

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Rock,
    Empty,
    Fish(usize, usize),
}

type Sea = [Cell; 36];

fn next(cell: usize, heading: usize) -> usize {
    cell.wrapping_add_signed(STEPS[heading])
}

fn swim(sea: &mut Sea, number: usize) {
    for from in 0..sea.len() {
        match sea[from] {
            Cell::Fish(found, mut heading) if found == number => {
                // A fish has at least three neighbours, and the shark closes only one.
                while sea[next(from, heading)] == Cell::Rock {
                    heading = (heading + 1) % 8;
                }
                sea[from] = Cell::Fish(number, heading);
                return sea.swap(from, next(from, heading));
            }
            _ => {}
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut sea = [Cell::Rock; 36];
    for (index, pair) in numbers.chunks(2).enumerate() {
        sea[7 + index / 4 * 6 + index % 4] = Cell::Fish(pair[0], pair[1] - 1);
    }

    let mut best = 0;
    let mut hunts = std::collections::VecDeque::from([(sea, 7, 0)]);
    while let Some((mut sea, shark, score)) = hunts.pop_front() {
        let Cell::Fish(prey, heading) = sea[shark] else {
            continue;
        };
        best = best.max(score + prey);
        sea[shark] = Cell::Rock;
        (1..=16).for_each(|number| swim(&mut sea, number));
        sea[shark] = Cell::Empty;
        let mut cell = next(shark, heading);
        while sea[cell] != Cell::Rock {
            hunts.push_back((sea, cell, score + prey));
            cell = next(cell, heading);
        }
    }
    println!("{best}");
}
