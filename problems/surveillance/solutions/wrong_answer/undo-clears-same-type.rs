//! Marks cells with the camera's type, so backtracking clears the marks of its twins.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::UndoClearsSameType);
}
