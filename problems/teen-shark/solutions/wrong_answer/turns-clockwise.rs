//! Fish turn clockwise.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TurnsClockwise);
}
