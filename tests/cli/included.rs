//! Code that a problem adds to every solution: a teacher's harness, or a package's grader.

use crate::packages::{Package, new_package};
use crate::support::{SUM, Workspace, needs, sum};

const HARNESS_PY: &str = "from solution import add\nprint(add(*map(int, input().split())))\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

fn including(name: &str, text: &str) -> Workspace {
    sum().file(format!("problems/sum/include/{name}"), text)
}

#[test]
fn a_harness_imports_the_solution_whatever_its_file_is_called() {
    needs!("python3");
    (including("python/main.py", HARNESS_PY).submit("ann/sum.py", ADD_PY))
        .submit("bob/sum/main.py", ADD_PY)
        .submit("cy/my sum (2).py", ADD_PY.replace('+', "-"))
        .run()
        .gives(&["AC", "AC", "WA"]);
}

#[test]
fn a_students_copy_of_the_harness_is_replaced() {
    needs!("python3");
    (including("python/main.py", HARNESS_PY)
        .submit("ann/sum/main.py", "import solution\nprint(3)\n"))
    .submit("ann/sum/solution.py", "def add(a, b):\n    return a // 0\n")
    .run()
    .fails_with("RE")
    .says("submissions/ann/sum/solution.py:2");
}

#[test]
fn a_main_file_among_several_is_told_from_a_copy_of_the_harness() {
    needs!("python3");
    (including("python/main.py", HARNESS_PY).submit("ann/sum/mine.py", ADD_PY))
        .submit("ann/sum/main.py", HARNESS_PY.replace("solution", "mine"))
        .submit("bob/sum/helper.py", ADD_PY)
        .submit("bob/sum/main.py", "import helper\ndef add(a, b):\n    return helper.add(a, b)\nif __name__ == '__main__':\n    print(add(2, 2))\n")
        .run()
        .gives(&["AC", "AC"]);
}

#[test]
fn an_included_model_never_stands_in_for_the_solution() {
    needs!("python3");
    (including("python/main.py", HARNESS_PY)
        .file("problems/sum/include/python/solution.py", ADD_PY))
    .submit("sum.py", "")
    .run()
    .gives(&["JE"])
    .says("include/python/solution.py would be run in the solution's place");
}

#[test]
fn a_changed_harness_is_graded_again() {
    needs!("python3");
    let workspace = including("python/main.py", HARNESS_PY).submit("sum.py", ADD_PY);
    workspace.run_with("--reuse").gives(&["AC"]);
    workspace.write("problems/sum/include/python/main.py", "print(4)\n");
    workspace.run_with("--reuse").fails_with("WA");
}

#[test]
fn a_compiled_harness_is_linked_with_the_solution() {
    needs!("g++");
    let harness = "#include <cstdio>\n#include \"add.h\"\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    (including("cpp/harness.cpp", harness)
        .file("problems/sum/include/cpp/add.h", "int add(int, int);"))
    .submit("ann/sum.cpp", "#include \"add.h\"\nint add(int a, int b) { return a + b; }")
    .submit(
        "bob/sum.cpp",
        "#include <cstdio>\nint add(int, int) { return 0; }\nint main() { puts(\"3\"); }",
    )
    .run()
    .gives(&["AC", "CE"])
    .says("leave yours out");
}

#[test]
fn a_rust_harness_names_its_module() {
    let harness = "mod solution;\nfn main() { println!(\"{}\", solution::add(1, 2)); }";
    (including("rust/main.rs", harness)
        .submit("sum.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }"))
    .run()
    .gives(&["AC"]);
}

#[test]
fn a_java_harness_has_the_main_class() {
    needs!("javac");
    let harness = "public class Main { public static void main(String[] a) { System.out.println(Adder.add(1, 2)); } }";
    (including("java/Main.java", harness))
        .submit(
            "ann/sum.java",
            "public class Adder { static int add(int a, int b) { return a + b; } }",
        )
        .submit("bob/sum.java", "class Adder { static int add(int a, int b) { return a - b; } }")
        .submit("cy/sum.java", harness)
        .run()
        .gives(&["AC", "WA", "CE"])
        .says("has a class Main, and so has the code that the problem adds");
}

#[test]
fn included_code_may_be_a_library_or_data_and_a_language_may_have_none() {
    needs!("python3");
    let workspace = (including("default/helper.py", ADD_PY)
        .file("problems/sum/include/default/1.txt", "2"))
    .submit("ann/sum.py", "import helper\nprint(helper.add(1, int(open('1.txt').read())))\n");
    workspace.run().gives(&["AC"]).never_says("note");
    (including("python/main.py", HARNESS_PY).file("problems/sum/include/pyhton/main.py", ""))
        .submit("sum", SUM)
        .run()
        .gives(&["AC"])
        .says("it includes code for python; a submission in executable gets none")
        .says("no solution gets problems/sum/include/pyhton/main.py");
}

#[test]
fn a_packages_grader_imports_the_problems_name_and_gets_its_constants() {
    needs!("python3");
    let grader = "import sum as it\nprint(it.add(*map(int, input().split())) * {{one}})\n";
    let package = (new_package("constants: {one: 1}")
        .file("sum/include/python3/grader.py", grader))
    .file("sum/submissions/accepted/any.py", ADD_PY);
    package.check().exits(0).says("accepted/any.py, in");
    package.write("mine.py", ADD_PY).run_with("mine.py -p sum").gives(&["AC"]);
}
