//! Fish move in reading order, not by number.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::MovesInReadingOrder);
}
