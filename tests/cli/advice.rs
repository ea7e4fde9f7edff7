//! Advice works when it is followed, and what is shown is whole.

use rustix::process::Signal;

use crate::support::{ALWAYS_3, SUM, eventually, folder, needs, signal, sum};

#[test]
fn regen_is_advised_only_where_it_would_write_the_answer() {
    let workspace = sum().file("problems/sum/cases/2.in", "2 2").submit("sum", SUM);
    workspace.run().exits(2).says("write problems/sum/cases/2.out").never_says("regen");
    workspace.write("problems/sum/reference", SUM).run().exits(2).says("run `judge regen sum`");
    workspace.judge("regen sum").exits(0);
    workspace.run().gives(&["AC"]);
}

#[test]
fn a_package_is_not_told_to_get_a_generator_that_it_cannot_have() {
    let here = folder().file("pkg/problem.yaml", "").file("mine", SUM);
    here.judge("stress mine -p pkg").exits(2).says("judge new").never_says("pkg/generator.rs");
}

#[test]
fn a_file_that_is_there_is_not_said_to_be_missing() {
    needs!("gcc");
    let including = |name| {
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{name}\"\n); }}")
    };
    let workspace = sum().submit("amy/three.txt", "3").submit("amy/sum.c", including("three.txt"));
    let help = workspace.run().fails_with("CE").line_after("help:");
    let (_, setting) = help.split_once("under [languages.c] in judge.toml, write ").unwrap();
    workspace.write("judge.toml", format!("[languages.c]\n{setting}")).run().gives(&["AC"]);

    let workspace = sum().submit("amy/.three.h", "3").submit("amy/sum.c", including(".three.h"));
    workspace.run().fails_with("CE").says("starts with a dot");
    sum().submit("sum.c", including("absent.h")).run().fails_with("CE").says("C_INCLUDE_PATH");
}

#[test]
fn standard_error_is_never_cut_inside_a_character() {
    for padding in ["", "a", "aa"] {
        let noisy = format!(
            "#!/bin/sh\n(yes 가나다 | head -n 20000 | tr -d '\\n'; printf '{padding}') >&2; exit 1"
        );
        sum().submit("sum", noisy).run().fails_with("RE").says("가나다").never_says("\\x");
    }
}

#[test]
fn a_short_input_on_one_line_is_shown_whole() {
    let input = format!("{}end", "1234 ".repeat(34));
    sum()
        .case("1", &input, "4")
        .submit("sum", ALWAYS_3)
        .judge("run")
        .says(&input)
        .never_says("the start of");
}

#[test]
fn init_neither_waits_for_a_fifo_nor_keeps_what_a_killed_one_left() {
    let here = folder().file("submissions/example/.judge-tmp-left", "half");
    here.shell("mkdir -p problems/teen-shark && mkfifo problems/teen-shark/problem.toml").exits(0);
    here.judge("init").exits(0).says("kept what was already there");
    assert!(!here.has("submissions/example/.judge-tmp-left"));
}

#[cfg(target_os = "linux")]
#[test]
fn init_stops_when_it_is_asked_to() {
    needs!("strace");
    let here = folder();
    // The signal comes with the first file that is put in its place.
    let signalled = "strace -qqo /dev/null -e inject=renameat2:signal=TERM:when=1";
    here.shell(&format!("{signalled} '{}' init", crate::support::JUDGE)).exits(143);
    assert_eq!(here.shell("find . -type f | wc -l").stdout.trim(), "1");
}

#[test]
fn the_next_regen_removes_what_a_killed_one_left() {
    let workspace =
        sum().file("problems/sum/reference", "#!/bin/sh\nsleep 60").file(".tmp/other", "");
    let temporary = workspace.path(".tmp");
    let workspace = workspace.env("TMPDIR", temporary.to_str().unwrap());
    let left = || workspace.shell("find .tmp -name '*.out'").stdout;
    let mut judge = workspace.command("regen --time-limit 60s").spawn().unwrap();
    eventually("an output is being written", || !left().is_empty());
    workspace.judge("regen --check --time-limit 1ms");
    assert!(!left().is_empty(), "a folder that is in use was removed");

    signal(&judge, Signal::KILL);
    judge.wait().unwrap();
    workspace.write("problems/sum/reference", SUM).judge("regen").exits(0);
    eventually("only the other file is left", || workspace.shell("ls .tmp").stdout == "other\n");
}

#[test]
fn a_cargo_projects_own_library_is_taken_in_as_advised() {
    let main = "fn main() { print!(\"{}\", my_sum::N) }";
    let workspace = (sum().submit("a/sum/Cargo.toml", "package.name = 'my-sum'"))
        .submit("a/sum/src/lib.rs", "pub const N: i32 = 3;")
        .submit("a/sum/src/main.rs", main);
    let line = "#[path = \"lib.rs\"] mod my_sum;";
    workspace.judge("run").exits(1).says(line);
    workspace
        .write("submissions/a/sum/src/main.rs", format!("{line}\n{main}"))
        .run()
        .gives(&["AC"]);
}

#[test]
fn a_node_package_is_opened_as_advised() {
    needs!("node");
    let workspace = (sum().submit("sum.js", "console.log(require('three'))"))
        .file("node_modules/three/index.js", "module.exports = 3");
    workspace.run().fails_with("RE").says("env.NODE_PATH");
    let dir = workspace.path("node_modules");
    let settings = format!("[languages.javascript]\nreadable = [{dir:?}]\nenv.NODE_PATH = {dir:?}");
    workspace.write("judge.toml", settings).run().gives(&["AC"]);
}

#[test]
fn older_cpp_builds_with_the_standard_that_is_advised() {
    needs!("g++");
    for (program, standard) in [
        ("using namespace std;\nint size = 3;\nint main() { cout << size; }", "-std=gnu++14"),
        ("int main() { char line[99]; gets(line); puts(\"3\"); }", "-std=gnu++11"),
    ] {
        let workspace =
            sum().submit("sum.cpp", format!("#include <cstdio>\n#include <iostream>\n{program}"));
        workspace.run().fails_with("CE").says(standard);
        workspace
            .write("judge.toml", format!("languages.cpp.flags = '{standard}'"))
            .run()
            .gives(&["AC"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_checker_gets_its_other_files_as_advised() {
    let checker = "#!/bin/sh\n. \"$(dirname \"$0\")/common.sh\"\nsame \"$2\" \"$3\"";
    let common = "same() { [ \"$(cat \"$1\")\" = \"$(cat \"$2\")\" ]; }";
    let workspace = (sum().settings("compare.checker = 'jury/run'").submit("sum", SUM))
        .file("problems/sum/jury/run", checker)
        .file("problems/sum/jury/common.sh", common);
    workspace.run().fails_with("JE").says("name a folder that holds them");
    workspace.settings("compare.checker = 'jury'").run().gives(&["AC"]);
}
