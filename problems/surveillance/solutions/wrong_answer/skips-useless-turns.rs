//! Skips a rotation that sees nothing new, even if the camera has no other.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SkipsUselessTurns);
}
