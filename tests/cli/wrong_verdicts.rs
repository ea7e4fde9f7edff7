//! Situations in which other graders have given the wrong verdict.

use crate::support::{Outcome, SUM, Workspace, needs, sum, workspace};

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

fn with_tolerance(tolerance: &str, expected: &str, got: &str) -> Outcome {
    workspace()
        .case("1", "", expected)
        .settings(format!("compare.tolerance = {tolerance}"))
        .submit("sum", script(&format!("echo {got}")))
        .run()
}

fn with_crashing_checker() -> Workspace {
    sum()
        .settings("limits.output = '1MiB'\ncompare.checker = 'checker'")
        .file("problems/sum/checker", script("kill -ABRT $$"))
}

#[test]
fn a_missing_expected_output_is_no_pass() {
    let workspace = workspace().file("problems/sum/cases/1.in", "1 2\n");
    workspace.submit("sum", script("")).run().fails_with("JE").says("cases/1.out");
}

#[test]
fn endless_output_never_reaches_the_checker() {
    with_crashing_checker().submit("sum", script("yes")).run().fails_with("OLE");
}

#[test]
fn no_number_is_close_to_infinity() {
    with_tolerance("0.5", "inf", "0").fails_with("WA");
}

#[test]
fn nan_equals_nan_under_a_tolerance() {
    with_tolerance("1e-6", "nan", "nan").gives(&["AC"]);
}

#[test]
fn a_number_on_the_boundary_of_the_tolerance_passes() {
    with_tolerance("1e-6", "0.1", "0.100001").gives(&["AC"]);
}

#[test]
fn partial_output_does_not_hide_a_time_out_or_a_crash() {
    let two_lines = || workspace().case("1", "", "1\n2\n");
    let slow = script("echo 1; while :; do :; done");
    two_lines().submit("sum", slow).run_with("--time-limit 100ms").fails_with("TLE");
    two_lines().submit("sum", script("echo 1; kill -SEGV $$")).run().fails_with("RE");
}

#[test]
fn a_crash_of_the_checker_is_no_wrong_answer() {
    with_crashing_checker().submit("sum", SUM).run().fails_with("JE");
}

#[test]
fn output_need_not_be_text() {
    let program = script(r"printf 'a\377\n'");
    sum().submit("sum", &program).run().fails_with("WA");
    workspace().case("1", "", b"a\xff\n").submit("sum", &program).run().gives(&["AC"]);
    workspace().case("1", "", b"a\xfe\n").submit("sum", &program).run().fails_with("WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_background_child_that_keeps_the_output_open_is_ended() {
    // No other process has this command line.
    let seconds = format!("600.{}", std::process::id());
    sum().submit("sum", script(&format!("sleep {seconds} &\necho 3"))).run().gives(&["AC"]);
    let command = format!("sleep\0{seconds}\0");
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
    assert!(!processes.any(|process| {
        std::fs::read(process.path().join("cmdline")).is_ok_and(|it| it == command.as_bytes())
    }));
}

#[test]
#[cfg(target_os = "linux")]
fn a_filled_static_array_breaks_the_memory_limit_and_a_failed_assertion_does_not() {
    needs!("gcc");
    let fills = "volatile char a[128 << 20];
int main() { for (unsigned i = 0; i < sizeof a; i += 512) a[i] = 1; }";
    sum()
        .settings("limits.memory = '32MiB'")
        .submit("sum-array.c", fills)
        .submit("sum-assert.c", "#include <assert.h>\nint main() { assert(0); }")
        .run()
        .gives(&["MLE", "RE"]);
}

#[test]
fn dying_after_the_interactors_rejection_is_a_wrong_answer() {
    sum()
        .settings("compare.interactor = 'interactor'")
        .file("problems/sum/interactor", script("read guess; exit 1"))
        .submit("sum-crashes", script("echo 4; read reply || exit 1"))
        .submit("sum-spins", script("echo 4; until read reply; do :; done"))
        .run()
        .gives(&["WA", "WA"]);
}
