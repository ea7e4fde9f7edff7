//! A view is at most six cells long.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SeesSixCells);
}
