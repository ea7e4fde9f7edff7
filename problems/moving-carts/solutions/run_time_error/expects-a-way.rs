//! Unwraps the best answer even when there is no way.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ExpectsAWay, maze)
}
