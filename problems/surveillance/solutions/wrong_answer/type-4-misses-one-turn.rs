//! The table for type 4 lacks one of its four rows.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::Type4MissesOneTurn);
}
