//! The bounds check is `> 0`, so a view never reaches the first row.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::MissesFirstRow);
}
