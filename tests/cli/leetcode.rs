//! Solutions in LeetCode's forms, in each language.

use std::path::Path;

use crate::support::{Workspace, folder, needs, workspace};

/// A design problem with every type, a `void` function, and a file with its own nodes and a helper.
const FIXTURES: [&str; 3] = ["flip-rows", "root-paths", "toolbox"];

fn with_fixtures(extension: &str) -> Workspace {
    let (here, fixtures) =
        (folder(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/leetcode"));
    for problem in FIXTURES {
        for file in [format!("{problem}/README.md"), format!("{problem}/mine.{extension}")] {
            here.write(&file, std::fs::read(fixtures.join(&file)).unwrap());
        }
    }
    here
}

/// Its solutions pass unchanged, and its starting files build and fail.
fn takes_the_site_s_forms(extension: &str) {
    let here = with_fixtures(extension);
    here.run_with(". --examples").gives(&["AC"; 3]);

    here.judge(&format!("import flip-rows toolbox --language {extension}")).exits(0);
    let started = here.run().exits(1).never_says("must be `").each("verdict");
    assert!(started.len() == 2 && started.iter().all(|it| it == "WA" || it == "RE"), "{started:?}");
}

#[test]
fn cpp() {
    needs!("g++");
    takes_the_site_s_forms("cpp");
}

#[test]
fn java() {
    needs!("javac");
    takes_the_site_s_forms("java");
}

#[test]
fn python() {
    needs!("python3");
    takes_the_site_s_forms("py");
}

#[test]
fn pypy() {
    needs!("pypy3");
    with_fixtures("py").run_with("flip-rows root-paths --examples -l pypy").gives(&["AC"; 2]);
}

#[test]
fn javascript() {
    needs!("node");
    takes_the_site_s_forms("js");
}

#[test]
fn rust() {
    takes_the_site_s_forms("rs");
}

#[test]
fn go() {
    needs!("go");
    takes_the_site_s_forms("go");
}

#[test]
fn kotlin() {
    needs!("kotlinc", "javac");
    takes_the_site_s_forms("kt");
}

#[test]
fn a_problem_from_one_language_grades_the_others() {
    needs!("python3", "go");
    let here = with_fixtures("rs");
    here.judge("import root-paths toolbox").exits(0);
    for extension in ["py", "go"] {
        let other = with_fixtures(extension);
        for problem in ["root-paths", "toolbox"] {
            let source = other.read(format!("{problem}/mine.{extension}"));
            here.write(format!("submissions/{problem}.{extension}"), source);
        }
    }
    here.run().gives(&["AC"; 4]);
}

fn problem(function: &str, input: &str, output: &str) -> Workspace {
    workspace().settings(format!("[function]\n{function}")).case("1", input, output)
}

const OF_LIST: &str =
    "name = 'same'\nparams = [{ name = 'head', type = 'list' }]\nreturns = 'list'\n";

#[test]
fn a_list_with_a_cycle_or_an_array_in_its_place_is_wrong() {
    needs!("python3", "node", "g++", "javac", "go");
    let here = problem(OF_LIST, "[1, 2]", "[1, 2]");
    for (extension, source) in [
        (
            "cpp",
            "class Solution { public: ListNode* same(ListNode* h) { h->next->next = h; return h; } };",
        ),
        ("go", "func same(h *ListNode) *ListNode { h.Next.Next = h; return h }"),
        ("java", "class Solution { ListNode same(ListNode h) { h.next.next = h; return h; } }"),
        ("js", "var same = function(h) { h.next.next = h; return h; };"),
        ("py", "class Solution:\n def same(self, h):\n  h.next.next = h\n  return h"),
    ] {
        let path = format!("sum.{extension}");
        here.write(&path, source).run_with(&path).fails_with("WA").says("a list with a cycle");
    }
    (here.submit("sum.py", "class Solution:\n def same(self, h): return [1, 2]"))
        .submit("sum.js", "var same = (h) => [1, 2];")
        .submit(
            "sum.java",
            "class Solution { int[] same(ListNode h) { return new int[] {1, 2}; } }",
        )
        .submit("sum.go", "func same(h *ListNode) []int { return []int{1, 2} }")
        .run()
        .gives(&["WA"; 4]);
}

#[test]
fn an_error_names_the_line_of_the_user_s_own_file() {
    needs!("g++", "javac", "go");
    (problem(OF_LIST, "[1]", "[1]"))
        .submit(
            "sum.cpp",
            "class Solution { public:\nListNode* same(ListNode* h) {\nreturn oops; } };",
        )
        .submit(
            "sum.go",
            "func same(h *ListNode) *ListNode {\nsort.Ints(nil)\nreturn h.Next.Next }",
        )
        .submit("sum.java", "class Solution {\nListNode same(ListNode h) {\nreturn oops; } }")
        .run()
        .gives(&["CE", "RE", "CE"])
        .says("submissions/sum.cpp:3")
        .says("submissions/sum.go:3")
        .says("submissions/sum.java:3")
        .never_says("reflect");
}

#[test]
fn what_a_driver_cannot_pass_is_no_fault_of_the_solution() {
    needs!("gcc", "python3");
    let here = problem(OF_LIST, "[1]", "[1]").submit("sum.c", "int same(int h) { return h; }");
    here.run().fails_with("JE").says("the driver for c cannot call").says("it lacks list");

    let here = (problem(OF_LIST, "[1]", "[1]").submit("sum.py", "def same(h): return h"))
        .file("judge.toml", "[languages.python.function]\ndriver = 'mine.jinja'")
        .file("mine.jinja", "print('{{ marker }}' + input())");
    here.run().fails_with("JE").says("it lacks list");
    here.write("mine.jinja", "{% set judge_handles = ['list'] %}print('{{ marker }}' + input())");
    here.run().gives(&["AC"]);
}

const OF_NUMBERS: &str = "params = [{ name = 'a', type = 'long[]' }]\nreturns = 'long'\n";

fn starts_and_calls_a_programmers_solution(extension: &str, right: &str, whole_program: &str) {
    let here = problem(OF_NUMBERS, "[5000000000, 1]", "5000000001");
    let starter = here.judge(&format!("new --solution sum --language {extension}")).exits(0).stdout;
    (here.submit(&format!("a/sum.{extension}"), starter))
        .submit(&format!("b/sum.{extension}"), right)
        .submit(&format!("c/sum.{extension}"), whole_program)
        .run()
        .gives(&["WA", "AC", "AC"]);
}

#[test]
fn go_has_a_driver_and_may_still_read_the_json_itself() {
    needs!("go");
    starts_and_calls_a_programmers_solution(
        "go",
        "import \"fmt\"\nfunc solution(a []int64) int64 { fmt.Print(a); return a[0] + a[1] }",
        "package main\nimport \"fmt\"\nfunc solution(line string) int { return 5000000001 }\n\
         func main() { var s string; fmt.Scan(&s); fmt.Println(solution(s)) }",
    );
}

#[test]
fn kotlin_has_a_driver_and_may_still_read_the_json_itself() {
    needs!("kotlinc", "javac");
    starts_and_calls_a_programmers_solution(
        "kt",
        "class Solution { fun solution(a: LongArray) = a.sum().also { print(it) } }",
        "fun solution(line: String) = 5000000001\nfun main() = println(solution(readln()))",
    );
}

#[test]
fn a_workspace_s_own_driver_for_go_takes_nothing_from_the_built_in_one() {
    needs!("go");
    let table = "[languages.go.function]\ndefinition = 'func {name}\\('\ndriver = 'go.jinja'\nfile = 'd.go'";
    let driver = "package main\nimport \"fmt\"\n\
        func main() { fmt.Println(\"{{ marker }}\" + fmt.Sprint({{ name }}(\"{{ params[0].type }}\"))) }";
    (problem(OF_NUMBERS, "[]", "6").file("judge.toml", table).file("go.jinja", driver))
        .submit("sum.go", "package main\nfunc solution(spelled string) int { return len(spelled) + int(spelled[0]-'l') }")
        .run()
        .gives(&["AC"]);
}

#[test]
fn on_programmers_a_missing_import_is_still_an_error() {
    needs!("javac");
    let source = "class Solution { long solution(long[] a) { return Arrays.stream(a).sum(); } }";
    problem(OF_NUMBERS, "[1]", "1").submit("sum.java", source).run().fails_with("CE");
}

#[test]
fn any_order_frees_the_items_or_the_lines_and_no_more() {
    let rows = "params = []\nreturns = 'double[][]'\n[compare]\ntolerance = 0.1\nany_order";
    for (order, printed, verdict) in [
        ("true", "[[3], [1.05, 2]]", "AC"),
        ("true", "[[3], [2, 1]]", "WA"),
        ("true", "[[3], [3], [1, 2]]", "WA"),
        ("'nested'", "[[3], [2, 1]]", "AC"),
        ("'nested'", "[[1], [2, 3]]", "WA"),
        ("false", "[[3], [1, 2]]", "WA"),
    ] {
        let script = format!("#!/bin/sh\necho '{printed}'");
        problem(&format!("{rows} = {order}"), "", "[[1, 2], [3]]")
            .submit("sum", script)
            .run()
            .gives(&[verdict]);
    }
    let lines =
        workspace().settings("[compare]\nany_order = true").case("1", "", "1 2\r\n3\r\n3\r\n");
    (lines.submit("a/sum", "#!/bin/sh\nprintf '3 \\n1 2\\n3\\n\\n'"))
        .submit("b/sum", "#!/bin/sh\nprintf '3\\n2 1\\n3'")
        .submit("c/sum", "#!/bin/sh\nprintf '3\\n1 2\\n1 2'")
        .run()
        .gives(&["AC", "WA", "WA"])
        .says("both sides are shown sorted");
}

#[test]
fn settings_and_calls_that_do_not_fit_are_named() {
    let void = "params = [{ name = 'a', type = 'int[]' }, { name = 'k', type = 'int' }]\nreturns = 'void'\n";
    let class = "name = 'Box'\nparams = []\n[[function.method]]\nname = 'get'\nreturns = 'int'\n";
    for (function, input, output, words) in [
        (void, "", "", "the function gives nothing to judge"),
        (&format!("{void}judged = 'b'"), "", "", "`judged` names `b`, which is no parameter"),
        (&format!("{void}judged = 'k'"), "", "", "`k` cannot be changed in place"),
        (class, "[\"Box\", \"put\"]\n[[], []]", "[null, 1]", "call 2 is none that it takes"),
        (class, "[\"Box\", \"get\"]\n[[], [], []]", "[null, 1]", "call 3 is none that it takes"),
        (class, "[\"Box\", \"get\"]\n[[], []]", "[null, \"1\"]", "1.out is not a JSON value with"),
    ] {
        problem(function, input, output)
            .submit("sum", "#!/bin/sh\necho '[null,2]'")
            .run()
            .exits(2)
            .says(words);
    }
}
