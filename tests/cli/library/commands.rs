//! `stress`, `check`, `list` and `new --from`, on a library's problems.

use super::{WRONG_ON_LARGE, with_library};
use crate::support::{ALWAYS_3, SUM, folder, sum};

#[test]
fn stress_takes_the_generators_in_turn_with_one_seed_below_a_billion() {
    let strict = "#!/bin/sh\n[ $# = 1 ] && [ $1 -lt 1000000000 ] && echo $(($1 % 20)) 1\n";
    let workspace =
        with_library().holding("generator_random.sh", strict).file("1000.sh", WRONG_ON_LARGE);
    workspace
        .judge("stress 1000.sh --library lib --runs 20 --seed 1")
        .exits(0)
        .never_says("dropped");

    let workspace = workspace.holding("generator_wide.sh", "#!/bin/sh\necho 90 9\n");
    let found = workspace.judge("stress 1000.sh --library lib --runs 20 --seed 1 --json").exits(1);
    assert_eq!(found.json()["counterexample"]["input"], "25 0\n");
    assert_eq!(found.json()["counterexample"]["reference"], "boj/1000/correct_basic.sh");
    workspace.shell(&found.line_after("again:")).exits(1);
}

#[test]
fn stress_blames_nobody_for_a_flawed_input() {
    let workspace = (with_library().file("1000.sh", WRONG_ON_LARGE))
        .holding("correct_other.sh", WRONG_ON_LARGE)
        .holding("generator_wide.sh", "#!/bin/sh\necho 500 9\n");
    let outcome =
        workspace.judge("stress 1000.sh --library lib --runs 60 --seed 1 --json").exits(0);
    let [runs, dropped] = ["runs", "dropped"].map(|field| outcome.json()[field].as_u64().unwrap());
    assert!(runs > 0 && dropped > 30 && runs + dropped == 60, "{outcome}");

    let workspace = workspace.lacking("generator_random.sh");
    workspace
        .judge("stress 1000.sh --library lib --runs 5")
        .exits(2)
        .says("no input could be compared");
    let workspace = workspace.lacking("generator_wide.sh");
    workspace.judge("stress 1000.sh --library lib").exits(2).says("has no generator for boj/1000");
}

#[test]
fn stress_shrinks_a_case_of_the_workspaces_unless_it_is_hidden() {
    let workspace = (sum().case("big", "87 65\n", "152\n").submit("sum.sh", WRONG_ON_LARGE))
        .file("problems/sum/reference.sh", SUM)
        .file("problems/sum/validator.sh", super::VALIDATOR);
    let stress =
        |case| workspace.judge(&format!("stress submissions/sum.sh --case {case} --seed 1"));
    stress("big").exits(1).says("on case big, shrunk").says("25 0");
    stress("1").exits(0).says("no difference on 1 input");
    stress("none").exits(2).says("selects no case");
    workspace.write("problems/sum/problem.toml", "hidden = ['big']");
    stress("big").exits(2).says("is hidden").never_says("87");
}

#[test]
fn check_holds_a_library_to_its_labels() {
    let workspace = with_library().holding("rejected_large.sh", WRONG_ON_LARGE);
    let check = || workspace.judge("check boj/1000 --library lib");
    check().exits(0).says("31 inputs").says("rejected_large.sh, caught by generator_random/25");
    workspace.judge("check --library lib").exits(0).says("1 of 1 problem sound");

    workspace.write("lib/testcase/boj/1000/rejected_right.sh", SUM);
    workspace.write("lib/testcase/boj/1000/additional_1.in", "500 1\n");
    check()
        .exits(1)
        .says("should get a failure, and gets AC")
        .says("additional_1: the validator says");
}

#[test]
fn list_searches_by_number_and_title() {
    let workspace =
        (sum().sum_in_library("boj/11000").sum_in_library("boj/14502").sum_in_library("boj/1000"))
            .file("lib/testcase/boj/14502/metadata.yaml", "title: \"연구소 \\e[2J\"")
            .file("judge.toml", "[[library]]\npath = 'lib'");
    let names = |words: &str| {
        let outcome = workspace.judge(&format!("list {words}")).exits(0).never_says("\u{1b}");
        let first_words = outcome.stdout.lines().skip(1).filter_map(|line| line.split(' ').next());
        first_words.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(""), "sum boj/1000 boj/11000 boj/14502");
    assert_eq!(names("1000"), "boj/1000 boj/11000");
    assert_eq!(names("연구"), "boj/14502");
    assert_eq!(names("NUMBERS two 11"), "boj/11000");
    assert_eq!(names("nothing"), "");
}

#[test]
fn a_copy_grades_as_the_original_did_and_can_be_edited() {
    let workspace = with_library()
        .holding(
            "metadata.yaml",
            "title: 'A \"quoted\" title'\nexternalLink: https://example.com/1000",
        )
        .holding("correct_more.sh", format!("{SUM}# another\n"))
        .holding("rejected_large.sh", WRONG_ON_LARGE)
        .holding("singlegen_1.sh", "#!/bin/sh\necho 99 99\n")
        .holding("additional_1.in", "500 1\n")
        .holding("checker.sh", "#!/bin/sh\ncmp -s $2 $3\n")
        .file("lib/LICENSE", "the terms");
    let original = workspace.grade(SUM).passes();
    workspace
        .judge("new adding --from boj/1000 --library lib")
        .exits(0)
        .says("wrote problems/adding");
    workspace.judge("new adding --from boj/1000 --library lib").exits(2).says("already exists");
    assert_eq!(workspace.read("problems/adding/LICENSE"), "the terms");
    assert!(workspace.has("problems/adding/generators/singlegen_1.sh"));

    workspace.shell("rm -r lib").exits(0);
    let copy = workspace.run_with("1000.sh").passes().never_says("note:");
    assert_eq!(
        (copy.each("problem"), copy.each_case("name")),
        (vec!["adding".into()], original.each_case("name"))
    );
    workspace.judge("regen --check").exits(0);
    workspace
        .judge("check")
        .exits(0)
        .says("rejected/rejected_large.sh")
        .says("accepted/correct_more.sh");
    workspace.judge("stress 1000.sh --runs 5").exits(0);

    workspace.write("problems/adding/generator.sh", "#!/bin/sh\necho $1 8\n");
    workspace.judge("regen").exits(0);
    assert_eq!(workspace.read("problems/adding/cases/generator_random/30.out"), "38\n");
}

#[test]
fn a_broken_problem_can_be_copied_and_mended() {
    let workspace = with_library().holding("correct_basic.sh", ALWAYS_3.replace('3', "4"));
    workspace.judge("new adding --from 1000 --library lib").exits(0).says("gets WA on sample_1");
    workspace.write("problems/adding/reference.sh", SUM).judge("regen").exits(0);
    assert_eq!(workspace.grade(SUM).passes().each_case("name").len(), 31);
}

#[test]
fn a_problem_in_our_own_layout_is_copied_as_it_is() {
    let workspace = folder()
        .file("lib/boj/1000/problem.toml", "[limits]\ntime = '3s'")
        .file("lib/boj/1000/cases/1.in", "1 2")
        .file("lib/boj/1000/cases/1.out", "3")
        .file("백준/1000.sh", SUM);
    workspace.judge("new adding --from 1000").exits(2).says("no library is set up");
    workspace
        .judge("new adding --from 1001 --library lib")
        .exits(2)
        .says("no problem or folder `1001`");
    workspace.judge("new adding --from 1000 --library lib").exits(0);
    assert_eq!(workspace.run_with("백준").passes().each("problem"), ["adding"]);
    workspace.judge("list").says("3 s");
}

#[test]
fn a_copy_says_what_it_lacks_and_keeps_the_seeds_of_a_generator_to_mend() {
    let workspace = (with_library().holding("metadata.yaml", "isSpecialJudge: true"))
        .holding("generator_random.sh", "#!/bin/sh\nexit 1\n");
    workspace.judge("new adding --from 1000 --library lib").exits(0).says("has no checker");
    workspace.write("problems/adding/generator.sh", super::GENERATOR).judge("regen").exits(0);
    assert!(workspace.has("problems/adding/cases/generator_random/30.out"));
    workspace.judge("new again --from 1000 --library lib").exits(0).says("fits adding and again");
}
