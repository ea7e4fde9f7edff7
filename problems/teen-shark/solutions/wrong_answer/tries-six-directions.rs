//! A fish gives up after six directions; cornered by the shark, it needs seven.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TriesSixDirections);
}
