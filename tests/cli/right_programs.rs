//! A program that its own toolchain builds and runs rightly is accepted.

use crate::support::{needs, sum};

#[test]
fn cpp23_is_accepted_unless_the_user_chose_a_standard() {
    needs!("g++");
    let program = |more| {
        format!(
            "#include <cstdio>\n#include <utility>\nenum class N {{ three = 3 }};\nint main() {{ printf(\"%d\", std::to_underlying(N::three)); {more} }}"
        )
    };
    let workspace = sum().submit("sum-1.cpp", program("")).submit("sum-2.cpp", program("oops;"));
    workspace.run().gives(&["AC", "CE"]).says("oops").never_says("not a member");
    workspace.write("judge.toml", "languages.cpp.flags = '-std=c++17'").run().gives(&["CE"; 2]);
}

#[test]
fn the_class_that_runs_is_the_one_named_for_the_file_and_then_main() {
    needs!("javac");
    let class = |heading: &str, prints| {
        format!(
            "{heading} {{ public static void main(String[] args) {{ System.out.print({prints}); }} }}\n"
        )
    };
    let helper = "class Sum { static void main(int n) {} }\n";
    (sum().submit(
        "a/Sum.java",
        class("class Tree", 0) + &class("class Main", 0) + &class("class Sum", 3),
    ))
    .submit("b/sum1.java", class("public class Tree", 0) + &class("class Main", 3))
    .submit("c/Sum.java", helper.to_owned() + &class("class Other", 3))
    .submit("d/sum1.java", class("class Tree", 0) + &class("public class Solver", 3))
    .run()
    .gives(&["AC"; 4]);
}

#[test]
fn a_broken_neighbour_with_the_name_of_a_standard_class_is_not_needed() {
    needs!("javac");
    let program = |import, more| {
        format!(
            "import java.awt.{import};\nclass Sum {{ public static void main(String[] a) {{ System.out.print(new Point(3, 0).x{more}); }} }}"
        )
    };
    (sum().submit("a/Sum.java", program("Point", " + Zero.N")))
        .submit("a/Zero.java", "class Zero { static int N; }")
        .submit("a/Point.java", "class Point { oops")
        .submit("b/Sum.java", program("*", ""))
        .submit("b/Point.java", "class Point { oops")
        .run()
        .gives(&["AC"; 2])
        .says("submissions/a/Point.java");
}

#[test]
fn one_java_array_may_fill_most_of_the_memory_limit() {
    needs!("javac");
    let filling = |items| {
        format!(
            "class Main {{ public static void main(String[] a) {{ int[] all = new int[{items}]; java.util.Arrays.fill(all, 3); System.out.print(all[7]); }} }}"
        )
    };
    (sum().settings("limits = { memory = '256MiB', time = '20s', allowances = false }"))
        .submit("sum-1.java", filling("42_000_000"))
        .submit("sum-2.java", filling("62_000_000"))
        .run()
        .gives(&["AC", "MLE"]);
}

#[test]
fn standard_input_can_be_opened_as_on_a_judge_that_starts_programs_in_the_root() {
    needs!("node", "python3");
    let node = |path| format!("console.log(require('fs').readFileSync('{path}').length - 1)");
    (sum().submit("sum-1.js", node("./dev/stdin")).submit("sum-2.js", node("dev/stdin")))
        .submit("sum-3.py", "print(len(open('./dev/stdin').read()) - 1)")
        .run()
        .gives(&["AC"; 3]);
}

#[test]
fn a_c_program_may_have_any_number_of_source_files() {
    needs!("gcc");
    let workspace = sum();
    for index in 0..40 {
        let next = index + 1;
        let source = format!("int f{next}(void);\nint f{index}(void) {{ return f{next}(); }}");
        workspace.write(format!("submissions/sum/f{index}.c"), source);
    }
    (workspace.submit("sum/last.c", "int f40(void) { return 3; }"))
        .submit(
            "sum/main.c",
            "#include <stdio.h>\nint f0(void);\nint main() { printf(\"%d\", f0()); }",
        )
        .run()
        .gives(&["AC"])
        .never_says("left out");
}

#[test]
fn a_source_that_no_name_leads_to_is_linked_when_the_linker_misses_it() {
    needs!("g++");
    (sum().submit("a/sum/fish.h", "struct Fish { static int size; };"))
        .submit("a/sum/data.cpp", "#include \"fish.h\"\nint Fish::size = 3;")
        .submit(
            "a/sum/main.cpp",
            "#include <cstdio>\n#include \"fish.h\"\nint main() { printf(\"%d\", Fish::size); }",
        )
        .run()
        .gives(&["AC"]);
}

#[test]
fn a_go_program_has_the_files_with_its_methods_its_init_and_its_blocks() {
    needs!("go");
    let mut workspace = sum();
    let programs = [
        (
            "type P struct{}\nfunc main() { fmt.Print(P{}) }",
            "func (p P) String() string { return \"3\" }",
        ),
        ("var k int\nfunc main() { fmt.Print(k) }", "func init() { k = 3 }"),
        ("func main() { fmt.Print(b) }", "var (\n\tm = []int{\n\t\t1,\n\t}\n\ta, b = 0, 3\n)"),
    ];
    for (person, (main, other)) in programs.into_iter().enumerate() {
        workspace = workspace
            .submit(
                &format!("p{person}/sum/main.go"),
                format!("package main\nimport \"fmt\"\n{main}"),
            )
            .submit(&format!("p{person}/sum/x.go"), format!("package main\n{other}"));
    }
    workspace.run().gives(&["AC"; 3]);
}

#[test]
fn a_kotlin_program_has_the_files_with_its_extensions_and_constants() {
    needs!("kotlinc");
    (sum().file("judge.toml", "build.time = '300s'"))
        .submit("a/sum/Main.kt", "fun main() = print(readln().ints().sum() + ZERO)")
        .submit("a/sum/Ext.kt", "fun String.ints() = split(' ').map { it.toInt() }")
        .submit("a/sum/Zero.kt", "const val ZERO = 0")
        .run()
        .gives(&["AC"]);
}

#[test]
fn a_file_of_operators_is_no_submission() {
    needs!("g++");
    let main = "#include <cstdio>\n#include \"p.h\"\nint main() { printf(\"%d\", P{} + P{}); }";
    (sum()
        .submit("a/sum/main.cpp", main)
        .submit("a/sum/p.h", "struct P {};\nint operator+(P, P);"))
    .submit("a/sum/ops.cpp", "#include \"p.h\"\nint operator+(P, P) { return 3; }")
    .run()
    .gives(&["AC"]);
}

#[test]
fn a_function_is_found_however_tightly_it_is_written() {
    needs!("gcc", "g++", "node");
    let signature = "[function]\nparams = [{ name = 'a', type = 'int' }]\nreturns = 'int[]'";
    let vector = "#include <vector>\nusing std::vector;\n";
    (sum().case("1", "3\n", "[3]\n").settings(signature))
        .submit("a/sum.cpp", format!("{vector}vector<int>solution(int a){{return {{a}};}}"))
        .submit(
            "b/sum.cpp",
            format!("{vector}void f(){{}}vector<int> solution(int a){{return {{a}};}}"),
        )
        .submit("c/sum.c", "int r[1];\nvoid f(){} int *solution(int a){*r=a;return r;}")
        .submit("d/sum.js", "const MOD=7, solution=function(a){return [a]}")
        .run()
        .gives(&["AC"; 4]);
}

#[test]
fn an_es_module_imports_either_kind_of_js_file() {
    needs!("node");
    let main = "import n from './n.js';\nconsole.log(n);";
    (sum().submit("a/sum/main.mjs", main).submit("a/sum/n.js", "module.exports = 3;"))
        .submit("b/sum/main.mjs", main)
        .submit("b/sum/n.js", "export default 3;")
        .run()
        .gives(&["AC"; 2]);
}
