//! No protocol turns a wrong answer into a right one, and no command shows a hidden case.

use proptest::prelude::*;

use crate::support::{SUM, needs, seeded, sum};

#[test]
fn partial_points_in_the_exit_code_are_named_as_such() {
    (sum().settings("compare.checker = 'jury'"))
        .file("problems/sum/jury", "#!/bin/sh\necho 'partially correct (42)' >&2; exit 42")
        .submit("sum", SUM)
        .run()
        .gives(&["JE"])
        .says("it gave points, and the problem has none")
        .never_says("kattis");
}

#[test]
fn a_checker_that_exits_with_0_and_says_otherwise_has_not_accepted() {
    for (says, verdict) in [
        ("echo 'partially correct (0) too long' >&2", "WA"),
        ("echo debugging >&2; echo 'wrong answer 1st numbers differ' >&2", "WA"),
        ("echo 0.0; echo translate:wrong >&2", "WA"),
        ("echo 'Wrong Answer: expected 3' >&2", "JE"),
        ("echo 'FAIL bad jury' >&2", "JE"),
        ("if no-such-command; then exit 1; fi", "JE"),
        ("echo 'ok WA' >&2", "AC"),
        ("echo 1.0; echo translate:success >&2", "AC"),
        ("echo 'ok 1 number(s): 3' >&2", "AC"),
    ] {
        for role in ["checker", "interactor"] {
            // An interactor's standard output goes to the program.
            if role == "checker" || !says.contains("translate") {
                (sum().settings(format!("compare.{role} = 'jury'")))
                    .file("problems/sum/jury", format!("#!/bin/sh\n{says}"))
                    .submit("sum", "#!/bin/sh\n")
                    .run()
                    .gives(&[verdict]);
            }
        }
    }
}

#[test]
fn files_that_are_only_mapped_count_as_scratch_space() {
    needs!("gcc");
    let hoarding = |mapped: &str| {
        format!(
            "#include <fcntl.h>\n#include <stdio.h>\n#include <sys/mman.h>\n#include <unistd.h>\nchar block[1 << 20];\n\
             int main() {{ for (int n = 0; n < 60; n++) {{ int file = open(\"f\", O_RDWR | O_CREAT, 0600);\n\
             write(file, block, sizeof block); mmap(0, {mapped}, PROT_READ, MAP_SHARED, file, 0); close(file); unlink(\"f\"); }}\n\
             sleep(1); puts(\"3\"); }}"
        )
    };
    (sum().settings("limits.scratch = '8MiB'").submit("sum-1.c", hoarding("sizeof block")))
        .submit("sum-2.c", hoarding("1"))
        .submit("sum-3.c", hoarding("0"))
        .run()
        .gives(&["OLE", "OLE", "AC"]);
}

const SECRET: &str = "31337";

/// Works on the public case. On any other it prints its input, and ends in this way.
fn leaking(input: &str, works: &str, ending: &str) -> String {
    format!(
        "#!/bin/sh\nx=$({input})\n[ \"$x\" = '1 2' ] && {{ {works}; exit; }}\necho $x; echo $x >&2; {ending}"
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_command_shows_a_hidden_case_whichever_program_fails(
        culprit in prop::sample::select(vec!["checker", "reference", "validator", "generator", "solutions/accepted/a"]),
        ending in prop::sample::select(vec!["exit 0", "exit 1", "exit 3", "kill -SEGV $$"]),
    ) {
        let generates = "[[generate]]\ngroup = 'secret/more'\nseeds = [1]";
        let settings = format!("hidden = ['secret']\ncompare.checker = 'checker'\n{generates}");
        let workspace = sum().case("secret/1", format!("{SECRET} 0\n"), "0\n").settings(settings);
        for (name, program) in [
            ("checker", "#!/bin/sh\ncmp -s $2 $3".to_owned()),
            ("reference", SUM.to_owned()),
            ("validator", "#!/bin/sh\n".to_owned()),
            ("generator", format!("#!/bin/sh\necho {SECRET} 1")),
            (culprit, match culprit {
                "checker" => leaking("cat $1", "true", ending),
                "generator" => leaking(&format!("echo {SECRET} 1"), "true", ending),
                _ => leaking("cat", "echo 3", ending),
            }),
        ] {
            workspace.write(format!("problems/sum/{name}"), program);
        }
        workspace.write("submissions/sum", leaking("cat", "echo 3", ending));
        for command in ["check -v", "regen --check -v", "run -v --json", "regen -v", "check -v"] {
            workspace.judge(command).never_says(SECRET);
        }
    }
}

#[test]
fn a_checker_that_only_prints_its_rejection_passes_nothing() {
    let workspace = sum().file("jury", "#!/bin/sh\necho WA").submit("sum", "#!/bin/sh\n");
    workspace.run_with("--checker jury").fails_with("JE").says("exit with 1 to reject");
}

#[test]
fn a_hidden_case_stays_hidden_when_a_folder_inside_its_problem_is_given() {
    let workspace = (sum().case("secret/1", "4711 1\n", "4712\n").settings("hidden = ['secret']"))
        .file("pkg/problem.yaml", "")
        .file("pkg/problem.toml", "hidden = ['secret/1']")
        .file("pkg/data/secret/1.in", "4711 1\n")
        .file("pkg/data/secret/1.ans", "4712\n")
        .submit("sum", "#!/bin/sh\necho 3");
    for folder in ["problems/sum/cases/secret", "pkg/data", "pkg/data/secret"] {
        let outcome = workspace.run_with(&format!("submissions/sum -p {folder}")).fails_with("WA");
        outcome.never_says("4711 1").never_says("4712\"").says("checker are not used");
    }
}
