use crate::model::Tolerance;

/// A finite decimal number. `inf`, `nan` and hexadecimal are text.
pub fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_close(tolerance: Tolerance, expected: f64, got: f64) -> bool {
    let bound = tolerance.absolute.max(tolerance.relative * expected.abs());
    // Parsing rounds both numbers, which must not push a value on the boundary over it.
    let slack = 2.0 * f64::EPSILON * expected.abs().max(got.abs()).max(bound);
    (got - expected).abs() <= bound + slack.min(bound / 2.0)
}
