//! A cart next to its goal always enters it.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::NeverPassesGoal, maze)
}
