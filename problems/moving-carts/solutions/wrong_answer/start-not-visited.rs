//! A cart may return to its start.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::StartNotVisited, maze)
}
