//! A camera blocks the view of the others.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::CamerasBlockView);
}
