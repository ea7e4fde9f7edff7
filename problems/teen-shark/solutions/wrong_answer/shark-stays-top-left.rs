//! The top-left cell stays closed to fish after the shark has left.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SharkStaysTopLeft);
}
