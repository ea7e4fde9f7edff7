//! Packages that are refused by name, and where the Kattis format has rules of its own.

use crate::support::{ALWAYS_3, SUM, Workspace, folder, needs, sum};

const NEW: &str = "problem_format_version: 2025-09\n";

fn polygon() -> Workspace {
    (folder().file("mine", ALWAYS_3).file("pkg/problem.xml", "<problem/>"))
        .file("pkg/tests/01", "2 2")
        .file("pkg/files/tests/checker-tests/01", "1 2")
        .file("pkg/files/tests/checker-tests/01.a", "3")
}

/// With the one case secret/1, and a solution in `mine`.
fn kattis(metadata: &str, solution: &str) -> Workspace {
    (folder().file("pkg/problem.yaml", metadata).file("pkg/.timelimit", "10"))
        .file("pkg/data/secret/1.in", "1 2\n")
        .file("pkg/data/secret/1.ans", "3\n")
        .file("mine", solution)
}

#[test]
fn a_polygon_package_is_never_graded_on_its_checkers_tests() {
    let here = polygon();
    let refusal = here.run_with("mine -p pkg").exits(2).says("Polygon").says("problem.toml");
    refusal.says("pkg/problem.xml");
    here.write("pkg/problem.toml", "").run_with("mine -p pkg").exits(2).says("pkg/tests/01");

    here.write("pkg/tests/01.a", "4");
    assert_eq!(here.run_with("mine -p pkg").fails_with("WA").each_case("name"), ["tests/01"]);
    polygon().file("pkg/tests/01.a", "4").run_with("mine -p pkg/tests").fails_with("WA");
}

#[test]
fn other_formats_are_refused_by_name_until_a_problem_toml_says_how_to_judge() {
    for (format, markers) in [
        ("CMS", &["task.yaml"][..]),
        ("TPS", &["problem.json"]),
        ("DMOJ", &["init.yml"]),
        ("Hydro", &["config.yaml"]),
        ("Hydro", &["problem.yaml", "testdata/config.yaml"]),
        ("Library Checker", &["info.toml"]),
    ] {
        let workspace = sum().submit("sum", SUM);
        for marker in markers {
            // Other tools write a problem.json too, so that name alone says nothing.
            let text = if *marker == "problem.json" { r#"{"time_limit": 1}"# } else { "" };
            workspace.write(format!("problems/sum/{marker}"), text);
        }
        for command in ["run -q", "check", "regen --check"] {
            workspace.judge(command).exits(2).says(format).says("problem.toml");
        }
        workspace.settings("").run().gives(&["AC"]);
    }
}

#[test]
fn a_package_that_is_in_another_archive_or_lies_a_folder_deeper_is_refused() {
    let here = kattis("", SUM).file("pkg.tgz", "");
    here.run_with("mine -p pkg.tgz").exits(2).says("is an archive").never_says("no problem or");
    here.shell("mkdir outer && mv pkg outer").exits(0);
    here.run_with("mine -p outer").exits(2).says("--problem outer/pkg");
    here.run_with("mine -p outer/pkg").gives(&["AC"]);
    sum().file("problems/hello.7z", "").judge("check").exits(2).says("hello.7z is an archive");
}

#[test]
fn files_of_names_that_the_format_forbids_are_ignored_with_a_note() {
    for name in ["-old", "1 copy", "old tests/1"] {
        (kattis("", ALWAYS_3).file(format!("pkg/data/secret/{name}.in"), "2 2"))
            .file(format!("pkg/data/secret/{name}.ans"), "4")
            .run_with("mine -p pkg -q")
            .gives(&["AC"])
            .says(&format!("data/secret/{name}.in"));
    }
    let here = kattis("", SUM).file("pkg/submissions/accepted/old copy.sh", "#!/bin/sh\nexit 1");
    here.judge("check pkg").exits(0).says("old copy.sh");
}

#[test]
fn a_case_that_a_package_has_in_the_wrong_place_or_form_fails_the_run() {
    for name in ["extra/2.in", "2.in", "secret/2.IN", "secret/2.out", "secret/input2.txt"] {
        kattis("", SUM)
            .file(format!("pkg/data/{name}"), "")
            .run_with("mine -p pkg")
            .exits(2)
            .says(name);
    }
    kattis("", SUM).file("pkg/data/s1", "3").run_with("mine -p pkg").gives(&["AC"]).says("data/s1");
    let here = kattis(NEW, SUM);
    for name in ["1.out", "1.desc", "1.png", "1.in.statement", "2.interaction", "test_group.yaml"] {
        here.write(format!("pkg/data/secret/{name}"), "");
    }
    here.run_with("mine -p pkg").gives(&["AC"]).never_says("no case uses");
}

#[test]
fn standard_error_counts_toward_the_output_limit_in_the_new_version_only() {
    let noisy = "#!/bin/sh\necho 3\nhead -c 2000000 /dev/zero >&2";
    kattis(&format!("{NEW}limits: {{output: 1}}"), noisy).run_with("mine -p pkg").fails_with("OLE");
    kattis("limits: {output: 1}", noisy).run_with("mine -p pkg").gives(&["AC"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_limits_of_compiling_and_of_the_validators_output_apply() {
    let language = "[languages.toy]\nextensions = ['toy']\nrun = 'echo 3'\nbuild = 'sh {source}'";
    let grade = |limits: &str, build: &str| {
        let here = kattis(&format!("limits: {{{limits}}}"), "").file("judge.toml", language);
        here.file("mine.toy", build).run_with("mine.toy -p pkg")
    };
    grade("compilation_time: 1", "while :; do :; done")
        .fails_with("CE")
        .says("limit of 1 s, which the problem");
    let hungry = "head -c 90000000 /dev/zero | tail -c 80000000 | wc -c";
    grade("compilation_memory: 16", hungry).fails_with("CE").says("limit of 16 MiB");
    grade("code: 1", hungry).gives(&["AC"]).says("`limits.code` is not enforced");

    let chatty = "#!/bin/sh\nhead -c 2000000 /dev/zero >&2; exit 42";
    for (mebibytes, verdict) in [(1, "JE"), (4, "AC")] {
        (kattis(&format!("{NEW}limits: {{validation_output: {mebibytes}}}"), SUM))
            .file("pkg/output_validator/run", chatty)
            .run_with("mine -p pkg")
            .gives(&[verdict]);
    }
}

#[test]
fn without_scores_a_validator_that_accepts_with_less_than_all_has_not_accepted() {
    for (file, score, verdict) in
        [("score", 0.0, "WA"), ("score_multiplier", 0.5, "WA"), ("score", 7.0, "AC")]
    {
        (kattis(NEW, SUM))
            .file(
                "pkg/output_validator/run",
                format!("#!/bin/sh\necho {score} > \"$3/{file}.txt\"; exit 42"),
            )
            .run_with("mine -p pkg")
            .gives(&[verdict]);
    }
}

#[test]
fn a_packages_validators_get_the_bytes_that_will_be_shipped() {
    let strict = "#!/bin/sh\n[ \"$(cat)\" = '1 2' ] && exit 42; exit 43";
    let here = kattis("", SUM).file("pkg/input_validators/strict", strict);
    here.judge("check pkg").exits(0).says("valid");
    here.write("pkg/data/secret/1.in", "1 2\r\n").judge("check pkg").exits(1).says("has CRLF");
}

#[test]
fn check_says_what_it_did_not_check() {
    let outcome = kattis("", SUM).judge("check pkg -q").exits(0).never_says("sound");
    outcome.says("no validator ran").says("no known solution ran").says("1 not checked in full");
    let workspace =
        (sum().file("problems/sum/reference", SUM)).file("problems/sum/validator", "#!/bin/sh\n");
    workspace.judge("check").exits(0).says("no known solution ran").never_says("sound");
    workspace
        .write("problems/sum/solutions/accepted/a", SUM)
        .judge("check")
        .says("1 of 1 problem sound");
    workspace
        .write("problems/sum/solutions/b", SUM)
        .judge("check")
        .says("solutions/b: move it to a verdict's folder")
        .never_says("sound");
}

#[test]
fn a_solution_finds_its_own_data_file_in_its_working_folder() {
    needs!("python3");
    let opening = |name| format!("print(open('{name}').read())");
    let here = (kattis("", SUM).file("pkg/submissions/accepted/table/tables/answer.bin", "3"))
        .file("pkg/submissions/accepted/table/main.py", opening("tables/answer.bin"));
    here.judge("check pkg").exits(0).says("accepted/table");

    here.write("own/main.py", opening("table.txt")).write("own/table.txt", "3");
    here.run_with("own -p pkg").gives(&["AC"]);
    // Not an example, nor what lies beside a file that was just saved somewhere.
    here.write("own/main.py", opening("1.ans"))
        .write("own/1.ans", "3")
        .run_with("own -p pkg")
        .fails_with("RE");
    here.write("a.py", opening("grades.csv"))
        .write("grades.csv", "3")
        .run_with("a.py -p pkg")
        .fails_with("RE");
}

#[test]
fn a_derived_time_limit_is_derived_again_when_the_flags_change() {
    needs!("gcc");
    let slow_unless_optimised = "#include <stdio.h>\n#include <time.h>\nint main() {\n#ifndef __OPTIMIZE__\n\
        while (clock() < CLOCKS_PER_SEC / 2) {}\n#endif\nputs(\"3\"); }";
    let here =
        kattis("", SUM).own_cache().file("pkg/submissions/accepted/a.c", slow_unless_optimised);
    std::fs::remove_file(here.path("pkg/.timelimit")).unwrap();
    here.run_with("mine -p pkg").passes().says("the time limit is 1 s");
    here.write("judge.toml", "languages.c.flags = '-O0'");
    here.run_with("mine -p pkg").passes().says("the time limit is 3 s");
}

#[test]
fn another_tools_file_of_a_markers_name_refuses_nothing() {
    (sum().file("problems/sum/config.yml", "author: me"))
        .file("problems/sum/problem.json", r#"{"name": "Sum", "tests": []}"#)
        .submit("sum", SUM)
        .run()
        .gives(&["AC"]);
}
