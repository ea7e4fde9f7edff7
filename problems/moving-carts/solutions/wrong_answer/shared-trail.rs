//! A cart may not enter a cell that the other has visited.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::SharedTrail, maze)
}
