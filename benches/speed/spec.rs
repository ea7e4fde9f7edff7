//! A million numbers through an input spec.

use crate::bench::{Bench, race};

const SPEC: &str = "n in 10^6..10^6\na[n] in -10^9..10^9\n";

const PRINTER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    printf("1000000\n");
    for (int at = 1; at <= 1000000; at++) printf("%d%c", rand() % 2000000001 - 1000000000, at < 1000000 ? ' ' : '\n');
}"#;

const SCANNER: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1) return 1;
    while (n--) if (scanf("%d", &x) != 1 || x < -1000000000 || x > 1000000000) return 1;
}"#;

pub fn million_numbers(bench: &Bench) {
    bench.compile("printer", PRINTER);
    bench.compile("scanner", SCANNER);

    // `regen` also writes what it makes, hashes it, and runs the reference on it.
    bench.write("problems/made/input.spec", SPEC);
    bench.write(
        "problems/made/problem.toml",
        "[[generate]]\ngroup = 'a'\nargs = ['{seed}', 'max']\nseeds = [1]",
    );
    bench.compile("problems/made/reference", "int main(void) { return 0; }");
    bench.succeeds("judge regen made");
    let made = std::fs::metadata(bench.path("problems/made/cases/a/1.in")).unwrap().len();
    assert!(made > 10_000_000, "this seed gives short numbers, which are less work");
    let floor = bench.runner("printf", 0, "sh -c './printer > printed'", "");
    let ours = bench.runner("judge regen --check", 0, "judge regen --check made", "");
    race("Generating a million numbers", 15, vec![floor, ours]);

    bench.write("problems/read/input.spec", SPEC);
    bench.write("problems/read/1.in", std::fs::read(bench.path("printed")).unwrap());
    bench.write("problems/read/1.out", "");
    let floor = bench.runner("scanf", 0, "sh -c './scanner < printed'", "");
    let ours = bench.runner("judge check", 0, "judge check read", "valid");
    race("Validating a million numbers", 15, vec![floor, ours]);
    println!("  judge check peaks at {:.1} MiB", bench.peak_mib(0, "judge check read"));
}
