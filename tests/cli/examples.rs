//! Grading on the examples that lie beside a solution.

use crate::support::{ALWAYS_3, SUM, Workspace, folder, needs, sum};

pub const CPH_FILE: &str = r#"{"name": "A. Add", "url": "https://codeforces.com/problemset/problem/1/A",
    "timeLimit": 3000, "memoryLimit": 256, "srcPath": "c:\\old\\mine.sh", "interactive": false,
    "tests": [{"id": 1, "input": "20 22\r\n", "output": "42"}, {"id": 2, "input": "1 1", "output": ""}]}"#;

pub fn programmers(examples: &str) -> String {
    format!(
        "# [level 1] 두 수의 합 - 900001 \n\n[문제 링크](https://school.programmers.co.kr/learn/courses/30/lessons/900001) \n\n\
         ### 문제 설명\n\n<p>합을 return 하세요.</p>\n\n<h5>입출력 예</h5>\n{examples}\n<h5>입출력 예 설명</h5>\n\n\
         <table><tr><th>a</th><th>b</th></tr><tr><td>x</td><td>y</td></tr></table>\n"
    )
}

/// Each row has its cells set apart by `|`.
pub fn table(rows: &[&str]) -> String {
    let row = |row: &&str| format!("<tr>\n<td>{}</td>\n</tr>\n", row.replace('|', "</td>\n<td>"));
    programmers(&format!(
        "<table class=\"table\">\n        <tbody>{}</tbody>\n      </table>",
        rows.iter().map(row).collect::<String>()
    ))
}

fn leetcode(words: &str, input: &str, output: &str) -> String {
    format!(
        "<h2><a href=\"https://leetcode.com/problems/a/\">7. A Task</a></h2><p>{words}</p>\n\n\
         <pre><strong>Input:</strong> {input}\n<strong>Output:</strong> {output}\n</pre>"
    )
}

fn python(readme: String, source: &str) -> Workspace {
    folder().file("README.md", readme).file("mine.py", source)
}

#[test]
fn a_programmers_readme_needs_no_set_up() {
    needs!("python3", "javac", "gcc");
    let dir = "프로그래머스/1/900001.\u{2005}두\u{2005}수의\u{2005}합";
    let here = (folder().file(format!("{dir}/README.md"), table(&["a|b|result", "[1, 2 ,3]|4|10", "[]|1,000|1,000"])))
        .file(format!("{dir}/합.py"), "def solution(a, b): return sum(a) + b")
        .file(format!("{dir}/합.java"), "class Solution { long solution(long[] a, int b) { return a.length > 0 ? 10 : 0; } }")
        .file(format!("{dir}/합.c"), "#include <stdlib.h>\nint solution(long long a[], size_t a_len, int b) { return a_len ? a[0] + a[1] + a[2] + b : b; }");
    let outcome = here.run_with(&format!("'{dir}/합.py'")).gives(&["AC"]).says("examples only");
    assert_eq!([outcome.each("evidence"), outcome.each("problem")], [["examples"], ["두-수의-합"]]);

    let again = here.run_with(". --examples").gives(&["AC", "WA", "AC"]).line_after("again:");
    assert!(again.ends_with("--examples --case example/2"), "{again}");
    here.shell(&again).exits(1).says("1000");
}

#[test]
fn the_older_forms_of_programmers_are_read() {
    needs!("python3");
    let program = "<p>입력 #1</p>\n<div><pre><code>2\n</code></pre></div>\n<p>출력 #1</p>\n<div><pre><code>*a*\n\n*a*\n</code></pre></div>";
    for (readme, source) in [
        (
            table(&["no|s|result", "예1|<code>ab&lt;</code>|3", "예2|007|3"]),
            "def solution(s): return len(s)",
        ),
        (table(&["works|n|result", "[4]|1|5"]), "def solution(n, works): return works[0] + n"),
        (table(&["m|n|result", "3|1|2"]), "def solution(n, m): return n - m"),
        (table(&["n|result", "3|0.3", "10|1"]), "def solution(n): return n * 0.1"),
        (
            programmers("<p>입력: [\"b\", \"a\"]<br>\n출력: [\"a\", \"b\"]</p>"),
            "solution = lambda names: sorted(names)",
        ),
        (
            programmers("\n| n | result |\n|---|---|\n| \"a*b*c\" | 5 |\n"),
            "def solution(n): return len(n)",
        ),
        (programmers(program), "print(*['*a*'] * int(input()), sep='\\n\\n')"),
    ] {
        python(readme, source).run_with("mine.py").gives(&["AC"]);
    }
}

#[test]
fn a_readme_is_read_however_it_was_saved() {
    needs!("python3");
    let readme = table(&["s|result", "\"가\"|\"가가\""]).replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{readme}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{readme}").into_bytes(),
        encoding_rs::EUC_KR.encode(&readme).0.into(),
        utf16,
    ] {
        (folder().file("readme.MD", saved).file("mine.py", "def solution(s): return s * 2"))
            .run_with("mine.py")
            .gives(&["AC"]);
    }
}

#[test]
fn front_matter_is_no_part_of_a_statement() {
    needs!("node");
    let readme = format!("---\ntags: sorting\n---\n\n{}", leetcode("", "n = 1", "1"));
    let source = "var f = function (n, seen = new Map()) { return n; };";
    let outcome = folder().file("README.md", readme).file("mine.js", source).run_with("mine.js");
    assert_eq!(outcome.gives(&["AC"]).each("problem"), ["a-task"]);
}

#[test]
fn the_function_is_told_from_its_helpers_and_from_earlier_attempts() {
    needs!("python3");
    for methods in [
        " def go(self, n): return 0\n def count(self, k): return self.go(k) + 2",
        " def countSlow(self, n): return 0\n def count(self, n): return 2",
        " def unused(self, x): return 0\n def count(self, n, seen=None): return 2",
        " def fib(self, n): return 0\n def task(self, n): return 2",
    ] {
        python(leetcode("", "n = 1", "2"), &format!("class Solution:\n{methods}"))
            .run_with("mine.py")
            .gives(&["AC"]);
    }
}

#[test]
fn lists_and_trees_are_told_without_type_hints() {
    needs!("python3");
    for (words, input, output, method) in [
        ("A linked list.", "head = [1,2]", "[2]", "f(self, head): return head.next"),
        ("A binary tree.", "root = [1,2]", "2", "f(self, root): return root.left.val"),
        ("", "nums = [1,2]", "[2,1]", "f(self, nums): nums.reverse()"),
        ("", "a = [1,2]", "2", "f(self, top): return top.left.val"),
        ("A tree.", "a = [1,2]", "2", "f(self, a): self.left = a[1]; return self.left"),
        ("", "a = [1,2]", "[2]", "f(self, a: 'ListNode', s=','): return a.next"),
        ("", "a = [1,2]", "[2]", "f(self, a: Optional['TreeNode']) -> \"TreeNode\": return a.left"),
    ] {
        let source = format!("class Solution:\n def {method}");
        python(leetcode(words, input, output), &source).run_with("mine.py").gives(&["AC"]);
    }
}

#[test]
fn what_cannot_be_read_is_one_line_and_no_verdict() {
    for (readme, method, words) in [
        (
            table(&["a|result", "[1, ..., 9]|1"]),
            "",
            "its table has `[1, ..., 9]`, which is no JSON value",
        ),
        (table(&["a|result", "[1, \"a\"]|1"]), "", "the values of `a` are of no one type"),
        (programmers("<p>1이면 2입니다.</p>"), "", "it has no table"),
        (leetcode("", "a = [1]", "1, a = [1,_]"), "f(self, a): pass", "which needs a checker"),
        (
            leetcode("", "head = [1], pos = 0", "true"),
            "f(self, head): pass",
            "no function that takes (head, pos)",
        ),
        (leetcode("", "a = [[1]]", "1"), "f(self, a: Node): pass", "`a` is a Node"),
        (leetcode("", "p = 2", "1"), "f(self, p: TreeNode): pass", "`p` is declared as tree"),
        (leetcode("", "n = 1", "1"), "one(self, n): pass\n def other(self, n): pass", "one, other"),
        (
            leetcode("A tree.", "root = [1]", "[1]"),
            "f(self, root): return [root.val]",
            "keep the site's type hints",
        ),
        (
            leetcode("A tree.", "a = [1]", "1"),
            "f(self, a): return (lambda node: node.left)(a)",
            "`a` could be an array or nodes",
        ),
        (leetcode("", "n = 1", "1"), "f(self, n) return 1", "check its syntax"),
        (
            leetcode("", "n = 1", "1"),
            "__init__(self): pass\nclass Codec:\n def encode(self, n): return n",
            "is a class `Codec`",
        ),
        (leetcode("", "n = 1", &"<i>".repeat(30_000)), "f(self, n): pass", "more than 20000 tags"),
    ] {
        let outcome =
            python(readme, &format!("class Solution:\n def {method}")).run_with("mine.py").exits(2);
        assert!(outcome.each("verdict").is_empty(), "{outcome}");
        let reason = outcome.json()["skipped"][0]["reason"].as_str().unwrap().to_owned();
        assert!(
            reason.contains("README.md") && reason.contains(words) && !reason.contains('\n'),
            "{reason}"
        );
    }
}

#[test]
fn an_answer_that_may_be_right_is_never_called_wrong() {
    needs!("python3");
    let (any, several) =
        ("Return the answer in any order.", "If there are many answers, return any of them.");
    for (words, returned, verdict) in [
        ("", "[[3], [1, 2]]", "WA"),
        ("You may pick them in any order.", "[[3], [1, 2]]", "WA"),
        (any, "[[3], [1, 2]]", "AC"),
        (any, "[[3], [2, 1]]", "WA"),
        ("Return the answer in any\norder.", "[[3], [1, 2]]", "AC"),
        ("Return them in any order that satisfies this.", "[[3], [1, 2]]", "JE"),
        ("<h2>My notes</h2>Could I return the answer in any order?", "[[3], [1, 2]]", "WA"),
        ("Return all the ways.<h2>Solution</h2>Sort them.", "[[3], [1, 2]]", "JE"),
        ("Return all subsets in any order.", "[[3], [2, 1]]", "AC"),
        ("Return all the ways.", "[[3], [1, 2]]", "JE"),
        ("Return all the ways.", "[[4], [1, 2]]", "WA"),
        (several, "[[1, 2], [3]]", "AC"),
        (several, "[[4]]", "JE"),
        (several, "None", "WA"),
        (several, "1 // 0", "RE"),
    ] {
        let source =
            format!("class Solution:\n def f(self, n: int) -> List[List[int]]: return {returned}");
        python(leetcode(words, "n = 1", "[[1,2],[3]]"), &source)
            .run_with("mine.py")
            .gives(&[verdict]);
    }
    let here =
        python(leetcode(several, "n = 1", "2"), "class Solution:\n def f(self, n): return 3");
    here.run_with("mine.py").fails_with("JE").says("needs a checker (--checker FILE)");
    here.write("yes", "#!/bin/sh\n").run_with("mine.py --checker yes").gives(&["AC"]);
}

#[test]
fn each_solution_gets_its_own_cph_file_with_its_limits() {
    let here = (folder().file("mine.sh", SUM).file("mine.sh_2.sh", ALWAYS_3))
        .file(".cph/.mine.sh_0123abcd.prob", CPH_FILE)
        .file(".cph/.mine.sh_2.sh_4567cdef.prob", CPH_FILE.replace("42", "3"));
    let outcome = here.run_with(". --examples").gives(&["AC", "AC"]).says("test 2 is left out");
    assert_eq!(outcome.json()["submissions"][0]["limits"]["time_ms"], 3000.0);

    for (broken, words) in
        [(CPH_FILE.replace("false", "true"), "needs an interactor"), ("{".to_owned(), "line 1")]
    {
        here.write(".cph/.mine.sh_0123abcd.prob", broken).run_with("mine.sh").exits(2).says(words);
    }
}

#[test]
fn examples_never_pass_a_gate_unasked() {
    for (file, text) in [
        ("test/1.in", "20 22"),
        ("tests/1.in", "20 22"),
        (".cph/.mine.sh_0a.prob", CPH_FILE),
        ("README.md", &table(&["a|result", "1|42"])),
    ] {
        let here = sum().case("2", "2 2", "4");
        for dir in ["submissions/one", "scratch", "submissions/sum", "scratch/sum"] {
            here.write(format!("{dir}/mine.sh"), "#!/bin/sh\necho 42")
                .write(format!("{dir}/{file}"), text);
            if file.ends_with(".in") {
                here.write(format!("{dir}/{}", file.replace(".in", ".out")), "42");
            }
        }
        here.shell("ln -s submissions/one link").exits(0);
        here.run_with("submissions/one").exits(2).says("only --examples uses");
        here.run_with("scratch").exits(2);
        for path in
            ["submissions/one/mine.sh", "scratch/../submissions/one/mine.sh", "link/mine.sh"]
        {
            assert_eq!(here.run_with(path).fails_with("WA").each("problem"), ["sum"]);
        }
        for named in ["scratch/sum/mine.sh", "submissions/sum --examples", "scratch/mine.sh -p sum"]
        {
            here.run_with(named).fails_with("WA");
        }
        for allowed in ["scratch/mine.sh", "submissions/one --examples"] {
            assert_eq!(here.run_with(allowed).gives(&["AC"]).each("evidence"), ["examples"]);
        }
    }
}

#[test]
fn other_readmes_and_unit_tests_are_no_examples() {
    (sum().file("mine.sh", SUM).file("tests/test_mine.py", "def test_it(): pass"))
        .file(
            "README.md",
            "# Notes\n\n[1](https://leetcode.com/problems/a)\n\n### 입력\n\nInput is two numbers.",
        )
        .run_with("mine.sh")
        .gives(&["AC"])
        .says("the only problem");
}

#[test]
fn stress_saves_its_case_where_run_finds_it() {
    for dir in ["test", "tests"] {
        let here = (sum()
            .file("work/mine.sh", "#!/bin/sh\necho 42")
            .file("work/.cph/.mine.sh_0a.prob", CPH_FILE))
        .file(format!("work/{dir}/generator.sh"), "#!/bin/sh\necho 1 1")
        .file(format!("work/{dir}/reference.sh"), SUM);
        here.run_with("work/mine.sh").gives(&["AC"]);
        here.judge("stress work/mine.sh --seed 5 --shrink-seconds 0 --save")
            .exits(1)
            .says(&format!("work/{dir}/stress/5.in"));
        for arguments in ["work/mine.sh", "work --examples"] {
            assert_eq!(
                here.run_with(arguments).fails_with("WA").each_case("name"),
                ["example/1", "stress/5"]
            );
        }
    }
}

#[test]
fn with_no_problems_a_test_folder_stands_alone_unless_more_is_asked_for() {
    let here = (folder().file("mine.sh", ALWAYS_3).file(".cph/.mine.sh_0a.prob", CPH_FILE))
        .file("test/1.in", "1 2")
        .file("test/1.out", "3");
    here.run_with("mine.sh").gives(&["AC"]).says("examples only").says("only --examples uses");
    here.run_with("mine.sh --examples").fails_with("WA");
}
