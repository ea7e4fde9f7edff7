//! The workspace that `judge init` makes, and the other commands that start things.

use std::collections::BTreeSet;

use crate::support::{bundled, folder, needs, workspace};

#[test]
fn the_examples_pass_and_the_mistakes_fail() {
    let workspace = bundled();
    workspace.run_with("submissions/example").gives(&["AC"; 3]);
    workspace.run_with("submissions/mistakes").gives(&["WA"; 3]).says("- expected  + got");
}

#[test]
fn the_polyglot_solutions_pass() {
    needs!("gcc", "g++", "javac", "python3", "node");
    bundled().run_with("submissions/polyglot --case sample").gives(&["AC"; 6]);
}

#[test]
fn a_solver_that_is_just_called_x_is_matched_by_the_samples() {
    let workspace = bundled();
    workspace.write("submissions/x.rs", workspace.read("submissions/example/surveillance.rs"));
    workspace.shell("rustc -O submissions/x.rs -o submissions/x").exits(0);
    let outcome = workspace.run_with("submissions/x").passes().says("it is graded on surveillance");
    assert_eq!(outcome.each("problem"), ["surveillance"]);

    workspace.write("submissions/y", "#!/bin/sh\necho nothing\n");
    workspace
        .run_with("submissions/y")
        .exits(2)
        .says("--problem: moving-carts, surveillance, teen-shark");
}

#[test]
fn a_reference_refuses_malformed_input_with_a_message() {
    let workspace = bundled().file("problems/moving-carts/cases/bad.in", "[[1, 2, 3]]\n");
    workspace.shell("rm problems/moving-carts/validator.rs").exits(0);
    workspace
        .judge("regen moving-carts")
        .exits(2)
        .says("the reference gets RE on case bad")
        .says("reference.rs:");
}

#[test]
fn init_overwrites_nothing() {
    let own = "title = \"Mine\"\n";
    let workspace =
        folder().file("judge.toml", "# mine\n").file("problems/teen-shark/problem.toml", own);
    workspace.judge("init").exits(0).says("kept");
    assert_eq!(workspace.read("judge.toml"), "# mine\n");
    assert_eq!(workspace.read("problems/teen-shark/problem.toml"), own);
    assert!(
        workspace.has("problems/surveillance/reference.rs")
            && !workspace.has("problems/teen-shark/cases")
    );
}

#[test]
fn a_new_problem_is_sound_and_is_never_overwritten() {
    let workspace = workspace();
    workspace.judge("new two-sum").exits(0);
    workspace.write("problems/two-sum/cases/big.in", "40 2\n").judge("regen").exits(0);
    assert_eq!(workspace.read("problems/two-sum/cases/big.out"), "42\n");
    workspace.judge("check").exits(0);
    workspace.judge("new two-sum").exits(2).says("already exists");
    workspace.judge("new TwoSum").exits(2).says("already names two-sum");
    workspace.judge("new ../outside").exits(2).says("cannot be a problem's name");
}

#[test]
fn list_shows_limits_and_aliases() {
    bundled()
        .judge("list")
        .exits(0)
        .says("moving-carts  100    10 s  512 MiB  function")
        .says("19236, 청소년 상어");
}

#[test]
fn completions_know_the_flags_and_their_values() {
    for shell in ["bash", "zsh", "fish"] {
        let script = folder().judge(&format!("completions {shell}")).exits(0);
        script.says("skip-unmatched").says("kattis").says("always");
    }
}

/// From a completion script, which clap makes of all that it parses.
fn commands() -> BTreeSet<String> {
    let script = folder().judge("completions fish").exits(0).stdout;
    let offers = script.lines().filter_map(|line| line.split_once("needs_command\" -f -a \""));
    offers.map(|(_, rest)| rest.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn the_help_has_every_command_once_under_a_heading() {
    let help = folder().judge("--help").exits(0).stdout;
    let mut listed = Vec::new();
    for heading in ["Grade", "Find out why", "Set problems", "Set up"] {
        let (_, below) = help.split_once(&format!("\n\n{heading}:\n")).expect(heading);
        let rows = below.lines().take_while(|line| !line.is_empty());
        listed.extend(rows.map(|row| row.split_whitespace().next().unwrap()));
    }
    listed.sort_unstable();
    assert_eq!(listed, Vec::from_iter(commands()));
    assert_eq!(folder().judge("help").exits(0).stdout, help);
}

#[test]
fn every_help_has_an_example_and_fits_in_60_lines() {
    let here = folder().env("COLUMNS", "100");
    for command in commands().iter().map(String::as_str).filter(|it| *it != "help").chain([""]) {
        for flag in ["-h", "--help"] {
            let help = here.judge(&format!("{command} {flag}")).exits(0).says("Example").stdout;
            assert!(help.lines().count() <= 60, "{help}");
            assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
        }
    }
}

#[test]
fn init_writes_the_problems_that_are_marked_as_bundled() {
    let in_checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("problems");
    let workspace = bundled();
    for folder in std::fs::read_dir(in_checkout).unwrap().map(Result::unwrap) {
        let written = workspace.path("problems").join(folder.file_name());
        let is_marked = folder.path().join(".bundled").exists();
        assert_eq!(written.exists(), is_marked, "after marking a problem, touch build.rs");
    }
}
