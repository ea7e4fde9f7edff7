//! A cart that has touched its goal counts as arrived, and may move out of the way.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::LeavesGoal, maze)
}
