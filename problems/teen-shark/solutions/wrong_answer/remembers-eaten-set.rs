//! Skips a state if the same fish have been eaten before, wherever the others are.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::RemembersEatenSet);
}
