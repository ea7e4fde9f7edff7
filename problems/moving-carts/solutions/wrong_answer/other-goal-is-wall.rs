//! A cart may not cross the other's goal.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::OtherGoalIsWall, maze)
}
