//! The scores of Kattis packages, legacy and 2025-09.

use crate::packages::{NEW, Package};
use crate::support::{SUM, Workspace, folder, wrong_on};

/// A scoring package. The first number of each input is its position, from 1.
fn with_groups(metadata: &str, settings: &[(&str, &str)]) -> Workspace {
    let name = if metadata.contains(NEW) { "test_group.yaml" } else { "testdata.yaml" };
    let mut package = (folder().file("sum/problem.yaml", format!("type: scoring\n{metadata}")))
        .file("sum/.timelimit", "10");
    for (n, case) in (1..).zip(["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"])
    {
        package = package.data(case, &format!("{n} 0\n"), &format!("{n}\n"));
    }
    settings
        .iter()
        .fold(package, |it, (group, yaml)| it.file(format!("sum/data/{group}/{name}"), yaml))
}

/// As the Nordic olympiads write them.
const OLYMPIAD: [(&str, &str); 5] = [
    (".", "{on_reject: continue, range: 0 100, grader_flags: ignore_sample}"),
    ("sample", "{range: 0 0, accept_score: 0, grader_flags: first_error}"),
    ("secret", "grader_flags: first_error accept_if_any_accepted"),
    ("secret/a", "{on_reject: break, accept_score: 25, range: 0 25, grader_flags: min}"),
    ("secret/b", "{on_reject: break, accept_score: 75, range: 0 75, grader_flags: min}"),
];

fn olympiad(metadata: &str, changes: &[(&str, &str)]) -> Workspace {
    with_groups(metadata, &[&OLYMPIAD, changes].concat())
}

/// An output validator that accepts, and writes the output into `file`.
fn scoring_by_output(file: &str) -> String {
    format!("#!/bin/sh\ncat > $3{file}.txt; exit 42")
}

/// A solution that prints these words on the five cases.
fn printing(words: &str) -> String {
    format!("#!/bin/sh\nread a b\necho {words} | cut -d' ' -f$a\n")
}

mod legacy {
    use super::*;

    #[test]
    fn groups_are_subtasks() {
        let package = olympiad("", &[]);
        package.grade(SUM, "").gives(&["AC"]).scores(100.0, 100.0);
        let outcome = package.grade(&wrong_on("1|2"), "").fails_with("WA").scores(75.0, 100.0);
        assert_eq!(outcome.each_case("verdict"), ["WA", "WA", "SKIP", "AC", "AC"]);
        outcome.has_subtasks("secret/a 0 WA, secret/b 75 AC");
        package.grade(&wrong_on("5"), "--case sample").gives(&["AC"]);
        package.grade(SUM, "--case secret/b").gives(&["AC"]).scores(75.0, 100.0);
    }

    #[test]
    fn by_default_each_case_is_a_point_and_a_rejection_ends_all() {
        let package = with_groups("", &[]);
        package
            .grade(SUM, "")
            .scores(5.0, 5.0)
            .has_subtasks("sample 1 AC, secret/a 2 AC, secret/b 2 AC");
        for flags in ["", "--all"] {
            (package.grade(&wrong_on("3"), flags).scores(0.0, 5.0))
                .has_subtasks("sample 1 AC, secret/a 1 WA, secret/b 0 SKIP");
        }
    }

    #[test]
    fn the_default_grader_takes_its_flags() {
        for (settings, score, most) in [
            ("grader_flags: always_accept", 10.0, 20.0),
            ("grader_flags: always_accept avg", 5.0, 10.0),
            ("grader_flags: accept_if_any_accepted max", 10.0, 10.0),
            ("grader_flags: always_accept max min, reject_score: 2", 2.0, 10.0),
            ("grader_flags: always_accept, on_reject: break", 0.0, 20.0),
        ] {
            let root = "{on_reject: continue, grader_flags: always_accept, accept_score: 0}";
            let b = format!("{{accept_score: 10, {settings}}}");
            let package = with_groups("", &[(".", root), ("secret/b", &b)]);
            package.grade(&wrong_on("4"), "").fails_with("WA").scores(score, most);
        }
    }

    #[test]
    fn a_case_that_groups_share_runs_once_and_costs_each_of_them() {
        let package = olympiad("", &[]).data("secret/b/3", "3 0\n", "3\n");
        package
            .shell("cd sum/data/secret/b && ln -s ../a/1.in 0.in && ln -s ../a/1.ans 0.ans")
            .exits(0);
        let log = package.path("log");
        let logging = format!("#!/bin/sh\nread a b\necho $a >> {log:?}\necho $a\n");
        let outcome = package.grade(&logging, "--sandbox off -j 1").scores(100.0, 100.0);
        assert_eq!(outcome.each_case("verdict"), ["AC"; 7]);
        assert_eq!(package.read("log"), "1\n2\n3\n4\n5\n");
        for jobs in ["-j 1", "-j 7"] {
            let outcome = package.grade(&wrong_on("3"), jobs).scores(0.0, 100.0);
            assert_eq!(outcome.each_case("verdict"), ["AC", "AC", "WA", "AC", "AC", "AC", "WA"]);
        }
        package.check().never_says("duplicate");
    }

    #[test]
    fn less_than_a_groups_points_is_partly_accepted() {
        let package = olympiad("validation: custom score", &[])
            .file("sum/output_validators/jury", scoring_by_output("score"));
        package.grade(&printing("0 25 25 75 75"), "").gives(&["AC"]).scores(100.0, 100.0);
        let outcome =
            package.grade(&printing("0 25 25 60 49"), "").fails_with("PA").scores(74.0, 100.0);
        assert_eq!(outcome.each_case("verdict"), ["AC", "AC", "AC", "PA", "PA"]);
        package
            .grade(&printing("0 26 26 75 75"), "")
            .gives(&["JE"])
            .says("outside its range of 0 to 25");
    }

    #[test]
    fn a_score_with_no_maximum_passes_and_the_least_may_be_the_best() {
        let package = with_groups("validation: custom score\ngrading: {objective: min}", &[])
            .file("sum/output_validators/jury", scoring_by_output("score"));
        package.grade(&printing("0 1 2 3 4.5"), "").gives(&["AC"]).scores(10.5, None);
        let class =
            (package.submit("ann/a", printing("9 9 9 9 9")).submit("ann/b", printing("1 1 1 1 1")))
                .submit("ann/c", "#!/bin/sh\nexit 1")
                .submit("bob/a", SUM);
        class.judge("run -p sum").says("AC 5 pts (best of 3)");
    }

    fn with_grader(script: &str) -> Workspace {
        let custom = "{on_reject: break, grading: custom, grader_flags: 75, range: 0 75}";
        (olympiad("validation: custom score", &[("secret/b", custom)]))
            .file("sum/output_validators/jury", scoring_by_output("score"))
            .file("sum/graders/grader", format!("#!/bin/sh\n{script}"))
    }

    #[test]
    fn a_custom_grader_makes_its_groups_result() {
        let package = with_grader("read v a; read w b; echo $v $(( (a + b) * $1 / 2000 ))");
        package.grade(&printing("0 25 25 1000 1000"), "").gives(&["AC"]).scores(100.0, 100.0);
        (package.grade(&printing("0 25 25 1000 600"), "").fails_with("PA"))
            .has_subtasks("secret/a 25 AC, secret/b 60 PA")
            .says("the checker scores it 600, and so secret/b gets 60 of 75 points");
    }

    #[test]
    fn a_custom_grader_that_fails_is_a_judge_error() {
        for (script, why) in
            [("echo JE 0", "printed `JE 0`"), ("echo AC 75; exit 1", "exit code 1")]
        {
            let outcome = with_grader(script).grade(&printing("0 25 25 1 1"), "").gives(&["JE"]);
            assert_eq!(outcome.says("sum/graders/grader").says(why).each("score"), ["null"]);
        }
    }

    #[test]
    fn settings_that_cannot_be_scored_by_are_named() {
        for (yaml, why) in [
            ("on_reject: stop", "`on_reject: stop` is unknown"),
            ("accept_score: lots", "is not a number"),
            ("range: 5", "is not a range"),
            ("grading: custom", "needs one grader, and there are 0"),
        ] {
            olympiad("", &[("secret/a", yaml)])
                .grade(SUM, "")
                .exits(2)
                .says("a/testdata.yaml")
                .says(why);
        }
        olympiad("", &[("secret/a", "grader_flags: mni")]).grade(SUM, "").says("has no flag `mni`");
    }

    #[test]
    fn check_takes_the_graders_verdict_and_warns_of_an_accepted_solution_that_loses_points() {
        (olympiad("", &[]).file("sum/submissions/accepted/a", wrong_on("5")))
            .file("sum/submissions/partially_accepted/b", wrong_on("2"))
            .check()
            .exits(0)
            .says("accepted/a is filed as right, and gets 25/100 points")
            .says("partially_accepted/b, 75/100 points");
    }

    #[test]
    fn domjudges_labels_ask_for_its_way_to_score() {
        let labelled = format!(
            "{}# @EXPECTED_RESULTS@: WRONG-ANSWER\n# @EXPECTED_SCORE@: 20\n",
            wrong_on("2")
        );
        let package =
            with_groups("", &[("secret/a", "accept_score: 10"), ("secret/b", "accept_score: 20")])
                .file("sum/submissions/partial/a", labelled);
        package.grade(SUM, "").scores(30.0, 30.0).says("scored as DOMjudge does");
        package.check().exits(0).says("partial/a, 20/30 points");
    }
}

mod newer {
    use super::*;

    fn package(secret: &str, a: &str, b: &str) -> Workspace {
        with_groups(NEW, &[("secret", secret), ("secret/a", a), ("secret/b", b)])
    }

    #[test]
    fn groups_are_pass_fail_and_secret_sums_them() {
        let package = package("", "max_score: 40", "{max_score: 60, score_aggregation: sum}");
        package.grade(SUM, "").gives(&["AC"]).scores(100.0, 100.0);
        (package.grade(&wrong_on("1|2|4"), "").scores(30.0, 100.0))
            .has_subtasks("secret/a 0 WA, secret/b 30 WA");
    }

    #[test]
    fn without_groups_the_secret_cases_share_100_points() {
        with_groups(NEW, &[]).grade(&wrong_on("1|3"), "").scores(75.0, 100.0).has_subtasks("");
    }

    #[test]
    fn secret_may_take_the_least_or_be_pass_fail() {
        let summed = "{max_score: 100, score_aggregation: sum}";
        package("score_aggregation: min", summed, summed)
            .grade(&wrong_on("2"), "")
            .scores(50.0, 100.0);
        let all = package("score_aggregation: pass-fail", "max_score: 1", "max_score: 1");
        all.grade(SUM, "").scores(100.0, 100.0);
        all.grade(&wrong_on("5"), "").scores(0.0, 100.0);
    }

    #[test]
    fn require_pass_names_groups_or_the_samples() {
        let chained = package("", "max_score: 40", "{max_score: 60, require_pass: secret/a}");
        chained.grade(&wrong_on("3"), "").has_subtasks("secret/a 0 WA, secret/b 0 SKIP");
        let gated = package("require_pass: [sample]", "max_score: 40", "max_score: 60");
        for flags in ["", "--all"] {
            gated.grade(&wrong_on("1"), flags).scores(0.0, 100.0).says("needs sample");
        }
    }

    #[test]
    fn a_validator_scores_by_a_multiplier_or_in_points_and_not_on_samples() {
        let grade = |file, outputs| {
            package(
                "",
                "{max_score: 40, score_aggregation: min}",
                "{max_score: 60, score_aggregation: sum}",
            )
            .file("sum/output_validator/run", scoring_by_output(file))
            .grade(&printing(outputs), "")
        };
        grade("score_multiplier", "0.1 1 1 1 1").gives(&["AC"]).scores(100.0, 100.0);
        grade("score_multiplier", "1 0.5 0.25 0 1").has_subtasks("secret/a 10 PA, secret/b 30 PA");
        grade("score", "99 40 39 30 2").fails_with("PA").scores(71.0, 100.0);
        grade("score", "0 40 40 31 30").gives(&["JE"]).says("gave 31 of 30 points");
    }

    #[test]
    fn an_unbounded_score_needs_a_score_for_every_case() {
        let package = with_groups(NEW, &[("secret", "max_score: unbounded")]);
        package.grade(SUM, "").exits(2).says("no output validator gives one");
        package.write("sum/output_validator/run", scoring_by_output("score"));
        package.grade(SUM, "").gives(&["AC"]).scores(14.0, None);
        package.write("sum/output_validator/run", "#!/bin/sh\nexit 42");
        package.grade(SUM, "").gives(&["JE"]).says("wrote no score.txt");
    }

    #[test]
    fn what_the_format_forbids_is_named() {
        for (package, why) in [
            (package("", "max_score: 40", ""), "has no max_score"),
            (
                package("", "{max_score: 40, require_pass: secret/b}", "max_score: 60"),
                "no earlier group",
            ),
            (
                package("", "{max_score: 40, score_aggregation: avg}", ""),
                "`score_aggregation: avg`",
            ),
            (package("", "max_score: 50", "max_score: 60"), "outside its range of 0 to 100"),
            (with_groups(NEW, &[("secret/a", "max_score: 100")]), "both groups and cases"),
            (
                package("", "max_score: 40", "max_score: 60")
                    .file("sum/output_validator/run", scoring_by_output("score")),
                "a case of a pass-fail group",
            ),
        ] {
            package.grade(SUM, "").exits(2).says(why);
        }
        let outcome =
            package("static_validation_score: 5", "max_score: 40", "max_score: 55").grade(SUM, "");
        assert_eq!(outcome.gives(&["AC"]).says("graded as pass/fail").each("score"), ["null"]);
    }

    #[test]
    fn a_score_over_the_maximum_is_an_error_after_a_failure_too_and_one_under_it_a_warning() {
        package("", "max_score: 120", "max_score: 5").grade(&wrong_on("4"), "").gives(&["JE"]);
        let short =
            package("", "max_score: 20", "max_score: 30").file("sum/submissions/accepted/a", SUM);
        short.check().exits(0).says("is filed as right, and gets 50/100 points");
    }

    #[test]
    fn a_key_that_has_no_effect_is_named() {
        let package = package("", "{max_score: 40, require_pas: sample}", "max_score: 60")
            .file("sum/data/sample/test_group.yaml", "max_score: 1");
        (package
            .grade(SUM, "")
            .says("`require_pas` in sum/data/secret/a/test_group.yaml has no effect"))
        .says("only secret and its groups have scores");
        package
            .write("sum/problem.yaml", NEW)
            .grade(SUM, "")
            .says("problem.yaml lacks `type: scoring`");
    }

    #[test]
    fn submissions_yaml_states_scores() {
        let package = package("", "max_score: 40", "max_score: 60")
            .file("sum/submissions/some/a", wrong_on("4"));
        let check = |rule: &str| {
            package.write("sum/submissions/submissions.yaml", format!("some: {rule}")).check()
        };
        check("{score: 40, secret/a: {score: [30, 50]}, secret: {score: 40}}").exits(0);
        check("{score: [50, 60]}").exits(1).says("should get 50 to 60 points, and gets 40");
        check("{secret/b: {score: 60}}")
            .exits(1)
            .says("should get 60 points in secret/b, and gets 0");
    }
}
