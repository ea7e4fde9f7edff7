//! Remembers only pairs of positions, so one cart may revisit a cell.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ForgetsTrails, maze)
}
