//! 300 people, 10 problems, 50 cases each.

use std::time::Instant;

use crate::bench::{Bench, SUM};

const REPORTS: &str = "--report r.json --report r.xml --report r.html --report r.csv --report r.md";

pub fn whole_class(bench: &Bench) {
    let programs =
        [bench.compile("right", SUM), bench.compile("wrong", &SUM.replace("a + b", "a - b"))];
    for problem in 0..10 {
        bench.sums(&format!("task{problem}"), 50);
        for (class, people) in [("small", 30), ("submissions", 300)] {
            for person in 0..people {
                let folder = bench.path(&format!("{class}/student-{person}x"));
                std::fs::create_dir_all(&folder).unwrap();
                // One submission in three fails every case.
                let program = &programs[usize::from((person + problem) % 3 == 0)];
                std::fs::copy(program, folder.join(format!("task{problem}"))).unwrap();
            }
        }
    }
    let measure = |words: &str, submissions: usize, reused: bool| {
        let started = Instant::now();
        let peak = bench.peak_mib(1, &format!("judge run -q {words} {REPORTS}"));
        let seconds = started.elapsed().as_secs_f64();
        let report: serde_json::Value =
            serde_json::from_slice(&std::fs::read(bench.path("r.json")).unwrap()).unwrap();
        let results = report["submissions"].as_array().unwrap();
        assert_eq!(results.iter().filter(|it| it["verdict"] == "AC").count(), submissions / 3 * 2);
        assert!(
            results.len() == submissions
                && results.iter().all(|it| (it["reused"] == true) == reused)
        );
        (seconds, peak)
    };
    let (small, _) = measure("small", 300, false);
    let (whole, peak) = measure("submissions", 3000, false);
    let (again, _) = measure("submissions --reuse", 3000, true);
    println!("\nA class, with all five reports (one run each)");
    println!("  300 submissions × 50 cases     {small:>8.2} s");
    println!(
        "  3,000 submissions              {whole:>8.2} s {:>7.2}×, judge's peak {peak:.0} MiB",
        whole / small
    );
    println!(
        "  again with --reuse             {again:>8.2} s {:>7.1}% of that",
        100.0 * again / whole
    );
}
