//! `check` and `regen` on a problem with subtasks, and with several generators.

use serde_json::json;

use crate::scores::{SUBTASKS, scored};
use crate::support::{Outcome, SUM, Workspace, sum, workspace, wrong_on};

/// Checks the problem with one known solution, which has `label` in a comment.
fn check(folder: &str, wrong: &str, label: &str) -> Outcome {
    let path = format!("problems/sum/solutions/{folder}/a");
    scored(SUBTASKS).file(path, format!("{}# {label}\n", wrong_on(wrong))).judge("check")
}

#[test]
fn check_shows_solutions_against_subtasks() {
    let outcome = check("partially_accepted", "2", "").exits(0);
    assert_eq!(outcome.line_after("solution "), "small  medium  large  score");
    assert_eq!(outcome.line_after("partially_accepted/a "), "30     WA      40     70");
}

#[test]
fn a_partly_right_solution_earns_some_of_the_points_and_not_all() {
    check("partially_accepted", "0", "").exits(1).says("a part of the points, and gets 100/100");
    check("partially_accepted", "*", "").exits(1).says("a part of the points, and gets 0/100");
    (sum().file("problems/sum/solutions/partially_accepted/a", SUM).judge("check"))
        .exits(1)
        .says("the problem has no points");
}

#[test]
fn a_solution_is_held_to_its_label() {
    for (label, complaint) in [
        ("@EXPECTED_SCORE@: 70", None),
        ("@EXPECTED_SCORE@: 30", Some("should get 30 points, and gets 70")),
        ("@EXPECTED_SCORE@: many", Some("followed by no number")),
        ("@EXPECTED_SUBTASKS@: small, large", None),
        ("@EXPECTED_SUBTASKS@: small", Some("should get only small, and gets large too")),
        ("@EXPECTED_SUBTASKS@: medium", Some("should get subtask medium, and gets WA on medium/1")),
        ("@EXPECTED_SUBTASKS@: tiny", Some("names `tiny`, which is no subtask")),
        ("@EXPECTED_GRADES@ AC WA AC", None),
        ("@EXPECTED_GRADES@ AC WA TLE", Some("gets large too")),
    ] {
        let outcome = check("partially_accepted", "2", label);
        match complaint {
            Some(complaint) => outcome.exits(1).says(complaint),
            None => outcome.exits(0),
        };
    }
    check("any_name", "2", "@EXPECTED_SCORE@: 70").exits(0);
}

#[test]
fn a_wrong_solution_that_wins_a_subtask_is_a_warning_until_it_is_declared() {
    check("wrong_answer", "4", "").exits(0).says("is wrong, and earns 40 points in subtask large");
    check("wrong_answer", "4", "@EXPECTED_SUBTASKS@: large").exits(0).never_says("warning");
    check("wrong_answer", "4|6", "").exits(0).never_says("warning");
}

#[test]
fn a_case_with_no_points_counts_as_a_wrong_answer() {
    (sum().settings("points = 9\ncompare = {checker = 'jury', protocol = 'kattis'}"))
        .file("problems/sum/jury", "#!/bin/sh\necho 0 > $3score.txt; exit 42")
        .file("problems/sum/solutions/wrong_answer/a", SUM)
        .judge("check")
        .exits(0);
}

#[test]
fn check_takes_json() {
    let workspace = (scored(SUBTASKS).file("problems/sum/solutions/accepted/a", wrong_on("6")))
        .file("problems/broken/problem.toml", "points = 'x'");
    let json = workspace.judge("check --json").exits(2).json();
    let [broken, sum] = [0, 1].map(|index| &json["problems"][index]);
    assert_eq!([&json["passed"], &broken["passed"], &sum["passed"]], [false; 3]);
    assert!(broken["error"].as_str().unwrap().contains("problems/broken/problem.toml:1"));
    assert_eq!(sum["findings"].as_array().unwrap().last().unwrap()["level"], "failed");
    let solution = &sum["solutions"][0];
    assert_eq!(
        json!([
            solution["path"],
            solution["as_declared"],
            solution["score"],
            solution["subtasks"][2]["case"]
        ]),
        json!(["accepted/a", false, 60.0, "vast/1"])
    );
}

const AT_MOST: &str =
    "#!/bin/sh\nread a b\n[ $a -le ${2:-99} ] || { echo $a is over $2 >&2; exit 1; }";

#[test]
fn an_input_must_be_valid_for_every_subtask_that_it_is_in() {
    let with_most = |most: u8| {
        let args = format!("validator_args = ['--max', {most}]");
        scored(&SUBTASKS.replace("name = \"medium\"", &format!("name = 'medium'\n{args}")))
    };
    with_most(5).file("problems/sum/validator", AT_MOST).judge("check").exits(0).says("7 inputs");
    let strict =
        with_most(4).file("problems/sum/validator", AT_MOST).file("problems/sum/reference", SUM);
    let why = "small/2.in: for subtask medium, the validator says: 5 is over 4";
    strict.judge("check").exits(1).says(why);
    strict.judge("regen").exits(2).says(why);
    with_most(4).judge("check").says("only a program takes them");
}

fn generated(settings: &str) -> Workspace {
    (workspace().settings(settings).file("problems/sum/reference", SUM))
        .file("problems/sum/generator", "#!/bin/sh\necho $1 0")
        .file("problems/sum/generators/big", "#!/bin/sh\necho 100 $1")
        .file("problems/sum/generators/fixed.spec", "a in 7..7, b in 8..8\n")
}

#[test]
fn each_group_may_have_a_generator_of_its_own() {
    let workspace = generated(
        "generate = [{group = 'a', seeds = [1]}, {group = 'b', seeds = [2], generator = 'generators/big'},\n\
         {group = 'c', seeds = [3], generator = 'generators/fixed.spec'}]\n\
         subtask = [{name = 'big', points = 5, cases = ['b'], validator_args = ['--max', 100]}]",
    );
    workspace.write("problems/sum/validator", AT_MOST).judge("regen").exits(0);
    let inputs =
        ["a/1", "b/2", "c/3"].map(|name| workspace.read(format!("problems/sum/cases/{name}.in")));
    assert_eq!(inputs, ["1 0\n", "100 2\n", "7 8\n"]);
    workspace.submit("sum", SUM).run().scores(5.0, 5.0);

    for path in ["generators/none", "../../judge.toml"] {
        let settings = format!("generate = [{{group = 'a', seeds = [1], generator = '{path}'}}]");
        generated(&settings).judge("regen").exits(2).says(&format!("there is no generator {path}"));
    }
}

#[test]
fn stress_takes_several_generators_in_turn() {
    let hunt = |settings| {
        let workspace = generated(settings).submit("sum", wrong_on("100"));
        workspace.judge("stress submissions/sum --seed 1 --runs 6")
    };
    hunt("").exits(0);
    hunt("stress.generators = ['generator', 'generators/big']").exits(1);
    hunt("stress.generators = ['generator', 'generators/fixed.spec']")
        .exits(2)
        .says("one spec alone");
}
