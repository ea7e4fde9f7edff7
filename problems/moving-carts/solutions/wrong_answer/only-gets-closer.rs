//! A cart never moves away from its goal.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::OnlyGetsCloser, maze)
}
