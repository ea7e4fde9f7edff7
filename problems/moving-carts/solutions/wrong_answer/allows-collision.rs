//! Two moving carts may end a turn on the same cell.
#[path = "../flawed.rs"]
mod flawed;

fn solution(maze: Vec<Vec<i32>>) -> i32 {
    flawed::solve(flawed::Mistake::AllowsCollision, maze)
}
