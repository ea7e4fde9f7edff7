//! Solution repositories as people keep them: what is a submission, and for which problem.

use unicode_normalization::UnicodeNormalization;

use crate::support::{SUM, Workspace, needs, sum};

/// Three problems under the names and aliases of the bundled ones. `SUM` solves each.
fn three_problems() -> Workspace {
    let workspace = crate::support::workspace();
    for (name, aliases) in [
        ("teen-shark", r#""19236", "청소년 상어""#),
        ("surveillance", r#""15683", "감시""#),
        ("moving-carts", r#""250134", "수레 움직이기""#),
    ] {
        workspace.write(format!("problems/{name}/problem.toml"), format!("aliases = [{aliases}]"));
        workspace.write(format!("problems/{name}/cases/1.in"), "1 2\n");
        workspace.write(format!("problems/{name}/cases/1.out"), "3\n");
    }
    workspace
}

#[test]
fn a_baekjoonhub_repository_is_graded_as_it_is() {
    let workspace = three_problems();
    let ours = [
        "백준/Gold/15683. 감시/감시",
        "백준/Gold/19236. 청소년 상어/청소년 상어",
        "프로그래머스/3/250134. ［PCCP 기출문제］ 4번 ／ 수레 움직이기/［PCCP 기출문제］ 4번 ／ 수레 움직이기",
        "백준/Gold/18428. 감시 피하기/감시 피하기",
    ];
    let others = (1000..1299).map(|number| format!("백준/Bronze/{number}. 문제/문제"));
    for path in ours.map(str::to_owned).into_iter().chain(others) {
        let path = std::path::PathBuf::from(format!("hub/{}.sh", path.replace(' ', "\u{2005}")));
        workspace.write(&path, SUM).write(path.with_file_name("README.md"), "# 문제");
    }
    let outcome = workspace.run_with("hub").exits(2).says("300 unmatched").says("--skip-unmatched");
    assert_eq!(outcome.each("problem"), ["surveillance", "teen-shark", "moving-carts"]);
    assert!(!outcome.stderr.contains("Bronze"), "{outcome}");
    workspace.run_with("hub --skip-unmatched").gives(&["AC"; 3]);
    workspace.judge("run hub --skip-unmatched -v").exits(0).says("Bronze/1298.");
}

#[test]
fn hand_made_layouts_name_their_problems() {
    let decomposed: String = "청소년 상어.sh".nfd().collect();
    let workspace = three_problems();
    for (path, problem) in [
        ("BOJ#19236/src/Main.sh", "teen-shark"),
        ("week3/Main_15683_감시.sh", "surveillance"),
        ("TeenShark.sh", "teen-shark"),
        ("surveillance/teen_shark_v2.sh", "teen-shark"),
        ("수레움직이기.sh", "moving-carts"),
        (&decomposed, "teen-shark"),
    ] {
        let outcome = workspace.write(format!("submissions/{path}"), SUM).run().exits(0);
        assert_eq!(outcome.each("problem"), [problem], "{path}");
        std::fs::remove_dir_all(workspace.path("submissions")).unwrap();
    }
}

#[test]
fn a_name_that_fits_two_problems_is_an_error_that_names_both() {
    let workspace = three_problems().submit("19236_15683.sh", SUM).submit("250134.sh", SUM);
    workspace.run().exits(2).says("names both surveillance and teen-shark");
    workspace.run_with("-p moving-carts").gives(&["AC"]);
}

#[test]
fn the_problem_flag_takes_what_names_no_other_problem() {
    let workspace = three_problems().submit("a.sh", SUM).submit("15683.sh", SUM);
    assert_eq!(workspace.run_with("-p 19236").each("path"), ["submissions/a.sh"]);
}

#[test]
fn a_file_that_names_no_problem_is_tried_on_the_samples() {
    let workspace = sum().submit("x", SUM);
    workspace.run_with("submissions/x").gives(&["AC"]).says("the only problem");
    workspace
        .write("problems/sum/cases/sample.in", "2 3")
        .write("problems/sum/cases/sample.out", "5");
    workspace
        .write("problems/product/cases/sample.in", "2 3")
        .write("problems/product/cases/sample.out", "6");
    workspace.run_with("submissions/x").gives(&["AC"]).says("graded on sum");
    workspace.write("submissions/x", "#!/bin/sh\necho 0");
    workspace.run_with("submissions/x").exits(2).says("--problem: product, sum");
}

#[test]
fn what_tools_leave_behind_is_not_a_submission() {
    let workspace = sum().submit("sum/a.sh", SUM);
    for path in [
        ".git/hooks/pre-commit",
        "target/debug/sum",
        "build/sum.sh",
        "node_modules/x/index.js",
        "a.sh~",
        "gradlew",
    ] {
        workspace.write(format!("submissions/sum/{path}"), "#!/bin/sh\nexit 1");
    }
    for path in ["README.md", "input.txt", "1.in", "Main.class", "sum.exe", ".DS_Store", "Makefile"]
    {
        workspace.write(format!("submissions/sum/{path}"), "data");
    }
    workspace.run().gives(&["AC"]);
}

#[test]
fn a_folder_called_venv_is_passed_over_only_if_it_is_a_virtual_environment() {
    let workspace = sum().submit("ann/venv/sum.sh", SUM);
    for (person, sign) in [("bob", "pyvenv.cfg"), ("cy", "bin/activate")] {
        workspace.write(format!("submissions/{person}/venv/{sign}"), "");
        workspace.write(format!("submissions/{person}/venv/lib/sum.sh"), SUM);
    }
    assert_eq!(workspace.run().gives(&["AC"]).each("person"), ["ann"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_built_on_a_mac_is_litter_beside_its_source_and_an_error_alone() {
    let workspace = sum().submit("sum", b"\xcf\xfa\xed\xfe\0\0");
    workspace.run().exits(2).says("it was built for macOS");
    workspace.write("submissions/sum.rs", "fn main() { print!(\"3\") }").run().gives(&["AC"]);
}

#[test]
fn a_solution_in_a_language_that_is_not_set_up_fails_the_gate() {
    let workspace = sum().submit("sum.sh", SUM).submit("sum.swift", "print(3)");
    workspace.run().exits(2).says("no language is set up for .swift");
    workspace.run_with("--skip-unmatched").gives(&["AC"]).says("sum.swift");
}

#[test]
fn java_classes_in_several_files_are_one_submission() {
    needs!("javac");
    let main = "package boj; import sea.Shark;\npublic class Main { public static void main(String[] args) \
                { System.out.println(Fish.SIZE + Shark.SIZE); } }";
    (sum().submit("sum/src/boj/Main.java", main))
        .submit("sum/src/boj/Fish.java", "package boj; class Fish { static int SIZE = 1; }")
        .submit(
            "sum/src/sea/Shark.java",
            "package sea; public class Shark { public static int SIZE = 2; }",
        )
        .run()
        .gives(&["AC"]);
}

#[test]
fn two_programs_in_a_folder_are_two_and_may_share_a_header() {
    needs!("g++");
    let program = |call| {
        format!(
            "#include <cstdio>\n#include \"solution.h\"\nint main() {{ printf(\"%d\", {call}); }}"
        )
    };
    (sum().submit("sum/main.cpp", program("solution()")))
        .submit("sum/solution.h", "int solution();")
        .submit("sum/solution.cpp", "int solution() { return 3; }")
        .submit("sum/try2.cpp", program("4"))
        .run()
        .gives(&["AC", "WA"]);
}

#[test]
fn modules_and_packages_belong_to_their_program() {
    needs!("python3", "node");
    (sum().submit("sum/main.py", "import one\nfrom sea.fish import TWO\nprint(one.ONE + TWO)"))
        .submit("sum/one.py", "ONE = 1\nif __name__ == '__main__':\n    print(ONE)")
        .submit("sum/sea/__init__.py", "")
        .submit("sum/sea/fish.py", "TWO = 2")
        .submit("sum/index.js", "console.log(require('./three'))")
        .submit("sum/three.js", "module.exports = 3")
        .submit("sum/main.rs", "mod three;\nfn main() { print!(\"{}\", three::THREE) }")
        .submit("sum/three.rs", "pub const THREE: i32 = 3;")
        .run()
        .gives(&["AC"; 3]);
}

#[test]
fn a_function_for_another_problem_is_not_taken_for_a_part() {
    needs!("gcc");
    let program = "#include <stdio.h>\nint seen = 3;\nint main() { int solution = seen; printf(\"%d\", solution); }";
    (sum().file("old/sum.c", program))
        .file("old/42576.c", "int seen = 1;\nint solution(int n) { return n; }")
        .run_with("old --skip-unmatched")
        .gives(&["AC"])
        .says("1 unmatched");
}

#[test]
fn a_submission_cannot_import_another() {
    needs!("python3");
    let honest = "def solve():\n    print(3)\nsolve()";
    for (folder, other, import) in [
        ("submissions", "bob_sum.py", "bob_sum"),
        ("submissions", "bob/sum.py", "bob.sum"),
        ("class", "bob_sum.py", "bob_sum"),
        ("class", "bob/sum.py", "bob.sum"),
    ] {
        (sum().file(format!("{folder}/{other}"), honest))
            .file(format!("{folder}/main.py"), format!("import {import}"))
            .run_with(&format!("{folder} -p sum"))
            .gives(&["AC", "RE"]);
    }
}

#[test]
fn a_function_cannot_be_borrowed_from_another_submission() {
    needs!("python3");
    (sum()
        .settings("[function]\nname = \"three\"\nparams = []\nreturns = \"int\"")
        .case("1", "", "3"))
    .submit("a.py", "def three():\n    return 3")
    .submit("b.py", "import a\ndef three():\n    return a.three()")
    .run_with("-p sum")
    .gives(&["AC", "RE"]);
}

#[test]
fn a_submission_cannot_include_another_persons_file_or_the_problems() {
    needs!("gcc");
    let (header, main) =
        ("#define ANSWER \"3\"", "\nint puts(const char *);\nint main() { puts(ANSWER); }");
    let workspace = (sum().file("problems/sum/answer.h", header).submit("bob/answer.h", header))
        .submit("bob/sum.c", format!("#include \"answer.h\"{main}"))
        .submit("eve/sum-1.c", format!("#include \"../bob/answer.h\"{main}"))
        .submit("eve/sum-2.c", format!("#include \"../../problems/sum/answer.h\"{main}"))
        .submit("eve/sum-3.c", format!("#include \"link.h\"{main}"));
    std::os::unix::fs::symlink("../bob/answer.h", workspace.path("submissions/eve/link.h"))
        .unwrap();
    workspace.run().gives(&["AC", "CE", "CE", "CE"]);
}

#[test]
fn a_misnamed_solution_in_a_problems_folder_fails_the_gate() {
    let (c, python) = ("int main() { return 0; }", "print(3)");
    for (name, source) in
        [("main.cp", c), ("main.d", c), ("solution", python), ("a.pyw", python), ("a.kts", "")]
    {
        let workspace = sum().submit("sum/a.sh", SUM).submit(&format!("sum/{name}"), source);
        workspace.run().exits(2).says(&format!("submissions/sum/{name}"));
    }
    let litter =
        sum().submit("sum/a.sh", SUM).submit("sum/a.d", "a.o: a.c").submit("sum/TODO", "later");
    litter.submit("sum/a_test.go", "package main").run().gives(&["AC"]);
}

#[test]
fn a_program_is_no_part_of_another_that_only_shares_a_word_with_it() {
    needs!("g++", "javac");
    let java = |name, rest| {
        format!("public class {name} {{ public static void main(String[] args) {{ {rest} }}")
    };
    let main = java(
        "Main",
        "System.out.print(DFS() + A.length); } static int DFS() { return 2; } static int[] N, A = {0};",
    );
    (sum().submit("sum/Main.java", main))
        .submit("sum/DFS.java", java("DFS", "}"))
        .submit("sum/A.java", java("A", "}"))
        .submit("sum/a.cpp", "#include <algorithm>\n#include <cstdio>\nint main() { printf(\"%d\", std::max(3, 2)); }")
        .submit("sum/b.cpp", "int max(int a, int b) { return a; }\nint mian() {}")
        .run()
        .gives(&["WA", "WA", "AC", "AC", "CE"]);
}

#[test]
fn parts_are_found_however_they_are_referred_to() {
    needs!("gcc", "g++", "javac", "python3");
    let printing = |head, value| {
        format!("#include <stdio.h>\n{head}\nint main() {{ printf(\"%d\", {value}); }}")
    };
    let java = "package a; class Main { public static void main(String[] args) { System.out.print(b.Fish.SIZE); } }";
    (sum().submit("a/sum/main.c", printing("extern int table[];\nint one(void);", "table[0] + one()")))
        .submit("a/sum/table.c", "int table[] = {2};")
        .submit("a/sum/other.c", "int one(void) { return 1; }")
        .submit("b/sum/src/main.cpp", printing("#include \"../include/fish.h\"", "Fish().size"))
        .submit("b/sum/src/fish.cpp", "#include \"../include/fish.h\"\nFish::Fish() : size(3) {}")
        .submit("b/sum/include/fish.h", "struct Fish { int size; Fish(); };")
        .submit("c/sum/main.cpp", printing("#include <own.hpp>", "three()"))
        .submit("c/sum/own.hpp", "#include \"own.tpp\"")
        .submit("c/sum/own.tpp", "int three() { return 3; }")
        .submit("d/sum/src/a/Main.java", java)
        .submit("d/sum/src/b/Fish.java", "package b; public class Fish { public static int SIZE = 3; }")
        .submit("e/sum/sol.py", "import sys; import one\nfrom sea import (\n    cod,\n    eel,\n)\nprint(one.N + cod.N + eel.N)")
        .submit("e/sum/one.py", "N = 1\nif __name__ == '__main__':\n    print(N)")
        .submit("e/sum/sea/cod.py", "N = 1")
        .submit("e/sum/sea/eel.py", "N = 1")
        .run()
        .gives(&["AC"; 5]);
}

#[test]
#[cfg(target_os = "linux")]
fn names_in_cp949_and_in_decomposed_form_are_read_as_their_authors_saw_them() {
    use std::os::unix::ffi::OsStringExt;
    let workspace = three_problems();
    for path in ["submissions/김철수/감시.sh", "submissions/이철수/감시.sh"] {
        let bytes = encoding_rs::EUC_KR.encode(path).0.into_owned();
        workspace.write(std::ffi::OsString::from_vec(bytes), SUM);
    }
    workspace.write("submissions/김철수/19236.sh".nfd().collect::<String>(), SUM);
    let mut people = workspace.run().gives(&["AC"; 3]).each("person");
    people.sort();
    assert_eq!(people, ["김철수", "김철수", "이철수"]);
}

#[test]
fn a_person_who_could_be_a_build_folder_is_not_passed_over_in_silence() {
    let workspace = sum().submit("amy/sum.sh", SUM).submit("dist/sum.sh", SUM);
    workspace.run().exits(2).says("submissions/dist/sum.sh: it lies in what is taken for a build");
    workspace.run_with("submissions/dist").gives(&["AC"]).never_says("build folder");
}

#[test]
fn a_projects_tests_and_unused_files_are_left_out_with_a_note() {
    needs!("gcc");
    let program = "#include <stdio.h>\nint main() { puts(\"3\"); }";
    let workspace = (sum().submit("a/sum/main.c", program))
        .submit("a/sum/pch.c", "// Made by the IDE\n#include \"pch.h\"")
        .submit("a/sum/old.c", "int twice(int n) { return 2 * n; }")
        .submit("a/sum/test/AppTest.java", "import org.junit.Test;\nclass AppTest {}")
        .submit("a/sum/test_main.py", "import unittest\nunittest.main()")
        .submit("a/sum/sum.cbp", "<project/>")
        .submit("a/sum/sum.code-workspace", "{}");
    workspace
        .run()
        .gives(&["AC"])
        .says("unit tests: submissions/a/sum/test/AppTest.java, submissions/a/sum/test_main.py")
        .says("a/sum/old.c");
    workspace.run_with("submissions/a/sum/old.c").gives(&["CE"]);
}

#[test]
fn a_broken_attempt_is_no_unused_file() {
    needs!("gcc");
    let (program, part) = ("#include <stdio.h>\nint main() { puts(\"3\"); }", "int one() {}");
    (sum().submit("a/sum/main.c", program))
        .submit("a/sum/prose.c", "this is not C")
        .submit("a/sum/sum2.c", part)
        .submit("a/sum/test.c", "int main() {}")
        .submit("a/sum/typo.c", "int one() {}\nint main( {")
        .submit("b/sum/alone.c", part)
        .run()
        .gives(&["AC", "CE", "CE", "WA", "CE", "CE"]);
}

#[test]
fn work_that_is_wrapped_up_fails_the_gate_unless_its_source_is_there_too() {
    for (name, fix) in
        [("sum.zip", "unpack it"), ("sum/mine.ipynb", "notebook"), ("sum.txt", "as text")]
    {
        let workspace = sum().submit("a/sum.sh", SUM).submit(&format!("b/{name}"), "print(3)");
        workspace.run().exits(2).says(&format!("submissions/b/{name}")).says(fix);
        workspace.write("submissions/b/mine.sh", SUM).run_with("-p sum").gives(&["AC"; 2]);
        std::fs::remove_file(workspace.path("submissions/b/mine.sh")).unwrap();
        workspace.write("submissions/b/sum.sh", SUM).run().gives(&["AC"; 2]);
    }
}

#[test]
fn a_person_with_no_program_is_named() {
    (sum()
        .submit("a/sum.sh", SUM)
        .submit("b/sum.txt", "dfs(x, y) is enough")
        .submit("c/README.md", ""))
    .run()
    .gives(&["AC"])
    .says("no program was found in submissions/b, submissions/c");
}

#[test]
fn headers_are_found_in_a_projects_include_folder() {
    needs!("g++");
    let workspace = sum();
    for (person, sources, header) in
        [("a", "src", "add.hpp"), ("b", ".", "add.hpp"), ("c", "src", "own/add.hpp")]
    {
        let (project, include) =
            (format!("submissions/{person}/sum"), format!("#include \"{header}\"\n"));
        let main = "#include <cstdio>\nint main() { printf(\"%d\", Add().sum); }";
        (workspace.write(format!("{project}/include/{header}"), "struct Add { int sum; Add(); };"))
            .write(
                format!("{project}/{sources}/add.cpp"),
                include.clone() + "Add::Add() : sum(3) {}",
            )
            .write(format!("{project}/{sources}/main.cpp"), include + main);
    }
    workspace.run().gives(&["AC"; 3]).never_says("left out");
}

#[test]
fn a_module_that_tests_itself_is_a_part_of_the_file_that_is_named_for_the_problem() {
    needs!("python3");
    (sum().submit("a/sum.py", "import fish\nprint(fish.SIZE)"))
        .submit("a/fish.py", "SIZE = 3\nif __name__ == '__main__':\n    print(SIZE)")
        .run()
        .gives(&["AC"]);
}

#[test]
fn no_solution_is_left_out_as_a_test_or_along_with_one() {
    needs!("python3", "g++");
    (sum().settings("[function]\nname = 'three'\nparams = []\nreturns = 'int'").case("1", "", "3"))
        .submit("a/sum/conftest.py", "")
        .submit("a/sum/mine.py", "def three():\n    return 4")
        .submit(
            "a/sum/test_sum.py",
            "from mine import three\ndef test_it():\n    assert three() == 3",
        )
        .submit("b/codingtest_sum.py", "def three():\n    return 4\ndef test_it():\n    pass")
        .submit("b/contest_sum.py", "def test_case():\n    print(4)\ntest_case()")
        .submit("b/sum_fastest.cpp", "int unittest;\nint main() {}")
        .run()
        .gives(&["WA"; 4]);
}

#[test]
fn a_practice_program_named_like_a_library_is_no_part() {
    needs!("javac", "python3");
    let java = "import java.util.Stack;\nclass Sum { public static void main(String[] args) { new Stack<Long>(); System.out.print(3); } }";
    (sum().submit("a/Sum.java", java))
        .submit("a/Stack.java", "class Stack { public static void main(String[] args) {")
        .submit("a/sum.py", "import heapq\nprint(3)")
        .submit("a/heapq.py", "print('notes')")
        .run_with("--skip-unmatched")
        .gives(&["AC"; 2]);
}

#[test]
fn what_an_include_folder_declares_is_found_in_src() {
    needs!("gcc");
    let main = |header| {
        format!(
            "#include <stdio.h>\n#include \"{header}\"\nint main() {{ printf(\"%d\", three()); }}"
        )
    };
    let (declared, defined) = ("int three(void);", "int three(void) { return 3; }");
    (sum().submit("a/sum/src/main.c", main("all.h")).submit("a/sum/include/all.h", defined))
        .submit("b/sum/src/main.c", main("all.h"))
        .submit("b/sum/include/all.h", declared)
        .submit("b/sum/src/move.c", defined)
        .submit("c/sum/src/main.c", main("game/all.h"))
        .submit("c/sum/include/game/all.h", declared)
        .submit("c/sum/src/game/all.c", defined)
        .submit("d/sum/src/main.c", main("all.h"))
        .submit("d/sum/include/all.h", "#include \"util.h\"")
        .submit("d/sum/src/util.h", defined)
        .submit("e/sum/main.c", main("include/all.h"))
        .submit("e/sum/include/all.h", declared)
        .submit("e/sum/src/all.c", defined)
        .submit("f/sum/main.c", main("all.h"))
        .submit("f/sum/include/all.h", declared)
        .submit("f/sum/include/impl.c", defined)
        .run()
        .gives(&["AC"; 6]);
}
