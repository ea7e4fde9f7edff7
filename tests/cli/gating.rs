//! Exit codes, JSON and JUnit, and bad input.

use crate::support::misbehave::settings;
use crate::support::{SUM, sum, workspace};

#[test]
fn grading_nothing_is_never_a_pass() {
    sum().run().exits(2).says("submissions does not exist");
    let outcome = sum().submit("README.md", "").run().exits(2).says("nothing to grade");
    assert_eq!(outcome.json()["passed"], false);
    sum()
        .submit("other.rs", "fn main() {}")
        .run_with("--skip-unmatched")
        .exits(2)
        .says("nothing to grade");
}

#[test]
fn a_misnamed_solution_fails_the_gate_after_the_rest_is_graded() {
    let workspace = sum().submit("sum", SUM).submit("smu.rs", "fn main() {}");
    let outcome = workspace.run().exits(2).says("--skip-unmatched");
    assert_eq!(outcome.each("verdict"), ["AC"]);
    assert_eq!(
        outcome.json()["skipped"].to_string(),
        r#"[{"path":"submissions/smu.rs","reason":"its path names no problem"}]"#
    );
    assert_eq!(workspace.run_with("--skip-unmatched").passes().json()["passed"], true);
}

#[test]
fn a_broken_problem_wins_over_a_failure_and_stops_no_other() {
    let workspace = sum()
        .file("problems/bad/problem.toml", "=")
        .submit("bad", SUM)
        .submit("sum", "#!/bin/sh\n");
    workspace.run().gives(&["JE", "WA"]).says("problems/bad/problem.toml:1");
}

#[test]
fn a_judge_error_behind_another_failure_is_still_exit_2() {
    let workspace = sum().file("problems/sum/cases/2.in", "").submit("sum", "#!/bin/sh\n");
    assert_eq!(workspace.run().exits(2).says("no expected output").each("verdict"), ["WA"]);
}

#[test]
fn reports_are_well_formed_whatever_a_program_prints() {
    let script = "#!/bin/sh\nprintf '\\000\\001\\377]]><&\"\\357\\277\\277' | tee /dev/stderr\n";
    let workspace = sum()
        .submit("a<&>/sum", script)
        .submit("b/sum", SUM)
        .submit("c/sum.rs", "<")
        .submit("stray.rs", "");
    let report = workspace.run_with("--report r.json --report r.xml").exits(2).json();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&workspace.read("r.json")).unwrap(),
        report
    );
    assert_eq!(
        (&report["version"], &report["passed"], &report["complete"]),
        (&1.into(), &false.into(), &true.into())
    );
    let case = &report["submissions"][0]["cases"][0];
    assert!(
        case["message"].is_string()
            && case["cpu_ms"].is_f64()
            && case["wall_ms"].is_f64()
            && case["memory_kib"].is_u64()
    );

    let xml = workspace.read("r.xml");
    assert!(xml.chars().all(|it| it == '\n' || (!it.is_control() && it != '\u{ffff}')), "{xml}");
    assert!(
        xml.contains(r#"<testsuites name="judge" tests="5" failures="2" errors="1" skipped="1""#),
        "{xml}"
    );
    let (mut reader, mut suites) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) => {
                suites += usize::from(tag.name().as_ref() == b"testsuite")
            }
            quick_xml::events::Event::Eof => break assert_eq!(suites, 4),
            _ => {}
        }
    }
}

#[test]
fn a_bad_report_path_is_refused_before_any_work() {
    let workspace =
        sum().submit("sum", SUM).file("main.cpp", "precious").file("folder.json/keep", "");
    for (path, said) in [
        ("main.cpp", "not a kind of report"),
        ("no/r.json", "cannot write no/r.json"),
        ("folder.json", "not a regular file"),
    ] {
        workspace.judge(&format!("run --report {path}")).exits(2).says(said).never_says("PASS");
    }
    assert_eq!(workspace.read("main.cpp"), "precious");
}

#[test]
fn bad_settings_get_the_place_the_cause_and_the_fix() {
    for (setting, cause, fix) in [
        ("time = 1000", "`time = 1000` has no unit", "write \"1s\" or \"1000ms\""),
        ("time = 1s", "in `time = 1s`", "in quotes"),
        ("time = \"0s\"", "too short", "1ms"),
        ("time = \"9999999s\"", "longer than an hour", "2s"),
        ("memory = \"0MB\"", "too small", "512MiB"),
        ("memory = 512", "has no unit", "512MiB"),
        ("output = \"99999 GB\"", "larger than", "512MiB"),
        ("processes = 0", "out of range", "from 1"),
        ("tmie = \"1s\"", "unknown key `tmie`", "did you mean `time`?"),
        ("[compair]", "unknown key `compair`", "did you mean `compare`?"),
    ] {
        for file in ["problems/sum/problem.toml", "judge.toml"] {
            let workspace = sum().submit("sum", SUM).file(file, format!("\n[limits]\n{setting}\n"));
            workspace
                .judge("run")
                .exits(2)
                .says(&format!("error: {file}:3: "))
                .says(cause)
                .says(fix);
        }
    }
    sum().judge("run --time-limit 2").exits(2).says("has no unit");
}

#[test]
fn a_problem_with_no_cases_is_an_error() {
    workspace()
        .settings("")
        .submit("sum", SUM)
        .run()
        .fails_with("JE")
        .says("has no cases in problems/sum")
        .says("1.in");
}

#[test]
fn an_unreadable_file_is_named() {
    let ordinary_user = settings(&[""]).pop().unwrap();
    for file in [
        "problems/sum/cases/1.in",
        "problems/sum/cases/1.out",
        "problems/sum/cases",
        "submissions/sum",
        "judge.toml",
    ] {
        let workspace = sum().submit("sum", SUM);
        workspace.chmod(file, 0);
        ordinary_user
            .run(&workspace, "")
            .exits(2)
            .says(&format!("cannot read {file}: Permission denied"))
            .says("permissions");
        workspace.chmod(file, 0o700);
    }
}

#[test]
fn a_pipe_in_place_of_a_file_is_no_hang() {
    let workspace = sum().submit("sum", SUM);
    workspace
        .shell("mkfifo problems/sum/cases/2.in problems/sum/cases/2.out; judge run")
        .exits(2)
        .says("2.in: it is not a regular file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_leaves_no_earlier_report() {
    let workspace = sum().submit("sum", SUM).file("r.json", "the last report");
    workspace.shell("judge run >/dev/full").exits(2).says("No space left").says("free some space");
    workspace
        .shell("ulimit -f 0; judge run --report r.json")
        .exits(2)
        .says("cannot write r.json")
        .says("ulimit -f");
    assert!(!workspace.has("r.json"));
}

#[test]
fn a_solution_is_graded_even_if_another_imports_it_or_its_folder_looks_generated() {
    crate::support::needs!("python3");
    let workspace = sum()
        .file("problems/dist/1.in", "")
        .file("problems/dist/1.out", "7\n")
        .submit("a/dist/main.py", "print(0)")
        .submit("b/dist.py", "def unused():\n    import sum\nprint(7)")
        .submit("b/sum.py", "while False:\n    pass");
    workspace.run().gives(&["WA", "AC", "WA"]);
}

#[test]
fn a_report_never_replaces_what_it_is_made_from() {
    let workspace = sum().file("package.json", "{}");
    workspace.judge("report package.json --report ./package.json").exits(2).says("another name");
    assert_eq!(workspace.read("package.json"), "{}");
}

#[test]
fn naming_a_problems_cases_keeps_its_settings() {
    let workspace = sum().settings("hidden = ['1']").submit("x", "#!/bin/sh\ncat");
    workspace.run_with("-p problems/sum/cases").fails_with("WA").never_says("1 2");
}

#[test]
fn likely_slips_get_their_own_fix() {
    let workspace = || sum().submit("sum", SUM);
    workspace().settings("time = '1s'").run().exits(2).says("limits go under [limits]");
    let misspelt = workspace().file("judge.toml", "[languages.pyhton]\ntime_factor = 2");
    misspelt.run().exits(2).says("did you mean [languages.python]?");
    workspace().run_with("-p ''").exits(2).says("name is empty");
}

#[test]
fn a_refused_report_path_leaves_no_earlier_pass_behind() {
    let workspace = sum().submit("sum", SUM);
    workspace.run_with("--report r.json").passes();
    workspace.judge("run --report missing/r.html --report r.json").exits(2);
    workspace.judge("report r.json").exits(2);
}
