//! A fish that faces the shark stays instead of turning.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::WaitsForShark);
}
