//! Tries only three of the four rotations.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ThreeRotations);
}
