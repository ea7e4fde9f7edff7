//! The shark takes the direction that its prey had in the input.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TakesStartingDirection);
}
