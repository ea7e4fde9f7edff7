//! Backtracking does not take the eaten fish off the score.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::AddsUpBranches);
}
