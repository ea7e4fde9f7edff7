//! A view is at most N cells long, also along a row.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ViewAsLongAsRows);
}
