//! Tiny cases, where the grader's own cost is all there is to see.

use std::path::{Path, PathBuf};

use crate::bench::{Bench, Runner, SUM, in_parallel, peer, race, spawn_bare};

fn floor<'a>(
    bench: &'a Bench,
    jobs: usize,
    programs: &'a [&'a Path],
    inputs: &'a [PathBuf],
) -> Runner<'a> {
    let work = move |share: &[PathBuf]| {
        let mut commands: Vec<_> = programs.iter().map(|program| bench.start(program)).collect();
        for input in share {
            commands.iter_mut().for_each(|command| spawn_bare(command, input));
        }
    };
    ("posix_spawn loop", Box::new(move || in_parallel(jobs, inputs, work)))
}

fn toster(bench: &Bench, jobs: usize, cases: usize) -> Option<Runner<'_>> {
    let work = move || {
        let mut command = bench.start(crate::bench::installed("toster").unwrap());
        let output = command
            .env("RAYON_NUM_THREADS", jobs.to_string())
            .args(["--io", "problems/sum/cases", "./sum"])
            .output();
        assert!(
            String::from_utf8_lossy(&output.unwrap().stdout).contains(&format!("{cases} correct"))
        );
    };
    peer(("toster", Box::new(work)))
}

pub fn tiny_cases(bench: &Bench) {
    let (inputs, program) = (bench.sums("sum", 1000), bench.compile("sum", SUM));
    let programs = [&*program];
    for jobs in [1, 2] {
        let mut runners = vec![
            floor(bench, jobs, &programs, &inputs),
            bench.runner("judge", 0, format!("judge run sum -j {jobs}"), "1000/1000"),
        ];
        runners.extend(toster(bench, jobs, 1000));
        race(&format!("1,000 tiny cases, {jobs} at a time"), 15, runners);

        let parallel = if jobs > 1 { format!("-j {jobs}") } else { String::new() };
        let oj = bench.runner(
            "oj",
            0,
            format!("oj test -c ./sum -d problems/sum/cases {parallel}"),
            "1000 cases",
        );
        peer(oj)
            .into_iter()
            .for_each(|oj| race("The same", 1, vec![floor(bench, jobs, &programs, &inputs), oj]));
    }
}

pub fn one_case(bench: &Bench) {
    bench.sums("sum", 1);
    bench.compile("sum", SUM);
    for problem in 0..1000 {
        bench.write(
            &format!("many/problems/p{problem}/problem.toml"),
            format!("aliases = [\"{problem}\"]\n"),
        );
        bench.write(&format!("many/problems/p{problem}/1.in"), "1 2\n");
        bench.write(&format!("many/problems/p{problem}/1.out"), "3\n");
    }
    bench.write("many/judge.toml", "");
    let ours = [
        bench.runner("judge, an executable", 0, "judge run sum", "1/1"),
        bench.runner("judge, a source with a cached build", 0, "judge run sum.c", "1/1"),
        bench.runner(
            "judge, among 1,000 problems",
            0,
            "judge -C many run ../sum.c --problem p500",
            "1/1",
        ),
    ];
    race("One tiny case", 101, toster(bench, 2, 1).into_iter().chain(ours).collect());
}

pub fn ten_times_the_cases(bench: &Bench) {
    bench.sums("few", 1000);
    bench.sums("many", 10_000);
    bench.compile("sum", SUM);
    let few = bench.runner("1,000 cases", 0, "judge run sum -p few", "1000/1000");
    race(
        "Ten times the cases",
        3,
        vec![few, bench.runner("10,000 cases", 0, "judge run sum -p many", "10000/10000")],
    );
}

pub fn stress(bench: &Bench) {
    const GENERATOR: &str = r#"#include <stdio.h>
int main(int count, char **words) { printf("%s 7\n", count > 1 ? words[1] : "0"); }"#;
    let inputs = bench.sums("sum", 1000);
    let generator = bench.compile("problems/sum/generator", GENERATOR);
    let (reference, solution) =
        (bench.compile("problems/sum/reference", SUM), bench.compile("sum", SUM));
    bench.write("problems/sum/validator.c", "int main(void) { return 0; }");
    let (programs, jobs) =
        ([&*generator, &reference, &solution], std::thread::available_parallelism().unwrap().get());
    let ours = bench.runner("judge", 0, "judge stress sum --runs 1000", "1000 inputs");
    race(
        "judge stress, 1,000 inputs of three processes each",
        7,
        vec![floor(bench, jobs, &programs, &inputs), ours],
    );
}
