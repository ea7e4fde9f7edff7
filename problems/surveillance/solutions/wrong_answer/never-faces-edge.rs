//! Skips a rotation in which a lens faces the edge of the office.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::NeverFacesEdge);
}
