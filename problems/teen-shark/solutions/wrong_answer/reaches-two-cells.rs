//! The shark moves at most two cells.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ReachesTwoCells);
}
