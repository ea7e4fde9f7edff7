//! `--reuse`, and the cache behind it.

use rustix::process::Signal;

use crate::support::{SUM, Workspace, eventually, needs, signal, sum};

fn reused(workspace: &Workspace, flags: &str) -> Vec<bool> {
    workspace
        .run_with(&format!("--reuse {flags}"))
        .each("reused")
        .iter()
        .map(|it| it == "true")
        .collect()
}

#[test]
fn unchanged_submissions_are_reused_with_all_that_they_showed() {
    let workspace = sum().own_cache().submit("a/sum", SUM).submit("b/sum", "#!/bin/sh\necho 4");
    let first = workspace.run().gives(&["AC", "WA"]).each("cases");
    assert_eq!(
        workspace
            .run_with("--reuse")
            .gives(&["AC", "WA"])
            .says("2 reused")
            .says("+ 4")
            .each("cases"),
        first
    );
    workspace.run().never_says("reused");
    assert_eq!(reused(workspace.write("submissions/b/sum", SUM), ""), [true, false]);
}

#[test]
fn every_change_that_could_matter_grades_again() {
    let workspace = sum().case("2", "2 2\n", "4\n").own_cache().submit("sum", SUM);
    assert_eq!([reused(&workspace, ""), reused(&workspace, "-j 1 -v")], [[false], [true]]);
    for flags in [
        "--case 1",
        "--time-limit 3s",
        "--memory-limit 99MiB",
        "--fail-fast",
        "--sandbox off",
        "--tolerance 0.1",
    ] {
        assert_eq!(
            [reused(&workspace, flags), reused(&workspace, flags)],
            [[false], [true]],
            "{flags}"
        );
    }
    for (file, content) in [
        ("problems/sum/cases/1.in", "2 1\n"),
        ("problems/sum/cases/1.out", "4\n"),
        ("judge.toml", "limits.output = '1MiB'"),
        ("problems/sum/problem.toml", "hidden = ['1']"),
        ("problems/sum/problem.toml", "compare.checker = 'checker'"),
        ("problems/sum/checker", "#!/bin/sh\nexit 1"),
    ] {
        workspace.write("problems/sum/checker", "#!/bin/sh\nexit 0").write(file, content);
        assert_eq!([reused(&workspace, ""), reused(&workspace, "")], [[false], [true]], "{file}");
    }
}

#[test]
fn a_new_toolchain_grades_again() {
    let tool = |version| format!("#!/bin/sh\n[ $1 = --version ] && exec echo {version}\necho 3");
    let language = "[languages.toy]\nextensions = ['toy']\nrun = 'tools/toy {source}'";
    let workspace = sum()
        .own_cache()
        .submit("sum.toy", "")
        .file("judge.toml", language)
        .file("tools/toy", tool(1));
    assert_eq!([reused(&workspace, ""), reused(&workspace, "")], [[false], [true]]);
    assert_eq!(reused(workspace.write("tools/toy", tool(2)), ""), [false]);
}

#[test]
fn a_judge_error_is_never_reused() {
    let workspace = sum().own_cache().submit("sum", SUM).file("problems/sum/cases/2.in", "");
    assert_eq!([reused(&workspace, ""), reused(&workspace, "")], [[false], [false]]);
}

#[test]
fn a_killed_run_carries_on_where_it_stopped() {
    let workspace = sum().own_cache().submit("a/sum", SUM);
    let mark = workspace.path("reached");
    workspace.write(
        "submissions/b/sum",
        format!("#!/bin/sh\nmkdir {} && sleep 60\necho 3", mark.display()),
    );
    let flags = "-j 1 --sandbox off --time-limit 60s";
    let mut judge = workspace.command(&format!("run {flags}")).spawn().unwrap();
    eventually("the second submission runs", || mark.exists());
    signal(&judge, Signal::KILL);
    judge.wait().unwrap();
    assert_eq!(reused(&workspace, flags), [true, false]);
}

#[test]
fn damaged_entries_are_rebuilt_by_processes_that_share_the_cache() {
    let workspace = sum().own_cache().submit("sum.rs", "fn main() { println!(\"3\") }");
    let together = || {
        let judges = [(); 3].map(|()| workspace.command("run --reuse --json").spawn().unwrap());
        judges.into_iter().for_each(|it| {
            drop(crate::support::Outcome::from(it.wait_with_output().unwrap()).gives(&["AC"]))
        });
    };
    together();
    workspace.shell("sed -i s/AC/WA/g .cache/results/* && truncate -s 100 .cache/builds/*/program .cache/toolchains/*").exits(0);
    together();
}

#[test]
fn a_newly_installed_package_grades_again() {
    needs!("python3");
    let workspace = sum().own_cache().submit("sum.py", "import adder");
    let base = workspace.path("python");
    let workspace = workspace.env("PYTHONUSERBASE", base.to_str().unwrap());
    let packages = workspace.shell("python3 -m site --user-site").stdout;
    workspace.run_with("--reuse").gives(&["RE"]);
    assert_eq!(reused(&workspace, ""), [true]);
    workspace.write(format!("{}/adder.py", packages.trim()), "print(3)");
    assert_eq!(reused(&workspace, ""), [false]);
}

#[test]
fn entries_unused_for_a_month_are_removed_and_nothing_else_is() {
    let script = |name| format!("#!/bin/sh\r\necho 3 # {name}\r\n");
    let workspace = sum().own_cache().submit("a/sum", script("a")).submit("b/sum", script("b"));
    let count = |shelf| workspace.shell(&format!("ls .cache/{shelf}")).stdout.lines().count();
    workspace.run().gives(&["AC", "AC"]);
    workspace.write(".cache/results/grades.csv", "").write(".cache/drafts/novel/1.txt", "");
    workspace.write(".cache/drafts/judge-draft-killed/main.c", "");
    workspace.shell("find .cache -exec touch -d '31 days ago' {} +").exits(0);

    workspace.run_with("submissions/a").passes();
    workspace.write("submissions/c/sum", script("c")).run_with("--reuse submissions/c").passes();
    assert_eq!([count("builds"), count("results"), count("drafts")], [2, 2, 1]);
    assert!(workspace.has(".cache/results/grades.csv") && workspace.has(".cache/drafts/novel"));
}
