//! The spec and the sample that a new problem starts with.

use std::path::Path;

use crate::files;

pub const SPEC_FILE: &str = "input.spec";
pub const SPEC: &str = "\
# One line here for each line of the input. It generates, validates and shrinks. For example:
#   n in 1..10^5, k in 1..n
#   a[n] in -10^9..10^9, distinct
repeat 1..100:
  numbers[1..1000] in -10^12..10^12
";

pub const SAMPLE_FILE: &str = "cases/sample/1.in";
pub const SAMPLE: &str = "1 2\n";

/// Whether the problem has become another, and its spec is still the one that it started with.
pub(super) fn is_spec_left_over(dir: &Path) -> bool {
    let holds = |file: &str, text: &str| {
        files::read(&dir.join(file), 4096).is_ok_and(|bytes| crate::text::decode(&bytes) == text)
    };
    holds(SPEC_FILE, SPEC) && !holds(SAMPLE_FILE, SAMPLE)
}
