//! Libraries of problems. The programs here are shell scripts, so that most tests need no toolchain.

mod cases;
mod clones;
mod commands;
mod paths;
mod trust;

use crate::support::{Outcome, SUM, Workspace, folder};

const GENERATOR: &str = "#!/bin/sh\necho $(($1 % 100)) 7\n";
/// Takes two numbers from 0 to 99.
const VALIDATOR: &str =
    "#!/bin/sh\ngrep -Eqx '[0-9]{1,2} [0-9]{1,2}' || { echo out of range >&2; exit 3; }\n";
/// Right unless the first number is over 24.
const WRONG_ON_LARGE: &str = "#!/bin/sh\nread a b\necho $((a > 24 ? 0 : a + b))\n";

/// A folder with no judge.toml. Its library `lib` has boj/1000, which adds two numbers.
fn with_library() -> Workspace {
    folder().sum_in_library("boj/1000")
}

impl Workspace {
    fn sum_in_library(self, name: &str) -> Self {
        for (file, text) in [
            ("metadata.yaml", "title: \"Two numbers\"\ntimeLimitMs: 3000\nmemoryLimitMb: 64\n"),
            ("correct_basic.sh", SUM),
            ("generator_random.sh", GENERATOR),
            ("validator.sh", VALIDATOR),
            ("sample_1.in", "1 2\n"),
            ("sample_1.out", "3\n"),
        ] {
            self.write(format!("lib/testcase/{name}/{file}"), text);
        }
        self
    }

    /// A file of boj/1000.
    fn holding(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.file(format!("lib/testcase/boj/1000/{name}"), content)
    }

    fn lacking(self, name: &str) -> Self {
        std::fs::remove_file(self.path(format!("lib/testcase/boj/1000/{name}"))).unwrap();
        self
    }

    /// Grades a solution of boj/1000.
    fn grade(&self, solution: &str) -> Outcome {
        self.write("1000.sh", solution).run_with("1000.sh --library lib")
    }
}
