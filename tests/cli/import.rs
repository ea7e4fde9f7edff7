//! `judge import`, from files.

use serde_json::{Value, json};

use crate::examples::{CPH_FILE, table};
use crate::support::{SUM, folder, needs, workspace};

/// With the fields, and in the order, that Competitive Companion sends.
pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Codeforces - Round 1", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "tests": [{ "input": "1 2\n", "output": "3\n" }],
        "testType": "single", "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "languages": { "java": { "mainClass": "Main", "taskClass": "AAdd" } },
        "batch": { "id": "123e4567-e89b-42d3-a456-426614174000", "size": 1 },
    })
}

#[test]
fn a_readme_becomes_an_ordinary_problem_that_its_solutions_name() {
    needs!("python3");
    let here = (workspace().file("900001. 두 수의 합/README.md", table(&["a|b|result", "1|2|3"])))
        .file("900001. 두 수의 합/mine.py", "def solution(a, b): return a + b");
    let next = here.judge("import '900001. 두 수의 합/README.md'").exits(0).line_after("next:");
    here.shell(&next).passes().never_says("examples only");
    here.judge("check").exits(0);
    assert!(here.read("problems/두-수의-합/statement.md").contains("합을 return"));
}

#[test]
fn each_source_can_be_imported() {
    for (path, name, cases) in [
        ("a/.cph/.mine.sh_0a.prob", "a-add", &["sample/1"][..]),
        ("a/mine.sh", "a-add", &["sample/1", "test/1"]),
        ("a", "a-add", &["sample/1", "test/1"]),
        ("a/tests", "a", &["test/1"]),
        ("contest.json", "b-add", &["sample/1"]),
        ("- < contest.json", "b-add", &["sample/1"]),
    ] {
        let here = (folder().file("a/mine.sh", SUM).file("a/.cph/.mine.sh_0a.prob", CPH_FILE))
            .file("a/tests/1.in", "2 2")
            .file("a/tests/1.out", "4")
            .file("contest.json", format!("\u{feff}[{}]", task("B. Add", "https://example.org/b")));
        here.shell(&format!("judge import {path}"))
            .exits(0)
            .says(&format!("wrote problems/{name},"));
        assert_eq!(
            here.run_with(&format!("a/mine.sh -p {name}")).passes().each_case("name"),
            cases
        );
    }
}

#[test]
fn nothing_is_overwritten() {
    let here = workspace().file("1.json", task("A. Add", "https://example.org/1").to_string());
    here.judge("import 1.json -l rust").exits(0).says("next: judge run submissions/a-add.rs");
    here.write("problems/a-add/cases/sample/1.out", "edited")
        .write("submissions/a-add.rs", "my work");
    here.judge("import 1.json -l rust")
        .exits(0)
        .says("kept problems/a-add")
        .says("kept submissions");

    here.write("2.json", task("A. Add", "https://example.org/2").to_string());
    let next =
        here.judge("import 2.json -l rust").says("wrote problems/a-add-2").line_after("next:");
    assert_eq!(here.shell(&format!("{next} --json")).each("problem"), ["a-add-2"]);
    assert_eq!(here.read("problems/a-add/cases/sample/1.out"), "edited");
    assert_eq!(here.read("submissions/a-add.rs"), "my work");
}

#[test]
fn two_solutions_to_one_statement_make_one_problem() {
    let readme = "# Sum\n\nInput: [\"Sum\", \"add\"]\n[[], [1]]\n\nOutput: [null, 1]";
    let source = |name| format!("class Sum:\n def add(self, {name}): return {name}");
    let here = (workspace().file("a/README.md", readme))
        .file("a/one.py", source("x"))
        .file("a/two.py", source("y"));
    here.judge("import a").exits(0);
    assert_eq!(here.shell("ls problems").stdout, "sum\n");
}

#[test]
fn a_name_never_leads_out_of_the_problems() {
    let here = folder().file("inner/judge.toml", "");
    for (index, name) in
        ["../../up", "/etc/x", "..", "", "a\\b\u{1b}[31m\n", &"가".repeat(999)].iter().enumerate()
    {
        here.write("inner/t.json", task(name, &format!("https://example.org/{index}")).to_string());
        here.judge("-C inner import t.json -l c").exits(0).never_says("\u{1b}");
    }
    let outside = here.shell("find . -mindepth 1 | grep -v '^./inner/problems/.\\|^./inner/submissions/[^/]*$' | sort").stdout;
    assert_eq!(
        outside,
        "./inner\n./inner/judge.toml\n./inner/problems\n./inner/submissions\n./inner/t.json\n"
    );
    assert_eq!(here.shell("ls inner/problems | wc -l").stdout.trim(), "6");
}

#[test]
fn one_problem_that_cannot_be_imported_stops_no_other() {
    let [mut talks, mut escapes, mut usaco] =
        ["Talk", "Escape", "Cow"].map(|name| task(name, &format!("http://usaco.org/{name}")));
    talks["interactive"] = true.into();
    escapes["output"] = json!({ "type": "file", "fileName": "../x" });
    usaco["input"] = json!({ "type": "file", "fileName": "cow.in" });
    usaco["output"] = json!({ "type": "file", "fileName": "cow.out" });
    let here = workspace()
        .file("all.json", format!("{talks}\n{escapes}\n{usaco}"))
        .file("notes.md", "# Notes");
    (here.judge("import notes.md missing.json all.json").exits(2))
        .says("there are no examples in or beside notes.md")
        .says("cannot read missing.json")
        .says("`Talk` is interactive")
        .says("must write its answer to the file cow.out")
        .says("`../x`, which is not a plain file name");
    assert_eq!(here.shell("ls -A problems").stdout, "cow\n");
    here.submit("cow.sh", "#!/bin/sh\nread a b < cow.in\necho $((a + b)) > cow.out")
        .run()
        .gives(&["AC"]);
}

#[test]
fn a_problem_that_needs_a_checker_still_says_so() {
    let with_checker =
        CPH_FILE.replace("\"srcPath\"", "\"customCheckerPath\": \"c.py\", \"srcPath\"");
    let here = workspace().file("a.prob", with_checker).submit("a-add", "#!/bin/sh\necho 41");
    here.judge("import a.prob").exits(0).says("several answers are right");
    here.run().fails_with("JE").says("needs a checker");
}
