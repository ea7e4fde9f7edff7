//! `judge run`: verdicts, order, builds, and what a person sees.

use crate::support::{SUM, sum, workspace};

const WRONG: &str = "#!/bin/sh\necho 4\n";

#[test]
fn a_failure_shows_the_smallest_input_a_diff_and_a_command_that_works() {
    let workspace = workspace()
        .case("a", "100 200\n", "300\n")
        .case("edge/b c", "1 2\n", "3\n")
        .case("z", "2 2\n", "4\n");
    let workspace = workspace.submit("my sum", WRONG);
    let shown = "FAIL  sum  my sum     1/3   wrong answer

  edge/b c, the smallest of 2 failed cases
  input
    1 2
  - expected  + got
    1   - 3
      1 + 4
  again: judge run 'submissions/my sum' --case 'edge/b c'
  next: judge try 'submissions/my sum' --case 'edge/b c'

0 of 1 submission passed in ";
    workspace.judge("run").exits(1).says(shown);
    workspace.shell("judge run 'submissions/my sum' --case 'edge/b c'").exits(1).says("0/1");
}

#[test]
fn cases_run_in_natural_order_with_samples_first_at_any_number_of_jobs() {
    let names = ["sample/2", "sample/10", "2", "10", "edge/1"];
    let workspace = names
        .iter()
        .fold(workspace(), |workspace, name| workspace.case(name, "1 2\n", "3\n"))
        .submit("sum", SUM);
    for jobs in [1, 5] {
        assert_eq!(workspace.run_with(&format!("-j {jobs}")).passes().each_case("name"), names);
    }
    assert_eq!(
        workspace.run_with("--case 'sample/*' --case edge").each_case("name"),
        ["sample/2", "sample/10", "edge/1"]
    );
    workspace.run_with("--case nothing").exits(2).says("selects no case");
    workspace.run_with("--case edge --case egde").exits(2).says("--case egde selects no case");
}

#[test]
fn the_first_failure_in_case_order_is_the_verdict_and_later_cases_are_skipped_as_asked() {
    let script = "#!/bin/sh\nread deed\neval \"$deed\"\n";
    let deeds = ["echo 3", "sleep 0.2; echo 4", "exit 1", "while :; do :; done", "echo 3"];
    let add = |workspace: crate::support::Workspace, (case, deed): (usize, &&str)| {
        workspace.case(&case.to_string(), deed, "3\n")
    };
    let workspace = deeds
        .iter()
        .enumerate()
        .fold(workspace(), add)
        .submit("sum", script)
        .settings("limits.time = '300ms'");
    for jobs in [1, 5] {
        let verdicts = |flag| {
            workspace.run_with(&format!("-j {jobs} {flag}")).fails_with("WA").each_case("verdict")
        };
        assert_eq!(verdicts(""), ["AC", "WA", "RE", "TLE", "SKIP"]);
        assert_eq!(verdicts("--all"), ["AC", "WA", "RE", "TLE", "AC"]);
        assert_eq!(verdicts("--fail-fast"), ["AC", "WA", "SKIP", "SKIP", "SKIP"]);
    }
}

#[test]
fn each_mode_compares_as_it_says() {
    let outputs = ["1.0 2\\n", "1.0 2 \\r\\n\\n", "1.0\\n2", "1.0000001 2\\n"];
    let submit = |workspace: crate::support::Workspace, (index, text)| {
        workspace.submit(&format!("{index}/sum"), format!("#!/bin/sh\nprintf '{text}'"))
    };
    let workspace =
        outputs.into_iter().enumerate().fold(workspace().case("1", "", "1.0 2\n"), submit);
    for (setting, verdicts) in [
        ("mode = 'exact'", ["AC", "WA", "WA", "WA"]),
        ("mode = 'lines'", ["AC", "AC", "WA", "WA"]),
        ("mode = 'tokens'", ["AC", "AC", "AC", "WA"]),
        ("tolerance = 1e-6", ["AC", "AC", "AC", "AC"]),
    ] {
        workspace
            .write("problems/sum/problem.toml", format!("[compare]\n{setting}"))
            .run()
            .gives(&verdicts);
    }
}

#[test]
fn flags_beat_the_problem_which_beats_the_workspace() {
    let workspace = sum()
        .submit("sum", SUM)
        .file("judge.toml", "limits = { time = '3s', memory = '100MiB' }")
        .settings("limits.time = '4s'");
    assert_eq!(workspace.run().each("limits"), [r#"{"memory_kib":102400,"time_ms":4000.0}"#]);
    assert_eq!(
        workspace.run_with("--time-limit 5s").each("limits"),
        [r#"{"memory_kib":102400,"time_ms":5000.0}"#]
    );
    workspace.judge("-C submissions run sum").passes();
}

#[test]
fn a_source_is_built_once_for_each_content_command_and_toolchain() {
    let workspace = sum().own_cache().submit("sum.toy", "echo 3");
    let (log, tools) = (workspace.path("log"), workspace.path("tools"));
    let compiler = |version| {
        format!(
            "#!/bin/sh\n[ $1 = --version ] && exec echo {version}\necho built >> {}\n",
            log.display()
        )
    };
    let language = |flag| {
        format!(
            "[languages.toy]\nextensions = ['toy']\nbuild = 'toyc {flag}'\nrun = 'sh {{source}}'"
        )
    };
    let workspace = workspace
        .file("tools/toyc", compiler(1))
        .file("judge.toml", language("-O1"))
        .env("PATH", &format!("{}:/usr/bin:/bin", tools.display()));
    let builds_after_run =
        || (workspace.run_with("--sandbox off").passes(), workspace.read("log").lines().count()).1;
    assert_eq!([builds_after_run(), builds_after_run()], [1, 1]);
    for (done, (file, content)) in [
        ("submissions/sum.toy", "echo 3 # edited".to_owned()),
        ("judge.toml", language("-O2")),
        ("tools/toyc", compiler(2)),
    ]
    .into_iter()
    .enumerate()
    {
        workspace.write(file, content);
        assert_eq!([builds_after_run(), builds_after_run()], [done + 2; 2], "{file}");
    }
}

#[test]
fn a_compile_error_shows_the_compilers_message_about_the_users_file() {
    sum()
        .submit("sum.rs", "fn main() {\n    oops\n}")
        .run()
        .fails_with("CE")
        .says("submissions/sum.rs:2:5")
        .says("cannot find value `oops`");
}

#[test]
fn a_missing_toolchain_is_a_judge_error_that_says_what_to_install() {
    sum()
        .submit("sum.cpp", "int main() {}")
        .env("PATH", "/nowhere")
        .run()
        .fails_with("JE")
        .says("apt install g++");
}

#[test]
fn a_missing_execute_bit_or_a_mistyped_path_gets_the_fix() {
    let workspace = sum().submit("sum", SUM);
    workspace.judge("run submisions/sum").exits(2).says("did you mean submissions/sum?");
    workspace.judge("run submissions/sum -p smu").exits(2).says("no problem or folder `smu`");
    workspace.chmod("submissions/sum", 0o644);
    workspace.judge("run submissions/sum").exits(2).says("chmod +x submissions/sum");
    workspace.judge("run").exits(2).says("chmod +x submissions/sum");
}

#[test]
fn columns_line_up_with_hangul_names() {
    let outcome =
        sum().submit("합계 sum", SUM).submit("longer-name-sum", SUM).judge("run").passes();
    outcome.says("PASS  sum  longer-name-sum     1/1").says("PASS  sum  합계 sum            1/1");
}

#[test]
fn colour_is_for_terminals_and_those_who_ask() {
    let workspace = sum().submit("sum", WRONG);
    workspace.judge("run").never_says("\x1b");
    workspace.judge("run --color always").says("\x1b[32m- \x1b[0m").says("\x1b[31m+ \x1b[0m");
}

#[test]
fn a_terminal_gets_colour_and_a_progress_bar() {
    crate::support::needs!("script");
    let workspace = sum().submit("sum", "#!/bin/sh\nsleep 0.5; echo 3").env("TERM", "xterm");
    let in_terminal = |prefix| {
        workspace
            .shell(&format!(
                "{prefix} script -qec 'stty cols 80 rows 24; {} run' /dev/null",
                crate::support::JUDGE
            ))
            .passes()
    };
    in_terminal("").says("0/1 cases").says("32mPASS");
    in_terminal("NO_COLOR=1").never_says("32mPASS");
    workspace.judge("run").never_says("0/1 cases");
}

#[test]
fn what_a_program_prints_stays_text() {
    let script = "#!/bin/sh\nprintf '\\033[2J\\377\\n::error::x\\n##[group]' | tee /dev/stderr\n";
    let outcome = sum()
        .submit("\x1b[2J-sum", script)
        .judge("run")
        .exits(1)
        .never_says("\x1b")
        .never_says("##[")
        .says("\\x1b[2J\\xff");
    assert!(!outcome.stdout.lines().any(|line| line.trim_start().starts_with("::")), "{outcome}");
}

#[test]
fn a_huge_difference_takes_one_screen() {
    let workspace = workspace()
        .case("1", "x".repeat(1 << 20), "1\n".repeat(100_000))
        .submit("sum", "#!/bin/sh\nseq 2 100001");
    let outcome = workspace.judge("run").exits(1).says("more differences follow");
    assert!(
        outcome.stdout.lines().count() <= 24 && outcome.stdout.lines().all(|line| line.len() < 120),
        "{outcome}"
    );
}

#[test]
fn closing_the_pipe_changes_nothing_else() {
    let workspace = sum().submit("sum", WRONG);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = workspace.command("run -v --report r.json").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
    assert!(workspace.has("r.json"));
}

#[test]
fn a_build_depends_on_the_headers_that_its_language_opens() {
    crate::support::needs!("gcc");
    let workspace =
        sum().submit("sum.c", "#include <course.h>\nint main(void) { __builtin_puts(ANSWER); }");
    let include = workspace.path("include");
    workspace.write(
        "judge.toml",
        format!("[languages.c]\nreadable = ['include']\nflags = ['-I', {include:?}]"),
    );
    workspace.write("include/course.h", "#define ANSWER \"3\"").run().passes();
    workspace.write("include/course.h", "#define ANSWER \"4\"").run().fails_with("WA");
}

#[test]
fn a_failure_is_called_the_only_one_only_if_every_case_ran() {
    let workspace = sum().case("2", "2 2", "4").submit("sum", "#!/bin/sh\necho 4");
    workspace.run().says("1, the only failed case");
    workspace.run_with("--fail-fast").says("1, the first failed case");
}

#[test]
fn verbose_shows_standard_error_on_a_pass_but_not_on_a_hidden_case() {
    let chatty = "#!/bin/sh\nread a b\nprintf 'read %s\\033[2J\\n' $a >&2\necho $((a + b))\n";
    let workspace = sum().case("secret/1", "777 1\n", "778\n").settings("hidden = ['secret']");
    let workspace = workspace.submit("sum", chatty);
    workspace.judge("run -v").passes().says("│ read 1\\x1b[2J").never_says("read 777");
    workspace.run().passes().never_says("read 1");
}
