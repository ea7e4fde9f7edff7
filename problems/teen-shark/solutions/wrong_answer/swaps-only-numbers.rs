//! Two fish swap numbers but leave their directions behind.
#[path = "../flawed.rs"]
mod flawed;

fn main() {
    flawed::run(flawed::Mistake::SwapsOnlyNumbers);
}
