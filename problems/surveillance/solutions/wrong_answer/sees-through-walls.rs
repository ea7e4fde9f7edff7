//! A view skips a wall instead of stopping at it.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SeesThroughWalls);
}
