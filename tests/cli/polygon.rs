//! Polygon packages. Their programs here are shell scripts that speak testlib's protocol.

use crate::support::{Outcome, SUM, Workspace, folder, needs, wrong_on};

const CHECKER: &str = "#!/bin/sh\n[ \"$(cat $2)\" = \"$(cat $3)\" ] && exit 0\n\
    echo \"wrong answer expected $(cat $3)\" >&2; exit 1";
const MANUAL: &str = r#"<test method="manual" sample="true"/><test method="manual"/>"#;

/// The parts of a problem.xml that differ from test to test.
#[derive(Clone, Copy, Default)]
pub struct Xml<'a> {
    judging: &'a str,
    tests: Option<&'a str>,
    groups: &'a str,
    resources: &'a str,
    assets: &'a str,
    solutions: &'a str,
}

impl Xml<'_> {
    /// With the inputs of the first two tests, and no answers.
    pub fn package(self) -> Workspace {
        let Self { judging, groups, resources, assets, solutions, .. } = self;
        let tests = self.tests.unwrap_or(MANUAL);
        let count = tests.matches("<test ").count();
        let xml = format!(
            r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="sum">
  <names><name language="english" value="A Sum"/></names>
  <judging {judging}>
    <testset name="tests">
      <time-limit>7000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>{count}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>{tests}</tests>
      <groups>{groups}</groups>
    </testset>
  </judging>
  <files>
    <resources>{resources}</resources>
    <executables><executable><source path="files/gen.sh" type="sh"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check" type="sh"/></checker>{assets}
    <solutions>
      <solution tag="main"><source path="solutions/main" type="sh"/></solution>{solutions}
    </solutions>
  </assets>
</problem>"#
        );
        (folder().file("sum/problem.xml", xml.replace('\n', "\r\n")))
            .file("sum/files/check", CHECKER)
            .file("sum/files/gen.sh", "#!/bin/sh\necho $1 0\necho 7 7 > 07; echo 8 8 > more.txt")
            .file("sum/solutions/main", SUM)
            .file("sum/tests/01", "1 2\r\n")
            .file("sum/tests/02", "2 5\r\n")
    }
}

fn grade(package: &Workspace, program: &str, flags: &str) -> Outcome {
    package.write("mine", program).run_with(&format!("mine -p sum {flags}"))
}

fn edit(package: &Workspace, from: &str, to: &str) {
    let xml = package.read("sum/problem.xml");
    assert!(xml.contains(from));
    package.write("sum/problem.xml", xml.replace(from, to));
}

#[test]
fn its_limits_and_checker_are_used() {
    let package =
        Xml::default().package().file("sum/tests/01.a", "3\r\n").file("sum/tests/02.a", "8\r\n");
    let outcome =
        grade(&package, SUM, "").fails_with("WA").says("checker: wrong answer expected 8");
    assert_eq!(outcome.each("limits"), [r#"{"memory_kib":131072,"time_ms":7000.0}"#]);
    assert_eq!(outcome.never_says("making the cases").each_case("name"), ["tests/01", "tests/02"]);
    grade(&package, SUM, "--case sample").gives(&["AC"]);
    package.judge("regen sum").exits(0).says("it is a package");
}

#[test]
fn what_it_leaves_out_is_made_in_the_cache_once() {
    let tests = format!(
        r#"{MANUAL}<test cmd="gen 30" method="generated"/>
        <test cmd="gen all" from-file="7" method="generated"/><test cmd="gen all" from-file="more.txt" method="generated"/>"#
    );
    let package = Xml { tests: Some(&tests), ..Xml::default() }.package().own_cache();
    grade(&package, SUM, "--time-limit 9s").gives(&["AC"]).says("making the cases");
    let outcome = grade(&package, &wrong_on("30|7|8"), "").never_says("making the cases");
    assert_eq!(
        outcome.each_case("message")[2..],
        [30, 14, 16].map(|sum| format!("checker: wrong answer expected {sum}"))
    );
    assert!(!package.has("sum/tests/03") && !package.has("sum/tests/01.a"));

    package.write("sum/solutions/main", wrong_on("30"));
    grade(&package, SUM, "").fails_with("WA").says("expected wrong");
}

#[test]
fn a_test_that_cannot_be_made_is_an_error_and_never_dropped() {
    let tests = format!(r#"{MANUAL}<test cmd="gen 30" method="generated"/>"#);
    for (file, why) in
        [("files/gen.sh", "cannot make tests/03"), ("solutions/main", "main solution")]
    {
        let package = Xml { tests: Some(&tests), ..Xml::default() }.package();
        package.write(format!("sum/{file}"), "#!/bin/sh\nexit 1");
        grade(&package, SUM, "").gives(&["JE"]).says(why);
    }
}

#[test]
fn named_files_are_read_and_written() {
    let judging = r#"input-file="sum.in" output-file="sum.out""#;
    let by_files = "#!/bin/sh\nread a b < sum.in\necho $((a + b)) > sum.out";
    let package = Xml { judging, ..Xml::default() }.package().file("sum/solutions/main", by_files);
    grade(&package, by_files, "").gives(&["AC"]);
    grade(&package, SUM, "").fails_with("WA").says("wrote no file sum.out");
}

#[test]
fn the_checker_judges_what_the_interactor_wrote_against_the_main_solutions() {
    let assets = r#"<interactor><source path="files/talk" type="sh"/></interactor>"#;
    let package = (Xml { assets, ..Xml::default() }.package())
        .file("sum/files/talk", "#!/bin/sh\ncat $1; read sum; echo said $sum > $2");
    grade(&package, SUM, "").gives(&["AC"]);
    grade(&package, &wrong_on("2"), "").fails_with("WA").says("expected said 7");
}

const GROUPED: Xml = Xml {
    judging: r#"treat-points-from-checker-as-percent="true""#,
    tests: Some(
        r#"<test group="0" method="manual" points="0.0" sample="true"/><test group="easy" method="manual" points="10.0"/>
        <test group="easy" cmd="gen 3" points="20.0"/><test group="hard" cmd="gen 4" points="70.0"/>
        <test group="hard" cmd="gen 5" points="0.0"/>"#,
    ),
    groups: r#"<group name="0" points-policy="each-test"/><group name="easy" points-policy="each-test"/>
        <group name="hard" points="70.0" points-policy="complete-group">
        <dependencies><dependency group="0"/></dependencies></group>"#,
    resources: "",
    assets: "",
    solutions: "",
};

#[test]
fn groups_have_points_for_each_test_or_as_a_whole_and_dependencies() {
    let package = GROUPED.package();
    grade(&package, SUM, "").gives(&["AC"]).scores(100.0, 100.0);
    grade(&package, &wrong_on("2|5"), "").has_subtasks("0 0 AC, easy 20 WA, hard 0 WA");
    grade(&package, &wrong_on("1"), "").has_subtasks("0 0 WA, easy 30 AC, hard 0 SKIP");
}

#[test]
fn a_checkers_points_are_a_percentage_if_the_package_says_so() {
    let five = "#!/bin/sh\nread a b < $1\n[ $a = 1 ] && exit 0\necho points 5 >&2; exit 7";
    grade(&GROUPED.package().file("sum/files/check", five), SUM, "")
        .fails_with("PA")
        .scores(5.0, 100.0);
    let in_points = Xml { judging: "", ..GROUPED }.package().file("sum/files/check", five);
    grade(&in_points, SUM, "").has_subtasks("0 0 AC, easy 10 PA, hard 5 PA");
    for points in ["11", "-1"] {
        in_points.write("sum/files/check", five.replace("points 5", &format!("points {points}")));
        grade(&in_points, SUM, "").gives(&["JE"]).says(&format!("gave {points} of 10 points"));
    }
    in_points.write("sum/files/check", "#!/bin/sh\necho 'partially correct (9) ' >&2; exit 9");
    grade(&in_points, SUM, "").gives(&["JE"]).says("`_pc`");
}

#[test]
fn check_holds_solutions_to_their_tags() {
    let solutions = r#"<solution tag="wrong-answer"><source path="solutions/wa" type="sh"/>
        <extra-tags><extra-tag group="easy" tag="accepted"/></extra-tags></solution>
        <solution tag="do-not-run"><source path="solutions/no" type="sh"/></solution>
        <solution tag="accepted"><source path="solutions/old.py" type="python.2"/></solution>"#;
    let package = Xml { solutions, ..GROUPED }.package().file("sum/solutions/no", SUM);
    let check = |wa: &str| package.write("sum/solutions/wa", wa).judge("check sum");
    (check(&wrong_on("5")).exits(0).says("wa, 30/100 points").never_says("warning"))
        .says("no: it is tagged `do-not-run`")
        .says("old.py: its language `python.2` is not set up");
    check(&wrong_on("3")).exits(1).says("wa should get only AC, and gets WA on tests/03");
    check(SUM).exits(1).says("wa should get WA or OLE, and gets AC");
}

#[test]
fn validators_are_told_the_group_and_have_tests_of_their_own() {
    let assets = r#"<validators><validator><source path="files/val" type="sh"/><testset>
        <input-path-pattern>files/tests/%02d</input-path-pattern>
        <tests><test verdict="invalid" group="easy" testset="tests"/></tests></testset></validator></validators>"#;
    let easy_is_at_most = |most: u8| {
        format!(
            "#!/bin/sh\nread a b\n[ \"$*\" != '--testset tests --group easy' -o $a -le {most} ]"
        )
    };
    let package = Xml { assets, ..GROUPED }.package().file("sum/files/tests/01", "4 0\r\n");
    let check = |most| package.write("sum/files/val", easy_is_at_most(most)).judge("check sum");
    check(3).exits(0).says("5 inputs").says("1 test of the validators");
    check(2).exits(1).says("generated case tests/03");
    check(4).exits(1).says("the input of files/tests/01 should be refused");
}

#[test]
fn programs_get_the_packages_headers_and_solutions_its_grader() {
    needs!("g++");
    let resources = r#"<file path="files/lib.h" type="h.g++"/>
        <file for-types="cpp.*" path="files/grader.cpp" type="cpp.g++17">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#;
    let grader =
        "#include <cstdio>\nint add(int, int);\nint main() { printf(\"%d\\n\", add(1, 2)); }";
    let package =
        (Xml { resources, ..Xml::default() }.package().file("sum/files/grader.cpp", grader))
            .file("sum/files/lib.h", "static_assert(__cplusplus / 100 == 2017); const int OK = 0;")
            .file("sum/files/check.cpp", "#include \"lib.h\"\nint main() { return OK; }");
    edit(&package, r#""files/check" type="sh""#, r#""files/check.cpp" type="cpp.g++17""#);
    package
        .write("mine.cpp", "int add(int a, int b) { return a + b; }")
        .run_with("mine.cpp -p sum")
        .gives(&["AC"]);
}

#[test]
fn what_cannot_be_read_is_named() {
    for (from, to, why) in [
        ("<judging ", r#"<judging run-count="2" "#, "run twice"),
        (r#"type="testlib""#, r#"type="ejudge""#, "of the type `ejudge`"),
        (
            r#""files/check" type="sh""#,
            r#""files/check.dpr" type="delphi.7""#,
            "`delphi.7` is not set up",
        ),
        ("files/check", "../judge.toml", "not a path inside the package"),
        ("tests/%02d<", "/etc/%d<", "not a path inside the package"),
        ("tests/%02d<", "tests/%03d<", "tests/001 is missing"),
        ("<test-count>2", "<test-count>3", "its test-count is 3, and it lists 2"),
        ("7000", "soon", "not as Polygon writes it"),
        ("</problem>", "", "not as Polygon writes it"),
        (r#"tag="main""#, r#"tag="accepted""#, "has no main solution"),
    ] {
        let package = Xml::default().package();
        edit(&package, from, to);
        grade(&package, SUM, "").exits(2).says("sum/problem.xml").says(why);
    }
    let package = Xml::default().package();
    edit(&package, "</judging>", r#"<testset name="pretests"/></judging>"#);
    grade(&package, SUM, "").gives(&["AC"]).says("its testset `pretests` is not run");
}

#[test]
fn a_problem_toml_adds_to_it_unless_it_says_how_to_judge() {
    let package = Xml::default().package().file("sum/tests/01.a", "3").file("sum/tests/02.a", "8");
    package.write("sum/problem.toml", "hidden = ['tests/02']");
    grade(&package, SUM, "").fails_with("WA").says("on a hidden case").never_says("expected 8");
    package.write("sum/problem.toml", "compare.tolerance = 0.5");
    grade(&package, SUM, "").gives(&["AC"]).says("are not used: problem.toml has [compare]");
}

#[test]
fn show_prints_its_statement() {
    (Xml::default().package())
        .file("sum/statements/.html/english/problem.html", r"<p>Add $$$a \le 9$$$ up.</p>")
        .judge("show sum --lang en")
        .says("Add a ≤ 9 up.");
}
