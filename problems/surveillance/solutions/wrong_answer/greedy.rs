//! Turns each camera in order to see the most new cells.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::Greedy);
}
