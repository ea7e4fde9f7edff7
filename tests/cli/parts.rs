//! Which files a program gets: its owner's code, and nothing else.

use std::os::unix::fs::symlink;

use crate::support::{Workspace, needs, sum};

const PRINTS_ANSWER: &str = "\nint puts(const char *);\nint main() { puts(ANSWER); }";

/// Prints the name of every file that it can list, from two folders above its own downward.
const LISTS_ITS_FILES: &str = "\
import os, sys
here = os.path.dirname(__file__)
tops = [here, os.path.dirname(here), os.path.dirname(os.path.dirname(here))]
names = {name for top in tops for _, _, names in os.walk(top) for name in names}
sys.exit(' '.join(sorted(name.upper() for name in names if not name.endswith(('.pyc', '-manifest')))))";

/// Its own copy is called main.py. The names are in capitals, which `judge` leaves as they are.
fn files_seen_by(workspace: &Workspace, path: &str) -> String {
    let outcome = workspace.write(path, LISTS_ITS_FILES).run_with(path).fails_with("RE");
    outcome.json()["submissions"][0]["cases"][0]["detail"]["stderr"].as_str().unwrap().to_owned()
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_sees_its_owners_code_and_no_example_dotfile_or_other_solution() {
    needs!("python3");
    let workspace = sum().file("problems/sum/helper.py", "").submit("bob/bobs.py", "");
    workspace.write("submissions/amy/venv/pyvenv.cfg", "");
    for name in ["lib/mine.py", "sum/near.py", ".secret.py", ".git/hook.py", "venv/installed.py"] {
        workspace.write(format!("submissions/amy/{name}"), "N = 3");
    }
    for name in ["README.md", "input.txt", "test/1.in", "test/1.out", "test/01", ".env", "a.json"] {
        workspace.write(format!("submissions/amy/sum/{name}"), "3");
    }
    workspace.write("submissions/amy/other.py", "print(input())");
    for (link, target) in [
        ("to_bob.py", "../bob/bobs.py"),
        ("to_problem.py", "../../problems/sum/helper.py"),
        ("to_answer.py", "sum/test/1.out"),
        ("to_dotfile.py", ".secret.py"),
    ] {
        symlink(target, workspace.path("submissions/amy").join(link)).unwrap();
    }
    assert_eq!(files_seen_by(&workspace, "submissions/amy/sum/a.py"), "MAIN.PY MINE.PY NEAR.PY");
}

#[cfg(target_os = "linux")]
#[test]
fn where_several_people_keep_their_work_a_program_gets_only_what_it_names() {
    needs!("python3");
    for folder in ["submissions", "submissions/sum", "class"] {
        let workspace = sum().file(format!("{folder}/helper.py"), "N = 3");
        assert_eq!(files_seen_by(&workspace, &format!("{folder}/sum.py")), "MAIN.PY");
    }
}

#[test]
fn a_folder_that_is_named_for_a_problem_is_not_one_persons() {
    needs!("python3");
    (sum().submit("sum/amy.py", "print(3)").submit("sum/eve.py", "import amy"))
        .submit("sum/zoe/main.py", "import sys\nsys.path.append(sys.path[0] + '/..')\nimport amy")
        .run()
        .gives(&["AC", "RE", "RE"]);
}

#[test]
fn a_program_above_submissions_cannot_reach_into_it() {
    needs!("python3");
    (sum().submit("bob/three.py", "N = 3"))
        .file("sum.py", "from submissions.bob.three import N\nprint(N)")
        .run_with("sum.py")
        .fails_with("RE");
}

#[test]
fn a_dotfile_or_a_link_to_an_answer_is_no_header() {
    needs!("gcc");
    let workspace = (sum().submit("amy/.three.h", "#define ANSWER \"3\""))
        .submit("amy/1.out", "#define ANSWER \"3\"")
        .submit("amy/sum-1.c", format!("#include \".three.h\"{PRINTS_ANSWER}"))
        .submit("amy/sum-2.c", format!("#include \"1.out\"{PRINTS_ANSWER}"))
        .submit("amy/sum-3.c", format!("#include \"link.h\"{PRINTS_ANSWER}"));
    symlink("1.out", workspace.path("submissions/amy/link.h")).unwrap();
    workspace.run().gives(&["CE"; 3]);
}

#[test]
fn the_toolchain_finds_a_persons_library_however_it_is_asked_for() {
    needs!("gcc", "python3", "node");
    let on_path = "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')";
    (sum().submit("a/lib/three.h", "#define ANSWER \"3\""))
        .submit(
            "a/sum/main.c",
            format!("#define FILE \"../lib/three.h\"\n#include FILE{PRINTS_ANSWER}"),
        )
        .submit("b/lib/three.h", "const char *three(void);")
        .submit("b/lib/three.c", "const char *three(void) { return \"3\"; }")
        .submit("b/sum/include/own.h", "#include \"../../lib/three.h\"\n#define ANSWER three()")
        .submit("b/sum/main.c", format!("#include <own.h>{PRINTS_ANSWER}"))
        .submit("c/lib/three.py", "N = 3")
        .submit("c/1주차 sum/a.py", format!("{on_path}\nimport three\nprint(three.N)"))
        .submit("d/three.py", "N = 3")
        .submit("d/sum.py", "import importlib\nprint(importlib.import_module('three').N)")
        .submit("e/lib/three.js", "export const N = 3;")
        .submit("e/sum/a.js", "import { N } from '../lib/three.js';\nconsole.log(N)")
        .submit("f/lib/three.rs", "pub const N: i32 = 3;")
        .submit(
            "f/sum/a.rs",
            "#[path = \"../lib/three.rs\"]\nmod three;\nfn main() { print!(\"{}\", three::N) }",
        )
        .run()
        .gives(&["AC"; 6]);
}

#[test]
fn a_language_of_the_users_needs_no_patterns_to_have_parts() {
    (sum().file("judge.toml", "[languages.toy]\nextensions = ['toy']\nrun = 'sh {source} {dir}'"))
        .submit("amy/three.toy", "echo 3")
        .submit("amy/sum.toy", ". \"$1/three.toy\"")
        .run_with("submissions/amy/sum.toy")
        .gives(&["AC"]);
}

#[test]
fn a_module_that_fills_a_table_when_it_is_loaded_is_a_part() {
    needs!("python3");
    let squares = "TABLE = []\ndef fill():\n    TABLE.append(3)\nfill()";
    for folder in ["submissions/amy/sum", "submissions/sum", "elsewhere/sum"] {
        (sum().file(format!("{folder}/squares.py"), squares))
            .file(format!("{folder}/a.py"), "import squares\nprint(squares.TABLE[0])")
            .run_with(folder)
            .gives(&["AC"]);
    }
}

#[test]
fn a_person_may_use_their_other_solution_which_is_still_graded() {
    needs!("python3", "javac");
    let tree = "class Tree { static int N = 3; public static void main(String[] a) { System.out.print(4); } }";
    let user = "class A { public static void main(String[] a) { System.out.print(Tree.N); } }";
    (sum().submit("a/sum/A.java", user).submit("a/sum/Tree.java", tree))
        .submit("b/sum/check.py", "import main")
        .submit("b/sum/main.py", "print(3)")
        .run()
        .gives(&["AC", "WA", "AC", "AC"]);
}

#[test]
fn practice_files_do_not_hide_the_standard_library() {
    needs!("python3", "javac");
    let java = "import java.util.*;\nclass Sum { public static void main(String[] a) { new Stack<Long>(); System.out.print(3); } }";
    (sum().submit("a/Sum.java", java))
        .submit("a/Stack.java", "class Stack { public static void main(String[] a) {} }")
        // `statistics` imports `fractions` itself.
        .submit("a/sum.py", "import statistics\nprint(3)")
        .submit("a/fractions.py", "def gcd(a, b): pass")
        .run_with("--skip-unmatched")
        .gives(&["AC"; 2]);
}

#[test]
fn an_error_in_a_library_names_the_users_own_file() {
    needs!("gcc", "node");
    (sum().submit("a/lib/three.h", "\noops"))
        .submit("a/sum/main.c", format!("#include \"../lib/three.h\"{PRINTS_ANSWER}"))
        .submit("b/lib/three.js", "\nthrow new Error()")
        .submit("b/sum/a.js", "console.log(require('../lib/three'))")
        .run()
        .gives(&["CE", "RE"])
        .says("submissions/a/lib/three.h:2")
        .says("submissions/b/lib/three.js:2");
}

#[test]
fn a_change_to_any_file_that_a_program_can_read_grades_it_again() {
    needs!("python3");
    let computed = "import importlib\nprint(importlib.import_module('th' + 'ree').N)";
    let workspace = sum().own_cache().submit("amy/sum.py", computed);
    for (module, verdict) in [("N = 3", "AC"), ("N = 4", "WA")] {
        workspace.write("submissions/amy/three.py", module);
        workspace.run_with("submissions/amy/sum.py --reuse").gives(&[verdict]);
    }
}

#[test]
fn a_change_in_a_readable_folder_grades_again() {
    needs!("python3");
    let workspace = sum().own_cache().file("judge.toml", "languages.python.readable = ['course']");
    let table = workspace.path("course/tables/answer.txt");
    workspace.write("submissions/sum.py", format!("print(open({table:?}).read())"));
    for (answer, verdict) in [("3", "AC"), ("4", "WA")] {
        workspace.write(&table, answer).run_with("--reuse").gives(&[verdict]);
    }
    workspace.run_with("--reuse").says("1 reused");
}

#[test]
fn a_file_that_a_program_never_mentions_leaves_its_verdict_alone() {
    needs!("gcc", "python3");
    let optional = "try:\n    import debug\nexcept ImportError:\n    print(3)";
    (sum().submit("a/sum.c", format!("#define ANSWER \"3\"{PRINTS_ANSWER}")))
        .submit("a/program/unused.h", "")
        .submit("b/sum.CC", "#include <cstdio>\nint main() { puts(\"3\"); }")
        .submit("b/main.cpp", "")
        .submit("c/sum.py", "import queue, dataclasses\nprint(3)")
        .submit("c/heapq/__init__.py", "")
        .submit("c/opcode.py", "ADD = 1")
        .submit("c/main.py/unused.py", "")
        .submit("d/dp/sum.py", format!("from math import gcd\n{optional}"))
        .submit("d/math/gcd.py", "def gcd(:")
        .submit("d/tools/debug.py", "def log(:")
        .run_with("--skip-unmatched")
        .gives(&["AC"; 4]);
}

#[test]
fn a_solution_that_another_mentions_in_dead_code_is_still_graded() {
    needs!("gcc");
    let dead = "#if 0\n#include \"brute.c\"\n#endif";
    (sum().submit("a/sum/brute.c", format!("#define ANSWER \"4\"{PRINTS_ANSWER}")))
        .submit("a/sum/main.c", format!("{dead}\n#define ANSWER \"3\"{PRINTS_ANSWER}"))
        .run()
        .gives(&["WA", "AC"]);
}

#[test]
fn a_program_that_is_given_from_a_dot_folder_has_its_files_there() {
    needs!("gcc");
    (sum().submit("a/.old/sum/three.h", "#define ANSWER \"3\""))
        .submit("a/.old/sum/main.c", format!("#include \"three.h\"{PRINTS_ANSWER}"))
        .run_with("submissions/a/.old/sum/main.c")
        .gives(&["AC"]);
}

#[test]
fn a_checker_may_keep_its_header_in_a_dot_folder() {
    needs!("gcc");
    (sum().file("problems/sum/.lib/verdict.h", "#define ACCEPTED 0"))
        .file(
            "problems/sum/check.c",
            "#include \".lib/verdict.h\"\nint main() { return ACCEPTED; }",
        )
        .settings("compare.checker = 'check.c'")
        .submit("sum.c", format!("#define ANSWER \"4\"{PRINTS_ANSWER}"))
        .run()
        .gives(&["AC"]);
}

#[test]
fn an_error_in_an_es_module_names_the_users_file_whatever_its_folder_is_called() {
    needs!("node");
    (sum().submit("a/1주차 #1/sum.mjs", "\nconsole.log(oops)").submit("a/util.js", ""))
        .run_with("--skip-unmatched")
        .fails_with("RE")
        .says("submissions/a/1주차 #1/sum.mjs:2");
}
