//! `judge try`.

use std::fs::File;
use std::process::Stdio;

use crate::support::{
    ALWAYS_3, Outcome, SUM, Workspace, bundled, eventually, folder, needs, signal, sum,
};

const VALIDATOR: &str =
    "#!/bin/sh\nread a b\n[ $a -le 100 ] || { echo 'line 1: a is over 100' >&2; exit 1; }\n";

fn with_reference() -> Workspace {
    sum().file("problems/sum/reference.sh", SUM).file("problems/sum/validator.sh", VALIDATOR)
}

fn try_on(workspace: &Workspace, input: &str, arguments: &str) -> Outcome {
    workspace.shell(&format!("printf '{input}' | judge try {arguments}"))
}

#[test]
fn it_needs_no_problem_and_its_standard_output_is_the_programs() {
    let here = folder().file("a.sh", "#!/bin/sh\nread a b\necho thinking >&2\nprintf $((a * b))");
    let outcome = try_on(&here, "6 7", "a.sh").passes().says("DONE").says(" ms").says("iB");
    assert_eq!(outcome.stdout, "42");
    assert!(outcome.stderr.contains("standard error\n    thinking\n"), "{outcome}");

    // Nothing is guessed, though it passes the samples whose answer is 0.
    let workspace = bundled().file("a.sh", "#!/bin/sh\necho 0");
    try_on(&workspace, "x", "a.sh").passes().says("names no problem").says("--problem");
}

#[test]
fn a_failure_is_exit_1_and_keeps_the_output_so_far() {
    let here = folder().file("a.sh", "#!/bin/sh\necho half\nexit 7");
    assert_eq!(here.judge("try a.sh").exits(1).says("exit code 7").stdout, "half\n");
    here.write("a.sh", "#!/bin/sh\necho half\nwhile :; do :; done");
    let outcome = here.judge("try a.sh --time-limit 100ms").exits(1).says("time limit exceeded");
    assert_eq!(outcome.stdout, "half\n");
    here.write("a.rs", "fn main() { nonsense }").judge("try a.rs").exits(1).says("compile error");
}

#[test]
fn no_output_gets_its_hint_even_with_nothing_to_compare() {
    needs!("python3");
    let here = folder().file("a.py", "print(1, file=open('out.txt', 'w'))");
    here.judge("try a.py").passes().says("--output-file out.txt");
    assert_eq!(
        here.judge("try a.py --output-file out.txt").passes().never_says("hint").stdout,
        "1\n"
    );
}

#[test]
fn save_leaves_the_examples_beside_a_solution_alone() {
    let prob = r#"{"name": "A", "tests": [{"id": 1, "input": "1 2", "output": "3"}]}"#;
    let here = folder().file("a.sh", SUM).file(".cph/.a.sh_0.prob", prob);
    here.judge("try a.sh --case example/1").passes().says("PASS");
    try_on(&here, "2 2", "a.sh --save more").exits(2).says("judge import");
    assert!(!here.has("test"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_sandbox_holds() {
    let workspace = sum();
    let peek = format!("#!/bin/sh\ncat '{}'", workspace.path("problems/sum/cases/1.out").display());
    workspace.write("sum.sh", peek);
    assert_eq!(workspace.judge("try sum.sh --sandbox require").exits(1).stdout, "");
}

#[test]
fn the_reference_gives_the_expected_output_and_a_diff() {
    let workspace = with_reference().submit("sum.sh", ALWAYS_3);
    try_on(&workspace, "2 1", "submissions/sum.sh").passes().says("PASS").says("expected\n    3");
    let outcome = try_on(&workspace, "2 2", "submissions/sum.sh").exits(1).says("wrong answer");
    assert_eq!(outcome.says("1   - 4").says("1 + 3").stdout, "3\n");
}

#[test]
fn a_checker_decides() {
    let workspace = with_reference().settings("compare.checker = 'any.sh'");
    let workspace =
        workspace.file("problems/sum/any.sh", "#!/bin/sh\nexit 0").file("sum.sh", ALWAYS_3);
    try_on(&workspace, "2 2", "sum.sh").passes().says("PASS");
}

#[test]
fn an_invalid_input_is_named_and_neither_compared_nor_saved() {
    let workspace = with_reference().file("sum.sh", ALWAYS_3);
    let outcome = try_on(&workspace, "101 1", "sum.sh").passes().says("the input is invalid");
    assert_eq!(outcome.says("a is over 100").never_says("PASS").stdout, "3\n");
    try_on(&workspace, "101 1", "sum.sh --save big").exits(2).says("big is not saved");
    assert!(!workspace.has("problems/sum/cases/big.in"));
}

#[test]
fn a_reference_that_does_not_build_is_exit_2_and_the_output_is_still_shown() {
    let workspace = sum().file("problems/sum/reference.rs", "nonsense").file("sum.sh", SUM);
    assert_eq!(try_on(&workspace, "1 1", "sum.sh").exits(2).says("does not compile").stdout, "2\n");
}

#[test]
fn an_input_file_is_read_as_people_save_it() {
    let workspace = with_reference().file("sum.sh", SUM).file("in.txt", "\u{feff}4 5\r\n");
    assert_eq!(workspace.judge("try sum.sh --input in.txt").passes().stdout, "9\n");
    assert_eq!(try_on(&workspace, "1 5", "sum.sh --input /dev/stdin").passes().stdout, "6\n");
    assert_eq!(try_on(&workspace, "1 6", "sum.sh --input -").passes().stdout, "7\n");
    workspace.judge("try sum.sh --input none.txt").exits(2).says("none.txt");
}

#[test]
fn a_case_brings_its_answer_and_a_hidden_one_is_refused() {
    let workspace = sum().case("more/a", "2 2\n", "4\n").case("more/b", "2 3\n", "5\n");
    let workspace = workspace.case("secret/1", "777 1\n", "778\n").settings("hidden = ['secret']");
    let workspace = workspace.file("sum.sh", "#!/bin/sh\ntee /dev/stderr");
    workspace.judge("try sum.sh --case more/a").exits(1).says("- 4");
    workspace.judge("try sum.sh --case more").exits(2).says("selects 2 cases");
    workspace.judge("try sum.sh --case none").exits(2).says("selects no case");
    workspace.judge("try sum.sh -i problems/sum/cases/secret/1.in").exits(2).never_says("777");
    for name in ["secret/1", "secret", "'s*'"] {
        workspace
            .judge(&format!("try sum.sh --case {name}"))
            .exits(2)
            .says("hidden")
            .never_says("777");
    }
}

#[test]
fn save_keeps_the_input_with_the_references_answer_and_overwrites_nothing() {
    let workspace = with_reference().submit("sum.sh", ALWAYS_3);
    let save =
        |input, name| try_on(&workspace, input, &format!("submissions/sum.sh --save {name}"));
    save("2 2", "edge/even").exits(1).says("saved as problems/sum/cases/edge/even.in");
    assert_eq!(workspace.read("problems/sum/cases/edge/even.in"), "2 2\n");
    assert_eq!(workspace.read("problems/sum/cases/edge/even.out"), "4\n");
    workspace.judge("check").passes();
    workspace.run().fails_with("WA");

    save("2 2", "again").says("saved already, as problems/sum/cases/edge/even.in");
    save("9 9", "edge/even").exits(2).says("has a case edge/even already");
    assert_eq!(workspace.read("problems/sum/cases/edge/even.in"), "2 2\n");
    for name in ["../out", "/tmp/x", ".x", "sample/9", "''"] {
        save("9 9", name).exits(2).says("--save");
    }
}

#[test]
fn without_a_reference_save_never_takes_the_programs_word() {
    let workspace = sum().file("sum.sh", ALWAYS_3);
    try_on(&workspace, "2 2", "sum.sh --save new")
        .passes()
        .says("write problems/sum/cases/new.out");
    assert!(
        workspace.has("problems/sum/cases/new.in") && !workspace.has("problems/sum/cases/new.out")
    );
}

#[test]
fn a_function_takes_json_and_its_prints_are_not_its_value() {
    needs!("python3");
    let source = "def solution(maze):\n    print('rows', len(maze))\n    return 2\n";
    let workspace = bundled().file("moving-carts.py", source);
    let outcome = try_on(&workspace, "[[1,2,3,4]]", "moving-carts.py").passes().says("PASS");
    assert_eq!(outcome.says("debug output\n    rows 1").stdout, "2\n");
    try_on(&workspace, "[[1,3,4,2]]", "moving-carts.py").exits(1).says("- 1");
    try_on(&workspace, "1 2 3", "moving-carts.py").exits(2).says("the function takes 1");
}

#[test]
fn an_interactive_run_shows_its_conversation_on_a_pass() {
    let interactor = "#!/bin/sh\ncat \"$1\"\nread said\n[ \"$said\" = 9 ]\n";
    let workspace = sum().settings("compare.interactor = 'talk.sh'").file("sum.sh", SUM);
    let workspace = workspace.file("problems/sum/talk.sh", interactor);
    try_on(&workspace, "4 5", "sum.sh").passes().says("< 4 5").says("> 9").says("PASS");
    try_on(&workspace, "4 4", "sum.sh").exits(1).says("> 8");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_output_stays_text_and_a_flood_is_cut() {
    needs!("script");
    let here = folder().file("a.sh", "#!/bin/sh\nprintf '\\033[2J\\n'; seq 5000").file("in", "");
    let outcome =
        here.on_terminal("try a.sh -i in").passes().says("\\x1b[2J").never_says("\x1b[2J");
    outcome.says("the start of 5001 lines").never_says("\n4000");
}

#[test]
fn waiting_for_input_can_be_interrupted() {
    let here = folder().file("a.sh", SUM);
    let log = File::create(here.path(".log")).unwrap();
    let mut judge = here.command("try a.sh").stdin(Stdio::piped()).stderr(log).spawn().unwrap();
    let _kept_open = judge.stdin.take();
    eventually("it has planned", || here.read(".log").contains("names no problem"));
    signal(&judge, rustix::process::Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}
