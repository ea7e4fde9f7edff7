//! The shark's scan skips an empty cell without advancing, and never ends.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::StuckOnEmptyCell);
}
