//! Wrong on purpose: the shark stops at an empty cell instead of passing over it.

use std::io;

const DY: [i32; 8] = [-1, -1, 0, 1, 1, 1, 0, -1];
const DX: [i32; 8] = [0, -1, -1, -1, 0, 1, 1, 1];

/// Fish 0 stands for an empty cell.
#[derive(Clone, Default)]
struct State {
    grid: [usize; 16],
    place: [Option<usize>; 17],
    heading: [usize; 17],
}

fn step(cell: usize, heading: usize, distance: i32) -> Option<usize> {
    let y = cell as i32 / 4 + DY[heading] * distance;
    let x = cell as i32 % 4 + DX[heading] * distance;
    ((0..4).contains(&y) && (0..4).contains(&x)).then(|| (y * 4 + x) as usize)
}

fn swim(state: &mut State, shark: usize) {
    for fish in 1..=16 {
        let Some(from) = state.place[fish] else {
            continue;
        };
        for turn in 0..8 {
            let heading = (state.heading[fish] + turn) % 8;
            if let Some(to) = step(from, heading, 1).filter(|&to| to != shark) {
                state.place[state.grid[to]] = Some(from);
                state.place[fish] = Some(to);
                state.grid.swap(from, to);
                state.heading[fish] = heading;
                break;
            }
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect();
    let mut start = State::default();
    for (cell, pair) in numbers.chunks(2).enumerate() {
        start.grid[cell] = pair[0];
        start.place[pair[0]] = Some(cell);
        start.heading[pair[0]] = pair[1] - 1;
    }

    let mut best = 0;
    let mut stack = vec![(start, 0, 0)];
    while let Some((mut state, shark, score)) = stack.pop() {
        let prey = std::mem::take(&mut state.grid[shark]);
        state.place[prey] = None;
        best = best.max(score + prey);
        swim(&mut state, shark);
        for distance in 1..=3 {
            match step(shark, state.heading[prey], distance) {
                Some(next) if state.grid[next] != 0 => {
                    stack.push((state.clone(), next, score + prey))
                }
                _ => break,
            }
        }
    }
    println!("{best}");
}
