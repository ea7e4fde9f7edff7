//! A fish that turned to move keeps its old direction.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ForgetsTurn);
}
