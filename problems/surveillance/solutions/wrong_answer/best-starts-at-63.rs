//! The best answer starts at 63, below that of an empty office.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::BestStartsAt63);
}
