//! A type 3 camera may look in any two directions.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::Type3MayLookOpposite);
}
