//! Counts an unseen camera as a blind spot.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::CountsCameraCells);
}
