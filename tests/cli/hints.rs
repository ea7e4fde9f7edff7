//! The one line that names a well-known cause of a failure.

use crate::support::{needs, sum};

const LOCAL_FILE: &str = "hint: it opens a local input file";

#[test]
fn a_near_miss_is_named() {
    for (expected, printed, hint) in [
        (&b"1 2\n"[..], "1\\n2", "hint: only whitespace differs"),
        (b"YES\n", "Yes", "hint: only letter case differs"),
        (b"3\n", "a = 1\\n3\\ndone", "hint: the right answer is there among other output"),
        (b"3\n", "", "hint: it printed no output at all"),
        (b"0.333\n", "0.33333", "hint: the numbers differ only by rounding"),
        ("가".as_bytes(), "\u{1100}\u{1161}", "hint: only the Unicode form differs"),
        (b"\xb0\xa1\n", "가", "hint: only the encoding differs"),
        (b"3\0\n\0", "3", "hint: only the encoding differs"),
    ] {
        let workspace = sum().case("1", "", expected);
        workspace
            .submit("sum", format!("#!/bin/sh\nprintf '{printed}'"))
            .run()
            .fails_with("WA")
            .says(hint);
    }
}

#[test]
fn a_plainly_wrong_answer_gets_no_hint() {
    for (expected, printed) in
        [("3", "4"), ("3", "33"), ("0.25", "0.75"), ("1000000000", "1000000001")]
    {
        let workspace = sum().case("1", "", expected);
        workspace
            .submit("sum", format!("#!/bin/sh\necho {printed}"))
            .run()
            .fails_with("WA")
            .never_says("hint");
    }
}

#[test]
fn opening_a_local_input_file_fails_as_on_a_real_judge() {
    needs!("gcc", "javac", "python3", "node");
    let java = "class A { public static void main(String[] a) throws Exception \
                { System.setIn(new java.io.FileInputStream(\"input.txt\")); } }";
    let workspace = sum().submit("input.txt", "1 2\n");
    for (name, source, verdict) in [
        ("sum.py", "import sys\nsys.stdin = open('input.txt')", "RE"),
        (
            "sum.c",
            "#include <stdio.h>\nint main() { freopen(\"input.txt\", \"r\", stdin); puts(\"0\"); }",
            "WA",
        ),
        ("sum.java", java, "RE"),
        ("sum.js", "require('fs').readFileSync('./input.txt')", "RE"),
        ("sum.rs", "fn main() { std::fs::File::open(\"input.txt\").unwrap(); }", "RE"),
    ] {
        let path = format!("submissions/{name}");
        workspace.write(&path, source).run_with(&path).fails_with(verdict).says(LOCAL_FILE);
    }
}

#[test]
fn a_local_file_that_is_commented_out_is_not_blamed() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { /*\nfreopen(\"input.txt\", \"r\", stdin);\n*/\n\
                  // freopen(\"input.txt\", \"r\", stdin);\nputs(\"0\"); }";
    sum().submit("sum.c", source).run().fails_with("WA").never_says(LOCAL_FILE);
}

#[cfg(target_os = "linux")]
#[test]
fn endless_recursion_is_named() {
    needs!("gcc", "javac", "python3", "node");
    let workspace = sum().settings("[limits]\ntime = \"20s\"\nmemory = \"64MiB\"");
    for (name, source) in [
        ("sum.py", "def f():\n    f()\nf()"),
        (
            "sum.c",
            "int f(volatile int *p) { volatile int n = *p; return f(&n) + n; }\nint main() { int n = 0; return f(&n); }",
        ),
        ("sum.java", "class A { public static void main(String[] a) { main(a); } }"),
        ("sum.js", "function f() { f(); }\nf()"),
    ] {
        let path = format!("submissions/{name}");
        workspace
            .write(&path, source)
            .run_with(&path)
            .exits(1)
            .says("hint: the recursion was too deep");
    }
}

#[test]
fn a_local_output_file_and_a_missing_module_are_named() {
    needs!("gcc", "python3");
    let c =
        "#include <stdio.h>\nint main() { freopen(\"output.txt\", \"w\", stdout); puts(\"3\"); }";
    sum().submit("sum.c", c).run().says("hint: it writes to a local file").never_says(LOCAL_FILE);
    sum().submit("sum.py", "import no_such_module").run().says("hint: install the module");
}

#[test]
fn a_void_main_and_a_data_file_are_named() {
    needs!("gcc", "node");
    (sum().submit("sum.c", "#include <stdio.h>\nvoid main() { printf(\"3\\n\"); }"))
        .submit("sum/index.js", "console.log(require('./three.json'))")
        .submit("sum/three.json", "3")
        .run()
        .says("write `int main`")
        .says("data files are not copied");
}

#[test]
fn a_failed_build_gets_its_languages_fix() {
    needs!("gcc");
    let toy = "[languages.toy]\nextensions = ['toy']\nbuild = 'sh {source}'\nrun = 'true'\nbuild_help = { E42 = 'add a semicolon' }";
    (sum().file("judge.toml", toy).submit("sum.toy", "echo E42; exit 1"))
        .submit("sum.c", "#include <iostream>\nint main() {}")
        .run()
        .says("help: add a semicolon")
        .says("help: this is C++; rename it");
}
