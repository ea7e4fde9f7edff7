//! Clears the arrival flags when it backtracks.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ClearsArrivalFlags, maze)
}
