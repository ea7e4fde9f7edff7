//! Backtracking restores the grid but not the directions.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SharesDirections);
}
