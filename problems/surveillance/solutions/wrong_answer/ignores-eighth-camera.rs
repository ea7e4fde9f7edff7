//! Keeps only seven cameras.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::IgnoresEighthCamera);
}
