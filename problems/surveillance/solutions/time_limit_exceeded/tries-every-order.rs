//! Tries the cameras in every order as well as in every rotation.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::TriesEveryOrder);
}
