//! A view stops at a cell that is already seen.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::StopsAtSeenCell);
}
