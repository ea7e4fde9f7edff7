//! A library is other people's code.

use std::os::unix::fs::symlink;

use super::with_library;
use crate::support::{SUM, Workspace, folder, needs};

/// In a library, a problem `sum` in our own layout with these settings.
fn native(settings: &str) -> Workspace {
    folder()
        .file("lib/sum/problem.toml", settings)
        .file("lib/sum/cases/1.in", "1 2\n")
        .file("lib/sum/cases/1.out", "3\n")
        .file("sum.sh", SUM)
}

#[test]
fn its_programs_stay_in_the_sandbox_when_the_users_own_do_not() {
    for (runner, flag) in [("auto", ""), ("auto", "--sandbox off"), ("portable", "")] {
        let workspace = with_library().env("JUDGE_RUNNER", runner).file("diary", "private");
        let here = workspace.path("").display().to_string();
        let prying = |rest: &str| {
            format!("#!/bin/sh\ntouch {here}/trace\ncat {here}/diary && exit 3\n{rest}\n")
        };
        let workspace = workspace
            .holding("correct_basic.sh", prying("read a b; echo $((a + b))"))
            .holding("generator_random.sh", prying("echo $1 7"))
            .holding("validator.sh", prying("true"))
            .holding("checker.sh", prying("cmp $2 $3"))
            .file("1000.sh", format!("#!/bin/sh\ntouch {here}/own\nread a b\necho $((a + b))\n"));
        workspace.run_with(&format!("1000.sh --library lib {flag}")).passes().never_says("dropped");
        workspace.judge(&format!("stress 1000.sh --library lib --runs 3 {flag}")).exits(0);
        workspace.judge(&format!("check 1000 --library lib {flag}")).exits(0);
        assert!(!workspace.has("trace"));
        assert_eq!(workspace.has("own"), (runner, flag) != ("auto", ""));
    }
}

#[test]
fn its_builds_cannot_read_the_users_files() {
    needs!("gcc");
    let workspace = with_library().file("diary.h", "private");
    let source = format!("#include \"{}\"", workspace.path("diary.h").display());
    let workspace = workspace.holding("correct_c.c", source).file("1000.sh", SUM);
    workspace
        .run_with("1000.sh --library lib --sandbox off")
        .fails_with("JE")
        .never_says("private");
}

#[cfg(target_os = "linux")]
#[test]
fn a_submission_cannot_read_the_library_or_its_made_cases() {
    let workspace = with_library().own_cache();
    let here = workspace.path("").display().to_string();
    for files in ["lib/testcase/boj/1000/sample_1.out", ".cache/cases/*/0.out"] {
        workspace.write("1000.sh", format!("#!/bin/sh\nset -- {here}/{files}\ncat $1\n"));
        workspace.run_with("1000.sh --library lib --case sample_1").fails_with("RE");
        workspace.run_with("1000.sh --library lib --case sample_1 --sandbox off").passes();
    }
}

#[test]
fn its_links_lead_nowhere_outside_it() {
    let problem = "lib/testcase/boj/1000";
    for (link, target) in [
        (format!("{problem}/additional_1.in"), "outside/diary"),
        (format!("{problem}/additional_1.in"), "lib/.git/config"),
        (format!("{problem}/correct_more.sh"), "outside/diary"),
        (format!("{problem}/problem.toml"), "outside/diary"),
        (format!("{problem}/metadata.yaml"), "outside/diary"),
        (format!("{problem}/more"), "outside"),
        ("lib/third_party/testlib/testlib.h".to_owned(), "outside/diary"),
        (problem.to_owned(), "outside"),
    ] {
        let workspace = (with_library().file("lib/.git/config", "private"))
            .file("outside/diary", "title: private")
            .file("outside/metadata.yaml", "title: private");
        workspace.shell(&format!("rm -rf {link}; mkdir -p $(dirname {link})")).exits(0);
        symlink(workspace.path(target), workspace.path(&link)).unwrap();
        workspace
            .grade(SUM)
            .fails_with("JE")
            .says("leads out of its library")
            .never_says("private");
        workspace.judge("list --library lib").never_says("private");
        workspace.judge("list priv --library lib").says("no problem has");
        workspace.judge("new copy --from 1000 --library lib").exits(2);
    }
}

#[test]
fn it_can_name_no_program_outside_itself() {
    let accepting = "#!/bin/sh\nexit 0\n";
    for checker in ["../../mine.sh", "/bin/true"] {
        let workspace =
            native(&format!("compare.checker = '{checker}'")).file("mine.sh", accepting);
        workspace
            .run_with("sum.sh --library lib")
            .fails_with("JE")
            .says("leads out of its library");
    }
    let shared =
        native("compare.checker = '../shared/any.sh'").file("lib/shared/any.sh", accepting);
    shared.run_with("sum.sh --library lib").passes();

    let workspace = with_library().file("bin/tool", "#!/bin/sh\necho 1 2\n");
    let path = format!("{}:{}", workspace.path("bin").display(), std::env::var("PATH").unwrap());
    let workspace = workspace.env("PATH", &path).holding("generator_b.sh", "#!/usr/bin/env tool\n");
    workspace.grade(SUM).fails_with("JE").says("a library may not name the command bin/tool");
}

#[test]
fn its_own_judge_toml_has_no_say() {
    let workspace =
        native("").file("lib/judge.toml", "[languages.sh]\nextensions = ['sh']\nrun = 'false'");
    workspace.run_with("sum.sh --library lib").passes();
}

#[test]
fn nothing_is_written_into_it() {
    let workspace = (native("[[generate]]\ngroup = 'more'\nseeds = [1]"))
        .file("lib/sum/reference.sh", SUM)
        .file("lib/sum/generator.sh", super::GENERATOR)
        .file("wrong.sh", "#!/bin/sh\necho 3\n");
    let listing = || workspace.shell("find lib -printf '%p %s %T@\\n' | sort").stdout;
    let before = listing();
    workspace.judge("regen sum --library lib").exits(0).says("left alone");
    workspace.judge("check sum --library lib").exits(1);
    workspace.judge("stress wrong.sh -p sum --library lib").exits(1);
    workspace
        .judge("stress wrong.sh -p sum --library lib --save")
        .exits(2)
        .says("new NAME --from sum");
    assert_eq!(listing(), before);
}
