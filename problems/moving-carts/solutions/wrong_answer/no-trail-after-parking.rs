//! Once one cart has arrived, the other may revisit cells.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::NoTrailAfterParking, maze)
}
