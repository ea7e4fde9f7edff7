//! Skips a pair of positions that it has reached before, though the trails may differ.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::RemembersPairs, maze)
}
