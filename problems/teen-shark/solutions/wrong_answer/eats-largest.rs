//! The shark always eats the largest fish in its line.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::EatsLargest);
}
