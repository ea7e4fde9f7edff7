//! Picks one rotation per type, not per camera.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SameTypeTurnsTogether);
}
