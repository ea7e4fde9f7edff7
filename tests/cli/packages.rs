//! Kattis problem packages, legacy and 2025-09.

use crate::support::{Outcome, SUM, Workspace, folder, needs};

pub const NEW: &str = "problem_format_version: 2025-09\n";
const WRONG: &str = "#!/bin/sh\necho 4\n";
const CRASHES: &str = "#!/bin/sh\nexit 1\n";
const SPINS: &str = "#!/bin/sh\nwhile :; do :; done\n";
/// An output validator that rejects, with its arguments as the message.
const TELLS_FLAGS: &str =
    "#!/bin/sh\ndir=$3; shift 3; echo \"flags: $*.\" > \"$dir\"judgemessage.txt; exit 43\n";

/// The package `sum` in a folder that is no workspace, with the cases sample/1 and secret/1.
pub fn package(metadata: &str) -> Workspace {
    let package = folder().file("sum/problem.yaml", metadata);
    package.data("sample/1", "1 2\n", "3\n").data("secret/1", "2 5\n", "7\n")
}

pub fn new_package(metadata: &str) -> Workspace {
    package(&format!("{NEW}{metadata}"))
}

pub trait Package {
    fn data(self, name: &str, input: &str, answer: &str) -> Self;
    fn grade(&self, program: &str, flags: &str) -> Outcome;
    fn check(&self) -> Outcome;
}

impl Package for Workspace {
    fn data(self, name: &str, input: &str, answer: &str) -> Self {
        self.file(format!("sum/data/{name}.in"), input).file(format!("sum/data/{name}.ans"), answer)
    }

    fn grade(&self, program: &str, flags: &str) -> Outcome {
        self.write("mine", program).run_with(&format!("mine --problem sum {flags}"))
    }

    fn check(&self) -> Outcome {
        self.judge("check sum")
    }
}

/// The time limit in milliseconds, and the memory limit in MiB.
fn limits(outcome: Outcome) -> (f64, u64) {
    let limits = &outcome.gives(&["AC"]).json()["submissions"][0]["limits"];
    (limits["time_ms"].as_f64().unwrap(), limits["memory_kib"].as_u64().unwrap() / 1024)
}

mod reading {
    use super::*;

    #[test]
    fn a_package_under_problems_is_found_by_name() {
        let workspace = package("").submit("sum.sh", SUM);
        workspace.shell("mkdir problems && mv sum problems").exits(0);
        workspace.run().gives(&["AC"]);
    }

    #[test]
    fn cases_run_in_lexicographic_order_with_samples_first() {
        let names = ["secret/2", "secret/10", "secret/a/1", "secret/a-b", "invalid_input/1"];
        let package = names.iter().fold(package(""), |it, name| it.data(name, "0 0\n", "0\n"));
        let wanted = ["sample/1", "secret/1", "secret/10", "secret/2", "secret/a/1", "secret/a-b"];
        assert_eq!(package.grade(SUM, "").each_case("name"), wanted);
    }

    #[test]
    fn a_case_passes_its_arguments_as_they_are_written() {
        new_package("constants: {SIZE: 12}")
            .data("secret/1", "", "n off 007 12")
            .file("sum/data/secret/1.yaml", "args: [n, off, 007, '{{SIZE}}']")
            .grade("#!/bin/sh\necho \"$@\"\n", "--case secret/1")
            .gives(&["AC"]);
    }

    #[test]
    fn regen_never_writes_into_a_package() {
        for package in [package(""), new_package("")] {
            let package = package
                .data("secret/stale", "1 1\n", "9\n")
                .file("sum/data/secret/unanswered.in", "3 3\n")
                .file("sum/reference.sh", SUM)
                .file("sum/submissions/accepted/sum.sh", SUM);
            let content = || package.shell("find sum -type f -exec cksum {} + | sort").stdout;
            let before = content();
            package.judge("regen sum").exits(0).says("left alone, because it is a package");
            package.judge("regen --check sum").exits(1).says("unanswered.ans");
            assert_eq!(content(), before);
        }
    }

    #[test]
    fn what_is_not_supported_is_refused_by_name() {
        let ini = "sum/domjudge-problem.ini";
        for (package, name) in [
            (new_package("type: [pass-fail, multi-pass]"), "needs an output validator"),
            (new_package("type: [submit-answer, interactive]"), "cannot be interactive"),
            (new_package("").file("sum/data/secret/2.files/a", ""), "no input for"),
            (package("").file("sum/problem.toml", "points = 5"), "`points` does not apply"),
            (package("").file(ini, "special_run='guess'"), "`special_run` is not supported"),
            (package("problem_format_version: 2031-01"), "version `2031-01` is not supported"),
            (new_package("type: output-only"), "`output-only` is not a known kind"),
            (package("validator_flags: ignore_order"), "no flag `ignore_order`"),
            (package("validation: custom"), "needs an output validator"),
            (new_package("type: interactive"), "needs an output validator"),
            (package("").file("sum/problem.toml", "compare.mode = 'exact'"), "[compare] does not"),
        ] {
            package.grade(SUM, "").exits(2).says(name);
        }
    }

    #[test]
    fn programs_that_are_not_run_are_named() {
        package("").file("sum/graders/best.py", "").grade(SUM, "").says("grader is not used");
        let package = new_package("").file("sum/static_validator/style.py", "");
        package.grade(SUM, "").says("static validator is not supported");
    }
}

mod limits {
    use super::*;

    #[test]
    fn come_from_problem_yaml_unless_problem_toml_or_a_flag_gives_them() {
        let package = new_package("limits: {time_limit: 1.5, memory: 300}");
        assert_eq!(limits(package.grade(SUM, "")), (1500.0, 300));
        package.write("sum/problem.toml", "limits.time = '3s'");
        assert_eq!(limits(package.grade(SUM, "")), (3000.0, 300));
        assert_eq!(limits(package.grade(SUM, "--time-limit 4s --memory-limit 1GiB")), (4e3, 1024));
    }

    #[test]
    fn output_is_limited_to_8_mib_unless_the_package_says_otherwise() {
        let padded = format!("{SUM}head -c 9000000 /dev/zero | tr '\\0' ' '\n");
        package("").grade(&padded, "--case sample/1").fails_with("OLE");
        package("limits: {output: 9}").grade(&padded, "--case sample/1").gives(&["AC"]);
    }

    #[test]
    fn the_time_comes_from_domjudges_files() {
        let package = package("").file("sum/domjudge-problem.ini", "name=Sum\ntimelimit = '3'\n");
        assert_eq!(limits(package.grade(SUM, "")), (3000.0, 2048));
        assert_eq!(limits(package.write("sum/.timelimit", "2.5\n").grade(SUM, "")).0, 2500.0);
        let outcome = package.write("sum/.timelimit", "soon").grade(SUM, "");
        outcome.exits(2).says("sum/.timelimit: `soon` is not a time limit");
    }

    #[test]
    fn a_domjudge_package_needs_no_problem_yaml() {
        let package = folder().data("secret/1", "", "YES\n");
        package.write("sum/domjudge-problem.ini", "timelimit=7\n");
        assert_eq!(limits(package.grade("#!/bin/sh\necho yes\n", "")).0, 7000.0);
    }

    #[test]
    fn the_time_is_derived_from_the_slowest_accepted_solution() {
        needs!("gcc");
        // It uses 50 ms of CPU time, however busy the machine is.
        let slow = r#"#include <stdio.h>
#include <time.h>
int main() { int a, b; scanf("%d %d", &a, &b); while (clock() < CLOCKS_PER_SEC / 20); printf("%d", a + b); }"#;
        for package in [
            package("limits: {time_multiplier: 100}"),
            new_package("limits: {time_multipliers: {ac_to_time_limit: 100}}"),
        ] {
            package.write("sum/submissions/accepted/quick.sh", SUM);
            package.write("sum/submissions/accepted/slow.c", slow);
            let (time, _) = limits(package.grade(SUM, "").says("× 100"));
            assert!(time >= 5000.0 && time % 1000.0 == 0.0, "{time}");
            assert_eq!(limits(package.grade(SUM, "")).0, time);
        }
    }

    #[test]
    fn a_derived_time_comes_from_every_case_and_every_solution_that_must_pass() {
        let slow_on_secret = "#!/bin/sh\nread a b\n[ $a = 1 ] || (ulimit -t 1; while :; do :; done)\necho $((a + b))";
        let package = (new_package("limits: {time_multipliers: {ac_to_time_limit: 20}}"))
            .file("sum/submissions/slow/sum.sh", slow_on_secret)
            .file("sum/submissions/submissions.yaml", "slow: {permitted: [AC]}");
        let (time, _) = limits(package.grade(SUM, "--case sample/1"));
        assert!(time >= 10_000.0, "{time}");
    }

    #[test]
    fn a_derived_time_is_rounded_up_with_the_multiplier_of_its_version() {
        let accepted = "sum/submissions/accepted/sum.sh";
        package("").file(accepted, SUM).grade(SUM, "").says("× 5");
        let package = new_package("limits: {time_resolution: 7}").file(accepted, SUM);
        assert_eq!(limits(package.grade(SUM, "").says("× 2")).0, 7000.0);
    }

    #[test]
    fn with_no_solution_to_measure_the_default_time_is_announced() {
        let broken = package("").file("sum/submissions/accepted/wrong.sh", WRONG);
        let opted_out = new_package("")
            .file("sum/submissions/accepted/sum.sh", SUM)
            .file("sum/submissions/submissions.yaml", "accepted: {use_for_time_limit: false}");
        for package in [broken, opted_out] {
            assert_eq!(limits(package.grade(SUM, "").says("the default")).0, 2000.0);
        }
    }

    #[test]
    fn a_senseless_limit_is_refused_with_its_place() {
        let outcome = package("limits: {memory: -1}").grade(SUM, "");
        outcome.exits(2).says("sum/problem.yaml: `memory: -1`");
    }
}

mod comparison {
    use super::*;

    const CAT: &str = "#!/bin/sh\ncat\n";

    #[test]
    fn every_flag_of_the_default_validator_applies_to_its_group() {
        let rows = [
            ("", "Yes  1\n", "\nyES\n1", "AC"),
            ("", "1.0\n", "1\n", "WA"),
            ("case_sensitive", "Yes\n", "yes\n", "WA"),
            ("space_change_sensitive", "a b\n", "A b\n", "AC"),
            ("space_change_sensitive", "a b\n", "a b", "WA"),
            ("float_absolute_tolerance 0.1", "0 100\n", "0.05 1.0005e2\n", "AC"),
            ("float_absolute_tolerance 0.1", "100\n", "101\n", "WA"),
            ("float_relative_tolerance 0.1", "100\n", "109\n", "AC"),
            ("float_relative_tolerance 0.1", "0\n", "0.05\n", "WA"),
            ("float_tolerance 0.1", "0 100 INF\n", "0.05 109 inf\n", "AC"),
        ];
        for (version, file, key) in [
            ("", "testdata.yaml", "output_validator_flags"),
            (NEW, "test_group.yaml", "output_validator_args"),
        ] {
            let mut package = folder().file("sum/problem.yaml", version);
            for (group, (flags, answer, output, _)) in rows.iter().enumerate() {
                let list = format!("[{}]", flags.replace(' ', ", "));
                let flags = if version == NEW { &list } else { *flags };
                package = package
                    .data(&format!("secret/{group}/1"), output, answer)
                    .file(format!("sum/data/secret/{group}/{file}"), format!("{key}: {flags}"));
            }
            assert_eq!(package.grade(CAT, "").each_case("verdict"), rows.map(|row| row.3));
        }
    }

    #[test]
    fn legacy_flags_are_those_of_the_problem_and_then_of_the_nearest_group() {
        let outcome = package("validation: custom\nvalidator_flags: all")
            .file("sum/output_validators/tell.sh", TELLS_FLAGS)
            .file("sum/data/testdata.yaml", "output_validator_flags: far")
            .file("sum/data/secret/testdata.yaml", "output_validator_flags: near 2")
            .grade(SUM, "");
        let wanted = ["checker: flags: all far.", "checker: flags: all near 2."];
        assert_eq!(outcome.each_case("message"), wanted);
    }

    #[test]
    fn a_case_has_its_own_flags_or_those_of_its_group() {
        let outcome = new_package("")
            .file("sum/output_validator/tell.sh", TELLS_FLAGS)
            .data("secret/2", "", "")
            .file("sum/data/secret/test_group.yaml", "output_validator_args: [group]")
            .file("sum/data/secret/2.yaml", "output_validator_args: [own]")
            .grade(SUM, "");
        let wanted = ["checker: flags: .", "checker: flags: group.", "checker: flags: own."];
        assert_eq!(outcome.each_case("message"), wanted);
    }

    #[test]
    fn every_legacy_validator_must_accept_but_only_if_validation_is_custom() {
        for (metadata, verdict) in [("validation: custom", "WA"), ("", "AC")] {
            package(metadata)
                .file("sum/output_validators/a.sh", "#!/bin/sh\nexit 42\n")
                .file("sum/output_validators/b.sh", TELLS_FLAGS)
                .grade(SUM, "")
                .gives(&[verdict]);
        }
    }

    /// A package of each version, with the folder of its validator.
    fn with_validator(is_interactive: bool) -> [(Workspace, &'static str); 2] {
        let (legacy, new) =
            if is_interactive { ("interactive", "interactive") } else { ("", "pass-fail") };
        [
            (package(&format!("validation: custom {legacy}")), "sum/output_validators/own"),
            (new_package(&format!("type: {new}")), "sum/output_validator"),
        ]
    }

    #[test]
    fn a_validator_may_have_several_source_files() {
        needs!("gcc");
        let main = r#"#include <stdio.h>
#include "rule.h"
int main() { int got = 0; scanf("%d", &got); return is_fine(got) ? 42 : 43; }"#;
        for (package, dir) in with_validator(false) {
            package.write(format!("{dir}/validate.c"), main);
            package.write(format!("{dir}/rule.h"), "int is_fine(int);\n");
            package.write(format!("{dir}/even.c"), "int is_fine(int n) { return n % 2 == 0; }\n");
            package.grade(WRONG, "").gives(&["AC"]);
            package.grade(SUM, "").fails_with("WA");
        }
    }

    #[test]
    fn an_interactive_validator_may_be_a_python_module() {
        needs!("python3");
        let main = "import sys\nfrom rule import total\nline = open(sys.argv[1]).readline()
print(line, end='', flush=True)\nsys.exit(42 if input() == total(line) else 43)\n";
        let rule = "def total(line: str) -> str:\n    return str(sum(map(int, line.split())))\n";
        for (package, dir) in with_validator(true) {
            package.write(format!("{dir}/__init__.py"), "").write(format!("{dir}/rule.py"), rule);
            package.write(format!("{dir}/__main__.py"), main);
            package.grade(SUM, "").gives(&["AC"]);
            package.grade(WRONG, "").fails_with("WA").says("< 1 2");
        }
    }

    #[test]
    fn a_validator_may_have_a_build_script_which_runs_outside_the_package() {
        let build = "#!/bin/sh\nsed s/ACCEPT/42/ template > run && chmod +x run\n";
        let template =
            "#!/bin/sh\ncat \"$1\"; read got; [ $got = $(cat \"$2\") ] && exit ACCEPT; exit 43";
        for (package, dir) in with_validator(false).into_iter().chain(with_validator(true)) {
            package.write(format!("{dir}/build"), build).write(format!("{dir}/template"), template);
            package.grade(SUM, "").gives(&["AC"]);
            package.grade(WRONG, "").fails_with("WA");
            assert!(!package.has(format!("{dir}/run")));
        }
    }

    #[test]
    fn constants_are_filled_into_a_validator() {
        new_package("constants: {CODE: {value: 42, word: accept}}")
            .file(
                "sum/output_validator/a.sh",
                "#!/bin/sh\n[ {{CODE.word}} = accept ] && exit {{CODE}}",
            )
            .grade(WRONG, "")
            .gives(&["AC"]);
    }

    #[test]
    fn a_flag_replaces_a_custom_validator_and_its_arguments() {
        let package = package("validation: custom\nvalidator_flags: strict")
            .file("sum/output_validators/tell.sh", TELLS_FLAGS)
            .file("three.sh", "#!/bin/sh\n[ $# = 3 ]\n");
        package.grade(WRONG, "--checker three.sh").gives(&["AC"]);
        package.grade(WRONG, "--tolerance 0.5").gives(&["AC"]);
        package.write("sum/problem.yaml", "validation: custom interactive");
        package.grade(SUM, "--checker three.sh").exits(2).says("--checker does not apply");
    }
}

mod checking {
    use super::*;

    const AT_MOST: &str =
        "#!/bin/sh\nread a b\n[ $b -le $1 ] && exit 42\necho $b is over $1 >&2; exit 43\n";

    #[test]
    fn input_validators_get_the_arguments_of_each_group() {
        for (package, file, key) in [
            (package(""), "testdata.yaml", "input_validator_flags"),
            (new_package(""), "test_group.yaml", "input_validator_args"),
        ] {
            package.write("sum/input_validators/most.sh", AT_MOST);
            package.write(format!("sum/data/sample/{file}"), format!("{key}: 2"));
            package.write(format!("sum/data/secret/{file}"), format!("{key}: {{most: [5]}}"));
            package.check().exits(0).says("2 inputs");
            package.write(format!("sum/data/secret/{file}"), format!("{key}: [4]"));
            package.check().exits(1).says("sum/data/secret/1.in").says("5 is over 4");
        }
    }

    #[test]
    fn an_input_validator_must_exit_with_42() {
        let package = package("").file("sum/input_format_validators/a.sh", "#!/bin/sh\nexit 0\n");
        package.check().exits(1).says("exit code 0");
    }

    #[test]
    fn programs_in_other_languages_are_left_out_by_name() {
        let package = package("")
            .file("sum/input_validators/shape.viva", "<a b>;")
            .file("sum/submissions/accepted/sum.cob", "STOP RUN.")
            .file("sum/submissions/slow/sum.sh", SUM);
        let outcome = package.check().exits(0).says("no validator ran");
        for name in ["shape.viva", "accepted/sum.cob", "slow/sum.sh"] {
            let names_it = |line: &str| line.contains("left out") && line.contains(name);
            assert!(outcome.stdout.lines().any(names_it), "{name}: {outcome}");
        }
    }

    #[test]
    fn a_program_that_does_not_compile_is_not_merely_left_out() {
        needs!("gcc");
        let broken = "int main() { return undeclared; }\n";
        let package = new_package("").file("sum/submissions/accepted/a.c", broken);
        package.check().exits(1).says("accepted/a.c does not compile");
        package
            .write("sum/input_validators/v.c", broken)
            .check()
            .exits(2)
            .says("v.c does not compile");
    }

    #[test]
    fn submissions_must_get_the_verdict_of_their_folder() {
        for package in [package(""), new_package("")] {
            let package = package
                .file("sum/.timelimit", "0.25")
                .file("sum/submissions/accepted/several/main.sh", SUM)
                .file("sum/submissions/wrong_answer/a.sh", WRONG)
                .file("sum/submissions/run_time_error/a.sh", CRASHES)
                .file("sum/submissions/time_limit_exceeded/a.sh", SPINS);
            package.check().exits(0).says("accepted/several").never_says("left out");
            package.write("sum/submissions/accepted/b.sh", WRONG);
            package.write("sum/submissions/wrong_answer/b.sh", SUM);
            let outcome = package.check().exits(1).says("gets WA on sample/1");
            outcome.says("wrong_answer/b.sh should get WA or OLE, and gets AC");
        }
    }

    #[test]
    fn a_crash_after_a_wrong_answer_matters_only_in_the_new_version() {
        let mixed = "#!/bin/sh\nread a b\n[ $a = 1 ] && echo 4\n";
        package("").file("sum/submissions/wrong_answer/a.sh", mixed).check().exits(0);
        let package = new_package("").file("sum/submissions/rejected/a.sh", mixed);
        package.check().exits(0).never_says("left out");
        let outcome = package.write("sum/submissions/wrong_answer/a.sh", mixed).check();
        outcome.exits(1).says("gets RE on secret/1");
    }

    #[test]
    fn submissions_yaml_states_verdicts_for_groups() {
        let rules = "partial/{a,b}.sh:\n  sample: {permitted: [AC]}\n  secret: {required: [WA]}\n";
        let package = new_package("")
            .file("sum/submissions/submissions.yaml", rules)
            .file("sum/submissions/partial/a.sh", "#!/bin/sh\necho 3\n");
        package.check().exits(0).says("partial/a.sh, caught by secret/1");
        let outcome = package.write("sum/submissions/partial/b.sh", WRONG).check();
        outcome.exits(1).says("partial/b.sh should get only AC, and gets WA on sample/1");
    }

    #[test]
    fn a_submission_may_be_a_folder_of_any_name_with_a_stated_entrypoint() {
        needs!("python3");
        let right = "print(sum(map(int, input().split())))\n";
        new_package("")
            .file("sum/submissions/submissions.yaml", "accepted/two: {entrypoint: right.py}")
            .file("sum/submissions/accepted/two/main.py", "print(4)\n")
            .file("sum/submissions/accepted/two/right.py", right)
            .file("sum/submissions/accepted/folder.py/inner.py", right)
            .check()
            .exits(0)
            .says("accepted/two, in")
            .says("accepted/folder.py, in");
    }

    #[test]
    fn demands_that_are_not_checked_are_named() {
        let rules = "accepted: {message: fine, permited: [WA], secrets: {permitted: [WA]}}";
        new_package("")
            .file("sum/submissions/submissions.yaml", rules)
            .file("sum/submissions/accepted/a.sh", SUM)
            .file("sum/data/invalid_answer/1.in", "x\n")
            .check()
            .exits(0)
            .says("`message` is not supported")
            .says("`permited` is not known")
            .says("`secrets` matches no case")
            .says("sum/data/invalid_answer");
    }
}

mod oversized_settings {
    use super::*;

    fn nested(levels: usize) -> String {
        "[".repeat(levels) + &"]".repeat(levels)
    }

    #[test]
    fn a_file_over_1_mib_is_refused() {
        for file in ["judge.toml", "sum/problem.toml", "sum/problem.yaml", "sum/data/testdata.yaml"]
        {
            let outcome = package("").file(file, "# padding\n".repeat(110_000)).grade(SUM, "");
            outcome.exits(2).says(&format!("{file} is larger than 1 MiB"));
        }
    }

    #[test]
    fn toml_that_nests_too_deep_is_refused() {
        let tables = format!("a = {}1{}", "{a = ".repeat(50_000), "}".repeat(50_000));
        let dotted = "a.".repeat(100_000) + "a";
        for toml in [
            format!("a = {}", nested(100_000)),
            tables,
            format!("{dotted} = 1"),
            format!("[{dotted}]"),
        ] {
            let outcome = package("").file("sum/problem.toml", toml).grade(SUM, "");
            outcome.exits(2).says("sum/problem.toml:1").says("80 deep");
        }
    }

    #[test]
    fn yaml_that_nests_too_deep_is_refused() {
        package(&format!("keywords: {}", nested(31))).grade(SUM, "").gives(&["AC"]);
        for value in [nested(32), nested(100_000), format!("\n{}a", "- ".repeat(100_000))] {
            let outcome = package(&format!("keywords: {value}")).grade(SUM, "");
            outcome.exits(2).says("sum/problem.yaml").says("32 levels");
        }
    }

    #[test]
    fn aliases_work_until_they_expand_too_far() {
        let package = new_package("a: &usual {time_limit: 3}\nlimits: *usual");
        assert_eq!(limits(package.grade(SUM, "")).0, 3000.0);

        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
        let many = "a0: &a0 x\n".to_owned() + &(1..12).map(level).collect::<String>();
        let long =
            format!("a0: &a0 {}\n", "x".repeat(100_000)) + &(1..4).map(level).collect::<String>();
        for yaml in [many + "validator_flags: *a11", long + "validator_flags: *a3"] {
            let outcome = package.write("sum/problem.yaml", yaml).grade(SUM, "");
            outcome.exits(2).says("sum/problem.yaml").says("once aliases are expanded");
        }
    }

    #[test]
    fn constants_cannot_swell_a_file() {
        let with = |constants: &str, uses: usize| {
            let hint = format!("hint: '{}'", "{{a}}".repeat(uses));
            let package = new_package(&format!("constants: {{{constants}}}"));
            package.file("sum/data/secret/1.yaml", hint).grade(SUM, "")
        };
        with(&format!("a: {}", "x".repeat(5000)), 1).exits(2).says("`a` is longer than 4096");
        with(&format!("a: {}", "x".repeat(4000)), 300)
            .exits(2)
            .says("with its constants filled in");
        // A constant is not filled into another.
        with(&format!("a: '{}', b: {}", "{{b}}".repeat(800), "x".repeat(4000)), 1).gives(&["AC"]);
    }
}

#[test]
fn what_goes_unused_is_noted_in_every_report() {
    let package = package("languages: cpp")
        .data("fuzz/1", "", "")
        .file("sum/output_validators/own", TELLS_FLAGS);
    package.grade(SUM, "--time-limit 9s --report r.json --report r.md --report r.html").passes();
    let replayed = package.judge("report r.json").passes().stdout;
    for report in [replayed, package.read("r.md"), package.read("r.html")] {
        for note in ["is not enforced", "validator is not used", "data/fuzz"] {
            assert_eq!(report.matches(note).count(), 1, "{note}: {report}");
        }
    }
}

#[test]
fn a_validator_reads_the_data_files_in_its_folder() {
    needs!("python3");
    let validator =
        "import pathlib\nexit(int(pathlib.Path(__file__).with_name('code.txt').read_text()))";
    (new_package("limits: {time_limit: 9}").file("sum/output_validator/check.py", validator))
        .file("sum/output_validator/code.txt", "42")
        .grade(WRONG, "")
        .gives(&["AC"]);
}

#[test]
fn a_program_that_is_a_folder_has_all_of_its_files() {
    needs!("python3");
    let guarded = |body| format!("{body}\nif __name__ == '__main__':\n    exit(9)");
    let words = "import sys\nsys.exit(int(open('words/code.txt').read()))";
    (new_package("limits: {time_limit: 20}").file("sum/input_validators/v/__main__.py", words))
        .file("sum/input_validators/v/words/code.txt", "42")
        .file("sum/output_validator/validate.py", "import solution\nexit(solution.ACCEPT)")
        .file("sum/output_validator/test_it.py", "import validate\nexit(1)")
        .file("sum/submissions/accepted/exact.py", "from fractions import Fraction\nprint(3)")
        .file("sum/submissions/accepted/fractions.py", "print(3)")
        .file("sum/output_validator/solution.py", guarded("ACCEPT = 42"))
        .file("sum/submissions/accepted/two/go.py", "import solve\nprint(solve.N)")
        .file("sum/submissions/accepted/two/solve.py", guarded("N = 3"))
        .file("sum/submissions/submissions.yaml", "accepted/two: {entrypoint: go.py}")
        .check()
        .exits(0)
        .says("2 inputs");
}
