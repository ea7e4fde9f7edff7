//! A hunt counts only once the shark has moved.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ScoresOnlyAfterMoving);
}
