//! Never prunes, and tries a parked cart's standing still once per direction.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::RepeatsParkedCart, maze)
}
