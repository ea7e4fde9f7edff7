//! A fish moves from the cell where it began the round, even if it was displaced since.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::StalePositions);
}
