//! Which problem a path names, among sites, libraries and the workspace.

use super::{WRONG_ON_LARGE, with_library};
use crate::support::{ALWAYS_3, SUM, Workspace, bundled, folder, needs, sum};

/// The problem that each file is graded on, or `-`.
fn problems_of(workspace: &Workspace, paths: &[&str], flags: &str) -> Vec<String> {
    for path in paths {
        workspace.write(format!("mine/{path}"), SUM);
    }
    let outcome = workspace.run_with(&format!("mine --skip-unmatched {flags}"));
    let graded: Vec<_> = outcome.each("path").into_iter().zip(outcome.each("problem")).collect();
    let problem_of = |path: &&str| {
        let found = graded.iter().find(|(graded, _)| *graded == format!("mine/{path}"));
        found.map_or("-".to_owned(), |(_, problem)| problem.clone())
    };
    paths.iter().map(problem_of).collect()
}

#[test]
fn the_site_in_a_path_says_whose_number_it_holds() {
    let workspace = with_library()
        .sum_in_library("boj/2023")
        .sum_in_library("boj/1247")
        .sum_in_library("swea/1247");
    let paths = [
        "백준/Gold/1247. x/x.sh",
        "SWEA/D5/1247. x/x.sh",
        "Baekjoon-and-SWEA/programmers/1000.sh",
        "2023/week1/1000.sh",
        "2023/week1/1001.sh",
        "2023/week1/dfs.sh",
        "week2/2023.sh",
    ];
    assert_eq!(
        problems_of(&workspace, &paths, "--library lib --case sample_1"),
        ["boj/1247", "swea/1247", "-", "boj/1000", "-", "-", "boj/2023"]
    );
    workspace
        .write("1247.sh", SUM)
        .run_with("1247.sh --library lib")
        .exits(2)
        .says("both boj/1247 and swea/1247");
    workspace
        .run_with("1247.sh --library lib -p 1247")
        .exits(2)
        .says("fits boj/1247 and swea/1247");
    for (wanted, name) in
        [("swea/1247", "swea/1247"), ("1000", "boj/1000"), ("백준/1000", "boj/1000")]
    {
        let outcome = workspace.run_with(&format!("1247.sh --library lib -p {wanted}")).passes();
        assert_eq!(outcome.each("problem"), [name]);
    }
}

#[test]
fn the_folders_above_the_current_one_count() {
    let workspace = with_library().file("SWEA/1000.sh", SUM).file("boj/1000/main.sh", SUM);
    workspace.judge("-C SWEA run 1000.sh --library ../lib").exits(2).says("names no problem");
    workspace.judge("-C boj/1000 run main.sh --library ../../lib").exits(0);
    workspace.run_with("SWEA/1000.sh -p boj/1000 --library lib").passes();
}

#[test]
fn an_id_may_hold_slashes_and_a_folder_may_be_a_link() {
    let workspace = with_library().sum_in_library("koi/2023/1/elem/2");
    workspace.shell("cd lib/testcase/koi/2023/1 && mkdir high && ln -s ../elem/2 high/1").exits(0);
    let paths = ["KOI/2023/1/elem/2.sh", "koi/2023/1/high/1/main.sh", "koi/2023/1/high/2.sh"];
    assert_eq!(
        problems_of(&workspace, &paths, "--library lib"),
        ["koi/2023/1/elem/2", "koi/2023/1/high/1", "-"]
    );
}

#[test]
fn the_workspaces_own_problem_wins_and_then_the_first_library() {
    let workspace = (sum().settings("site = 'boj'\naliases = [1000]"))
        .sum_in_library("boj/1000")
        .sum_in_library("boj/1001")
        .file("other/testcase/boj/1001/correct.sh", ALWAYS_3)
        .file("other/testcase/boj/1001/1.in", "5 5")
        .file("judge.toml", "[[library]]\npath = 'lib'")
        .submit("1000.sh", ALWAYS_3)
        .submit("1001.sh", ALWAYS_3);
    let outcome = workspace.run().gives(&["AC", "WA"]);
    assert_eq!(outcome.each("problem"), ["sum", "boj/1001"]);
    assert_eq!(outcome.each("evidence"), ["cases", "generated"]);
    workspace.run_with("--library other").gives(&["AC", "AC"]);
    assert_eq!(workspace.run_with("-p boj/1000").passes().each("problem"), ["sum"]);
    assert_eq!(workspace.run_with("-p boj/1001").each("path"), ["submissions/1001.sh"]);
}

#[test]
fn an_excluded_problem_is_not_there() {
    let workspace = (with_library().sum_in_library("boj/1001"))
        .file("judge.toml", "[[library]]\npath = 'lib'\nexclude = ['boj/1000']")
        .submit("1000.sh", WRONG_ON_LARGE)
        .submit("1001.sh", SUM);
    workspace.run().exits(2).says("submissions/1000.sh");
    workspace.run_with("--skip-unmatched --library lib").gives(&["AC"]);
    workspace.run_with("-p 1000").exits(2).says("is excluded");
    workspace.judge("list").exits(0).says("boj/1001").never_says("boj/1000");
}

#[test]
fn the_bundled_problems_answer_to_no_other_sites_numbers() {
    let paths = [
        "백준/15683.sh",
        "SWEA/15683.sh",
        "SWEA/감시.sh",
        "SWEA/surveillance.sh",
        "백준/250134.sh",
        "baekjoon/프로그래머스/250134.sh",
    ];
    let workspace = bundled();
    assert_eq!(
        problems_of(&workspace, &paths, "--case sample/1"),
        ["surveillance", "-", "-", "surveillance", "-", "moving-carts"]
    );
}

#[test]
fn a_year_is_not_the_workspaces_problem_either() {
    let workspace = sum().settings("aliases = [2023]");
    assert_eq!(problems_of(&workspace, &["2023/week1/1001.sh", "2023/ann.sh"], ""), ["-", "sum"]);
}

#[test]
fn a_site_sets_its_macro() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() {\n#ifdef BOJ\nputs(\"3\");\n#endif\n}";
    sum().submit("sum.c", source).run().fails_with("WA");
    sum().settings("site = 'Baekjoon'").submit("sum.c", source).run().passes();
}

#[test]
fn a_library_may_hold_problems_in_any_layout() {
    for top in ["lib", "lib/problems"] {
        let workspace = folder()
            .file(format!("{top}/adding/problem.toml"), "site = 'boj'\naliases = [1000]")
            .file(format!("{top}/boj/1001/1.in"), "1 2")
            .file(format!("{top}/boj/1001/1.out"), "3")
            .file(format!("{top}/adding/cases/1.in"), "1 2")
            .file(format!("{top}/adding/cases/1.out"), "3")
            .file(format!("{top}/package/problem.yaml"), "limits: { time_limit: 2 }")
            .file(format!("{top}/package/data/secret/1.in"), "1 2\n")
            .file(format!("{top}/package/data/secret/1.ans"), "3\n");
        let paths =
            ["adding.sh", "1000.sh", "swea/1000.sh", "1001.sh", "package.sh", "2023/1002.sh"];
        assert_eq!(
            problems_of(&workspace, &paths, "--library lib"),
            ["adding", "adding", "-", "boj/1001", "package", "-"]
        );
        let outcome = workspace.run_with("mine/1000.sh -p boj/1000 --library lib").passes();
        assert_eq!(outcome.each("evidence"), ["cases"]);
    }
}

#[test]
fn a_library_in_the_graded_folder_is_no_submission() {
    let outcome = with_library().file("1000.sh", SUM).run_with(". --library lib").passes();
    assert_eq!(outcome.each("path"), ["1000.sh"]);
}

#[test]
fn a_library_that_is_wrongly_given_is_named() {
    let workspace = folder().file("1000.sh", SUM).file("empty/README.md", "");
    workspace.run_with("1000.sh --library lob").exits(2).says("the library lob does not exist");
    workspace.run_with("1000.sh --library ''").exits(2).says("--library: it is empty");
    workspace.run_with("1000.sh --library empty").exits(2).says("holds no problems");
    for (table, cause) in [
        ("", "either `git` or `path`"),
        ("path = ''", "either `git` or `path`"),
        ("git = 'a'\npath = 'b'", "either `git` or `path`"),
        ("path = 'empty'\nrev = 'main'", "has no `rev`"),
        ("git = '--upload-pack=x'", "neither a git URL"),
        ("paht = 'empty'", "did you mean `path`"),
    ] {
        workspace.write("judge.toml", format!("[[library]]\n{table}"));
        workspace.run_with("1000.sh").exits(2).says("judge.toml").says(cause);
    }
}

#[test]
fn the_folder_of_one_site_is_still_that_sites() {
    let workspace = with_library();
    let paths = ["SWEA/1000.sh", "백준/1000.sh"];
    assert_eq!(problems_of(&workspace, &paths, "--library lib/testcase/boj"), ["-", "1000"]);
    workspace.write("lib/third_party/testlib/testlib.h", "");
    assert_eq!(problems_of(&workspace, &paths, "--library lib/testcase/boj"), ["-", "boj/1000"]);
}
