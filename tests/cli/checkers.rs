//! Checkers, in both protocols.

use crate::support::{SUM, Workspace, folder, needs, sum};

const WRONG: &str = "#!/bin/sh\necho 4\n";
/// Right for a checker that takes any spelling of the number, and for no comparison.
const PADDED: &str = "#!/bin/sh\nread a b\necho 0$((a + b))\n";
const BY_VALUE: &str = r#"read got < "$2"; read want < "$3"
[ "$got" -eq "$want" ] || { echo "$got is not $want" >&2; exit 1; }"#;

fn checked_by(protocol: &str, script: &str) -> Workspace {
    checked_within(protocol, script, "")
}

fn checked_within(protocol: &str, script: &str, limits: &str) -> Workspace {
    sum()
        .settings(format!(
            "[compare]\nchecker = 'checker'\nprotocol = '{protocol}'\n[tools]\n{limits}"
        ))
        .file("problems/sum/checker", format!("#!/bin/sh\n{script}\n"))
}

/// A folder with each file of the manual: a block of code under a line that is its path.
pub fn examples_of_the_manual() -> Workspace {
    let parts: Vec<_> = include_str!("../../docs/checkers.md").split("```").collect();
    parts.chunks_exact(2).fold(folder(), |workspace, pair| {
        let caption = pair[0].trim_end().lines().last().unwrap_or_default();
        match caption.strip_prefix('`').and_then(|it| it.strip_suffix("`:")) {
            Some(path) => workspace.file(path, pair[1].split_once('\n').unwrap().1),
            None => workspace,
        }
    })
}

#[test]
fn the_checker_of_the_manual_works() {
    needs!("python3");
    examples_of_the_manual()
        .file("problems/split/cases/1.in", "5\n")
        .file("problems/split/cases/1.out", "1 4\n")
        .submit("split/a", "#!/bin/sh\necho 2 3\n")
        .submit("split/b", "#!/bin/sh\necho 0 5\n")
        .submit("split/c", "#!/bin/sh\nprintf '\\377'\n")
        .run_with("submissions/split")
        .gives(&["AC", "WA", "WA"])
        .says("0 and 5 are not positive numbers that add up to 5")
        .says("expected two integers");
}

#[test]
fn a_testlib_checker_gets_input_output_and_answer() {
    checked_by("testlib", r#"echo "$(cat "$1")|$(cat "$2")|$(cat "$3")|$#" >&2; exit 1"#)
        .submit("sum", WRONG)
        .run()
        .fails_with("WA")
        .says("checker: 1 2|4|3|3");
}

#[test]
fn a_kattis_checker_gets_input_answer_a_folder_and_the_output_on_standard_input() {
    let script = r#"echo "$(cat "$1")|$(cat "$2")|$(cat)|$#" > "$3"judgemessage.txt; exit 43"#;
    checked_by("kattis", script)
        .submit("sum", WRONG)
        .run()
        .fails_with("WA")
        .says("checker: 1 2|3|4|3");
}

#[test]
fn the_exit_code_decides_and_an_unknown_one_is_the_judges_error() {
    let testlib = [(0, "AC"), (1, "WA"), (2, "WA"), (3, "JE"), (7, "JE"), (42, "JE")];
    let kattis = [(42, "AC"), (43, "WA"), (0, "JE"), (1, "JE")];
    for (protocol, codes) in [("testlib", &testlib[..]), ("kattis", &kattis)] {
        for (code, verdict) in codes {
            let workspace = checked_by(protocol, &format!("exit {code}")).submit("sum", WRONG);
            let outcome = workspace.run().gives(&[verdict]);
            if *verdict == "JE" {
                outcome.says(&format!("problems/sum/checker ended with exit code {code}"));
            }
        }
    }
}

#[test]
fn a_checker_of_the_other_protocol_is_pointed_out() {
    checked_by("testlib", "exit 42").submit("sum", SUM).run().says("protocol = \"kattis\"");
    checked_by("kattis", "exit 0").submit("sum", SUM).run().says("42 accepts and 43 rejects");
}

#[test]
fn a_checker_that_crashes_is_the_judges_error_with_its_last_words() {
    for protocol in ["testlib", "kattis"] {
        checked_by(protocol, "echo fine > judgemessage.txt; echo bad index >&2; kill -SEGV $$")
            .submit("sum", SUM)
            .run()
            .fails_with("JE")
            .says("segmentation fault")
            .says("bad index");
    }
}

#[test]
fn an_uncaught_exception_is_no_rejection_though_it_exits_with_1() {
    needs!("python3");
    let deep =
        "def a():\n    b()\ndef b():\n    c()\ndef c():\n    d()\ndef d():\n    int('x')\na()\n";
    sum()
        .settings("compare.checker = 'checker.py'")
        .file("problems/sum/checker.py", deep)
        .submit("sum", SUM)
        .run()
        .fails_with("JE")
        .says("ValueError");
}

#[test]
fn a_checker_that_hangs_is_stopped_at_its_own_limits() {
    for (protocol, script) in [("testlib", "sleep 600"), ("kattis", "while :; do :; done")] {
        checked_within(protocol, script, "time = '100ms'")
            .submit("sum", SUM)
            .run()
            .fails_with("JE")
            .says("time limit")
            .says("[tools]");
    }
}

#[test]
fn a_checker_that_does_not_compile_blames_no_submission() {
    needs!("gcc");
    sum()
        .settings("compare.checker = 'checker.c'")
        .file("problems/sum/checker.c", "int main() { return undeclared; }\n")
        .submit("sum", SUM)
        .run()
        .fails_with("JE")
        .says("the checker problems/sum/checker.c does not compile");
}

#[test]
fn a_checker_is_built_with_the_header_beside_it() {
    needs!("gcc");
    sum()
        .settings("compare.checker = 'checker.c'")
        .file("problems/sum/checker.c", "#include \"testlib.h\"\nint main() { return OK; }\n")
        .file("problems/sum/testlib.h", "#define OK 0\n")
        .submit("sum", WRONG)
        .run()
        .gives(&["AC"]);
}

#[test]
fn a_crashed_submission_is_not_shown_to_the_checker() {
    checked_by("testlib", "exit 3").submit("sum", "#!/bin/sh\nexit 1\n").run().fails_with("RE");
}

#[test]
fn a_message_does_not_carry_over_to_the_next_case() {
    let script = r#"grep -q 1 "$1" && echo first > "$3"judgemessage.txt; exit 43"#;
    let outcome =
        checked_by("kattis", script).case("2", "2 2\n", "4\n").submit("sum", SUM).run_with("-j 1");
    assert_eq!(outcome.each_case("message"), ["checker: first", "checker: it rejected the answer"]);
}

#[test]
fn regen_holds_the_reference_against_a_sample_through_the_checker() {
    let workspace = checked_by("testlib", BY_VALUE).case("sample/1", "2 5\n", "7\n");
    workspace.write("problems/sum/reference", PADDED).judge("regen").exits(0);
    assert_eq!(workspace.read("problems/sum/cases/sample/1.out"), "7\n");
    workspace.write("problems/sum/reference", WRONG).judge("regen").exits(2).says("4 is not 7");
}

#[test]
fn check_judges_known_solutions_with_the_checker() {
    let workspace = checked_by("testlib", BY_VALUE)
        .file("problems/sum/solutions/accepted/padded", PADDED)
        .file("problems/sum/solutions/wrong_answer/four", WRONG);
    workspace.judge("check").exits(0).says("accepted/padded").says("wrong_answer/four");
    workspace.write("problems/sum/checker", "#!/bin/sh\nexit 3\n").judge("check").exits(2);
}

#[test]
fn stress_judges_with_the_checker() {
    let workspace = checked_within("testlib", BY_VALUE, "[stress]\nargs = ['{seed}']")
        .file("problems/sum/reference", SUM)
        .file("problems/sum/generator", "#!/bin/sh\necho 2 5\n")
        .submit("sum-padded", PADDED)
        .submit("sum-wrong", WRONG);
    workspace.judge("stress submissions/sum-padded --runs 3").exits(0);
    workspace.judge("stress submissions/sum-wrong --runs 3").exits(1).says("4 is not");
}

#[test]
fn no_crash_is_taken_for_a_verdict() {
    needs!("javac", "python3", "node");
    let java = |main| format!("public class Checker {{ {main} }}");
    let in_thread = "public static void main(String[] args) { new Thread(() -> { throw new Error(); }).start(); }";
    for (name, source) in [
        ("checker.java", java(in_thread)),
        ("checker.java", java("public void main(int count) {}")),
        ("checker.py", "import sys\nsys.stderr.write('checking... ')\nint('x')".to_owned()),
        ("checker.js", "throw 'oops'".to_owned()),
        ("checker.js", "null.field".to_owned()),
        ("checker.sh", "#!/bin/sh\nif then".to_owned()),
        ("checker.sh", "#!/bin/bash\nif then".to_owned()),
    ] {
        let workspace = sum().settings(format!("compare.checker = '{name}'")).submit("sum", WRONG);
        workspace.file(format!("problems/sum/{name}"), source).run().fails_with("JE");
    }
}

#[test]
fn a_checker_that_quotes_the_output_has_not_crashed() {
    let quoting = checked_by("testlib", r#"cat "$2" >&2; exit 1"#);
    quoting.submit("sum", "#!/bin/sh\necho Node.js v20").run().fails_with("WA");
}
