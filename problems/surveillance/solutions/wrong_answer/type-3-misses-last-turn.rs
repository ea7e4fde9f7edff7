//! The table for type 3 lacks the pair that wraps around, left and up.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::Type3MissesLastTurn);
}
