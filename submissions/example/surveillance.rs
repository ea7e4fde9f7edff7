//! Counts the views of each cell in a second grid, and takes them back after each try.

use std::io;

const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// For each camera type, the sets of directions that it can cover.
const TURNS: [&[&[usize]]; 5] = [
    &[&[0], &[1], &[2], &[3]],
    &[&[0, 2], &[1, 3]],
    &[&[0, 1], &[1, 2], &[2, 3], &[3, 0]],
    &[&[0, 1, 2], &[1, 2, 3], &[2, 3, 0], &[3, 0, 1]],
    &[&[0, 1, 2, 3]],
];

struct Office {
    rows: i32,
    columns: i32,
    cells: Vec<usize>,
    views: Vec<i32>,
}

impl Office {
    fn watch(&mut self, camera: usize, directions: &[usize], change: i32) {
        for &direction in directions {
            let (dy, dx) = STEPS[direction];
            let (mut y, mut x) = (camera as i32 / self.columns, camera as i32 % self.columns);
            while (0..self.rows).contains(&y) && (0..self.columns).contains(&x) {
                let cell = (y * self.columns + x) as usize;
                if self.cells[cell] == 6 {
                    break;
                }
                self.views[cell] += change;
                (y, x) = (y + dy, x + dx);
            }
        }
    }

    fn search(&mut self, cameras: &[usize]) -> usize {
        let Some((&camera, others)) = cameras.split_first() else {
            let cells = self.cells.iter().zip(&self.views);
            return cells.filter(|&cell| cell == (&0, &0)).count();
        };
        let mut best = usize::MAX;
        for directions in TURNS[self.cells[camera] - 1] {
            self.watch(camera, directions, 1);
            best = best.min(self.search(others));
            self.watch(camera, directions, -1);
        }
        best
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|token| token.parse().unwrap());
    let rows = numbers.next().unwrap() as i32;
    let columns = numbers.next().unwrap() as i32;
    let cells: Vec<usize> = numbers.collect();
    let cameras: Vec<usize> = (0..cells.len())
        .filter(|&cell| (1..=5).contains(&cells[cell]))
        .collect();
    let views = vec![0; cells.len()];
    let mut office = Office {
        rows,
        columns,
        cells,
        views,
    };
    println!("{}", office.search(&cameras));
}
