//! Counts views in the grid itself, so a cell that reaches 6 turns into a wall.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SixViewsMakeWall);
}
