//! Neither cart may enter the cell that the other is leaving.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::NoFollowing, maze)
}
