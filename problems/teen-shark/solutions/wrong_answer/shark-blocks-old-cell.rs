//! The cell that the shark has just left is still closed to fish.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SharkBlocksOldCell);
}
