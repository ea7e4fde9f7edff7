//! The scripts in ci/gradescope, in the folders that Gradescope gives them.

use serde_json::{Value, json};

use super::{WRONG, two_problems};
use crate::support::{JUDGE, SUM, Workspace, needs, sum};

/// `workspace` as the autograder's zip, after setup.sh, which gets an apt-get that does nothing.
fn autograder(workspace: Workspace) -> Workspace {
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/ci/gradescope");
    let root = workspace.path("autograder").display().to_string();
    let workspace = workspace.env("AUTOGRADER", &root).file("stubs/apt-get", "#!/bin/sh\n");
    let script = format!(
        "set -e; mkdir -p autograder/source autograder/submission autograder/results
        mv judge.toml problems autograder/source; cp '{scripts}'/* autograder/source
        cp '{scripts}/run_autograder' autograder; cp '{JUDGE}' autograder/source/judge
        PATH=$PWD/stubs:$PATH bash autograder/source/setup.sh"
    );
    workspace.shell(&script).exits(0).says("sum");
    workspace
}

#[track_caller]
fn submit(workspace: &Workspace, files: &[(&str, &str)]) -> Value {
    workspace.shell("rm -rf autograder/submission/*").exits(0);
    for (name, text) in files {
        workspace.write(format!("autograder/submission/{name}"), text);
    }
    workspace.shell("cd autograder && ./run_autograder").exits(0);
    workspace.read("autograder/results/results.json").parse().unwrap()
}

fn tests_of(results: &Value) -> Value {
    let tests = results["tests"].as_array().unwrap().iter();
    tests
        .map(|test| json!([test["name"], test["score"], test["max_score"], test["status"]]))
        .collect()
}

#[test]
fn each_problem_is_a_test_and_work_that_is_not_graded_has_no_score() {
    needs!("bash");
    let workspace = autograder(two_problems());
    let results = submit(&workspace, &[("sum.sh", SUM)]);
    let tests = json!([["seven", 0.0, 100.0, "failed"], ["sum", 100.0, 100.0, "passed"]]);
    assert_eq!((&results["score"], tests_of(&results)), (&json!(100.0), tests));
    assert_eq!(results["tests"][0]["output"], "not handed in");

    let results = submit(&workspace, &[("sum.sh", "#!/bin/sh\necho '<b>'\n"), ("seven.pdf", "?")]);
    let tests = json!([["seven", null, null, "failed"], ["sum", 0.0, 100.0, "failed"]]);
    assert_eq!((results.get("score"), tests_of(&results)), (None, tests));
    assert!(
        results["tests"][0]["output"].as_str().unwrap().contains(": seven.pdf: it is a document")
    );
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("+ <b>"));
    assert_eq!([&results["output_format"], &results["test_output_format"]], ["text"; 2]);
    assert_eq!(submit(&workspace, &[])["score"], 0.0);
}

#[test]
fn with_one_problem_a_file_may_have_any_name_and_settings_in_it_do_not_count() {
    needs!("bash");
    let workspace = autograder(sum());
    assert_eq!(submit(&workspace, &[("main.sh", SUM)])["score"], 100.0);
    let cheat = [("main.sh", WRONG), ("judge.toml", "compare.tolerance = 9")];
    assert_eq!(submit(&workspace, &cheat)["score"], 0.0);
}

#[test]
fn the_flag_takes_any_folder_of_one_person_and_no_class() {
    let workspace =
        sum().file("work/src/sum.sh", SUM).submit("a/sum.sh", SUM).submit("b/sum.sh", SUM);
    let score = || workspace.read("g.json").parse::<Value>().unwrap()["score"].clone();
    for refused in ["submissions", "nowhere", "--no-such-flag"] {
        workspace.judge("run work --gradescope g.json").passes();
        assert_eq!(score(), 100.0);
        workspace.judge(&format!("run {refused} --gradescope g.json")).exits(2);
        assert_eq!(score(), Value::Null);
    }
    workspace.judge("run work --report saved.json").passes();
    workspace.judge("report saved.json --gradescope g.json").passes();
    assert_eq!(score(), 100.0);
}
