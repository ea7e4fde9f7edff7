//! The nth try adds n steps to the previous direction instead of one.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TurnsFurtherEachTry);
}
