//! How a library's cases are made, and what is done about its mistakes.

use rustix::process::Signal;

use super::{WRONG_ON_LARGE, with_library};
use crate::support::{SUM, eventually, needs, signal};

#[test]
fn the_cases_are_the_fixed_inputs_thirty_seeds_and_the_large_ones() {
    let workspace = with_library()
        .holding("additional_1.in", "\u{feff}50 50\r\n")
        .holding("testcase_2.txt", "0 0")
        .holding("testcase_3.in.txt", "4 4\n")
        .holding("testcase_3.out.txt", "8\n")
        .holding("singlegen_large.sh", "#!/bin/sh\necho 99 99\n");
    let outcome = workspace.grade(SUM).passes().says("generated cases");
    let mut expected =
        ["sample_1", "additional_1", "testcase_2", "testcase_3"].map(String::from).to_vec();
    expected.extend((1..=30).map(|seed| format!("generator_random/{seed}")));
    expected.push("singlegen_large".to_owned());
    assert_eq!(outcome.each_case("name"), expected);
    assert_eq!(outcome.each("problem"), ["boj/1000"]);
    assert_eq!(outcome.each("evidence"), ["generated"]);
    let limits = &outcome.json()["submissions"][0]["limits"];
    assert_eq!(
        (limits["time_ms"].as_f64(), limits["memory_kib"].as_u64()),
        (Some(3000.0), Some(65536))
    );
}

#[test]
fn cases_are_made_once_and_again_when_the_problem_changes() {
    let workspace = with_library().own_cache();
    workspace.grade(SUM).passes().says("making the cases of 1 problem");
    workspace.grade(SUM).passes().never_says("making");
    workspace
        .run_with("1000.sh --library lib --time-limit 4s --reuse")
        .passes()
        .never_says("making");

    let workspace = workspace.holding("correct_basic.sh", WRONG_ON_LARGE);
    workspace.run_with("1000.sh --library lib --time-limit 4s --reuse").fails_with("WA");
}

#[test]
fn a_failure_names_the_reference_and_a_command_that_shrinks_it() {
    let workspace = with_library().holding("additional_1.in", "87 65\n");
    let reports = "--report r.md --report r.xml --report r.html --report r.csv";
    let outcome = workspace
        .write("1000.sh", WRONG_ON_LARGE)
        .run_with(&format!("1000.sh --library lib --case additional_1 {reports}"))
        .fails_with("WA")
        .says("expected by: boj/1000/correct_basic.sh");
    assert_eq!(outcome.each_case("reference"), ["boj/1000/correct_basic.sh"]);
    for report in ["r.md", "r.xml", "r.html"] {
        let text = workspace.read(report);
        assert!(text.contains("correct_basic.sh") && text.contains("judge stress"), "{report}");
        assert!(text.contains("generated"), "{report}");
    }
    assert!(workspace.read("r.csv").ends_with("\"generated\"\r\n"));

    let shrunk = workspace.shell(&format!("{} --json", outcome.line_after("shrink:"))).exits(1);
    assert_eq!(shrunk.json()["counterexample"]["input"], "25 0\n");
}

#[test]
fn an_input_counts_only_if_the_references_agree() {
    let workspace = with_library().holding("correct_another.sh", WRONG_ON_LARGE);
    for solution in [SUM, WRONG_ON_LARGE] {
        let outcome = workspace.grade(solution).passes().says("dropped 6 inputs");
        assert_eq!(outcome.each_case("name").len(), 25);
        let note = outcome.json()["notes"][0].to_string();
        assert!((25..=30).all(|seed| note.contains(&format!("generator_random/{seed}"))), "{note}");
        assert!(note.contains("correct_basic.sh disagrees with correct_another.sh"), "{note}");
    }
    workspace.run_with("1000.sh --library lib --case generator_random/25").fails_with("JE");
}

#[test]
fn an_answer_in_the_library_must_agree_too() {
    let workspace = with_library()
        .holding("singlegen_1.sh", "#!/bin/sh\necho 99 99\n")
        .holding("singlegen_1.sh.out", "0\n");
    workspace.grade(SUM).passes().says("1 disputed: singlegen_1");
}

#[test]
fn nobody_is_failed_on_an_invalid_input() {
    let only_in_range = "#!/bin/sh\nread a b\necho $((a % 100 + b))\n";
    let workspace = with_library().holding("additional_1.in", "500 1\n");
    workspace
        .grade(only_in_range)
        .passes()
        .says("1 invalid: additional_1 (the validator says: out of range)");
}

#[test]
fn a_generator_or_a_reference_that_fails_costs_only_those_inputs() {
    let workspace = with_library()
        .holding("generator_random.sh", "#!/bin/sh\n[ $1 != 3 ] && echo $1 7\n")
        .holding("singlegen_endless.sh", "#!/bin/sh\nexec yes 1 2\n")
        .holding("correct_basic.sh", "#!/bin/sh\nread a b\n[ $a != 5 ] && echo $((a + b))\n");
    let outcome = workspace.grade(SUM).passes();
    assert_eq!(outcome.each_case("name").len(), 29);
    outcome
        .says("2 not made: generator_random/3, singlegen_endless")
        .says("1 unanswered: generator_random/5");
}

#[test]
fn check_tries_a_dropped_input_afresh() {
    // It fails until the second that it is given, as a run may on a busy machine.
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    for wait in [2, 10, 60] {
        let from = now() + wait;
        let generator = format!("#!/bin/sh\n[ $(date +%s) -ge {from} ] && echo 99 9\n");
        let workspace =
            with_library().lacking("generator_random.sh").holding("singlegen_1.sh", generator);
        if workspace.grade(WRONG_ON_LARGE).code == Some(0) {
            eventually("that second has come", || now() >= from);
            workspace.grade(WRONG_ON_LARGE).passes().says("1 not made");
            workspace.judge("check 1000 --library lib").exits(0);
            workspace.grade(WRONG_ON_LARGE).fails_with("WA");
            return;
        }
    }
    panic!("the generator never failed");
}

#[test]
fn a_generator_of_large_inputs_gets_fewer_seeds() {
    let workspace = (with_library().own_cache().lacking("validator.sh"))
        .holding("generator_random.sh", "#!/bin/sh\necho $1 7\nhead -c 25000000 /dev/zero\n");
    let outcome = workspace.grade(SUM).passes().says("27 left out").says("took 64 MiB");
    assert_eq!(outcome.each_case("name").len(), 4);
}

#[test]
fn a_broken_problem_is_a_judge_error_for_that_problem_alone() {
    let all_invalid =
        ("validator.sh", "#!/bin/sh\nexit 3\n", "boj/1000 has no case left: dropped 31");
    let wrong_sample = ("sample_1.out", "4\n", "boj/1000/correct_basic.sh gets WA on sample_1");
    let crash = ("correct_other.sh", "#!/bin/sh\nexit 1\n", "correct_other.sh gets RE on sample_1");
    let not_built =
        ("generator_more.rs", "fn main() { oops }", "generator_more.rs does not compile");
    let bad_yaml = ("metadata.yaml", "timeLimitMs: [", "boj/1000/metadata.yaml");
    let bad_limit = ("metadata.yaml", "timeLimitMs: -5", "`timeLimitMs` is out of range");
    for (file, text, cause) in [all_invalid, wrong_sample, crash, not_built, bad_yaml, bad_limit] {
        let workspace = with_library().sum_in_library("boj/1001").holding(file, text);
        workspace.write("mine/1000.sh", SUM).write("mine/1001.sh", SUM);
        workspace.run_with("mine --library lib").gives(&["JE", "AC"]).says(cause);
    }
}

#[test]
fn a_reference_in_a_language_that_is_not_set_up_is_left_out_if_there_is_another() {
    let workspace = with_library().holding("correct_a.cs", "class A {}");
    workspace.grade(SUM).passes().says("correct_a.cs is not asked");
    workspace.lacking("correct_basic.sh").grade(SUM).fails_with("JE").says(".cs files");
}

#[test]
fn without_a_reference_there_are_only_the_samples() {
    let workspace = with_library().lacking("correct_basic.sh");
    let outcome = workspace.grade(WRONG_ON_LARGE).passes().says("examples only");
    assert_eq!(outcome.each("evidence"), ["examples"]);
    outcome.says("there is no reference to answer generator_random.sh");
    with_library()
        .file("1000.sh", SUM)
        .run_with("1000.sh --library lib --case sample_1")
        .says("examples only");

    let workspace =
        workspace.lacking("sample_1.out").sum_in_library("boj/1001").file("1001.sh", SUM);
    workspace.grade(SUM).exits(2).says("the library has no reference for boj/1000");
    workspace.run_with(". --library lib --skip-unmatched").gives(&["AC"]).says("no reference");
}

#[test]
fn a_problem_with_no_input_has_one_empty_case() {
    let hello = "#!/bin/sh\necho hello\n";
    let workspace = with_library()
        .file("lib/testcase/boj/2557/metadata.yaml", "outputOnly: true")
        .file("lib/testcase/boj/2557/correct.sh", hello)
        .file("mine/2557.sh", hello)
        .file("mine/2557_2.sh", "#!/bin/sh\necho bye\n");
    workspace.run_with("mine --library lib").gives(&["AC", "WA"]);
}

#[test]
fn a_space_counts_as_a_line_break_and_two_spaces_do_not() {
    let printing = |format| format!("#!/bin/sh\nread a b\nprintf '{format}' $a $b\n");
    let workspace = with_library()
        .holding("correct_basic.sh", printing("%s %s\\n"))
        .holding("sample_1.out", "1 2");
    workspace.grade(&printing("%s\\n%s\\n")).passes();
    workspace.grade(&printing("%s  %s\\n")).fails_with("WA");
}

#[test]
fn a_checker_decides_and_settles_whether_references_agree() {
    let at_least = |more| format!("#!/bin/sh\nread a b\necho $((a + b + {more}))\n");
    let special = with_library().holding("metadata.yaml", "isSpecialJudge: true");
    special.grade(SUM).exits(2).says("the library has no checker for boj/1000");

    let checker =
        "#!/bin/sh\nread a b < $1\nread got < $2\n[ $a != 9 ] && [ $got -ge $((a + b)) ]\n";
    let workspace = special.holding("checker.sh", checker).holding("correct_more.sh", at_least(5));
    let outcome = workspace.grade(&at_least(1)).passes();
    outcome.says("dropped 1 input").says("generator_random/9 (correct_basic.sh is rejected");
    workspace.grade(&at_least(-1)).fails_with("WA");
}

#[test]
fn a_checker_gets_the_output_and_the_answer_without_blanks_at_their_line_ends() {
    let strict = "#!/bin/sh\nprintf ' 1\\n\\n2' > wanted\ncmp wanted $2 && cmp wanted $3\n";
    let workspace = (with_library().lacking("sample_1.out").holding("checker.sh", strict))
        .holding("correct_basic.sh", "#!/bin/sh\nprintf ' 1 \\n\\n2\\n'\n");
    workspace.grade("#!/bin/sh\nprintf ' 1\\t\\r\\n \\n2 \\n\\n'\n").passes().never_says("dropped");
    workspace.grade("#!/bin/sh\nprintf '1\\n\\n2'\n").fails_with("WA");
}

#[cfg(target_os = "linux")]
#[test]
fn cpp_programs_get_the_librarys_header_their_standard_and_the_sites_macro() {
    needs!("g++");
    let reference = |standard| {
        format!(
            "#include <cstdio>\n#ifdef BOJ\nstatic_assert(__cplusplus {standard}, \"\");\n\
             int main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }}\n#endif"
        )
    };
    let workspace = (with_library().lacking("generator_random.sh").lacking("correct_basic.sh"))
        .own_cache()
        .file("lib/third_party/testlib/testlib.h", "#include <cstdio>\nint seven() { return 7; }")
        .holding("metadata.yaml", "codes:\n  correct_old.cpp: cpp14")
        .holding("correct_new.cpp", reference("> 202002"))
        .holding("correct_old.cpp", reference("== 201402"))
        .holding(
            "generator_a.cpp",
            "#include \"testlib.h\"\nint main(int, char **v) { printf(\"%s %d\\n\", v[1], seven()); }",
        )
        .file("1000.cpp", reference("== 202002"));
    let outcome = workspace.run_with("1000.cpp --library lib").passes();
    assert_eq!(outcome.each_case("name").len(), 31);
    workspace.shell("ls .cache/prepared/*/testlib.h.gch").exits(0);

    workspace.write(
        "lib/third_party/testlib/testlib.h",
        "#include <cstdio>\nint seven() { return 700; }",
    );
    workspace.run_with("1000.cpp --library lib").says("30 invalid");
}

#[test]
fn a_runtime_is_not_held_to_a_limit_that_only_a_compiled_program_can_meet() {
    needs!("javac");
    let java = "class Main { public static void main(String[] a) {
        System.out.print(System.getProperty(\"BOJ\") == null ? 0 : 3); } }";
    let workspace =
        with_library().holding("metadata.yaml", "memoryLimitMb: 4").file("1000.java", java);
    workspace.run_with("1000.java --library lib --case sample_1").passes();
}

#[test]
fn an_interrupted_run_keeps_the_problems_that_were_ready() {
    let workspace = (with_library().own_cache().sum_in_library("boj/1001"))
        .file("lib/testcase/boj/1001/generator_random.sh", "#!/bin/sh\nsleep 15\n")
        .file("mine/1000.sh", SUM)
        .file("mine/1001.sh", SUM);
    let judge = workspace.command("run mine --library lib -j 1").spawn().unwrap();
    eventually("a problem is ready", || {
        workspace.shell("ls .cache/cases/*/contents.json").code == Some(0)
    });
    signal(&judge, Signal::INT);
    assert_eq!(judge.wait_with_output().unwrap().status.code(), Some(130));

    let workspace = workspace.sum_in_library("boj/1001");
    workspace.run_with("mine --library lib").gives(&["AC", "AC"]).says("cases of 1 problem,");
}

#[test]
fn shards_merge_only_if_they_made_the_same_cases() {
    let random = "#!/bin/sh\necho $(($(od -An -N1 -tu1 /dev/urandom) % 100)) $1\n";
    for (generator, code) in [(super::GENERATOR, 0), (random, 2)] {
        let workspace = (with_library().holding("generator_random.sh", generator))
            .file("mine/1000_1.sh", SUM)
            .file("mine/1000_2.sh", SUM);
        let merged = workspace.shell(
            "for k in 1 2; do export JUDGE_CACHE_DIR=.cache$k
             judge run mine --library lib --shard $k/2 --report $k.json || exit 9; done
             judge report 1.json 2.json",
        );
        let cause = if code == 0 {
            "2 of 2 submissions passed"
        } else {
            "made different cases for boj/1000"
        };
        merged.exits(code).says(cause);
    }
}
