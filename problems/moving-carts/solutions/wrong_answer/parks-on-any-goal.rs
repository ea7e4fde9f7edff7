//! A cart stops on either goal.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::ParksOnAnyGoal, maze)
}
