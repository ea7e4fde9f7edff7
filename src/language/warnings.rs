//! The compiler's warnings that predict a failure. They are kept with the build.

use std::path::Path;

use super::Program;
use crate::error::Result;
use crate::model::Diagnostic;
use crate::submission::identifiers;
use crate::{files, text};

/// No copy of a source has a name that starts with a dot.
const FILE: &str = ".warnings";
const MOST_SHOWN: usize = 3;
const LARGEST_FILE: u64 = 64 * 1024;

/// As GCC and Clang name them. The others are about style, and are rife in right programs.
const PREDICTIVE: [&str; 20] = [
    "[-Wreturn-type",
    "[-Wuninitialized",
    "[-Wmaybe-uninitialized",
    "[-Wsometimes-uninitialized",
    "[-Warray-bounds",
    "[-Wstringop-overflow",
    "[-Waggressive-loop-optimizations",
    "[-Woverflow",
    "[-Wshift-count-overflow",
    "[-Wdiv-by-zero",
    "[-Wformat=",
    "[-Wformat]",
    "[-Wint-conversion",
    "[-Wreturn-local-addr",
    "[-Wdangling-pointer",
    "[-Wuse-after-free",
    "[-Winfinite-recursion",
    "[-Wsequence-point",
    "[-Wmemset-transposed-args",
    "assignment used as truth value",
];

/// `printed` is what a build that succeeded said, and `root` is its folder.
pub(super) fn keep(printed: &str, root: &Path) -> Result<()> {
    let mut kept = String::new();
    // A `main` that gave way to a driver is never called, and may well lack a `return`.
    let mut is_in_unused_main = false;
    for line in printed.lines() {
        if line.contains(": In ") || line.contains(": At ") {
            is_in_unused_main = identifiers(line).any(|word| word == "main_");
        } else if !is_in_unused_main && text::contains_any(line, &PREDICTIVE) {
            kept.extend([line, "\n"]);
        }
    }
    if kept.is_empty() { Ok(()) } else { files::spool(&mut kept.as_bytes(), &root.join(FILE)) }
}

impl Program {
    /// The first few that are about the user's own lines.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.get_or_init(|| self.read_warnings()).clone()
    }

    fn read_warnings(&self) -> Vec<Diagnostic> {
        let Some(build) = &self.footing.build else { return Vec::new() };
        let kept = files::read_start(&build.dir.join(FILE), LARGEST_FILE).unwrap_or_default();
        let mut warnings = Vec::new();
        for line in text::escape_invalid(&kept).lines() {
            if let Some((place, words)) = line.split_once(": warning: ")
                && warnings.len() < MOST_SHOWN
                && let Some(warning) = self.names.diagnostic(words, [place])
                && !warnings.contains(&warning)
            {
                warnings.push(warning);
            }
        }
        warnings
    }
}
