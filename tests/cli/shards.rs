//! `--shard`, and the merge in which a lost job never looks like a pass.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::reports::class;
use crate::support::{SUM, Workspace, signal, sum};

/// Four people who are all right, so that any failure comes from the shards.
fn flawless() -> Workspace {
    (1..=4).fold(sum(), |it, number| it.submit(&format!("student-{number}/sum.sh"), SUM))
}

/// Grades every shard into `K.json`, and returns the paths that each one graded.
fn grade_shards(workspace: &Workspace, count: usize) -> Vec<Vec<String>> {
    let grade =
        |index| workspace.run_with(&format!("--shard {index}/{count} --report {index}.json"));
    (1..=count).map(|index| grade(index).each("path")).collect()
}

#[track_caller]
fn is_refused(workspace: &Workspace, files: &str, why: &str) {
    let outcome = workspace.judge(&format!("report {files} --report all.json --json"));
    assert_eq!(outcome.exits(2).says(why).json()["passed"], false);
    workspace.judge("report all.json").exits(2).says(why);
}

#[test]
fn shares_are_fixed_and_balanced_within_each_problem() {
    let workspace = class();
    let shares = grade_shards(&workspace, 2);
    assert_eq!(grade_shards(&workspace, 2), shares);
    for share in &shares {
        let of = |problem| share.iter().filter(|path| path.contains(problem)).count();
        assert_eq!((of("/sum"), of("/echo")), (2, 1), "{shares:?}");
    }
}

#[test]
fn a_merge_in_any_order_equals_a_single_run() {
    let broken = class().file("problems/echo/problem.toml", "limits = 1");
    let unmatched = class().submit("student-1/notes.sh", SUM);
    for (workspace, exit) in [(flawless(), 0), (class(), 1), (broken, 2), (unmatched, 2)] {
        let single = workspace.run().exits(exit);
        grade_shards(&workspace, 3);
        let merged = workspace.judge("report --json 3.json 1.json 2.json").exits(exit);
        assert_eq!(merged.each("path"), single.each("path"));
        assert_eq!(merged.each("verdict"), single.each("verdict"));
        for field in ["passed", "complete", "skipped", "errors"] {
            assert_eq!(merged.json()[field], single.json()[field], "{field}");
        }
    }
}

#[test]
fn shards_from_other_checkouts_with_other_jobs_and_caches_merge() {
    let checkout = || {
        let checker = "#!/bin/sh\ncmp -s $2 $3\n";
        let workspace = flawless().settings("compare.checker = \"checker.sh\"");
        workspace.file("problems/sum/checker.sh", checker).own_cache()
    };
    let (here, there) = (checkout(), checkout());
    here.judge("run --shard 1/2 -j 1 --report 1.json").passes();
    there.judge("run --shard 2/2 -j 3 --reuse --report 2.json").passes();
    here.write("2.json", there.read("2.json"));
    here.judge("report --json 1.json 2.json").gives(&["AC"; 4]);
}

#[test]
fn an_empty_share_passes_but_an_empty_run_does_not() {
    let workspace = sum().submit("sum.sh", SUM);
    workspace.run_with("--shard 2/2 --report 2.json").gives(&[]).says("(shard 2/2)");
    is_refused(&workspace, "2.json", "missing: shard 1/2");
    workspace.judge("run --shard 1/2 --report 1.json").passes();
    is_refused(&workspace, "1.json", "missing: shard 2/2");
    workspace.judge("report --json 1.json 2.json").gives(&["AC"]);

    sum().submit("README.md", "").judge("run --shard 1/2").exits(2).says("nothing to grade");
}

#[test]
fn shards_count_from_one() {
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        flawless().judge(&format!("run --shard {shard}")).exits(2).says("K from 1 to N");
    }
}

#[test]
fn a_missing_or_repeated_shard_is_named() {
    let workspace = flawless();
    grade_shards(&workspace, 3);
    is_refused(&workspace, "1.json 3.json", "missing: shard 2/3");
    is_refused(&workspace, "1.json 2.json 3.json lost.json", "lost.json");
    workspace.write("copy.json", workspace.read("2.json"));
    let all = "1.json 2.json 3.json copy.json";
    is_refused(&workspace, all, "shard 2/3 is repeated: 2.json and copy.json");
}

#[test]
fn a_truncated_shard_is_named() {
    let workspace = flawless();
    grade_shards(&workspace, 2);
    let whole = workspace.read("2.json");
    for length in [0, whole.len() / 2] {
        workspace.write("2.json", &whole[..length]);
        is_refused(&workspace, "1.json 2.json", "2.json is truncated");
    }
    let mut short: serde_json::Value = whole.parse().unwrap();
    short["submissions"].as_array_mut().unwrap().pop();
    workspace.write("2.json", short.to_string());
    is_refused(&workspace, "1.json 2.json", "2.json (shard 2/2) is truncated");
}

#[test]
fn an_interrupted_shard_is_named() {
    let workspace = flawless()
        .settings("limits.time = \"60s\"")
        .submit("student-4/sum.sh", "#!/bin/sh\nsleep 100\n");
    workspace.judge("run --shard 1/2 --report 1.json").passes();
    let mut job = workspace.command("run --shard 2/2 --report 2.json").spawn().unwrap();
    let mut lines = BufReader::new(job.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("PASS"));
    signal(&job, Signal::TERM);
    assert_eq!(job.wait().unwrap().code(), Some(143));
    is_refused(&workspace, "1.json 2.json", "2.json (shard 2/2) is from a run that did not finish");
}

#[test]
fn a_shard_that_could_not_start_is_named_with_its_cause() {
    let workspace = flawless();
    grade_shards(&workspace, 2);
    workspace.judge("run --shard 1/2 --problem nope --report 1.json").exits(2);
    is_refused(&workspace, "1.json 2.json", "1.json graded nothing");
    let merged = workspace.judge("report --json 1.json 2.json").says("nope");
    assert_eq!(merged.says("missing: shard 1/2").each("verdict"), ["AC"; 2]);
}

#[test]
fn shards_of_different_inputs_are_named() {
    let edited = format!("{SUM}# edited\n");
    for (path, content, flags) in [
        ("submissions/student-1/sum.sh", &*edited, "--shard 2/2"),
        ("submissions/student-5/sum.sh", SUM, "--shard 2/2"),
        ("problems/sum/cases/1.in", "2 1\n", "--shard 2/2"),
        ("problems/sum/problem.toml", "compare.mode = \"tokens\"", "--shard 2/2"),
        ("judge.toml", "limits.time = \"9s\"", "--shard 2/2"),
        ("judge.toml", "", "--shard 2/2 --fail-fast"),
        ("judge.toml", "", "--shard 2/2 --time-limit 9s"),
        ("judge.toml", "", "--shard 2/3"),
    ] {
        let workspace = flawless();
        workspace.judge("run --shard 1/2 --report 1.json").passes();
        workspace.write(path, content).judge(&format!("run {flags} --report 2.json")).passes();
        is_refused(
            &workspace,
            "1.json 2.json",
            "and 1.json (shard 1/2) come from different inputs",
        );
    }
}

#[test]
fn a_whole_run_does_not_stand_in_for_a_shard() {
    let workspace = flawless();
    grade_shards(&workspace, 2);
    workspace.judge("run submissions/student-2 --report 2.json").passes();
    is_refused(&workspace, "1.json 2.json", "only one is a shard");
    is_refused(&workspace, "2.json 1.json", "only one is a shard");
}

#[test]
fn the_report_of_an_earlier_run_does_not_stand_in_for_a_killed_one() {
    let workspace = flawless();
    grade_shards(&workspace, 1);
    workspace.write("submissions/student-2/sum.sh", "#!/bin/sh\nsleep 60");
    let flags = "run --shard 1/1 --report 1.json --time-limit 60s";
    let mut judge = workspace.command(flags).spawn().unwrap();
    BufReader::new(judge.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    signal(&judge, Signal::KILL);
    judge.wait().unwrap();
    is_refused(&workspace, "1.json", "1.json graded nothing: the run was killed");
}

#[cfg(target_os = "linux")]
#[test]
fn shards_of_other_runners_or_cases_and_a_report_given_twice_are_refused() {
    let workspace = flawless().case("2", "2 2", "4");
    workspace.run_with("--report whole.json").passes();
    is_refused(&workspace, "whole.json ./whole.json", "given twice");
    grade_shards(&workspace, 2);
    workspace.run_with("--shard 2/2 --case 1 --report some.json").passes();
    is_refused(&workspace, "1.json some.json", "different inputs");
    workspace.write("judge.toml", "runner = 'portable'").run_with("--shard 2/2 --report 2.json");
    is_refused(&workspace, "1.json 2.json", "different inputs");
}
