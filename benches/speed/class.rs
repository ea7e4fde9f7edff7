//! 300 people, 10 problems, 50 cases each.

use std::fs::{self, File};
use std::io::Write;
use std::time::Instant;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::bench::{Bench, SUM};

const REPORTS: &str = "--report r.json --report r.xml --report r.html --report r.csv --report r.md";
const DOWNLOAD: &str = "download.zip --roster roster.csv --gradebook marks.csv --feedback feedback";

pub fn whole_class(bench: &Bench) {
    write_class(bench);
    let measure = |words: &str, submissions: usize, reused: bool| {
        let started = Instant::now();
        let peak = bench.peak_mib(1, &format!("judge run -q {words} {REPORTS}"));
        let seconds = started.elapsed().as_secs_f64();
        let report: serde_json::Value =
            serde_json::from_slice(&fs::read(bench.path("r.json")).unwrap()).unwrap();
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
    let (zipped, zipped_peak) = measure(DOWNLOAD, 3000, false);
    assert_eq!(fs::read_dir(bench.path("feedback")).unwrap().count(), 300);
    let marks = fs::read_to_string(bench.path("marks.csv")).unwrap();
    assert_eq!(marks.lines().skip(2).map(|row| row.matches(",100").count()).sum::<usize>(), 2000);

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
    println!(
        "  from a zip, to marks and pages {zipped:>8.2} s {:>7.2}× the time, {:.2}× the peak",
        zipped / whole,
        zipped_peak / peak
    );
}

/// In submissions/, as Canvas's download with its roster, and a tenth of it in small/.
fn write_class(bench: &Bench) {
    let programs =
        [bench.compile("right", SUM), bench.compile("wrong", &SUM.replace("a + b", "a - b"))];
    let mut download = ZipWriter::new(File::create(bench.path("download.zip")).unwrap());
    let mut roster = String::from("Student,ID,Section\n");
    for person in 0..300 {
        let id = 5000 + person;
        roster += &format!("student{person}x,{id},A\n");
        for problem in 0..10 {
            // One submission in three fails every case.
            let program = &programs[usize::from((person + problem) % 3 == 0)];
            for class in ["submissions"].into_iter().chain((person < 30).then_some("small")) {
                let folder = bench.path(&format!("{class}/student-{person}x"));
                fs::create_dir_all(&folder).unwrap();
                fs::copy(program, folder.join(format!("task{problem}"))).unwrap();
            }
            let name = format!("student{person}x_{id}_{id}{problem}_task{problem}");
            download.start_file(name, SimpleFileOptions::default()).unwrap();
            download.write_all(&fs::read(program).unwrap()).unwrap();
        }
    }
    download.finish().unwrap();
    bench.write("roster.csv", roster);
    for problem in 0..10 {
        bench.sums(&format!("task{problem}"), 50);
    }
}
