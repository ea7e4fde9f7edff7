//! The loop over the fish stops before 16.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SkipsFish16);
}
