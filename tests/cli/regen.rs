//! `judge regen` and `judge check`.

use rustix::process::Signal;

use crate::support::{SUM, Workspace, eventually, signal, sum};

const VALIDATOR: &str =
    "#!/bin/sh\nread a b\n[ $a -lt 1000 ] || { echo 'line 1: a is over 999' >&2; exit 1; }\n";

fn with_reference() -> Workspace {
    sum().file("problems/sum/reference", SUM)
}

fn generating(seeds: &str) -> String {
    format!("[[generate]]\ngroup = 'random'\nargs = ['{{seed}}', 10]\nseeds = {seeds}\n")
}

fn with_generator() -> Workspace {
    with_reference()
        .file("problems/sum/generator", "#!/bin/sh\necho $1 $2\n")
        .file("problems/sum/validator", VALIDATOR)
        .settings(generating("[1, 2]"))
}

#[test]
fn it_says_which_outputs_are_new_changed_or_unchanged() {
    let workspace =
        with_reference().case("old", "2 2\n", "5\n").file("problems/sum/cases/new.in", "3 3\n");
    workspace
        .judge("regen --check")
        .exits(1)
        .says("stale      problems/sum/cases/old.out")
        .says("missing    problems/sum/cases/new.out");
    assert!(
        !workspace.has("problems/sum/cases/new.out")
            && workspace.read("problems/sum/cases/old.out") == "5\n"
    );

    let outcome = workspace
        .judge("regen -v")
        .exits(0)
        .says("changed    problems/sum/cases/old.out")
        .says("- 5")
        .says("+ 4");
    outcome
        .says("new        problems/sum/cases/new.out")
        .says("unchanged  problems/sum/cases/1.out");
    assert_eq!(
        [
            workspace.read("problems/sum/cases/old.out"),
            workspace.read("problems/sum/cases/new.out")
        ],
        ["4\n", "6\n"]
    );
    workspace.judge("regen --check").exits(0);
}

#[test]
fn nothing_is_written_if_the_reference_fails_or_disagrees_with_a_sample() {
    for (name, input, said) in [
        ("crash", "1 (\n", "gets RE on case crash"),
        ("sample/1", "5 5\n", "disagrees with the sample sample/1"),
    ] {
        let workspace = with_generator().case(name, input, "0\n").case("old", "2 2\n", "5\n");
        workspace.judge("regen").exits(2).says(said).says("nothing of this problem was written");
        assert_eq!(workspace.read("problems/sum/cases/old.out"), "5\n");
        assert_eq!(workspace.read(format!("problems/sum/cases/{name}.out")), "0\n");
        assert!(
            !workspace.has("problems/sum/cases/random")
                && !workspace.has("problems/sum/generated.lock")
        );
    }
}

#[test]
fn a_problem_with_no_reference_is_left_alone() {
    let workspace = sum();
    workspace.judge("regen").exits(0).says("left alone, because it has no reference");
    workspace.judge("regen --check").exits(0);
    workspace.write("problems/sum/cases/2.in", "").judge("regen --check").exits(1).says("2.out");
}

#[test]
fn a_kill_leaves_whole_outputs_and_the_next_run_finishes() {
    let workspace = with_reference().file("problems/sum/reference", "#!/bin/sh\nseq 30000\n");
    let names: Vec<_> = (10..70).map(|case| format!("problems/sum/cases/{case}.out")).collect();
    for name in &names {
        workspace.write(name, "old\n").write(name.replace(".out", ".in"), "");
    }
    let new: String = (1..=30000).map(|line| format!("{line}\n")).collect();
    let mut judge = workspace.command("regen -q").spawn().unwrap();
    // Sleeping between looks would let it finish.
    while workspace.read(&names[0]) == "old\n" && judge.try_wait().unwrap().is_none() {}
    let _ = judge.kill().and_then(|()| judge.wait());
    assert!(
        names.iter().map(|name| workspace.read(name)).all(|text| text == "old\n" || text == new)
    );

    workspace.write("problems/sum/cases/.judge-tmp-left", "half").judge("regen").exits(0);
    assert!(names.iter().all(|name| workspace.read(name) == new));
    assert_eq!(
        workspace.path("problems/sum/cases").read_dir().unwrap().count(),
        2 * names.len() + 2
    );
}

#[test]
fn an_interrupt_writes_nothing() {
    let workspace = sum();
    let mark = workspace.path("started");
    workspace.write(
        "problems/sum/reference",
        format!("#!/bin/sh\ntouch {}; echo 9; sleep 60", mark.display()),
    );
    let mut judge = workspace.command("regen --sandbox off --time-limit 60s").spawn().unwrap();
    eventually("the reference runs", || mark.exists());
    signal(&judge, Signal::INT);
    assert_eq!(
        (judge.wait().unwrap().code(), workspace.read("problems/sum/cases/1.out")),
        (Some(130), "3\n".into())
    );
}

#[test]
fn generated_cases_are_rebuilt_and_removed_and_others_never_touched() {
    let workspace =
        with_generator().case("random/mine", "7 7\n", "14\n").settings(generating("[1, 2, 3]"));
    let case = |name| format!("problems/sum/cases/random/{name}");
    workspace.judge("regen").exits(0);
    assert_eq!([workspace.read(case("2.in")), workspace.read(case("2.out"))], ["2 10\n", "12\n"]);

    workspace
        .write(case("1.in"), "damaged\n")
        .write(case("3.in"), "30 10\n")
        .write("problems/sum/problem.toml", generating("[1]"));
    workspace.judge("regen --check").exits(1).says("unlisted   problems/sum/cases/random/2.in");
    workspace.judge("regen").exits(0).says("3.in was edited, so it stays");
    assert_eq!([workspace.read(case("1.in")), workspace.read(case("3.out"))], ["1 10\n", "40\n"]);
    assert!(
        !workspace.has(case("2.in"))
            && !workspace.has(case("2.out"))
            && workspace.has(case("mine.in"))
    );

    workspace
        .shell("rm problems/sum/cases/random/1.in; judge regen && judge regen --check")
        .exits(0);
    workspace
        .write("problems/sum/problem.toml", generating("[3]"))
        .judge("regen")
        .exits(2)
        .says("was not made by `judge regen`");
    assert_eq!(workspace.read(case("3.in")), "30 10\n");
}

#[test]
fn every_input_is_validated_before_anything_is_written() {
    let workspace =
        with_generator().case("big", "1000 1\n", "1001\n").settings(generating("[5000]"));
    workspace
        .judge("regen")
        .exits(2)
        .says("cases/big.in: the validator says: line 1: a is over 999")
        .says("generated case random/5000");
    assert!(!workspace.has("problems/sum/cases/random"));
    workspace.judge("check").exits(1).says("line 1: a is over 999");
    workspace
        .write("problems/sum/generator", "#!/bin/sh\nexit 9")
        .judge("regen")
        .exits(2)
        .says("generator problems/sum/generator ended with exit code 9");
}

#[test]
fn check_holds_each_solution_to_its_folder_and_names_the_cases_that_catch_it() {
    let workspace = with_reference()
        .case("negative", "-1 2\n", "1\n")
        .settings("limits.time = '500ms'")
        .file("problems/sum/solutions/accepted/plain", SUM)
        .file("problems/sum/solutions/wrong_answer/constant", "#!/bin/sh\necho 3")
        .file("problems/sum/solutions/time_limit_exceeded/loop", "#!/bin/sh\nwhile :; do :; done")
        .file("problems/sum/solutions/run_time_error/exit", "#!/bin/sh\nexit 1");
    workspace
        .judge("check")
        .exits(0)
        .says("wrong_answer/constant, caught by negative")
        .never_says("warning");
    workspace
        .write("problems/sum/solutions/wrong_answer/right", SUM)
        .write("problems/sum/solutions/accepted/wrong", "#!/bin/sh\necho 3");
    workspace
        .judge("check")
        .exits(1)
        .says("no case catches it")
        .says("accepted/wrong should get AC, and gets WA on negative");
}

#[test]
fn check_finds_duplicates_stale_outputs_and_slow_accepted_solutions() {
    with_reference()
        .case("twin", "1 2\r\n", "3\n")
        .judge("check")
        .exits(1)
        .says("twin has the same input as 1");
    with_reference().case("old", "2 2\n", "5\n").judge("check").exits(1).says("stale");
    crate::support::needs!("gcc");
    let slow = "#include <time.h>\nint main(void) { while (clock() < 0.6 * CLOCKS_PER_SEC) {} __builtin_puts(\"3\"); }";
    let workspace = with_reference()
        .settings("limits.time = '1s'")
        .file("problems/sum/solutions/accepted/slow.c", slow);
    workspace.judge("check").exits(0).says("over half of its time limit");
}

#[test]
fn a_case_made_by_hand_is_not_adopted_for_having_a_generated_input() {
    let workspace = with_generator().case("random/2", "2 10\n", "12\n");
    workspace.judge("regen").exits(0);
    workspace.write("problems/sum/problem.toml", generating("[1]")).judge("regen").exits(0);
    assert!(workspace.has("problems/sum/cases/random/2.in"));
}

#[test]
fn a_problem_with_no_reference_is_checked_as_far_as_it_can_be() {
    sum().judge("check").exits(0).says("there is no reference");
    for command in ["check", "regen --check"] {
        let outcome = sum().settings(generating("[1]")).judge(command);
        outcome.exits(1).says("missing    problems/sum/cases/random/1.in");
    }
    let function = "[function]\nparams = [{ name = 'a', type = 'int' }]\nreturns = 'int'";
    let outcome = sum().case("2", "2\n", "two\n").settings(function).judge("check").exits(1);
    outcome.says("case 1 does not fit").says("2.out is not a JSON value");
}

#[test]
fn a_run_says_which_listed_cases_are_not_there() {
    let workspace = with_generator().submit("sum", SUM);
    workspace.run().exits(2).says("graded without random/1, random/2");
    workspace.run_with("--case 1").passes();
    workspace.judge("regen").exits(0);
    workspace.run().passes().never_says("graded without");
}

#[test]
fn a_sample_in_a_subfolder_and_a_hand_made_input_are_never_replaced() {
    with_reference()
        .case("easy/sample/1", "2 2\n", "5\n")
        .judge("regen")
        .exits(2)
        .says("disagrees");
    (with_generator().settings("[[generate]]\ngroup = 'big//random'\nseeds = [1]"))
        .case("big/random/1", "7 7\n", "14\n")
        .judge("regen")
        .exits(2)
        .says("was not made by `judge regen`");
}

#[test]
fn outputs_with_other_extensions_are_updated_and_removed_too() {
    let workspace =
        with_generator().case("2", "2 2\n", "5\n").file("problems/sum/cases/2.expected", "5\n");
    workspace.shell("judge regen && cd problems/sum/cases/random && mv 2.out 2.ans").exits(0);
    workspace.settings(generating("[1]")).shell("judge regen && judge regen --check").exits(0);
}

#[test]
fn init_keeps_out_of_a_problem_of_the_same_name() {
    let workspace = sum().file("problems/surveillance/1.in", "mine");
    workspace.judge("init").exits(0);
    assert!(
        workspace.has("problems/teen-shark/cases") && !workspace.has("problems/surveillance/cases")
    );
}
