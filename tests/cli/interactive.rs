//! Interactive problems, in both protocols.

use crate::checkers::examples_of_the_manual;
use crate::support::{Outcome, SUM, Workspace, needs, workspace};

/// Each protocol with its exit codes, as shell variables.
const PROTOCOLS: [(&str, &str); 2] = [("testlib", "AC=0 WA=1"), ("kattis", "AC=42 WA=43")];
const ASK: &str =
    r#"cat "$1"; read got; [ "$got" = 3 ] && exit $AC; echo "not $got" >&2; exit $WA"#;
/// Many times what the pipes between the two sides hold.
const FLOOD: &str = "yes 0123456789 | head -n 300000";

/// The wall limit of a program that must reach it is short, and any other is generous.
const SHORT: &str = "limits.time = '250ms'";
const LONG: &str = "limits.time = '60s'";

fn interactive((protocol, codes): (&str, &str), limits: &str, interactor: &str) -> Workspace {
    let compare = format!("[compare]\ninteractor = 'interactor'\nprotocol = '{protocol}'");
    workspace()
        .settings(format!("{limits}\n{compare}"))
        .file("problems/sum/cases/1.in", "1 2\n")
        .file("problems/sum/interactor", format!("#!/bin/sh\n{codes}\n{interactor}\n"))
}

fn converse(limits: &str, interactor: &str, program: &str) -> [Outcome; 2] {
    PROTOCOLS.map(|protocol| {
        interactive(protocol, limits, interactor)
            .submit("sum", format!("#!/bin/sh\n{program}\n"))
            .run()
    })
}

#[test]
fn the_interactor_of_the_manual_works() {
    needs!("python3");
    examples_of_the_manual()
        .file("problems/guess/cases/1.in", "100\n")
        .submit("guess_always_one.sh", "#!/bin/sh\nwhile echo 1; do read reply || exit; done\n")
        .submit("guess_nothing.sh", "#!/bin/sh\n")
        .run()
        .gives(&["AC", "WA", "WA"])
        .says("seven guesses were not enough")
        .says("expected a number");
}

#[test]
fn a_right_program_passes_with_no_expected_output() {
    for outcome in converse(LONG, ASK, SUM) {
        outcome.gives(&["AC"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_can_end_the_programs_input_and_still_listen() {
    let interactor = r#"echo 3; exec >&-; [ "$(cat)" = 3 ] && exit $AC; exit $WA"#;
    for outcome in converse(LONG, interactor, "sort") {
        outcome.gives(&["AC"]);
    }
}

#[test]
fn the_interactor_finds_the_answer_where_its_protocol_says() {
    for (protocol, answer) in PROTOCOLS.into_iter().zip(["$3", "$2"]) {
        interactive(protocol, LONG, &format!("cat \"{answer}\" >&2; exit $WA"))
            .file("problems/sum/cases/1.out", "the key\n")
            .submit("sum", SUM)
            .run()
            .fails_with("WA")
            .says("interactor: the key");
    }
}

#[test]
fn a_failure_shows_the_message_and_the_end_of_the_conversation() {
    let count = "for n in $(seq 100); do echo ask $n; read got; done; echo enough >&2; exit $WA";
    for outcome in converse(LONG, count, "while read _ n; do echo reply $n; done") {
        let outcome = outcome.fails_with("WA").says("interactor: enough");
        outcome.says("< ask 100").says("> reply 100").never_says("ask 50");
    }
}

#[test]
fn a_rejection_beats_what_the_program_does_afterwards() {
    for afterwards in ["exit 1", "while :; do :; done", "sleep 600"] {
        for outcome in converse(LONG, ASK, &format!("echo 4; cat >/dev/null; {afterwards}")) {
            outcome.fails_with("WA").says("not 4");
        }
    }
}

#[test]
fn a_crash_beats_the_rejection_that_it_causes() {
    for outcome in converse(LONG, ASK, "exit 5") {
        outcome.fails_with("RE").says("exit code 5");
    }
}

#[test]
fn a_program_that_ends_too_early_gets_the_interactors_verdict() {
    for outcome in converse(LONG, ASK, "exit 0") {
        outcome.fails_with("WA");
    }
}

#[test]
fn an_accepted_program_must_still_end_well() {
    for outcome in converse(LONG, ASK, "echo 3; cat >/dev/null; exit 5") {
        outcome.fails_with("RE");
    }
    for outcome in converse(SHORT, ASK, "echo 3; sleep 600") {
        outcome.fails_with("TLE").never_says("flush");
    }
}

#[test]
fn an_interactor_that_fails_is_the_judges_error_whatever_the_program_did() {
    for (ending, words) in [("kill -SEGV $$", "segmentation fault"), ("exit 9", "exit code 9")] {
        for outcome in converse(LONG, &format!("cat >/dev/null; {ending}"), "echo hello; exit 1") {
            outcome.fails_with("JE").says(words).says("> hello");
        }
    }
}

#[test]
fn an_interactor_that_talks_on_to_a_crashed_program_is_dismissed() {
    for outcome in converse(LONG, "while echo more; do sleep 0.1; done", "exit 5") {
        outcome.fails_with("RE");
    }
}

#[test]
fn an_interactor_that_hangs_is_the_judges_error() {
    for outcome in converse(&format!("{SHORT}\ntools.time = '100ms'"), "sleep 600", SUM) {
        outcome.fails_with("JE").says("interactor did not end within").says("[tools]");
    }
}

#[test]
fn when_both_sides_wait_the_program_times_out_and_is_told_to_flush() {
    for outcome in converse(SHORT, ASK, "read a b; printf 3; read more") {
        outcome.fails_with("TLE").says("flush the output");
    }
}

#[test]
fn a_c_program_that_does_not_flush_is_told_to() {
    needs!("gcc");
    let program = r#"#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); scanf("%d", &a); }"#;
    let workspace = interactive(PROTOCOLS[0], SHORT, ASK).submit("sum.c", program);
    workspace.run().fails_with("TLE").says("flush the output");
}

#[test]
fn when_both_sides_write_and_neither_reads_the_program_times_out() {
    for (protocol, runner) in PROTOCOLS.into_iter().zip(["auto", "portable"]) {
        interactive(protocol, SHORT, &format!("{FLOOD}; cat >/dev/null; exit $WA"))
            .env("JUDGE_RUNNER", runner)
            .submit("sum", format!("#!/bin/sh\n{FLOOD}; cat >/dev/null\n"))
            .run()
            .fails_with("TLE")
            .says("did not read what the interactor sent");
    }
}

#[test]
fn much_data_passes_both_ways_unharmed() {
    let echoed = format!(r#"{FLOOD} & [ "$(head -n 300000 | cksum)" = "$({FLOOD} | cksum)" ]"#);
    for outcome in converse(LONG, &format!("{echoed} && exit $AC; exit $WA"), "cat") {
        outcome.gives(&["AC"]);
    }
}

#[test]
fn a_program_that_never_stops_talking_breaks_the_output_limit() {
    let limits = format!("{LONG}\nlimits.output = '1MiB'");
    for outcome in converse(&limits, "cat >/dev/null; exit $AC", "yes") {
        outcome.fails_with("OLE");
    }
}

#[test]
fn regen_and_check_run_solutions_against_the_interactor() {
    let workspace = interactive(PROTOCOLS[0], LONG, ASK)
        .file("problems/sum/reference", SUM)
        .file("problems/sum/solutions/wrong_answer/four", "#!/bin/sh\necho 4\n");
    workspace.judge("regen").exits(0);
    assert!(!workspace.has("problems/sum/cases/1.out"));
    workspace.judge("check").exits(0).says("wrong_answer/four, caught by 1");
    workspace.write("problems/sum/reference", "#!/bin/sh\necho 5\n");
    workspace.judge("regen").exits(2).says("not 5");
}

#[test]
fn a_flag_cannot_replace_the_interactor() {
    let workspace = interactive(PROTOCOLS[0], LONG, ASK).submit("sum", SUM);
    workspace.run_with("--tolerance 0.1").exits(2).says("--tolerance does not apply");
    let outcome = workspace.run_with("--checker problems/sum/interactor");
    outcome.exits(2).says("--checker does not apply");
}

#[test]
fn a_testlib_interactor_can_leave_the_verdict_to_a_checker() {
    interactive(PROTOCOLS[0], LONG, r#"cat "$1"; read got; echo "$got" > "$2""#)
        .settings("compare = { interactor = 'interactor', checker = 'checker' }")
        .file(
            "problems/sum/checker",
            "#!/bin/sh\ngrep -qx 3 \"$2\" || { echo 'not 3' >&2; exit 1; }",
        )
        .submit("a/sum", SUM)
        .submit("b/sum", "#!/bin/sh\necho 4")
        .run()
        .gives(&["AC", "WA"])
        .says("checker: not 3");
}

#[test]
fn a_program_that_does_not_read_gets_no_second_run_from_a_busy_interactor() {
    let busy = format!("{FLOOD} &\ni=0; while [ $i -lt 500000 ]; do i=$((i + 1)); done; wait");
    let workspace = interactive(PROTOCOLS[0], SHORT, &busy);
    let program = format!("#!/bin/sh\necho >> {}\nsleep 60", workspace.path("starts").display());
    workspace.write("submissions/sum", program).run_with("-j 1 --sandbox off").fails_with("TLE");
    assert_eq!(workspace.read("starts"), "\n");
}

#[test]
fn a_program_is_repaid_the_interactors_time_and_no_more() {
    let patient = format!("{SHORT}\ntools.time = '600s'");
    let thinking = format!("(ulimit -t 2; while :; do :; done) 2>/dev/null; {ASK}");
    (interactive(PROTOCOLS[0], &patient, &thinking).submit("sum-1", SUM))
        .submit("sum-2", format!("{SUM}exec sleep 500"))
        .run()
        .gives(&["AC", "TLE"]);
}
