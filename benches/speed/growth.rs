//! Ten times the job must take about ten times as long, and little more memory.

use crate::bench::{Bench, SUM, race};

/// The search alone is timed: `--case` selects nothing, which ends the run just after it.
pub fn discovery(bench: &Bench) {
    bench.sums("sum", 1);
    let java = "class Main { public static void main(String[] args) { System.out.print(3); } }";
    for (size, people, files) in [("small", 200, 800), ("large", 2000, 8000)] {
        for person in 0..people {
            let folder = format!("java-{size}/student-{person}/sum");
            bench.write(&format!("{folder}/Main.java"), java);
            for class in 0..4 {
                bench.write(
                    &format!("{folder}/Unused{class}.java"),
                    format!("class Unused{class} {{}}"),
                );
            }
        }
        for file in 0..files {
            bench.write(
                &format!("c-{size}/sum-{file}.c"),
                format!("int puts(const char *);\n{SUM}"),
            );
        }
    }
    for (title, kind, sizes) in [
        (
            "Finding the programs of a class in Java, each with four unused classes",
            "java",
            ["200 people", "2,000 people"],
        ),
        ("Finding the programs in one folder of C files", "c", ["800 files", "8,000 files"]),
    ] {
        let lines =
            ["small", "large"].map(|size| format!("judge run {kind}-{size} --case none --json"));
        let runners = sizes
            .iter()
            .zip(&lines)
            .map(|(name, line)| bench.runner(name, 2, line, "selects no case"));
        race(title, 5, runners.collect());
        print_peaks(bench, 2, &lines);
    }
}

pub fn function_values(bench: &Bench) {
    bench
        .write("echo.c", "#include <stddef.h>\nint *solution(int a[], size_t a_len) { return a; }");
    let settings = "limits.time = '30s'\n[function]\nparams = [{ name = 'a', type = 'int[]' }]\nreturns = 'int[]'";
    let sizes = [("1 million items", 1_000_000), ("10 million items", 10_000_000)];
    let lines = sizes.map(|(_, items)| {
        let zeros = format!("[{}0]", "0,".repeat(items - 1));
        bench.write(&format!("problems/echo{items}/problem.toml"), settings);
        bench.write(&format!("problems/echo{items}/1.in"), &zeros);
        bench.write(&format!("problems/echo{items}/1.out"), &zeros);
        format!("judge run echo.c -p echo{items}")
    });
    let runners =
        sizes.iter().zip(&lines).map(|((name, _), line)| bench.runner(name, 0, line, "PASS"));
    race("A function that takes an array and returns it", 5, runners.collect());
    let [small, large] = lines.map(|line| bench.own_peak_mib(&line));
    println!("  judge's own peak: {small:.0} and {large:.0} MiB");
}

fn print_peaks(bench: &Bench, code: i32, lines: &[String; 2]) {
    let [small, large] = lines.each_ref().map(|line| bench.peak_mib(code, line));
    println!("  judge's peak: {small:.0} and {large:.0} MiB");
}
