//! `input.spec` in a problem's folder. The language has its tests beside its code.

use crate::support::{SUM, Workspace, bundled, sum, workspace};

const LISTED: &str = "[[generate]]\ngroup = 'random'\nseeds = [1, 2, 3]\n
[[generate]]\ngroup = 'large'\nargs = ['{seed}', 'max']\nseeds = [1]\n";

fn pairs() -> Workspace {
    sum()
        .file("problems/sum/input.spec", "a in 1..10^9, b in 1..a+1\n")
        .file("problems/sum/reference", SUM)
}

#[test]
fn it_generates_and_validates_for_regen_check_try_and_stress() {
    let workspace = pairs().settings(LISTED).submit("sum", SUM);
    workspace.judge("regen").exits(0).says("cases/large/1.in");
    workspace.judge("regen --check").exits(0);
    workspace.judge("check").exits(0).says("5 inputs");
    workspace.run().gives(&["AC"]).never_says("input.spec");
    workspace.judge("stress submissions/sum --runs 9").passes();
    workspace.shell("echo 1 5 | judge try submissions/sum").says("b is 5, outside 1..2");

    workspace.write("problems/sum/cases/bad.in", "0 1\n");
    let why = "cases/bad.in: line 1: a is 0, outside 1..1000000000 (problems/sum/input.spec:1: a in 1..10^9)";
    workspace.judge("check").exits(1).says(why);
    workspace.judge("regen").exits(2).says(why);
}

#[test]
fn it_serves_with_no_reference_and_among_loose_cases() {
    let workspace = workspace()
        .file("problems/sum/1.in", "1 2\r\n")
        .file("problems/sum/1.out", "3\n")
        .file("problems/sum/input.spec", "\u{feff}# 두 수\r\na b in 1..9\r\n")
        .submit("sum", SUM);
    workspace.run().gives(&["AC"]).never_says("input.spec");
    workspace.judge("check").exits(0).says("valid");
}

#[test]
fn a_generator_takes_its_place_and_a_validator_joins_it() {
    let workspace = pairs()
        .settings("[[generate]]\ngroup = 'a'\nseeds = [7]")
        .file("problems/sum/generator", "#!/bin/sh\necho $1 1\n");
    workspace.judge("regen").exits(0);
    assert_eq!(workspace.read("problems/sum/cases/a/7.in"), "7 1\n");
    workspace.write("problems/sum/validator", "#!/bin/sh\nread a b; [ $a != 7 ]\n");
    workspace.write("problems/sum/cases/bad.in", "0 1\n");
    workspace.judge("check").exits(1).says("a is 0").says("a/7.in: the validator");
}

#[test]
fn a_broken_spec_stops_only_what_needs_it() {
    let workspace = pairs().settings(LISTED).submit("sum", SUM);
    for (text, words) in [
        ("a in 1..9 b in 1..9", "problems/sum/input.spec:1:11:"),
        ("a in 1..9, b in 1..9\nwhere a + b > 99", "input.spec:2:1: no input was found"),
        ("n in 1..10^12\na[n] in 1..9", "input.spec:2:1: this asks for too much"),
    ] {
        workspace.write("problems/sum/input.spec", text);
        for command in ["regen", "check", "stress submissions/sum"] {
            workspace.judge(command).exits(2).says(words).says("help:");
        }
    }
    workspace.write("problems/sum/problem.toml", "");
    workspace.run().gives(&["AC"]);
}

#[test]
fn arguments_that_a_spec_cannot_take_are_named() {
    let workspace =
        pairs().settings("[[generate]]\ngroup = 'a'\nargs = ['random', '{seed}']\nseeds = [1]");
    workspace.judge("regen").exits(2).says("cannot take the arguments `random 1`");
}

#[test]
fn a_hidden_case_stays_hidden_when_it_is_refused() {
    let workspace = pairs().settings("hidden = ['secret']").case("secret/1", "1 4711\n", "4712\n");
    workspace.judge("check").exits(1).says("hidden case").never_says("4711");
}

#[test]
fn a_new_problem_starts_with_one_that_gives_way_when_the_problem_becomes_another() {
    let workspace = workspace();
    workspace.judge("new add").exits(0).says("input.spec");
    workspace.judge("stress problems/add/reference.rs -p add --runs 5").passes();
    workspace.write("problems/add/cases/word.in", "one\n");
    workspace.judge("regen").exits(2).says("numbers[1] is \"one\"");

    workspace.shell("rm problems/add/reference.rs").passes();
    workspace
        .write("problems/add/reference", "#!/bin/sh\necho 3\n")
        .write("problems/add/cases/sample/1.in", "three\n");
    workspace.judge("regen").exits(0);
    workspace.judge("check").says("input.spec is still the one that `judge new` wrote");
}

/// The specs are those of the manual. Each side's inputs are put to the other side's validator.
#[test]
fn the_bundled_problems_are_described_in_a_few_lines() {
    let (workspace, manual) = (bundled(), include_str!("../../docs/input-spec.md"));
    for name in ["teen-shark", "surveillance", "moving-carts"] {
        let text = manual.split("```").find(|block| block.contains(&format!("# {name}"))).unwrap();
        workspace.write(format!("problems/{name}/input.spec"), text);
        workspace.judge(&format!("regen --check {name}")).exits(0);
        let hunt = format!(
            "stress submissions/example/{name}.rs --spec problems/{name}/input.spec --validator problems/{name}/validator.rs"
        );
        workspace
            .judge(&format!("{hunt} --runs 60 --seed 1"))
            .passes()
            .says("on 60 inputs")
            .never_says("dropped");
    }
}

#[test]
fn a_functions_arguments_are_generated_and_shrunk() {
    let workspace = bundled().file(
        "maze.spec",
        "maze[1..4][1..4] in 0..5, exactly 1 of 1, exactly 1 of 2, exactly 1 of 3, exactly 1 of 4",
    );
    let hunt = "stress submissions/mistakes/moving-carts.rs --spec maze.spec --seed 1 --seconds 600 --shrink-seconds 600 --json";
    let report = workspace.judge(hunt).exits(1).json();
    let maze: Vec<Vec<u8>> =
        serde_json::from_str(report["counterexample"]["input"].as_str().unwrap()).unwrap();
    assert!(maze.concat().len() <= 6, "{maze:?}");
}

#[test]
fn an_input_that_falls_short_of_the_largest_is_pointed_out() {
    let workspace = pairs()
        .settings("[[generate]]\ngroup = 'large'\nargs = ['{seed}', 'max']\nseeds = [1]")
        .file("problems/sum/reference", "#!/bin/sh\necho 3\n")
        .file("problems/sum/input.spec", "n in 1..1000\na[n] in 1..9 where sum(a) < 9 and n > 1")
        .file("problems/sum/cases/1.in", "2\n1 2\n");
    workspace.judge("regen").exits(0).says("large/1, no input with the largest counts was found");
}
