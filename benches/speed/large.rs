//! 100 MB of output or input.

use crate::bench::{Bench, race};

const BYTES: usize = 100_000_000;

/// Copies blocks that it made once, so that the floor is the pipe and not `printf`.
const PRINTER: &str = r#"#include <stdio.h>
#include <unistd.h>
static char block[50001];
int main(void) {
    for (int at = 0; at < 5000; at++) sprintf(block + 10 * at, "%09d%c", at + ALL_WRONG, SEPARATOR);
    for (int count = 0; count < 2000; count++) {
        block[0] = count == 1999 && ONE_WRONG ? '7' : '0';
        for (long done = 0; done < 50000;) done += write(1, block + done, 50000 - done);
    }
}"#;

const COUNTER: &str = r#"#include <stdio.h>
#include <unistd.h>
int main(void) { static char b[65536]; long n = 0, r; while ((r = read(0, b, sizeof b)) > 0) n += r; printf("%ld\n", n); }"#;

pub fn large_data(bench: &Bench) {
    let text = |separator: &str| {
        (0..5000).map(|at| format!("{at:09}{separator}")).collect::<String>().repeat(2000)
    };
    let problem = |name: &str, mode: &str, input: &str, output: &str| {
        bench.write(
            &format!("problems/{name}/problem.toml"),
            format!("limits.output = \"1GiB\"\ncompare.mode = \"{mode}\""),
        );
        bench.write(&format!("problems/{name}/1.in"), input);
        bench.write(&format!("problems/{name}/1.out"), output);
    };
    problem("lines", "lines", "", &text("\n"));
    problem("crlf", "lines", "", &text("\r\n"));
    problem("tokens", "tokens", "", &text("\n"));
    problem("one-line", "lines", "", &text(" "));
    problem("input", "lines", &text("\n"), &BYTES.to_string());
    let printer = |name, one: u8, all: u8, separator: &str| {
        bench.compile(name, &format!("#define ONE_WRONG {one}\n#define ALL_WRONG {all}\n#define SEPARATOR '{separator}'\n{PRINTER}"))
    };
    printer("right", 0, 0, "\\n");
    printer("one-wrong", 1, 0, "\\n");
    printer("all-wrong", 0, 10, "\\n");
    printer("spaced", 0, 0, " ");
    bench.compile("counter", COUNTER);

    let works = [
        ("right", 0, "right -p lines"),
        ("one line wrong, near the end", 1, "one-wrong -p lines"),
        ("every line wrong", 1, "all-wrong -p lines"),
        ("CRLF in the expected output", 0, "right -p crlf"),
        ("tokens", 0, "right -p tokens"),
        ("tokens, every separator differs", 0, "spaced -p tokens"),
        ("on a single line", 0, "spaced -p one-line"),
        ("100 MB of input instead", 0, "counter -p input"),
    ];
    let floor =
        bench.runner("solution | cmp", 0, "sh -c './right | cmp - problems/lines/1.out'", "");
    let said = |code| if code == 0 { "PASS" } else { "wrong answer" };
    let ours = works.map(|(name, code, words)| {
        bench.runner(name, code, format!("judge run {words}"), said(code))
    });
    race("100 MB of output", 9, [floor].into_iter().chain(ours).collect());

    println!("\nPeak memory, and lines printed");
    for (name, code, words) in works {
        let line = format!("judge run {words}");
        println!(
            "  {name:<34} {:>9.1} MiB {:>4}",
            bench.peak_mib(code, &line),
            bench.exits(code, &line).lines().count()
        );
    }
}
