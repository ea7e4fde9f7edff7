//! Red moves before blue, so it cannot enter the cell that blue is leaving.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::RedMovesFirst, maze)
}
