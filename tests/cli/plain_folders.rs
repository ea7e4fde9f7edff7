//! A solution beside a folder of cases, with no workspace.

use crate::support::{SUM, Workspace, folder};

const ALMOST: &str = "#!/bin/sh\necho 3.0004\n";

fn downloaded(into: &str) -> Workspace {
    folder()
        .file(format!("{into}/sample-1.in"), "1 2\n")
        .file(format!("{into}/sample-1.out"), "3\n")
}

#[test]
fn any_folder_of_pairs_is_a_problem_and_nothing_is_written_beside_it() {
    let here = downloaded("cases").file("main.sh", SUM);
    let outcome = here.run_with("main.sh --problem cases/").gives(&["AC"]);
    assert_eq!(outcome.each_case("name"), ["sample-1"]);
    assert_eq!(here.shell("find . -type f | wc -l").stdout.trim(), "3");
}

#[test]
fn the_folder_may_be_anywhere_or_the_current_one() {
    let (cases, here) = (downloaded("test"), folder().file("main.sh", SUM));
    here.run_with(&format!("main.sh -p {}", cases.path("test").display())).gives(&["AC"]);
    downloaded(".").file("main.sh", SUM).run_with("main.sh -p .").gives(&["AC"]);
}

#[test]
fn a_test_folder_beside_the_file_needs_no_flag() {
    downloaded("test").file("main.sh", SUM).run_with("main.sh").gives(&["AC"]);
}

#[test]
fn each_file_of_a_contest_gets_its_own_test_folder() {
    downloaded("a/test")
        .file("a/main.sh", SUM)
        .file("b/test/1.in", "2 5\n")
        .file("b/test/1.out", "10\n")
        .file("b/main.sh", SUM)
        .run_with("a/main.sh b/main.sh")
        .gives(&["AC", "WA"]);
}

#[test]
fn with_no_cases_in_sight_the_flag_is_suggested() {
    folder().file("main.sh", SUM).judge("run main.sh").exits(2).says("--problem");
    folder()
        .file("main.sh", SUM)
        .judge("run main.sh -p test/")
        .exits(2)
        .says("no problem or folder");
    let empty = folder().file("main.sh", SUM).file("test/notes.md", "");
    empty.judge("run main.sh").exits(2).says("has no cases");
}

#[test]
fn a_tolerance_is_a_flag() {
    let here = downloaded("test").file("main.sh", ALMOST);
    here.run_with("main.sh").fails_with("WA");
    here.run_with("main.sh --tolerance 1e-3").gives(&["AC"]);
    here.run_with("main.sh --tolerance 1e-6").fails_with("WA").says("--tolerance");
}

#[test]
fn a_checker_is_a_flag() {
    let here = downloaded("test")
        .file("main.sh", ALMOST)
        .file("starts.sh", "#!/bin/sh\ngrep -q \"^$(cat \"$3\")\" \"$2\"\n")
        .file("strict.sh", "#!/bin/sh\necho \"got $(cat)\" > \"$3/judgemessage.txt\"; exit 43\n");
    here.run_with("main.sh --checker starts.sh").gives(&["AC"]);
    here.run_with("main.sh --checker strict.sh --protocol kattis")
        .fails_with("WA")
        .says("got 3.0004");
    here.run_with("main.sh --checker absent.sh").exits(2).says("absent.sh does not exist");
}

#[test]
fn the_command_shown_with_a_failure_repeats_it() {
    let here = downloaded("my cases").file("main.sh", ALMOST);
    let first = here.judge("run main.sh -p 'my cases' --tolerance 1e-6").exits(1);
    let again = first.stdout.lines().find_map(|line| line.trim().strip_prefix("again: ")).unwrap();
    here.shell(again).exits(1).says("3.0004");
}
