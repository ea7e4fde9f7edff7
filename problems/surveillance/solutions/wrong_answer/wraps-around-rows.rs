//! Steps through a flat array, so a view runs on into the next row.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::WrapsAroundRows);
}
