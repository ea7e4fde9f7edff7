//! `--debug`, the line of a crash, and the warnings that predict a failure.

use serde_json::Value;

use crate::support::{Outcome, SUM, Workspace, bundled, needs, sum, workspace};

const STRAY_INDEX: &str = r#"#include <cstdio>
#include <vector>
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    std::vector<int> none;
    none[a] = b;
    printf("%d\n", none[1] + a);
}
"#;

fn detail(outcome: &Outcome, case: usize) -> Value {
    outcome.json()["submissions"][0]["cases"][case]["detail"].clone()
}

#[track_caller]
fn crashes_at(outcome: &Outcome, case: usize, line: u64, words: &str) {
    let crash = &detail(outcome, case)["crash"];
    assert_eq!(crash["line"], line, "{outcome}");
    assert!(crash["message"].as_str().unwrap().contains(words), "{outcome}");
}

#[test]
fn a_debug_build_names_each_kind_of_fault_at_the_users_own_line() {
    needs!("g++");
    let source = r#"#include <cassert>
#include <iostream>
#include <queue>
#include <vector>
int table[4];
int deep(int n) { volatile int pad[200]; pad[0] = n; return n < 0 ? 0 : deep(n + 1) + pad[0]; }
int main() {
    int kind, two;
    std::cin >> kind >> two;
    std::vector<int> items(2);
    int* volatile heap = new int[two];
    if (kind == 0) items[two] = 1;
    if (kind == 1) items.at(two) = 1;
    if (kind == 2) table[two + 2] = 1;
    if (kind == 3) heap[two] = 1;
    if (kind == 4) std::cout << two * 2000000000;
    if (kind == 5) std::cout << 1 / (two - 2);
    if (kind == 6) std::cout << std::queue<int>().front();
    if (kind == 7) assert(two == 3);
    if (kind == 8) std::cout << deep(0);
}
"#;
    let faults = [
        (12, "an index is out of range"),
        (13, "uncaught std::out_of_range"),
        (14, "it reaches outside a"),
        (15, "outside an allocated array"),
        (16, "signed integer overflow"),
        (17, "division by zero"),
        (18, "an empty container"),
        (19, "the assertion `two == 3` failed"),
        (6, "the stack is full"),
    ];
    let with_case =
        |all: Workspace, kind| all.case(&format!("{kind}"), format!("{kind} 2\n"), "0\n");
    let workspace = (0..faults.len()).fold(workspace(), with_case).submit("my sum.cpp", source);
    let outcome = workspace.run_with("--debug --memory-limit 16MiB").fails_with("RE");
    for (case, (line, words)) in faults.into_iter().enumerate() {
        crashes_at(&outcome, case, line, words);
    }
    let outcome = outcome.says("submissions/my sum.cpp:12 | if (kind == 0) items[two] = 1;");
    assert_eq!(
        detail(&outcome, 2)["warnings"][0]["message"],
        "index 4 out of bounds for type 'int [4]'"
    );
    let outcome =
        outcome.says("stopped by a sanitizer").never_says("Shadow byte").never_says("judge-draft");
    assert!(detail(&outcome, 3)["stderr"].as_str().unwrap().contains("heap-buffer-overflow"));
}

#[test]
fn a_right_program_passes_under_debug_though_it_leaks_and_recurses_deeply() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let source = r#"#include <stdio.h>
#include <stdlib.h>
int count(int n) { int* kept = (int*)malloc(4); *kept = 1; return n ? count(n - 1) + *kept : 0; }
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b + count(500000) - 500000); }
"#;
    let workspace = sum().submit("sum.c", source).submit("sum.cpp", source);
    workspace.run_with("--debug --sandbox require").gives(&["AC"; 2]);
    let bundled =
        bundled().run_with("submissions/example submissions/polyglot --debug --case sample");
    bundled.gives(&["AC"; 9]).says("no debug build is set up for: executable, javascript, python");
}

#[test]
fn everyday_idioms_pass_under_debug_and_an_index_in_the_wrong_row_is_shown_on_a_failure() {
    needs!("g++");
    let source = r#"#include <algorithm>
#include <cstdio>
int grid[5][5];
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    std::fill(&grid[0][0], &grid[5][0], 0);
    int none[a - a];
    grid[0][a] = b;
    printf("%d\n", a + b + grid[1][0] / b);
}
"#;
    let workspace =
        sum().case("2", "5 2\n", "7\n").case("3", "1 0\n", "1\n").submit("sum.cpp", source);
    let outcome = workspace.run_with("--debug");
    assert_eq!(outcome.each_case("verdict"), ["AC", "WA", "RE"]);
    crashes_at(&outcome, 2, 10, "division by zero");
    outcome.says("sum.cpp:9 | grid[0][a] = b;").never_says("libc_start");
}

#[test]
fn an_executable_that_was_built_with_a_sanitizer_passes_in_the_sandbox() {
    needs!("gcc");
    let workspace = sum().file("three.c", "int puts(const char*); int main(void) { puts(\"3\"); }");
    workspace.shell("gcc -fsanitize=address -no-pie three.c -o sum").passes();
    workspace.run_with("sum --sandbox require").passes();
}

#[test]
fn rust_checks_overflow_and_java_its_assertions_only_under_debug() {
    needs!("javac");
    let rust = "fn main() {\n    let one = std::env::args().count() as u8;\n    let sum: u8 = [255, one, 3].iter().sum();\n    println!(\"{sum}\");\n}\n";
    let java = "public class Sum {\n  public static void main(String[] args) {\n    assert args.length > 0 : \"none\";\n    System.out.println(3);\n  }\n}\n";
    let workspace = sum().submit("sum.rs", rust).submit("Sum.java", java);
    workspace.run().gives(&["AC"; 2]);
    crashes_at(&workspace.run_with("submissions/sum.rs --debug"), 0, 3, "add with overflow");
    crashes_at(&workspace.run_with("submissions/Sum.java --debug"), 0, 3, "AssertionError: none");
}

#[test]
fn every_runtime_that_tells_the_line_has_it_shown_with_its_text() {
    needs!("python3", "node", "javac", "go");
    for (name, source, words) in [
        ("sum.py", "import json\ndef read():\n    json.loads('x')\nread()\n", "JSONDecodeError"),
        ("script/sum", "#!/usr/bin/env python3\n\n[][0]\n", "IndexError"),
        ("sum.js", "function f(a) {\n\n  return a.b.c;\n}\nf({});\n", "TypeError"),
        ("sum.rs", "fn main() {\n\n    None::<u8>.unwrap();\n}\n", "on a `None` value"),
        (
            "sum.go",
            "package main\nfunc at(i int) int {\n\treturn []int{}[i]\n}\nfunc main() { at(1) }\n",
            "index out of range",
        ),
        (
            "Sum.java",
            "class Sum {\n\n  static int a = Integer.parseInt(\"x\");\n  public static void main(String[] args) {}\n}\n",
            "NumberFormatException",
        ),
    ] {
        let outcome = sum().submit(name, source).run().fails_with("RE");
        crashes_at(&outcome, 0, 3, words);
        outcome.says(&format!("submissions/{name}:3 | {}", source.lines().nth(2).unwrap().trim()));
    }
}

#[test]
fn a_function_crashes_at_its_own_line_and_its_unused_main_draws_no_warning() {
    needs!("g++");
    let source = "#include <vector>\nint solution(std::vector<std::vector<int>> maze) {\n    return maze[9][0];\n}\nint main() {}\n";
    let workspace = bundled().file("moving-carts.cpp", source);
    let outcome = workspace.run_with("moving-carts.cpp --debug --case sample/1").fails_with("RE");
    crashes_at(&outcome, 0, 3, "an index is out of range");
    outcome.never_says("warning:");
}

#[test]
fn an_exception_that_was_caught_and_printed_is_no_crash() {
    needs!("python3");
    let source = "import traceback\ntry:\n    [][0]\nexcept IndexError:\n    traceback.print_exc()\nprint(4)\n";
    sum().submit("sum.py", source).run().fails_with("WA").never_says("crash");
}

#[test]
fn a_missing_return_is_shown_beside_a_failure_from_the_cache_too_and_never_on_a_pass() {
    needs!("g++");
    let source = "#include <cstdio>\nint sign(int n) { if (n > 0) return 1; }\nint main() { int unused; printf(\"%d\", 2 + sign(getchar())); }\n";
    let workspace = sum().submit("sum.cpp", source);
    workspace.run().passes().never_says("warning");
    workspace.write("problems/sum/cases/1.out", "4\n");
    let outcome = workspace.run().fails_with("WA").says("warning: control reaches end of non-void");
    outcome.says("sum.cpp:2 | int sign(int n)");
    workspace.run_with("--debug").says("control reaches end").never_says("unused variable");
}

#[test]
fn on_a_terminal_a_crash_is_run_again_to_find_its_line_and_the_verdict_stays() {
    needs!("g++", "script");
    let workspace = sum().submit("sum.cpp", STRAY_INDEX);
    let outcome = workspace.on_terminal("run --report r.json").exits(1).says("SIGSEGV");
    outcome.says("crash, in a debug build: an index is").says("sum.cpp:7 | none[a] = b;");
    let report: Value = workspace.read("r.json").parse().unwrap();
    let result = &report["submissions"][0];
    assert_eq!((&result["verdict"], &result["debug"]), (&"RE".into(), &Value::Null));
    assert_eq!(result["limits"]["time_ms"], 2000.0);

    workspace.on_terminal("try submissions/sum.cpp --case 1").exits(1).says("sum.cpp:7 |");
    workspace.judge("explain submissions/sum.cpp").exits(1).says("sum.cpp:7 |");
}

#[test]
fn a_pipe_ci_and_a_class_get_no_debug_build_but_the_command_for_one() {
    needs!("g++", "script");
    let workspace = sum().own_cache().submit("sum.cpp", STRAY_INDEX);
    let next = workspace.judge("run").exits(1).never_says("debug build").line_after("next:");
    workspace.on_terminal("run -q").exits(1);
    let workspace = workspace.env("CI", "true");
    workspace.on_terminal("run").exits(1).never_says("debug build");
    let workspace = workspace.env("CI", "");
    for person in 0..10 {
        workspace.write(format!("submissions/{person}/sum"), SUM);
    }
    workspace.on_terminal("run").exits(1).never_says("debug build");
    assert_eq!(workspace.shell("find .cache/builds -name program | wc -l").stdout.trim(), "1");
    workspace.shell(&next).exits(1).says("sum.cpp:7 | none[a] = b;");
}

#[test]
fn a_hidden_case_shows_no_line_and_is_not_run_again() {
    needs!("g++", "script");
    let workspace = workspace().case("secret/1", "1 2\n", "3\n").settings("hidden = ['secret']");
    let workspace = workspace.submit("sum.cpp", STRAY_INDEX);
    workspace.on_terminal("run").exits(1).never_says("debug build").never_says("none[a]");
    workspace.run_with("--debug").fails_with("RE").never_says("none[a]").never_says("out of range");
}

#[test]
fn debug_results_say_so_and_never_stand_in_for_ordinary_ones() {
    let overflows = "fn main() { println!(\"{}\", 255 + std::env::args().count() as u8 + 3); }";
    let workspace = sum().own_cache().submit("a/sum.rs", overflows).submit("b/sum", SUM);
    let reports = "--report d.json --report d.md --report d.xml --report d.csv --report d.html";
    let outcome = workspace.run_with(&format!("--debug --reuse {reports}")).gives(&["RE", "AC"]);
    assert_eq!(outcome.says("debug run").says("not a judge's verdicts").each("debug"), ["true"; 2]);
    for (report, mark) in [
        ("d.md", "debug run"),
        ("d.html", "debug run"),
        ("d.xml", "name=\"debug\""),
        ("d.csv", "\"debug\""),
    ] {
        assert!(workspace.read(report).contains(mark), "{report}");
    }

    let ordinary = workspace.run_with("--reuse --report o.json").gives(&["AC"; 2]);
    assert_eq!(ordinary.each("reused"), ["null"; 2]);
    workspace.run_with("--debug --reuse").gives(&["RE", "AC"]);
    workspace.judge("report o.json d.json").exits(2).says("--debug");
    workspace.judge("run --shard 1/2 --report 1.json").passes();
    workspace.judge("run --shard 2/2 --debug --report 2.json").passes();
    workspace.judge("report 1.json 2.json").exits(2).says("different inputs");
}

#[test]
fn stress_takes_debug_and_builds_only_the_submission_so() {
    let overflows = "fn main() { println!(\"{}\", 255 + std::env::args().count() as u8 + 3); }";
    let workspace = sum().file("problems/sum/reference.rs", overflows).file("sum.rs", overflows);
    let workspace = workspace.file("problems/sum/generator.sh", "#!/bin/sh\necho 1 2");
    workspace.judge("stress sum.rs --runs 1").passes();
    let found =
        workspace.judge("stress sum.rs --runs 1 --debug --json").exits(1).says("sum.rs:1 |");
    assert!(found.line_after("again:").contains("--debug"));
    assert_eq!(found.json()["debug"], true);
    assert_eq!(found.json()["counterexample"]["crash"]["line"], 1);
}

#[test]
fn a_debug_build_is_data_in_the_language_table() {
    let table = r#"
[languages.shell]
extensions = ["shl"]
run = "sh {debug} {source}"
debug = { run_flags = "-u", env = { LOUD = "yes" }, time_factor = 3 }
"#;
    let workspace =
        sum().file("judge.toml", table).submit("sum.shl", "echo $LOUD >&2\necho 3$unset");
    workspace.run().passes();
    let outcome = workspace.run_with("--debug").fails_with("RE").says("yes");
    assert_eq!(outcome.json()["submissions"][0]["limits"]["time_ms"], 6000.0);

    workspace.write("judge.toml", table.replace("{debug} ", ""));
    workspace.run_with("--debug").passes().says("no debug build is set up for: shell");
}
