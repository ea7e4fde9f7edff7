//! Returns the starting value of the best answer when there is no way.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ReturnsInfinity, maze)
}
