//! A folder of repositories that all began as the teacher's starter.

use super::WRONG;
use crate::support::{SUM, Workspace, needs, sum};

const STARTER: [(&str, &str); 3] = [
    ("run_tests.sh", "#!/bin/sh\n./sum.sh\n"),
    ("sum.sh", "#!/bin/sh\n# TODO\n"),
    ("task.pdf", "?"),
];

/// Ann solves it and Bob fails. Cy has changed nothing but the line ends.
fn classroom(folder: &str) -> Workspace {
    let workspace = sum();
    for (name, text) in STARTER {
        for dir in ["template".to_owned(), format!("{folder}/hw1-ann"), format!("{folder}/hw1-bob")]
        {
            workspace.write(format!("{dir}/{name}"), text);
        }
        workspace.write(format!("{folder}/hw1-cy/{name}"), text.replace('\n', "\r\n"));
    }
    workspace
        .file(format!("{folder}/hw1-ann/sum.sh"), SUM)
        .file(format!("{folder}/hw1-bob/sum.sh"), WRONG)
}

#[test]
fn an_unchanged_starter_is_nobodys_work_and_the_gate_stays_strict_about_the_rest() {
    let workspace = classroom("repos");
    workspace.run_with("repos").exits(2).says("run_tests.sh");
    let people = ["hw1-ann: passed", "hw1-bob: failed", "hw1-cy: not_handed_in"];
    for paths in ["repos", "repos/hw1-ann repos/hw1-bob repos/hw1-cy"] {
        let outcome = workspace.run_with(&format!("{paths} --starter template")).exits(1);
        outcome.has_people(&people).says("left out, being the starter's");
    }
    for file in ["repos/hw1-cy/smu.sh", "repos/hw1-cy/run_tests.sh"] {
        workspace.write(file, SUM).run_with("repos --starter template").exits(2).says(file);
    }
}

#[test]
fn a_name_in_the_settings_is_the_starters_whatever_the_file_holds() {
    let workspace = classroom("submissions")
        .file("judge.toml", "starter = [\"template\", \"run_*.sh\", \"tools/\"]")
        .submit("hw1-bob/sum.sh", SUM)
        .submit("hw1-bob/run_tests.sh", WRONG)
        .submit("hw1-bob/tools/deep/pack.sh", WRONG);
    workspace.run().gives(&["AC", "AC"]);
    workspace.run_with("--starter '[a'").exits(2).says("the starter `[a` is no pattern");
}

#[test]
fn outside_a_class_a_starters_name_counts_from_the_folder_that_is_searched() {
    let workspace = classroom("tools").file("judge.toml", "starter = [\"template\", \"tools\"]");
    workspace.run_with("tools/hw1-ann").gives(&["AC"]);
    workspace.judge("run tools/hw1-ann --gradescope g.json").passes();
}

#[test]
fn the_starters_main_still_runs_a_module_that_was_changed() {
    needs!("python3");
    let main = "from work import add\nprint(add(*map(int, input().split())))\n";
    let workspace = sum();
    for (dir, body) in [("template", "0"), ("repos/ann", "a + b"), ("repos/bob", "0")] {
        workspace.write(format!("{dir}/main.py"), main);
        workspace.write(format!("{dir}/work.py"), format!("def add(a, b):\n    return {body}\n"));
    }
    let outcome = workspace.run_with("repos -p sum --starter template").gives(&["AC"]);
    outcome.has_people(&["ann: passed", "bob: not_handed_in"]);
}

#[test]
fn classrooms_roster_names_each_repositorys_owner() {
    let roster = "\"identifier\",\"github_username\",\"github_id\",\"name\"\n\
        \"20261\",\"Ann\",\"1\",\"Ann Lee\"\n\"20262\",\"bob\",\"2\",\"\"\n\"20264\",\"\",\"\",\"\"\n";
    let workspace = classroom("repos").file("r.csv", roster);
    let flags = "repos --starter template --roster r.csv --feedback repos/feedback";
    for _with_pages_there in [false, true] {
        workspace.run_with(flags).exits(1).has_people(&[
            "20262: failed",
            "20264: not_handed_in",
            "Ann Lee: passed",
            "hw1-cy: not_handed_in",
        ]);
    }
}

#[test]
fn the_end_of_a_user_name_is_not_taken_for_someone_elses() {
    let workspace = sum().file("r.txt", "lee\nann\nbob\n").file("one/hw-joe-lee/sum.sh", SUM);
    let outcome = workspace.run_with("one --roster r.txt").says("not on the roster: hw-joe-lee");
    outcome.says("handed in nothing: ann; bob; lee");
    workspace.write("two/hw-1-ann/sum.sh", SUM).write("two/hw-1-bob/sum.sh", WRONG);
    let outcome = workspace.run_with("two --roster r.txt");
    outcome.has_people(&["ann: passed", "bob: failed", "lee: not_handed_in"]);
}

#[test]
fn repositories_may_lie_in_the_workspace_and_their_files_alone_give_no_zeros() {
    let workspace =
        sum().file("ann/sum.sh", SUM).file("bob/sum.sh", WRONG).file("r.txt", "ann\nbob\n");
    workspace.run_with(". --roster r.txt").has_people(&["ann: passed", "bob: failed"]);
    let outcome = workspace.judge("run ann/sum.sh bob/sum.sh --roster r.txt --gradebook m.csv");
    outcome.exits(2).says("it is not known whose");
    assert!(!workspace.has("m.csv"));
}

#[test]
fn a_link_does_not_lead_to_another_repository() {
    let workspace = sum().file("repos/ann/sum.sh", SUM).file("repos/eve/README.md", "");
    std::os::unix::fs::symlink("../ann/sum.sh", workspace.path("repos/eve/sum.sh")).unwrap();
    let outcome = workspace.run_with("repos --gradebook m.csv").exits(2);
    outcome.has_people(&["ann: passed", "eve: not_graded"]);
}
