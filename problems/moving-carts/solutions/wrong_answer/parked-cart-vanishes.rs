//! A cart on its goal no longer occupies the cell.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ParkedCartVanishes, maze)
}
