//! Reads the first camera before checking that there is one.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::NeedsACamera);
}
