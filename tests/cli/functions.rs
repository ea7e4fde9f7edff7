//! Problems whose submission is a function, called by a driver that the judge supplies.

use crate::support::{Workspace, bundled, needs, workspace};

const ADD: &str = r#"[function]
params = [{ name = "a", type = "int" }, { name = "b", type = "int" }]
returns = "int""#;

/// The problem `sum`, as `solution(a, b)`.
fn add() -> Workspace {
    workspace().settings(ADD).case("1", "1\n2\n", "3\n")
}

/// For each scalar type, two values as JSON.
const SCALARS: [(&str, &str, &str); 5] = [
    ("int", "-2147483648", "2147483647"),
    ("long", "-9007199254740991", "5000000000"),
    ("double", "-0.1", "1e21"),
    ("bool", "true", "false"),
    ("string", r#""a \"b\", ] \\n \\ \t\n\u0001 수레 🦈""#, r#""""#),
];

/// Every type at every depth, with a full value and an empty or plain one.
fn every_type() -> Vec<(String, [String; 2])> {
    let at_each_depth = |(base, a, b): (&str, &str, &str)| {
        [
            (base.to_owned(), [a.to_owned(), b.to_owned()]),
            (format!("{base}[]"), [format!("[{a} , {b},{a}]"), "[]".to_owned()]),
            (format!("{base}[][]"), [format!("[[{a}, {b}], [ ],[{b}]]"), "[]".to_owned()]),
        ]
    };
    SCALARS.into_iter().flat_map(at_each_depth).collect()
}

/// Gives the starting file a body that returns an argument, which must come back unchanged.
/// A build for each of the 15 types is slow, so `results` picks those that are returned; every
/// type is a parameter each time.
fn arguments_come_back(language: &str, results: &[usize], edit: fn(&str, &str) -> String) {
    let (workspace, types) = (workspace(), every_type());
    let params = types
        .iter()
        .enumerate()
        .map(|(at, (kind, _))| format!(r#"{{ name = "p{at}", type = "{kind}" }}"#));
    let params = params.collect::<Vec<_>>().join(", ");
    for &result in results {
        let (name, (kind, values)) = (format!("echo{result}"), &types[result]);
        let settings = format!("[function]\nparams = [{params}]\nreturns = \"{kind}\"");
        workspace.write(format!("problems/{name}/problem.toml"), settings);
        for (case, value) in values.iter().enumerate() {
            let input: String =
                types.iter().map(|(_, values)| format!("{}\n", values[case])).collect();
            workspace.write(format!("problems/{name}/cases/{case}.in"), input);
            workspace.write(format!("problems/{name}/cases/{case}.out"), value);
        }
        let starter = workspace.judge(&format!("new --solution {name} --language {language}"));
        let source = edit(&starter.exits(0).stdout, &format!("p{result}"));
        workspace.write(format!("submissions/{name}.{language}"), source);
    }
    workspace.run().gives(&vec!["AC"; results.len()]);
}

const ALL: [usize; 15] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
/// Each scalar type once, and each depth. Drivers handle the two apart.
const SPREAD: [usize; 5] = [0, 4, 8, 10, 14];

/// `JUDGE_EVERY_TYPE=1` has the slow compilers return all 15 types too.
fn spread() -> &'static [usize] {
    if std::env::var_os("JUDGE_EVERY_TYPE").is_some() { &ALL } else { &SPREAD }
}

fn returning(starter: &str, param: &str) -> String {
    starter.replace("return answer", &format!("return {param}"))
}

#[test]
fn c_takes_and_returns_every_type() {
    needs!("gcc");
    arguments_come_back("c", &ALL, returning);
}

#[test]
fn cpp_takes_and_returns_every_type() {
    needs!("g++");
    arguments_come_back("cpp", spread(), returning);
}

#[test]
fn java_takes_and_returns_every_type() {
    needs!("javac");
    arguments_come_back("java", spread(), returning);
}

#[test]
fn python_takes_and_returns_every_type() {
    needs!("python3");
    arguments_come_back("py", &ALL, returning);
}

#[test]
fn javascript_takes_and_returns_every_type() {
    needs!("node");
    arguments_come_back("js", &ALL, returning);
}

#[test]
fn rust_takes_and_returns_every_type() {
    arguments_come_back("rs", spread(), |starter, param| {
        starter.replace("Default::default()", param)
    });
}

#[test]
fn each_starting_file_builds_and_runs() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let settings =
        "[function]\nparams = [{ name = \"n\", type = \"int\" }]\nreturns = \"string[][]\"";
    let workspace = workspace().settings(settings).case("1", "1", r#"[["a"]]"#);
    for language in ["c", "cpp", "java", "js", "py", "rs"] {
        let starter = workspace.judge(&format!("new --solution sum --language {language}"));
        workspace.write(format!("submissions/sum.{language}"), starter.exits(0).stdout);
    }
    workspace.run().gives(&["WA"; 6]).says("the value differs").never_says("hint:");
}

#[test]
fn starting_files_have_the_signatures_of_the_site() {
    let workspace = bundled();
    for (language, signature) in [
        ("c", "int solution(int** maze, size_t maze_rows, size_t maze_cols) {"),
        ("cpp", "int solution(vector<vector<int>> maze) {"),
        ("java", "class Solution {\n    public int solution(int[][] maze) {"),
        ("python", "def solution(maze):"),
        ("javascript", "function solution(maze) {"),
        ("rust", "fn solution(maze: Vec<Vec<i32>>) -> i32 {"),
    ] {
        workspace.judge(&format!("new --solution 250134 --language {language}")).says(signature);
    }
}

#[test]
fn a_leftover_main_is_not_called_and_prints_are_debug_output() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let c = "#include <stdio.h>\n#include <stdlib.h>\n\
             int solution(int a, int b) { printf(\"seen %d\", a); return a + 2; }\n\
             int main() { abort(); }";
    let java = "package 풀이;\npublic class Cart { int[] unused = new int[1]; \
                private static int solution(long a, int b) { System.out.print(\"seen \" + a); return (int) a + 2; }\n\
                public static void main(String[] args) { throw new Error(); } }";
    let python = "def solution(a, b):\n    print('seen', a, end='')\n    return a + 2\n\
                  print(solution(7, 7))\nif __name__ == '__main__':\n    raise SystemError";
    let js = "  const solution = (a, b) => { console.log('seen', a); return a + 2; };\nconsole.log(solution(7, 7))";
    let rust = "fn solution(a: i32, _: i32) -> i32 { print!(\"seen {a}\"); a + 2 }\nfn main() { panic!() }";
    let workspace = add().case("2", "5\n5\n", "10\n");
    for (extension, source) in
        [("c", c), ("cpp", c), ("java", java), ("js", js), ("py", python), ("rs", rust)]
    {
        let path = format!("submissions/sum.{extension}");
        let outcome = workspace.write(&path, source).run_with(&path);
        assert_eq!(outcome.each_case("verdict"), ["AC", "WA"], "{outcome}");
        outcome.says("debug output").says("seen 5").never_says("<<judge");
    }
}

#[test]
fn errors_point_at_the_users_own_file_and_line() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let workspace = add();
    for (name, source, verdict, place) in [
        ("sum.c", "int solution(int a, int b) {\n  return oops;\n}", "CE", ":2:"),
        ("sum.cpp", "int solution(int a, int b) {\n  return oops;\n}", "CE", ":2:"),
        ("sum.c", "#include <math.h>\nint solution(int a, int b) {\n  return a;", "CE", ":2:"),
        ("sum.rs", "fn solution(a: i32, b: i32) -> i32 {\n  panic!()\n}", "RE", ":2:"),
        (
            "sum.java",
            "class Solution { int solution(int a, int b) {\n  return a / 0;\n} }",
            "RE",
            ":2)",
        ),
        ("sum.py", "def solution(a, b):\n  return a // 0", "RE", "\", line 2"),
        ("sum.js", "function solution(a, b) {\n  return oops;\n}", "RE", ":2:"),
        ("sum.js", "\nfunction solution(a, b) {\n  return a;", "CE", ":2:"),
        ("sum.py", "\ndef solution(a, b:\n  return a", "CE", "\", line 2"),
    ] {
        let path = format!("submissions/{name}");
        let outcome = workspace.write(&path, source).run_with(&path).fails_with(verdict);
        outcome.says(&format!("{path}{place}")).never_says("river").never_says("must be");
    }
}

#[test]
fn a_missing_or_mistyped_function_is_told_the_signature() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let (workspace, c) = (add(), "int solution(int a, int b)`");
    for (name, source, verdict, wanted) in [
        ("sum.c", "int solve(int a, int b) { return 3; }", "CE", c),
        ("sum.c", "int solution(int a) { return 3; }", "CE", "wrong number of parameters"),
        ("sum.c", "int solution(char *a, int b) { return 3; }", "CE", c),
        (
            "sum.cpp",
            "\nvoid solution(int a, int b) {}",
            "CE",
            "sum.cpp:2: error: the function must be `int solution(",
        ),
        (
            "sum.rs",
            "fn solution(a: u8, b: u8) -> u8 { 3 }",
            "CE",
            "`fn solution(a: i32, b: i32) -> i32`",
        ),
        ("sum.java", "class Solution { int solution(String a, int b) { return 3; } }", "RE", c),
        ("sum.py", "def solve(a, b):\n  return 3", "CE", "`def solution(a, b)`"),
        ("sum.py", "def solution(a, b):\n  print(3)", "WA", "`def solution(a, b)` must return"),
        (
            "sum.js",
            "function solution(a, b) { return '3'; }",
            "WA",
            "`function solution(a, b)` must return",
        ),
    ] {
        let path = format!("submissions/{name}");
        workspace
            .write(&path, source)
            .run_with(&path)
            .fails_with(verdict)
            .says(wanted)
            .never_says("river");
    }
}

#[test]
fn an_input_that_does_not_fit_is_the_problems_fault() {
    for input in ["1\n", "1\n\"2\"\n", "1\n2147483648\n", "1, 2\n"] {
        let workspace = add().case("odd", input, "3\n").submit("sum", "#!/bin/sh\necho 3");
        workspace.run().fails_with("JE").says("the input of case odd does not fit");
    }
}

#[test]
fn values_are_compared_as_values_and_doubles_with_the_tolerance() {
    let settings = "[function]\nparams = []\nreturns = \"double[]\"\n[compare]\ntolerance = 1e-3";
    (workspace().settings(settings).case("1", "", "[1, 0.5]\n"))
        .submit("sum-close", "#!/bin/sh\necho '[1.0,0.5004]'")
        .submit("sum-far", "#!/bin/sh\necho '[1.0,0.51]'")
        .run()
        .gives(&["AC", "WA"])
        .says("the value differs at [1]");
}

#[test]
fn whole_programs_read_the_json_from_standard_input() {
    needs!("python3");
    let python = "def solution():\n    print(int(input()) + int(input()))\nsolution()";
    let script = "#!/bin/sh\nread a; read b; echo $((a + b))";
    add().submit("sum.py", python).submit("sum.sh", script).run().gives(&["AC", "AC"]);
}

#[test]
fn every_case_starts_with_fresh_globals() {
    needs!("python3");
    let source =
        "total = 0\ndef solution(a, b):\n    global total\n    total += a + b\n    return total";
    add().case("2", "3\n4\n", "7\n").submit("sum.py", source).run().gives(&["AC"]);
}

#[test]
fn an_es_module_may_export_the_function() {
    needs!("node");
    let source = "import assert from 'assert';\nexport function solution(a, b) { return a + b; }";
    add().submit("sum.js", source).submit("sum.mjs", source).run().gives(&["AC", "AC"]);
}

#[test]
fn a_user_adds_a_driver_for_another_language() {
    needs!("awk");
    let language = r#"
        [languages.awk]
        extensions = ["awk"]
        run = "awk -f {source}"
        entry = 'END'
    "#;
    let function = r#"
        [languages.awk.function]
        definition = 'function\s+{name}\s*\('
        driver = "drivers/awk.jinja"
        file = "driver.awk"
        run = "awk -f {source} -f {driver}"
    "#;
    let driver = r#"{ value[NR] = $0 }
END { print "{{ marker }}" {{ name }}({% for p in params %}value[{{ loop.index }}]{{ ", " if not loop.last }}{% endfor %}) }
"#;
    let workspace = add().submit("sum.awk", "function solution(a, b) { return a + b }\n");
    workspace.write("judge.toml", language).run().fails_with("JE").says("awk has no driver");
    workspace.write("judge.toml", [language, function].concat()).write("drivers/awk.jinja", driver);
    workspace.run().gives(&["AC"]);
}

#[test]
fn signatures_may_differ_as_a_call_allows() {
    needs!("g++", "javac", "python3", "node");
    let params = r#"[{ name = "a", type = "int[]" }, { name = "s", type = "string" }]"#;
    let cpp = "#include <string>\n#include <vector>\n#define int long long\nusing namespace std;\n\
               vector<int> solution(const vector<int>& a, string& s) { return a; }";
    (workspace().settings(format!("[function]\nparams = {params}\nreturns = \"int[]\"")))
        .case("1", "[1]\n\"x\"", "[1]")
        .submit("sum.cpp", cpp)
        .submit("sum.java", "class Solution { Object solution(int[] a, String s) { return java.util.List.of(1); } }")
        .submit("sum.js", "async function solution(a, s) { return BigInt64Array.from(a, BigInt); } // end")
        .submit("sum.py", "def solution(a: list[int], s: str, depth: int = 0):\n    return tuple(a)")
        .submit("sum.rs", "fn solution<'a>(a: &'a [i32], s: &'a str) -> Vec<i32> { a.to_vec() }")
        .run()
        .gives(&["AC"; 5]);
}

#[test]
fn a_wider_result_is_not_cut_down_to_the_declared_type() {
    needs!("gcc", "g++");
    let mut workspace = add();
    let results = [
        ("double", "3.9"),
        ("long long", "3 + (1LL << 32)"),
        ("double", "3.0"),
        ("unsigned long", "3"),
    ];
    for (index, (kind, value)) in results.into_iter().enumerate() {
        let source = format!("{kind} solution(int a, int b) {{ return {value}; }}");
        workspace = workspace
            .submit(&format!("sum-{index}.c"), &source)
            .submit(&format!("sum-{index}.cpp"), &source);
    }
    workspace.run().gives(&["WA", "WA", "WA", "WA", "AC", "AC", "AC", "AC"]).says("4294967299");
}

#[test]
fn the_users_names_do_not_break_the_driver() {
    needs!("gcc", "g++", "javac");
    let c = "#define abs(x) (x)\n# define max(a, b) (a)\n#define size 2\n\
             int solution(int a, int b) { return max(abs(a), 0) + size; }";
    let java = "class Solution { int solution(int a, int b) { return 3; } }\nclass Class {}\nclass Object {}";
    add().submit("sum.c", c).submit("sum.cpp", c).submit("sum.java", java).run().gives(&["AC"; 3]);
}

#[test]
fn java_calls_the_class_named_solution_wherever_it_stands() {
    needs!("javac");
    let class = |name, value| {
        format!("class {name} {{ public int solution(int a, int b) {{ return {value}; }} }}\n")
    };
    let declared = "interface Adder { int solution(int a, int b) throws Exception; }\n";
    let closing = "class Solution { int solution(int a, int b) { System.out.close(); return 3; } }";
    (add().submit("a/sum.java", class("Brute", 3) + &class("Solution", 4)))
        .submit("b/sum.java", class("Old", 4) + &class("Solution", 3))
        .submit("c/sum.java", declared.to_owned() + &class("Mine", 3))
        .submit("d/sum.java", format!("class Outer {{ {} }}", class("Solution", 3)))
        .submit("e/sum.java", closing)
        .run()
        .gives(&["WA", "AC", "AC", "AC", "AC"]);
}

#[test]
fn the_function_is_found_however_it_is_written() {
    needs!("g++", "python3", "node");
    let (mut workspace, function) = (add(), "function solution(a, b) { return a + b; }");
    let sources = [
        ("js", format!("const signs = /[+\\-/*]/g;\n{function}")),
        ("js", format!("const ticks = [/`/];\n{function}\nconsole.log(`${{ticks}}`)")),
        ("js", format!("export default {function}")),
        ("js", format!("module.exports = {function}")),
        ("js", "exports.solution = (a, b) => a + b".to_owned()),
        ("js", format!("{function}\nconsole.log(solution(4, 4));\nprocess.exit(0);")),
        ("py", "import sys; solution = lambda a, b: a + b".to_owned()),
        ("cpp", "[[nodiscard]] auto solution(int a, int b) -> int { return a + b; }".to_owned()),
    ];
    for (index, (extension, source)) in sources.iter().enumerate() {
        workspace = workspace.submit(&format!("sum-{index}.{extension}"), source);
    }
    workspace.run().gives(&["AC"; 8]);
}

#[test]
fn a_python_function_may_declare_its_encoding() {
    needs!("python3");
    let source = "# coding: cp949\ndef solution(a, b):\n    return (a + b) * len('합')";
    add().submit("sum.py", encoding_rs::EUC_KR.encode(source).0).run().gives(&["AC"]);
}
