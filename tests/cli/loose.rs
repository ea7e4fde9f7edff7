//! `judge stress` with loose files, and no problem.

use serde_json::Value;

use crate::support::{Outcome, SUM, Workspace, folder, needs, sum};

const LIST: &str = "n in 1..100000\na[n] in -10^9..10^9\n";

/// The largest sum of a stretch, which starts from `$best`. `first` runs before it.
fn subarray(first: &str, best: &str) -> String {
    format!(
        "#!/bin/sh\nread n; read list; {first}; best={best}; run=0
for x in $list; do run=$((run > 0 ? run + x : x)); best=$((run > best ? run : best)); done; echo $best\n"
    )
}

fn right(first: &str) -> String {
    subarray(first, "-2000000000")
}

fn files() -> Workspace {
    folder()
        .file("wrong", subarray(":", "0"))
        .file("right", right(":"))
        .file("brute", right(":"))
        .file("input.spec", LIST)
}

#[track_caller]
fn counterexample(outcome: &Outcome) -> Value {
    outcome.json()["counterexample"]["input"].clone()
}

const PATIENT: &str = "--seconds 600 --shrink-seconds 600 --reference-time-limit 60s --json";

#[test]
fn two_files_and_two_lines_give_the_smallest_counterexample() {
    let workspace = files();
    for seed in 1..=5 {
        let hunt =
            format!("stress wrong --reference brute --spec input.spec --seed {seed} {PATIENT}");
        let outcome = workspace.judge(&hunt).exits(1).never_says("names no problem");
        assert_eq!(counterexample(&outcome), "1\n-1\n");
    }
}

#[test]
fn the_command_that_is_shown_repeats_the_hunt_at_any_number_of_jobs() {
    let workspace = files().file("wrong", right("[ $n -gt 4 ] && list=0"));
    let first = workspace
        .judge(&format!("stress wrong --reference brute --spec input.spec -j 1 {PATIENT}"));
    let again = first.line_after("again: judge");
    assert_eq!(
        workspace.judge(&format!("{again} --shrink-seconds 600 --json -j 4")).json(),
        first.json()
    );
}

#[test]
fn the_files_can_be_in_any_language_and_share_a_class_name() {
    needs!("g++", "python3", "javac");
    let class = |sum: &str| {
        format!(
            "public class Main {{ public static void main(String[] x) {{ var in = new java.util.Scanner(System.in); long a = in.nextLong(), b = in.nextLong(); System.out.println({sum}); }} }}"
        )
    };
    let workspace = folder()
        .file("Fast.java", class("a == 0 ? 0 : a + b"))
        .file("Brute.java", class("a + b"))
        .file("tools/seeded.h", "#include <cstdlib>\nint pick(char **argv) { return atoi(argv[1]) % 2; }\n")
        .file("tools/gen.cpp", "#include <cstdio>\n#include \"seeded.h\"\nint main(int, char **argv) { printf(\"%d 1\\n\", pick(argv)); }\n")
        .file("valid.py", "a, b = map(int, input().split())\nassert b == 1\n");
    let hunt =
        "stress Fast.java --reference Brute.java --generator tools/gen.cpp --validator valid.py";
    assert_eq!(
        counterexample(&workspace.judge(&format!("{hunt} --seed 1 {PATIENT}")).exits(1)),
        "0 1\n"
    );
}

#[test]
fn a_generator_gets_its_seed_alone_unless_it_needs_a_size_too() {
    let workspace = files();
    for check in ["[ $# = 1 ]", "[ $2 -ge 1 ]"] {
        workspace
            .write("gen", format!("#!/bin/sh\n{check} || exit 1; echo 1; echo $(($1 % 1000))\n"));
        let outcome =
            workspace.judge("stress wrong --reference brute --generator gen --runs 9 --seed 1");
        outcome.passes().says("no difference on 9 inputs").never_says("warning");
    }
}

#[test]
fn a_hunt_that_cannot_be_repeated_says_so() {
    let workspace = files()
        .file("gen", "#!/bin/sh\necho 1; echo -$(od -An -N3 -tu4 /dev/urandom | tr -d ' ')1\n");
    for (file, code) in [("wrong", 1), ("right", 0)] {
        let hunt = format!(
            "stress {file} --reference brute --generator gen --runs 5 --shrink-seconds 0 --json"
        );
        let outcome =
            workspace.judge(&hunt).exits(code).says("cannot be repeated").never_says("again:");
        assert_eq!(outcome.json()["repeatable"], false);
    }
}

#[test]
fn a_spec_shrinks_what_a_generator_makes_and_refuses_what_it_should_not() {
    let workspace = files().file("gen", "#!/bin/sh\necho 3; echo -7$(($1 % 99)) -8 -9\n");
    let hunt = format!(
        "stress wrong --reference brute --generator gen --spec input.spec --seed 1 {PATIENT}"
    );
    assert_eq!(counterexample(&workspace.judge(&hunt).exits(1)), "1\n-1\n");
    workspace.write("gen", "#!/bin/sh\necho 3; echo 1 2\n");
    workspace
        .judge(&hunt)
        .exits(2)
        .says("line 2: expected a[3]")
        .says("the input from `generator ");
}

#[test]
fn a_validator_sifts_the_inputs_of_a_spec() {
    let workspace = files().file("has-positive", "#!/bin/sh\nread n; grep -Eq '(^| )[1-9]'\n");
    let hunt = "stress wrong --reference brute --spec input.spec --validator has-positive --runs 40 --max-size 5 --seed 1";
    let outcome = workspace.judge(&format!("{hunt} --json")).passes().says("dropped");
    let report =
        outcome.says("the first input to be dropped").says("the validator has-positive").json();
    assert_eq!(report["runs"].as_u64().unwrap() + report["dropped"].as_u64().unwrap(), 40);
    workspace.write("has-positive", "#!/bin/sh\necho never >&2; exit 1\n");
    workspace.judge(hunt).exits(2).says("no input could be compared").says("never");
}

#[test]
fn with_no_reference_it_hunts_for_crashes_and_says_so() {
    let workspace = files().file("crashes", right("[ $n -ge 3 ] && exit 7"));
    let outcome = workspace
        .judge("stress wrong --spec input.spec --runs 9 --max-size 9 --seed 1 --json")
        .passes();
    assert_eq!(
        outcome.says("only for crashes and time-outs").says("no crash").json()["compared"],
        false
    );
    let outcome =
        workspace.judge(&format!("stress crashes --spec input.spec --seed 1 {PATIENT}")).exits(1);
    assert_eq!(counterexample(&outcome.says("exit code 7")), "3\n0 0 0\n");
}

#[test]
fn a_checker_judges_with_a_reference_or_without() {
    let workspace = files()
        .file("below", "#!/bin/sh\n[ $(cat $2) -lt 5 ] || { echo too large >&2; exit 1; }\n");
    for reference in ["--reference brute", ""] {
        let outcome = workspace.judge(&format!(
            "stress right {reference} --spec input.spec --checker below --seed 1 {PATIENT}"
        ));
        assert_eq!(counterexample(&outcome.exits(1).says("too large")), "1\n5\n");
    }
}

#[test]
fn a_brute_force_has_a_limit_of_its_own() {
    let workspace = files().file("brute", right("sleep 1.4"));
    let hunt = "stress right --reference brute --spec input.spec --runs 2 --max-size 2 --seed 1 --time-limit 100ms";
    workspace.judge(hunt).passes().says("on 2 inputs").never_says("too slow");
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_brute_force_keeps_the_hunt_small_and_is_not_believed_beyond_that() {
    let brute = right("if [ $n -gt 30 ]; then list=0; else while [ $n -ge 7 ]; do :; done; fi");
    let workspace = files()
        .file("brute", brute)
        .file("input.spec", "n in 1..99\na[n] in 1..9")
        .file("gen", "#!/bin/sh\nn=$(($1 % 12 + 1)); echo $n; seq -s ' ' $n\n");
    for inputs in ["--spec input.spec", "--generator gen"] {
        let hunt = format!(
            "stress right --reference brute {inputs} --reference-time-limit 300ms --runs 80 --seed 1 -j 4 --json"
        );
        let report = workspace.judge(&hunt).passes().says("stayed at smaller ones").json();
        assert!(
            report["reference_too_slow"] == true && report["runs"].as_u64() > Some(70),
            "{report}"
        );
    }
}

#[test]
fn a_reference_that_answers_nothing_is_an_error() {
    let workspace = files().file("brute", right("while :; do :; done"));
    let hunt = "stress right --reference brute --spec input.spec --reference-time-limit 100ms";
    workspace
        .judge(hunt)
        .exits(2)
        .says("no input could be compared")
        .says("--reference-time-limit");
    workspace.write("brute", right("[ $n -lt 50 ] || exit 3"));
    let hunt = "stress right --reference brute --spec input.spec --runs 99 --seed 1 --reference-time-limit 60s";
    workspace.judge(hunt).exits(2).says("the reference failed").says("--max-size");
    workspace.judge(&format!("{hunt} --max-size 49")).passes();
}

#[test]
fn slowest_shows_the_input_that_takes_longest() {
    let slow = "#!/bin/sh\nread n; [ $n = 3 ] || exit 0; i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done\n";
    let workspace = folder().file("slow", slow).file("input.spec", "n in 1..4");
    let outcome = workspace.judge(
        "stress slow --spec input.spec --slowest --runs 60 --seed 1 --time-limit 60s --json --save",
    );
    let report = outcome.passes().says("the slowest takes").says("saved as stress-1.in").json();
    assert_eq!(
        [report["slowest"]["input"].as_str().unwrap(), &workspace.read("stress-1.in")],
        ["3\n"; 2]
    );

    workspace.write("slow", "#!/bin/sh\nread n; while [ $n = 4 ]; do :; done\n");
    let outcome = workspace
        .judge("stress slow --spec input.spec --slowest --seconds 600 --time-limit 300ms --json");
    assert_eq!(outcome.exits(1).says("time limit exceeded").json()["slowest"]["input"], "4\n");
}

#[test]
fn each_flag_replaces_the_problems_own_and_only_that() {
    let workspace = sum()
        .submit("sum", SUM)
        .file("problems/sum/input.spec", "a b in 1..9")
        .file("pairs.spec", "a b in 100..200")
        .file("small", "#!/bin/sh\nread a b; echo $(((a + b) % 100))\n");
    workspace.judge("stress submissions/sum").exits(2).says("has no reference").says("--reference");
    workspace
        .judge("stress submissions/sum --slowest --runs 3")
        .passes()
        .says("no answer is compared");
    workspace.judge("stress submissions/sum --reference small --runs 20").passes();
    workspace.write("problems/sum/reference", workspace.read("small"));
    workspace
        .judge("stress submissions/sum --spec pairs.spec --runs 20 --seed 1")
        .exits(1)
        .says("100 100");
    workspace.judge("stress submissions/sum --slowest --runs 3 --seed 1 --save").passes();
    workspace.run().gives(&["AC"]);
    assert!(workspace.has("problems/sum/cases/stress/1.out"));
}

#[test]
fn complete_files_are_not_graded_on_a_workspaces_only_problem() {
    let workspace = sum()
        .case("sample/1", "1 2\n", "3\n")
        .file("mine", right(":"))
        .file("brute", right(":"))
        .file("list.spec", LIST);
    let outcome =
        workspace.judge("stress mine --reference brute --spec list.spec --runs 5 --max-size 5");
    outcome.passes().never_says("sum");
}

#[test]
fn a_missing_file_is_named() {
    for role in ["reference", "generator", "validator", "spec"] {
        files()
            .judge(&format!("stress right --{role} nowhere"))
            .exits(2)
            .says(&format!("the {role} nowhere does not exist"));
    }
    files().judge("stress right brute").exits(2).says("give a brute force as --reference");
    files().judge("stress right --reference brute").exits(2).says("--spec or --generator");
}

#[test]
fn a_spec_can_declare_the_function_that_both_files_have() {
    needs!("python3");
    let arguments = "nums[1..50] in -99..99\n";
    let workspace = folder()
        .file("fast.py", "def solution(nums):\n    return max(nums + [0])\n")
        .file("brute.py", "def solution(nums):\n    return max(nums)\n")
        .file("input.spec", arguments);
    let hunt = "stress fast.py --reference brute.py --spec input.spec --seed 1";
    workspace.judge(&format!("{hunt} --runs 2")).says("nothing was printed on any input");
    workspace.write("input.spec", format!("function solution(nums: int[]) -> int\n{arguments}"));
    assert_eq!(counterexample(&workspace.judge(&format!("{hunt} {PATIENT}")).exits(1)), "[-1]\n");
    workspace
        .write("input.spec", format!("function solution(nums: integer[]) -> int\n{arguments}"));
    workspace.judge(hunt).exits(2).says("input.spec:1:25: this names an unknown type");
}
