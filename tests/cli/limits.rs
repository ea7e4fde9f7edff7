//! Time, memory and output limits, and what is measured, under each runner.

use rustix::process::Signal;

use crate::support::misbehave::{doing, is_running, unique_name};
use crate::support::{RUNNERS, eventually, needs, signal, sum};

fn figure(outcome: &crate::support::Outcome, field: &str) -> f64 {
    outcome.each_case(field)[0].parse().unwrap()
}

#[test]
fn cpu_time_is_limited_to_a_fraction_of_a_second() {
    needs!("gcc");
    for runner in RUNNERS {
        let outcome = doing(&["spin 100", "spin 800", "nothing"])
            .on(runner)
            .run_with("--time-limit 400ms")
            .fails_with("TLE");
        assert_eq!(outcome.each_case("verdict"), ["AC", "TLE", "SKIP"]);
        assert!((100.0..400.0).contains(&figure(&outcome, "cpu_ms")), "{outcome}");
        outcome.says("CPU time limit of 400 ms");
    }
}

#[test]
fn cpu_time_covers_children_even_if_nobody_waits_for_them() {
    needs!("gcc");
    for runner in RUNNERS {
        let workspace =
            doing(&["spin-in-children 500", "spin-in-forgotten-children 500"]).on(runner);
        let outcome =
            workspace.run_with("--all --time-limit 1s").fails_with("TLE").never_says("wall time");
        assert_eq!(outcome.each_case("verdict"), ["TLE", "TLE"]);
    }
}

#[test]
fn a_sleeper_meets_the_wall_limit() {
    needs!("gcc");
    for runner in RUNNERS {
        doing(&["sleep 60"])
            .on(runner)
            .run_with("--time-limit 50ms")
            .fails_with("TLE")
            .says("wall time limit of 1.1 s");
    }
}

#[test]
fn a_close_time_out_is_decided_by_running_alone() {
    for runner in RUNNERS {
        // Slow only the first time that it meets the first case, as if others had crowded it.
        let script = "#!/bin/sh\nread a b\nif [ $a = 1 ] && mkdir \"$MARK\"; then sleep 60; fi\necho $((a + b))\n";
        let workspace = sum().on(runner).case("2", "2 2\n", "4\n").submit("sum", script);
        let mark = workspace.path("crowded");
        let workspace = workspace.env("MARK", mark.to_str().unwrap());
        workspace.run_with("--sandbox off --time-limit 500ms -j 2").passes();
        std::fs::remove_dir(mark).unwrap();
        workspace.run_with("--sandbox off --time-limit 500ms -j 1").fails_with("TLE");
    }
}

#[test]
fn memory_is_resident_memory_of_the_whole_tree() {
    needs!("gcc");
    for runner in RUNNERS {
        let deeds = [
            "fill 30",
            "reserve 2000",
            "share-with-children 30",
            "fill 100",
            "fill-in-children 30",
            "array",
        ];
        let outcome = doing(&deeds).on(runner).run_with("--memory-limit 64MiB --time-limit 20s");
        assert_eq!(
            outcome.each_case("verdict"),
            ["AC", "AC", "AC", "MLE", "MLE", "MLE"],
            "{outcome}"
        );
        assert!((30.0..34.0).contains(&(figure(&outcome, "memory_kib") / 1024.0)), "{outcome}");
    }
}

#[test]
fn reported_memory_leaves_out_the_judge_and_the_input() {
    needs!("gcc");
    for runner in RUNNERS {
        let workspace = doing(&[]).on(runner).case(
            "1",
            "nothing 0 ".to_owned() + &"x".repeat(40 << 20),
            "done\n",
        );
        let outcome = workspace.run().passes();
        // A debug build of the judge takes about 20 MiB, and its supervisor about 8.
        assert!(figure(&outcome, "memory_kib") < 14_000.0, "{outcome}");
    }
}

#[test]
fn managed_runtimes_get_mle_at_the_limit_and_start_under_a_small_one() {
    needs!("javac", "node");
    for runner in RUNNERS {
        let java = "class Main { public static void main(String[] a) { var kept = new java.util.ArrayList<long[]>();
        for (int i = 0; i < 1000; i++) kept.add(new long[100000]); System.out.println(3); } }";
        let node = "const kept = []; for (let i = 0; i < 1000; i++) kept.push(new Array(100000).fill(i)); console.log(3)";
        let workspace = sum().on(runner).submit("sum.java", java).submit("sum.js", node);
        workspace.run_with("--memory-limit 64MiB").gives(&["MLE", "MLE"]);
        workspace.write("problems/sum/problem.toml", "limits.allowances = false");
        workspace.run_with("--memory-limit 8MiB").gives(&["MLE", "MLE"]).never_says("Invalid");
    }
}

#[test]
fn a_recursion_a_million_deep_passes() {
    needs!("gcc", "javac", "node", "python3");
    for runner in RUNNERS {
        doing(&["recurse 1000000"]).on(runner).run().passes();
        let java = "class Main { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }
        public static void main(String[] a) { System.out.println(f(1000000) - 999997); } }";
        sum().on(runner)
        .submit("sum.java", java)
        .submit("sum.js", "const f = (n) => n ? Math.abs(f(n - 1)) : 3; console.log(f(1e6))")
        .submit("sum.py", "import sys\nsys.setrecursionlimit(2000000)\nf = lambda n: abs(f(n - 1)) if n else 3\nprint(f(1000000))")
        .run()
        .gives(&["AC"; 3]);
    }
}

#[test]
fn slower_languages_get_allowances_unless_the_problem_says_no() {
    needs!("python3");
    let workspace = sum().submit("sum.py", "print(3)");
    let limits =
        || workspace.run_with("--time-limit 1s --memory-limit 128MiB").passes().each("limits");
    assert_eq!(limits(), [r#"{"memory_kib":294912,"time_ms":5000.0}"#]);
    workspace.write("problems/sum/problem.toml", "limits.allowances = false");
    assert_eq!(limits(), [r#"{"memory_kib":131072,"time_ms":1000.0}"#]);
}

#[test]
fn output_is_limited_and_standard_error_never_blocks() {
    needs!("gcc");
    for runner in RUNNERS {
        let outcome = doing(&["flood 100000", "complain 5"])
            .on(runner)
            .settings("limits.output = '1MiB'")
            .run();
        assert_eq!(outcome.each_case("verdict"), ["OLE", "AC"]);
    }
}

#[test]
fn a_crash_shows_its_signal_or_exit_code_and_the_end_of_standard_error() {
    needs!("gcc");
    for runner in RUNNERS {
        doing(&["crash 0"]).on(runner).run().fails_with("RE").says("segmentation fault");
        doing(&["assert 0"]).on(runner).run().fails_with("RE").says("SIGABRT");
    }
    #[cfg(target_os = "linux")]
    for setting in crate::support::misbehave::settings(&["", "4"]) {
        setting
            .run(&doing(&["assert 0"]), "")
            .fails_with("RE")
            .says("SIGABRT")
            .says("submissions/sum.c:");
    }
    let script = "#!/bin/sh\necho 3\nseq 100000 >&2\nexit 7\n";
    sum()
        .submit("sum", script)
        .run()
        .fails_with("RE")
        .says("exit code 7")
        .says("100000")
        .never_says("99900");
}

#[test]
fn a_program_inherits_no_files_masks_or_ignored_signals() {
    needs!("gcc");
    for runner in RUNNERS {
        doing(&["fresh-start"]).on(runner).shell("trap '' HUP; judge run 7</dev/null").passes();
    }
}

#[test]
fn a_case_ends_with_its_main_process_and_takes_its_descendants_along() {
    needs!("gcc");
    for runner in RUNNERS {
        for sandbox in ["auto", "off"] {
            let workspace = doing(&[]).on(runner);
            let name = unique_name(&workspace);
            workspace.set_deeds(&[&format!("linger {name}")]);
            workspace.run_with(&format!("--sandbox {sandbox}")).passes();
            assert!(!is_running(&name));
        }
    }
}

#[test]
fn an_interrupt_ends_everything_and_leaves_a_report_that_says_so() {
    needs!("gcc");
    for runner in RUNNERS {
        for (interrupt, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
            let workspace = doing(&[]).on(runner);
            let name = unique_name(&workspace);
            workspace.set_deeds(&[&format!("linger-and-sleep {name}")]);
            let judge = workspace.command("run --time-limit 60s --report r.json").spawn().unwrap();
            eventually("the program runs", || is_running(&name));
            signal(&judge, interrupt);
            assert_eq!(judge.wait_with_output().unwrap().status.code(), Some(code));
            assert!(!is_running(&name));
            assert!(workspace.read("r.json").contains(r#""passed":false,"complete":false"#));
            workspace.judge("report r.json").exits(2);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_has_all_the_processors_that_the_judge_has() {
    let script = "#!/bin/sh\nnproc\n";
    let processors = sum().shell("nproc").stdout;
    let cases = (0..20).fold(sum(), |it, case| it.case(&case.to_string(), "", &processors));
    cases.submit("sum", script).run().passes();
}

#[test]
fn a_program_may_raise_its_own_stack() {
    for runner in RUNNERS {
        let script = "#!/bin/sh\nulimit -s $(ulimit -Hs) && ulimit -s\n";
        let highest = sum().shell("ulimit -Hs").stdout;
        sum().on(runner).case("1", "", highest).submit("sum", script).run().passes();
    }
}

#[test]
fn a_thread_that_dies_is_not_taken_for_a_forgotten_print() {
    needs!("javac", "python3");
    let java = |work| {
        format!(
            "class Main {{ public static void main(String[] args) {{ new Thread(() -> {{ {work}; }}).start(); }} }}"
        )
    };
    (sum().submit("sum-1.java", java("long[] all = new long[1 << 30]")))
        .submit(
            "sum-2.py",
            "import threading\nthreading.Thread(target=lambda: [0] * 2**50).start()",
        )
        .submit("sum-3.java", java("throw new Error()"))
        .run()
        .gives(&["MLE", "MLE", "WA"])
        .says("one of its threads crashed")
        .never_says("flushed");
}

#[cfg(target_os = "linux")]
#[test]
fn what_the_judge_inherits_does_not_fail_a_program_in_silence() {
    let workspace = sum().own_cache().submit("sum.rs", "fn main() { print!(\"3\") }");
    let ignoring = format!("env --ignore-signal=CHLD '{}' run", crate::support::JUDGE);
    workspace.shell(&ignoring).passes();
    workspace.shell("ulimit -s 8192; judge run").passes().says("stacks are limited to 8 MiB");
}

#[test]
fn time_while_the_judge_is_suspended_does_not_count() {
    for runner in RUNNERS {
        let workspace =
            sum().on(runner).case("1", "", "y\n".repeat(1_000_000)).settings("limits.time = '1s'");
        let (started, go) = (workspace.path("started"), workspace.path("go"));
        let wait = format!(
            "mkdir {}; until [ -e {} ]; do sleep 0.1; done",
            started.display(),
            go.display()
        );
        workspace.write("submissions/sum", format!("#!/bin/sh\n{wait}\nyes | head -n 1000000"));
        let judge = workspace.command("run --json --sandbox off").spawn().unwrap();
        eventually("the program runs", || started.exists());
        signal(&judge, Signal::STOP);
        workspace.write("go", "");
        // Longer than the wall limit of 3 s.
        std::thread::sleep(std::time::Duration::from_secs(4));
        signal(&judge, Signal::CONT);
        crate::support::Outcome::from(judge.wait_with_output().unwrap()).gives(&["AC"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_static_array_larger_than_the_machine_is_over_the_memory_limit() {
    needs!("gcc");
    let filling =
        "char all[1L << 44];\nint main() { for (volatile char *at = all;; at += 4096) *at = 1; }";
    let crashing = "char some[1 << 28];\nint main() { return *(volatile char *)0 + some[1]; }";
    (sum().settings("limits = { memory = '32MiB', time = '30s' }").submit("sum-1.c", filling))
        .submit("sum-2.c", crashing)
        .run()
        .gives(&["MLE", "RE"]);
}

#[test]
fn the_portable_runner_limits_processes_and_files() {
    needs!("gcc");
    let deeds =
        ["fork 4", "fork 40", "one-file 2", "one-file 40", "many-files 40", "open-files 500"];
    let limits = "limits = { processes = 16, scratch = '8MiB', open_files = 100 }";
    let outcome = doing(&deeds).on("portable").settings(limits).run_with("--all");
    assert_eq!(outcome.each_case("verdict"), ["AC", "RE", "AC", "OLE", "OLE", "WA"], "{outcome}");
}

#[test]
fn the_portable_runner_leaves_nothing_behind_a_killed_judge() {
    needs!("gcc");
    let workspace = doing(&[]).on("portable").file("temp/.keep", "");
    let (name, temp) = (unique_name(&workspace), workspace.path("temp"));
    workspace.set_deeds(&[&format!("linger-and-sleep {name}")]);
    let mut command = workspace.command("run --time-limit 60s -j 1");
    let mut judge = command.env("TMPDIR", &temp).spawn().unwrap();
    eventually("the program runs", || is_running(&name));
    judge.kill().unwrap();
    judge.wait().unwrap();
    eventually("the program has gone", || !is_running(&name));
    eventually("its folder has gone", || std::fs::read_dir(&temp).unwrap().count() == 1);
}

#[test]
fn the_portable_runner_ends_a_child_that_has_no_mark_in_its_environment() {
    let workspace = sum().on("portable");
    let name = unique_name(&workspace);
    let script =
        format!("#!/bin/sh\nenv -i bash -c 'exec -a {name} sleep 100' &\nsleep 1; echo 3\n");
    workspace.submit("sum", script).run().passes();
    assert!(!is_running(&name));
}
