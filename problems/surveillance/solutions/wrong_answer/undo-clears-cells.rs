//! Backtracking clears every cell of a view, even one that another camera sees.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::UndoClearsCells);
}
