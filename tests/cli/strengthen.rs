//! `judge strengthen`.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Outcome, Workspace, bundled, needs, signal, workspace};

const SPEC: &str = "n in 1..4\na[n] in -9..9\n";

/// Each prints the sum of the positive numbers. The one case has no other.
const PYTHON: &str = "n = int(input())\ntotal = 0\nfor x in map(int, input().split()):\n    if x > 0:\n        total += x\nprint(total)\n";
const C: &str = "#include <stdio.h>\nint main() {\n    int n, a[4], total = 0;\n    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) scanf(\"%d\", &a[i]);\n    for (int i = 0; i < n; i++)\n        if (a[i] > 0) total += a[i];\n    printf(\"%d\\n\", total);\n}\n";
const JAVA: &str = "import java.util.*;\npublic class Main {\n    public static void main(String[] words) {
        Scanner in = new Scanner(System.in);\n        int n = in.nextInt(), total = 0;\n        for (int i = 0; i < n; i++) {
            int x = in.nextInt();\n            if (x > 0) total += x;\n        }\n        System.out.println(total);\n    }\n}\n";
const RUST: &str = "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<i32> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let total: i32 = all[1..].iter().filter(|&&x| x > 0).sum();\n    println!(\"{total}\");\n}\n";

fn adding(test: &str) -> String {
    format!(
        "#!/bin/sh\nread n; read list; s=0; for x in $list; do {test} && s=$((s + x)); done; echo $s\n"
    )
}

fn positives(reference: &str, source: &str) -> Workspace {
    (workspace().case("sample/1", "2\n1 2\n", "3\n").settings("limits.time = '20s'"))
        .file("problems/sum/input.spec", SPEC)
        .file(format!("problems/sum/{reference}"), source)
}

fn strengthen(workspace: &Workspace, words: &str) -> Outcome {
    workspace.judge(&format!("strengthen sum --seed 1 --runs 150 --json {words}"))
}

fn exposed(report: &Value) -> Vec<Value> {
    let found = report["found"].as_array().unwrap().iter();
    found.flat_map(|case| case["catches"].as_array().unwrap().clone()).collect()
}

/// The saved cases catch a mistake that nobody named, and leave the problem sound.
fn finds_the_missing_negative_numbers(reference: &str, source: &str) {
    let workspace = positives(reference, source).submit("sum", adding("true"));
    workspace.run().gives(&["AC"]);
    let outcome = strengthen(&workspace, "--save").exits(1).never_says("gets no variants");
    let report = outcome.json();
    let (caught, total) = (
        report["variants"]["caught"].as_u64().unwrap(),
        report["variants"]["total"].as_u64().unwrap(),
    );
    assert!(0 < caught && caught < total, "{outcome}");

    let is_equivalent = |it: &Value| it["after"].as_str().unwrap().contains(">= 0");
    assert!(report["survivors"].as_array().unwrap().iter().any(is_equivalent), "{outcome}");
    assert!(!exposed(&report).iter().any(is_equivalent), "{outcome}");
    outcome.says("[->-]{+>=+} 0");
    workspace.run().gives(&["WA"]);
    workspace.judge("check").exits(0);
}

#[test]
fn variants_of_rust_show_what_the_cases_miss() {
    finds_the_missing_negative_numbers("reference.rs", RUST);
}

#[test]
fn variants_of_c_and_cpp_show_what_the_cases_miss() {
    needs!("gcc", "g++");
    finds_the_missing_negative_numbers("reference.c", C);
    finds_the_missing_negative_numbers("reference.cpp", C);
}

#[test]
fn variants_of_java_show_what_the_cases_miss() {
    needs!("javac");
    finds_the_missing_negative_numbers("reference.java", JAVA);
}

#[test]
fn variants_of_python_show_what_the_cases_miss() {
    needs!("python3");
    finds_the_missing_negative_numbers("reference.py", PYTHON);
}

#[test]
fn the_branches_of_a_search_are_cut_in_every_language() {
    needs!("gcc", "javac", "python3");
    let c_like = "int ways(int n) { int all = n == 0; for (int step = 1; step <= 2 && step <= n; step++) all += ways(n - step); return all; }";
    let references = [
        ("c", format!("#include <stdio.h>\n{c_like}\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", ways(n)); }}")),
        ("java", format!("class Main {{ static {}\npublic static void main(String[] a) {{ System.out.print(ways(new java.util.Scanner(System.in).nextInt())); }} }}", c_like.replace("= n == 0", "= n == 0 ? 1 : 0"))),
        ("py", "def ways(n):\n    return (n == 0) + sum(ways(n - step) for step in (1, 2) if step <= n)\nprint(ways(int(input())))\n".to_owned()),
    ];
    for (extension, source) in references {
        let workspace =
            (workspace().case("1", "2\n", "2\n").file("problems/sum/input.spec", "n in 1..5\n"))
                .file(format!("problems/sum/reference.{extension}"), source);
        let outcome = strengthen(&workspace, "").exits(1);
        assert!(
            exposed(&outcome.json())
                .iter()
                .any(|it| it["after"].as_str().unwrap().contains("branch")),
            "{outcome}"
        );
    }
}

#[test]
fn saved_cases_are_few_and_small_have_a_record_and_are_not_found_again() {
    let workspace = positives("reference.rs", RUST);
    let report = strengthen(&workspace, "--save").exits(1).json();
    let found = report["found"].as_array().unwrap();
    assert!(found.len() < exposed(&report).len(), "{report}");
    for (number, case) in (1..).zip(found) {
        let saved = |extension| {
            workspace.read(format!("problems/sum/cases/strengthen/{number}.{extension}"))
        };
        assert_eq!([&case["input"], &case["expected"]], [&saved("in"), &saved("out")]);
        assert_eq!(
            saved("desc").matches("reference.rs:4").count(),
            case["catches"].as_array().unwrap().len()
        );
    }
    strengthen(&workspace, "").passes().says("no survivor is exposed").never_says("no case uses");
}

#[test]
fn a_seed_repeats_it_at_any_number_of_jobs_and_without_save_nothing_is_written() {
    let workspace = positives("reference.rs", RUST);
    let first = strengthen(&workspace, "-j 1").exits(1).says("--save adds");
    let again = workspace.shell(&format!("{} -j 4 --json", first.line_after("again:")));
    assert_eq!(first.json(), again.json());
    assert!(!workspace.has("problems/sum/cases/strengthen"));
}

#[test]
fn the_wrong_ones_among_a_class_s_accepted_work_are_named_and_shrunk() {
    let workspace = (positives("reference", &adding("[ $x -gt 0 ]")))
        .submit("a/sum.sh", adding("[ $x -ge 0 ]"))
        .submit("b/sum.sh", adding("[ $x -gt -5 ]"))
        .submit("c/sum.sh", adding("false"));
    let outcome =
        strengthen(&workspace, "submissions --save").exits(1).says("reference gets no variants");
    let report = outcome
        .says("wrong, though they pass: submissions/b/sum.sh")
        .says("passes 2 of 3 submissions")
        .json();
    assert_eq!(report["found"][0]["input"].as_str().unwrap().len(), "1\n-1\n".len());
    assert_eq!(exposed(&report)[0]["verdict"], "WA");
    assert_eq!(report["survivors"][0]["path"], "submissions/a/sum.sh");
    assert!(!workspace.read("problems/sum/cases/strengthen/1.desc").contains("submissions/b"));
    workspace.run().gives(&["AC", "WA", "WA"]);
}

#[test]
fn an_accepted_solution_that_is_wrong_is_exposed_too() {
    let workspace = positives("reference.rs", RUST)
        .file("problems/sum/solutions/accepted/all.sh", adding("true"));
    strengthen(&workspace, "").exits(1).says("wrong, though they pass: solutions/accepted/all.sh");
}

fn validated_only(input: &str) -> Workspace {
    let counted = "#!/bin/sh\nread n; read list; set -- $list; [ \"$n\" = $# ]\n";
    (workspace().case("secret/1", input, "77\n").file("problems/sum/validator", counted))
        .file("problems/sum/reference", adding("true"))
        .submit("sum.sh", adding("[ $x != 41 ]"))
}

#[test]
fn with_no_generator_cases_are_changed_behind_the_validator_but_never_hidden_ones() {
    let workspace = validated_only("2\n40 37\n");
    let report =
        workspace.judge("strengthen sum submissions --seed 1 --runs 2000 --json").exits(1).json();
    assert_eq!(report["found"][0]["input"], "1\n41\n");

    workspace.write("problems/sum/problem.toml", "hidden = ['secret']");
    strengthen(&workspace, "submissions")
        .exits(2)
        .says("no new input could be tried")
        .never_says("37");
}

#[test]
fn a_reference_with_nothing_to_change_is_not_said_to_fail() {
    let workspace = crate::support::workspace();
    workspace.judge("new sum").exits(0);
    (workspace.judge("strengthen sum").exits(2))
        .says("no condition, operator or constant to change")
        .never_says("passes no case");
}

#[test]
fn a_hunt_that_shows_nothing_is_no_pass() {
    let workspace = positives("reference", &adding("[ $x -gt 0 ]"));
    strengthen(&workspace, "").exits(2).says("no variant and no submission");
    workspace.judge("strengthen sum --seconds 0").exits(2).says("--seconds");
    workspace
        .shell("rm problems/sum/reference; judge strengthen sum")
        .exits(2)
        .says("has no reference");

    let workspace = positives("reference.rs", RUST);
    workspace.shell("rm problems/sum/input.spec").exits(0);
    strengthen(&workspace, "").exits(2).says("variants").says("input.spec");
    strengthen(workspace.write("problems/sum/generator", "#!/bin/sh\nexit 3\n"), "")
        .exits(2)
        .says("the generator");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_what_was_found() {
    // The second one stops the hunt itself, on an input that comes long after the first is exposed.
    let stall = "#!/bin/sh\nread n; read list; [ $n = 4 ] && { : >$STALLED; sleep 600; }\ns=0; for x in $list; do [ $x -gt 0 ] && s=$((s + x)); done; echo $s\n";
    let workspace = (positives("reference", &adding("[ $x -gt 0 ]")))
        .settings("limits.time = '300s'\nstress = { args = ['{size}'], max_size = 4 }")
        .file("problems/sum/generator", "#!/bin/sh\necho $1; seq -s ' ' -$1 -1\n")
        .submit("a/sum.sh", adding("true"))
        .submit("b/sum.sh", stall);
    let marker = workspace.path("stalled");
    let mut command =
        workspace.command("strengthen sum submissions --seconds 900 --save --sandbox off");
    let mut judge = command.env("STALLED", &marker).spawn().unwrap();
    crate::support::eventually("the hunt stalls", || marker.exists());
    signal(&judge, Signal::INT);
    let said: Vec<_> =
        BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap).collect();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert!(said.iter().any(|line| line.contains("they pass: submissions/a/sum.sh")), "{said:?}");
    assert_eq!(workspace.read("problems/sum/cases/strengthen/1.in"), "1\n-1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_function_problem_is_strengthened_from_its_samples_with_progress_on_a_terminal() {
    needs!("script");
    let workspace = bundled();
    workspace
        .shell("cd problems/moving-carts/cases; mv sample ..; rm -r *; mv ../sample .")
        .exits(0);
    workspace.shell("sed -i /generate/,/seeds/d problems/moving-carts/problem.toml").exits(0);
    let reference = workspace.read("problems/moving-carts/reference.rs");
    workspace.write(
        "moving-carts.rs",
        reference.replace("while !reached.is_empty()", "while turns < 6"),
    );
    let passes = |code| workspace.judge("run moving-carts.rs").exits(code);
    passes(0);
    let words = "strengthen moving-carts --seed 1 --runs 400 --save";
    workspace.on_terminal(words).exits(1).says("hunting: ");
    passes(1);
}
