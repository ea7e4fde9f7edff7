//! A type 2 camera is never turned.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::Type2NeverTurns);
}
