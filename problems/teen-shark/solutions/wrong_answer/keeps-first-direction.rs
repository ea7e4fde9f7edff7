//! The shark keeps the direction of the first fish.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::KeepsFirstDirection);
}
