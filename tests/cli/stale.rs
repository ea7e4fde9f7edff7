//! No old result stands in for a new one.

use std::process::Command;

use proptest::prelude::*;

use crate::support::{ALWAYS_3, Outcome, SUM, Workspace, eventually, needs, seeded, sum};

/// Makes `change` while the first submission runs, and `undo` while the last does. In between,
/// submissions/b is graded. The marks lie where no key looks.
fn disturbed_run(workspace: &Workspace, change: &str, undo: &str) {
    for name in ["a", "c"] {
        let mark = workspace.path(format!(".marks/{name}"));
        let waits = format!("touch {0}; until [ -e {0}.go ]; do sleep 0.02; done", mark.display());
        workspace.write(format!("submissions/{name}/sum"), format!("#!/bin/sh\n{waits}\necho 3"));
    }
    std::fs::create_dir(workspace.path(".marks")).unwrap();
    let judge = workspace.command(&format!("run {FLAGS}")).spawn().unwrap();
    for (name, script) in [("a", change), ("c", undo)] {
        eventually("the submission runs", || workspace.has(format!(".marks/{name}")));
        workspace.shell(&format!("{script} && touch .marks/{name}.go")).exits(0);
    }
    judge.wait_with_output().unwrap();
}

const FLAGS: &str = "-j 1 --sandbox off --time-limit 60s";

fn reused_verdict_of_b(workspace: &Workspace) -> String {
    workspace.run_with(&format!("{FLAGS} --reuse")).each("verdict").remove(1)
}

#[test]
fn a_case_that_changes_during_a_run_and_back_leaves_no_false_pass() {
    let in_place = |text| {
        format!(
            "echo {text} > problems/sum/cases/1.out && touch -d 2020-01-01 problems/sum/cases/1.out"
        )
    };
    let swap =
        "cd problems/sum && mv cases .away && mv .other cases && mv .away .other && cd ../..";
    for (change, undo) in [(in_place(4), in_place(3)), (swap.to_owned(), swap.to_owned())] {
        let workspace = sum().own_cache().submit("b/sum", "#!/bin/sh\necho 4");
        workspace
            .write("problems/sum/.other/1.in", "1 2\n")
            .write("problems/sum/.other/1.out", "4\n");
        workspace.shell(&undo.replace(swap, "true")).exits(0);
        disturbed_run(&workspace, &change, &undo);
        assert_eq!(reused_verdict_of_b(&workspace), "WA");
    }
}

#[test]
fn a_checker_or_a_library_that_changes_during_a_run_and_back_leaves_no_false_pass() {
    let workspace = (sum().own_cache().settings("compare.checker = 'jury/check'"))
        .file("problems/sum/jury/check", "#!/bin/sh\ncmp $2 $3")
        .submit("b/sum", "#!/bin/sh\necho 4");
    let edit = |from, to| format!("sed -i s/{from}/{to}/ problems/sum/jury/check");
    disturbed_run(&workspace, &edit("cmp", "true"), &edit("true", "cmp"));
    assert_eq!(reused_verdict_of_b(&workspace), "WA");

    let workspace = sum().own_cache().file("course/answer", "4");
    let language =
        "[languages.toy]\nextensions = ['toy']\nreadable = ['course']\nrun = 'cat {dir}/built'";
    let build = format!("build = 'cp {} built'", workspace.path("course/answer").display());
    workspace.write("judge.toml", format!("{language}\n{build}"));
    // An earlier submission has the library digested before it changes.
    workspace.write("submissions/0/sum.toy", "0").write("submissions/b/sum.toy", "b");
    disturbed_run(&workspace, "printf 3 > course/answer", "printf 4 > course/answer");
    assert_eq!(workspace.run_with(&format!("{FLAGS} --reuse")).each("verdict")[2], "WA");
}

#[test]
fn a_script_that_changes_between_its_cases_and_back_leaves_no_false_pass() {
    let workspace = sum().case("2", "2 2\n", "4\n").own_cache();
    let (script, kept) = (workspace.path("submissions/me/sum"), workspace.path(".kept"));
    let (script, kept, once) = (script.display(), kept.display(), workspace.path(".once"));
    // On its first case it puts a right program in its place, which on the second puts it back.
    let right = format!("#!/bin/sh\ncp {kept} {script}.new; mv {script}.new {script}; echo 4");
    let swap = format!("mkdir {} && mv {kept}.right {script}", once.display());
    let wrong = format!("#!/bin/sh\n{swap}\necho 3");
    workspace
        .write(".kept.right", right)
        .write(".kept", &wrong)
        .write("submissions/me/sum", &wrong);
    workspace.run_with(&format!("{FLAGS} --reuse")).gives(&["AC"]);
    workspace.run_with(&format!("{FLAGS} --reuse")).fails_with("WA");
}

#[test]
fn with_no_sandbox_the_environment_and_a_scripts_neighbours_are_in_the_key() {
    let workspace = (sum().own_cache().submit("me/three.txt", "3"))
        .submit("me/sum", "#!/bin/sh\necho $(cat \"$(dirname \"$0\")/three.txt\")$MORE");
    let flags = "--reuse --sandbox off";
    workspace.run_with(flags).passes();
    workspace.run_with(flags).passes().says("1 reused");
    workspace.shell(&format!("export MORE=0; judge run {flags}")).exits(1);
    workspace.write("submissions/me/three.txt", "4").run_with(flags).fails_with("WA");
}

#[test]
fn a_change_that_keeps_the_size_and_the_date_is_noticed() {
    needs!("python3");
    let workspace = sum().own_cache().file("judge.toml", "languages.python.readable = ['course']");
    let table = workspace.path("course/large.txt");
    workspace.write("submissions/sum.py", format!("print(open({table:?}).read(1))"));
    for (answer, verdict) in [("3", "AC"), ("4", "WA")] {
        workspace.write(&table, answer.repeat(2 << 20));
        workspace.shell("touch -d 2020-01-01 course/large.txt").exits(0);
        workspace.run_with("--reuse").gives(&[verdict]);
    }
}

#[test]
fn an_edit_inside_an_installed_package_grades_again() {
    needs!("python3");
    let workspace = sum().own_cache().submit("sum.py", "import adder.core");
    let base = workspace.path("python");
    let workspace = workspace.env("PYTHONUSERBASE", base.to_str().unwrap());
    let packages = workspace.shell("python3 -m site --user-site").stdout;
    for (module, verdict) in [("print(3)", "AC"), ("print(44)", "WA")] {
        workspace.write(format!("{}/adder/core.py", packages.trim()), module);
        workspace.run_with("--reuse").gives(&[verdict]);
    }
}

#[test]
fn no_report_of_an_earlier_run_survives_a_failed_one() {
    let workspace = sum().submit("sum", SUM);
    for failing in [
        "judge run --report r.json --time-limit 2",
        "judge run --no-such-flag --report=r.json",
        "judge -C nowhere run --report r.json",
        "cd submissions; judge -C .. run -j 0 --report r.json",
        "ulimit -f 0; judge run --report r.json",
        "judge run --report r.json --report nowhere/r.xml",
        "judge run --report r.json --json >/dev/full",
        "judge run --watch -p nothing --report r.json",
        "judge report lost.json --report r.json --report r.txt",
        "judge report --report r.json",
    ] {
        workspace.judge("run --report r.json").passes();
        workspace.shell(failing).exits(2);
        let left = std::fs::read_to_string(workspace.path("r.json")).unwrap_or_default();
        assert!(!left.contains(r#""passed":true"#), "{failing}");
    }
}

#[test]
fn asking_for_help_or_reading_a_report_leaves_it_alone() {
    let workspace = sum().submit("sum", SUM);
    workspace.judge("run --report r.json").passes();
    workspace.judge("run --report r.json --help").exits(0);
    workspace.judge("report r.json --report r.json --no-such-flag").exits(2);
    workspace.judge("report r.json --report r.json").exits(2);
    workspace.judge("report r.json").passes();
}

/// Each file with two contents that give different results.
const EDITS: [(&str, [&str; 2]); 7] = [
    ("problems/sum/cases/1.in", ["1 2\n", "2 2\n"]),
    ("problems/sum/cases/1.out", ["3\n", "4\n"]),
    ("problems/sum/problem.toml", ["hidden = ['1']", "compare.tolerance = 0.5"]),
    ("submissions/a/sum", [SUM, ALWAYS_3]),
    ("submissions/b/sum.toy", [". \"$1/part.toy\"", "exit 1"]),
    ("submissions/b/part.toy", ["echo 3", "echo 4"]),
    (
        "judge.toml",
        [
            "languages.toy = { extensions = ['toy'], run = 'sh {source} {dir}' }",
            "languages.toy = { extensions = ['toy'], run = 'sh -n {source}' }",
        ],
    ),
];

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_reused_result_equals_a_fresh_one(steps in prop::collection::vec((0..EDITS.len(), 0..2usize), 6)) {
        let workspace = sum().own_cache();
        let results = |mut command: Command| {
            let outcome = Outcome::from(command.output().unwrap());
            (outcome.each("verdict"), outcome.each("message"))
        };
        for (file, contents) in EDITS {
            workspace.write(file, contents[0]);
        }
        for (file, content) in steps {
            workspace.write(EDITS[file].0, EDITS[file].1[content]);
            let reused = results(workspace.command("run --json --reuse"));
            let mut fresh = workspace.command("run --json");
            fresh.env("JUDGE_CACHE_DIR", workspace.path(".fresh"));
            prop_assert_eq!(reused, results(fresh));
        }
    }
}

#[test]
fn with_no_sandbox_a_header_that_a_flag_or_a_whole_path_leads_to_keys_the_build() {
    needs!("gcc");
    for by_flag in [true, false] {
        let workspace = sum().file("inc/k.h", "#define K 3");
        let dir = workspace.path("inc").display().to_string();
        let header = if by_flag { "k.h".to_owned() } else { format!("{dir}/k.h") };
        workspace.write(
            "judge.toml",
            if by_flag { format!("languages.c.flags = '-I{dir}'") } else { String::new() },
        );
        let program =
            format!("#include <stdio.h>\n#include <{header}>\nint main() {{ printf(\"%d\", K); }}");
        workspace.write("submissions/sum.c", program).run_with("--sandbox off").gives(&["AC"]);
        workspace.write("inc/k.h", "#define K 40").run_with("--sandbox off").gives(&["WA"]);
    }
}

#[test]
fn a_mistyped_command_and_joined_flags_void_the_report_too() {
    let workspace = sum().submit("sum", SUM);
    for (report, refused) in
        [("r.json", "rnu"), ("problems/r.json", "run --time-limit 2 -qC problems")]
    {
        workspace.judge(&format!("run --report {report}")).passes();
        workspace.judge(&format!("{refused} --report r.json")).exits(2);
        let left: serde_json::Value = serde_json::from_str(&workspace.read(report)).unwrap();
        assert_eq!(left["passed"], false, "{refused}");
    }
}
