//! Index -1 is the last row or column, as in Python.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::WrapsAround, maze)
}
