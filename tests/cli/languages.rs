//! Sources as people write and save them, in each language of the table.

use crate::support::{Workspace, needs, sum};

/// `// 더하기` or `# 더하기` as Korean Windows saves it, then `code` with CRLF line ends.
fn from_windows(comment: &str, code: &str) -> Vec<u8> {
    let text = format!("{comment} 더하기 똠\n{code}\n").replace('\n', "\r\n");
    encoding_rs::EUC_KR.encode(&text).0.into_owned()
}

const C: &str = r#"#include <stdio.h>
int main() { int a, b;
#ifndef ONLINE_JUDGE
freopen("input.txt", "r", stdin);
#endif
scanf("%d %d", &a, &b); printf("%d\n", a + \
b); }"#;
const PYTHON: &str = "print(sum(map(int, input().split())) * len('합'))";
const JAVASCRIPT: &str = "const [a, b] = require('fs').readFileSync('/dev/stdin').toString().split(' ');\n\
                          console.log(+a + +b)";
const RUST: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
    println!(\"{}\", text.split_whitespace().map(|it| it.parse::<i32>().unwrap()).sum::<i32>()) }";
const GO: &str = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }";
const KOTLIN: &str = "package 풀이\nfun main() = println(readln().split(' ').sumOf { it.toInt() })";

fn java(heading: &str) -> String {
    format!(
        "{heading} {{ public static void main(String[] args) {{\n\
         var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }} }}"
    )
}

fn takes_cp949_boms_and_crlf(extension: &str, comment: &str, code: &str) {
    let (korean, name) = (from_windows(comment, code), format!("sum-cp949.{extension}"));
    let marked = format!("\u{feff}{code}").replace('\n', "\r\n");
    let workspace = sum().submit(&name, &korean).submit(&format!("sum-bom.{extension}"), marked);
    workspace.run().gives(&["AC", "AC"]);
    assert_eq!(std::fs::read(workspace.path("submissions").join(name)).unwrap(), korean);
    assert_eq!(std::fs::read_dir(workspace.path("submissions")).unwrap().count(), 2);
}

#[test]
fn c_from_windows_builds_with_online_judge_defined() {
    needs!("gcc");
    takes_cp949_boms_and_crlf("c", "//", C);
}

#[test]
fn cpp_from_windows_builds_with_online_judge_defined() {
    needs!("g++");
    takes_cp949_boms_and_crlf("cpp", "//", C);
}

#[test]
fn java_from_windows_runs() {
    needs!("javac");
    takes_cp949_boms_and_crlf("java", "//", &java("public class 더하기"));
}

#[test]
fn python_from_windows_runs_even_if_it_declares_its_encoding() {
    needs!("python3");
    takes_cp949_boms_and_crlf("py", "# -*- coding: cp949 -*-", PYTHON);
}

#[test]
fn javascript_from_windows_reads_dev_stdin() {
    needs!("node");
    takes_cp949_boms_and_crlf("js", "//", JAVASCRIPT);
}

#[test]
fn rust_from_windows_builds() {
    takes_cp949_boms_and_crlf("rs", "//", RUST);
}

#[test]
fn a_script_with_crlf_runs() {
    sum().submit("sum.sh", crate::support::SUM.replace('\n', "\r\n")).run().gives(&["AC"]);
}

#[test]
fn java_runs_whatever_its_class_is_called_even_in_the_c_locale() {
    needs!("javac");
    (sum().own_cache().env("LC_ALL", "C").env("LANG", "C"))
        .submit("sum/1. 더하기.java", java("public class Main"))
        .submit("sum/2.java", java("package 백준.gold;\npublic class 청소년_상어"))
        .submit("sum/3.java", java("// public class Old {\nclass Fish {}\nclass Solver"))
        .run()
        .gives(&["AC"; 3]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_all_in_one_header_is_compiled_once() {
    needs!("g++");
    let source = "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }";
    // With -H, g++ marks a precompiled header that it uses with `!`. Only a failed build shows that.
    (sum().file("judge.toml", "[languages.cpp]\nflags = \"-std=gnu++20 -H\""))
        .submit("sum-1.cc", source)
        .submit("sum-2.cc", "#include <bits/stdc++.h>\noops")
        .run()
        .gives(&["AC", "CE"])
        .says("! /")
        .says("bits/stdc++.h.gch");
}

#[test]
fn go_builds_from_several_files() {
    needs!("go");
    (sum().submit("sum/main.go", from_windows("//", GO)))
        .submit("sum/add.go", "package main\nfunc add(a, b int) int { return a + b }")
        .submit("sum-broken.go", GO)
        .run()
        .gives(&["AC", "CE"])
        .says("submissions/sum-broken.go:3:");
}

#[test]
fn pypy_is_chosen_by_flag_or_by_first_line() {
    needs!("pypy3", "python3");
    let source = "import sys\nprint(3 if sys.implementation.name == 'pypy' else 0)";
    let workspace = sum()
        .submit("sum-1.py", source)
        .submit("sum-2.py", format!("#!/usr/bin/env pypy3\n{source}"));
    workspace.run().gives(&["WA", "AC"]);
    assert_eq!(
        workspace.run_with("--language pypy").gives(&["AC", "AC"]).each("language"),
        ["pypy"; 2]
    );
}

#[test]
fn pypy_calls_functions() {
    needs!("pypy3");
    (sum()
        .settings("[function]\nparams = [{ name = \"a\", type = \"int[]\" }]\nreturns = \"int\""))
    .case("1", "[1, 2]", "3")
    .submit("sum.pypy", "def solution(a):\n    return sum(a)")
    .run()
    .gives(&["AC"]);
}

#[test]
fn kotlin_builds_and_runs() {
    needs!("kotlinc", "javac");
    sum().submit("1. sum.kt", from_windows("//", KOTLIN)).run().gives(&["AC"]);
}

/// A workspace with the language `toy`, whose interpreter is on PATH in `bin`.
fn with_toy(settings: &str, bin: &str) -> Workspace {
    let language =
        format!("[languages.toy]\nextensions = [\"toy\"]\nrun = \"toy {{source}}\"\n{settings}");
    let workspace = sum().file("judge.toml", language).submit("sum.toy", "echo 3");
    let path = format!("{}:{}", workspace.path(bin).display(), std::env::var("PATH").unwrap());
    workspace.env("PATH", &path)
}

#[test]
fn a_conda_wrapper_finds_its_tool_under_the_sandbox() {
    let workspace = with_toy("", "env/bin").file("env/conda-meta/history", "");
    workspace.write("env/bin/toy", "#!/bin/sh\nexec ${CONDA_PREFIX}/libexec/toy \"$@\"");
    workspace.write("env/libexec/toy", "#!/bin/sh\nexec sh \"$@\"").run().gives(&["AC"]);
}

#[test]
fn readable_opens_what_a_toolchain_keeps_elsewhere() {
    let workspace = with_toy("readable = [\"runtime\"]", "tools").file("runtime/prelude", "true");
    let toy = format!("#!/bin/sh\n. {} && . \"$1\"", workspace.path("runtime/prelude").display());
    workspace.write("tools/toy", toy).run().gives(&["AC"]);
}

#[test]
fn a_missing_toolchain_says_how_to_get_it() {
    with_toy("install = \"buy a toy\"", "tools")
        .run()
        .fails_with("JE")
        .says("`toy` is not on PATH")
        .says("buy a toy");
}

#[test]
fn a_language_inherits_through_others_but_not_from_itself() {
    let heirs = "[languages.b]\nlike = \"toy\"\n[languages.a]\nlike = \"b\"\nextensions = [\"aa\"]";
    with_toy(heirs, "tools")
        .submit("sum.aa", "")
        .run()
        .gives(&["JE", "JE"])
        .says("cannot use a: `toy`");
    with_toy("like = \"toy\"", "tools").run().exits(2).says("leads back to it");
}

#[test]
fn each_starting_file_for_a_whole_program_builds_and_runs() {
    needs!("gcc", "g++", "go", "javac", "python3", "node");
    let workspace = sum().case("1", "1 2\n", "");
    for language in ["c", "cpp", "go", "java", "js", "py", "rs"] {
        let starter = workspace.judge(&format!("new --solution sum --language {language}"));
        workspace.write(format!("submissions/sum.{language}"), starter.exits(0).stdout);
    }
    workspace.run().gives(&["AC"; 7]);
}

#[test]
fn a_build_that_fails_in_an_unusual_way_is_still_the_submissions_fault() {
    needs!("gcc", "go");
    let workspace = sum().file("judge.toml", "build.scratch = '1MiB'");
    workspace
        .write("quote.c", "#error No space left on device")
        .run_with("quote.c")
        .fails_with("CE");
    let outcome =
        workspace.write("large.c", "char a[8 << 20] = {1};\nint main() {}").run_with("large.c");
    outcome.fails_with("CE").says("scratch space limit of 1 MiB").says("[build]");
    sum()
        .submit("sum.go", "package boj\nfunc main() {}")
        .run()
        .fails_with("CE")
        .says("main package");
}

#[test]
fn node_loses_no_output_when_it_exits_at_once() {
    needs!("node");
    let js = "console.log('1\\n'.repeat(2000000)); process.exit()";
    let workspace = (sum().case("1", "", "1\n".repeat(2_000_000)).settings("limits.time = '60s'"))
        .submit("sum-1.js", js)
        .submit("sum-2", format!("#!/usr/bin/env node\n{js}"))
        .submit("sum-3", format!("#!/bin/sh\nnode -e \"{js}\""));
    for sandbox in ["auto", "off"] {
        workspace.run_with(&format!("--sandbox {sandbox}")).gives(&["AC"; 3]);
    }
}

#[test]
fn node_gets_openssl_settings_that_it_can_read_in_the_sandbox() {
    needs!("node");
    let js = "console.log(require('fs').readFileSync(process.env.OPENSSL_CONF) + '3')";
    sum().submit("sum.js", js).run().passes();
}

#[test]
fn a_cp949_literal_of_one_syllable_is_read_rightly() {
    needs!("gcc", "python3");
    let cp949 = |text| encoding_rs::EUC_KR.encode(text).0.into_owned();
    (sum().case("1", "", "예\n"))
        .submit("sum.c", cp949("int puts(const char *);\nint main() { puts(\"예\"); }"))
        .submit("sum.py", cp949("print(\"예\")"))
        .run()
        .gives(&["AC"; 2]);
}

#[test]
fn a_source_in_utf16_with_a_byte_order_mark_runs() {
    needs!("python3");
    let units = || "\u{feff}print('예')\r\n".encode_utf16();
    (sum().case("1", "", "예\n"))
        .submit("sum-1.py", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .submit("sum-2.py", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
        .run()
        .gives(&["AC"; 2]);
}

#[test]
fn a_source_that_declares_its_encoding_reaches_its_toolchain_unchanged() {
    needs!("python3");
    let latin1 = b"# coding: latin-1\r\nprint('Gr\xf6\xdfe')\r\n";
    (sum().case("1", "", "Größe\n"))
        .submit("sum-1.py", latin1)
        .submit("sum-2", [b"#!/usr/bin/env python3\r\n", &latin1[..]].concat())
        .run()
        .gives(&["AC"; 2]);
}
