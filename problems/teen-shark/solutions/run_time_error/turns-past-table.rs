//! The direction does not wrap around after the eighth, and runs off the table.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TurnsPastTable);
}
