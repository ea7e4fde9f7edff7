//! A hunt counts only if it ends facing the edge, not facing empty cells.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::ScoresOnlyAtEdge);
}
