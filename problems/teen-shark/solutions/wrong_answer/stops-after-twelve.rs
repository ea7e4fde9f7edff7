//! The search stops after twelve meals.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::StopsAfterTwelve);
}
