//! The shark cannot pass over an empty cell.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::StopsAtEmptyCell);
}
