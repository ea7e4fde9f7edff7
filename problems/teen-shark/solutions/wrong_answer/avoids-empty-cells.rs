//! Fish cannot enter an empty cell.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::AvoidsEmptyCells);
}
