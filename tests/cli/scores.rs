//! Points and subtasks in our own layout.

use proptest::prelude::*;

use crate::support::{SUM, Workspace, seeded, sum, workspace, wrong_on};

pub const SUBTASKS: &str = r#"
[[subtask]]
name = "small"
points = 30
cases = ["sample", "small"]

[[subtask]]
name = "medium"
points = 30
cases = ["small", "medium"]

[[subtask]]
name = "large"
points = 40
cases = ["vast"]
"#;

/// In the order in which they run. The first number of each input is its position, from 1.
const CASES: [&str; 7] =
    ["sample/1", "medium/1", "medium/2", "small/1", "small/2", "vast/1", "vast/2"];

pub fn scored(settings: &str) -> Workspace {
    let add =
        |it: Workspace, (n, name): (i32, &str)| it.case(name, format!("{n} 0\n"), format!("{n}\n"));
    (1..).zip(CASES).fold(workspace(), add).settings(settings)
}

/// The one case is worth 40 points, and the checker is this shell script.
fn checked_by(protocol: &str, script: &str) -> Workspace {
    (sum()
        .settings(format!("points = 40\ncompare = {{checker = 'jury', protocol = '{protocol}'}}")))
    .file("problems/sum/jury", format!("#!/bin/sh\n{script}"))
    .submit("sum", SUM)
}

#[test]
fn a_lost_subtask_skips_its_other_cases_and_the_others_still_run() {
    let workspace = scored(SUBTASKS).submit("sum", wrong_on("2"));
    let outcome = workspace.run().fails_with("WA").scores(70.0, 100.0).says("70/100 points");
    assert_eq!(outcome.each_case("verdict"), ["AC", "WA", "SKIP", "AC", "AC", "AC", "AC"]);
    outcome
        .has_subtasks("small 30 AC, medium 0 WA, large 40 AC")
        .says("medium   0/30  on medium/1");

    let all = workspace.run_with("--all").scores(70.0, 100.0);
    assert_eq!(all.each_case("verdict"), ["AC", "WA", "AC", "AC", "AC", "AC", "AC"]);
    workspace.submit("sum", SUM).run().gives(&["AC"]).scores(100.0, 100.0).says("large 40/40");
}

#[test]
fn a_time_out_costs_only_its_own_subtask() {
    let slow = "#!/bin/sh\nread a b\nwhile [ $a = 2 ]; do :; done\necho $a\n";
    (scored(SUBTASKS).submit("sum", slow).run_with("--time-limit 300ms"))
        .fails_with("TLE")
        .has_subtasks("small 30 AC, medium 0 TLE, large 40 AC");
}

#[test]
fn a_case_in_several_subtasks_runs_once() {
    let workspace = scored(SUBTASKS);
    let logging = format!("#!/bin/sh\nread a b\necho $a >> {:?}\necho $a\n", workspace.path("log"));
    workspace.write("submissions/sum", logging).run_with("--sandbox off -j 1").scores(100.0, 100.0);
    assert_eq!(workspace.read("log"), "1\n2\n3\n4\n5\n6\n7\n");
}

#[test]
fn a_subtask_earns_nothing_unless_those_that_it_needs_are_passed() {
    let workspace = scored(&format!("{SUBTASKS}needs = ['medium']")).submit("sum", wrong_on("3"));
    for flags in ["", "--all"] {
        (workspace.run_with(flags).scores(30.0, 100.0))
            .has_subtasks("small 30 AC, medium 0 WA, large 0 SKIP")
            .says("needs medium");
    }
    assert_eq!(workspace.run().each_case("verdict")[5..], ["SKIP", "SKIP"]);
}

#[test]
fn each_shares_the_points_among_the_cases() {
    let outcome = scored("points = 70\nscoring = 'each'").submit("sum", wrong_on("1|4")).run();
    assert_eq!(outcome.each_case("points")[..2], ["0.0", "10.0"]);
    outcome.scores(50.0, 70.0).has_subtasks("");
    scored("scoring = 'each'").submit("sum", SUM).run().scores(100.0, 100.0);
    scored("scoring = 'each'").submit("sum", wrong_on("1")).run().says("85.71/100 points");
    scored("points = 5").submit("sum", wrong_on("7")).run().scores(0.0, 5.0);
    scored(&format!("{SUBTASKS}scoring = 'each'"))
        .submit("sum", wrong_on("6"))
        .run()
        .scores(80.0, 100.0);
}

#[test]
fn a_problem_without_scores_shows_none() {
    let workspace = sum().submit("sum", SUM);
    workspace.run_with("--report r.csv --report r.md").never_says("score").never_says("points");
    assert!(!(workspace.read("r.csv") + &workspace.read("r.md")).to_lowercase().contains("score"));
}

#[test]
fn case_takes_a_subtask_and_passes_on_what_it_selects() {
    let workspace = scored(SUBTASKS).submit("sum", wrong_on("7"));
    (workspace.run_with("--case small").gives(&["AC"]).says("leaves out earn no points"))
        .has_subtasks("small 30 AC, medium 0 SKIP, large 0 SKIP");
    workspace.run_with("--case sample").gives(&["AC"]).scores(0.0, 100.0);
    workspace.run_with("--case large").fails_with("WA");
    workspace.settings("points = 70\nscoring = 'each'").run_with("--case small").scores(20.0, 70.0);
}

#[test]
fn what_does_not_build_scores_0_and_a_judge_error_has_no_score() {
    let language = "[languages.toy]\nextensions = ['toy']\nrun = 'true'\nbuild = 'false'";
    let workspace = scored(SUBTASKS).file("judge.toml", language).submit("sum.toy", "");
    workspace.run().fails_with("CE").scores(0.0, 100.0);
    let outcome = checked_by("testlib", "exit 3").run().gives(&["JE"]).says("no score");
    assert_eq!([outcome.each("score"), outcome.each("max_score")], [["null"], ["40.0"]]);
}

#[test]
fn a_checker_gives_a_part_of_the_points_by_either_protocol() {
    for (protocol, script, verdict, score) in [
        ("testlib", "echo 'points 0.25 too long' >&2; exit 7", "PA", 10.0),
        ("testlib", "echo 'points 1' >&2; exit 7", "AC", 40.0),
        ("testlib", "echo 'points 0 too long' >&2; exit 7", "WA", 0.0),
        ("testlib", "echo 'partially correct (2) too long' >&2; exit 2", "PA", 0.8),
        ("testlib", "echo 0.5; echo too long >&2", "PA", 20.0),
        ("testlib", "printf 'wrong answer got\\npartially correct (1) ' >&2; exit 1", "WA", 0.0),
        ("kattis", "echo 0.75 > $3score_multiplier.txt; exit 42", "PA", 30.0),
        ("kattis", "echo 12 > $3score.txt; exit 42", "PA", 12.0),
        ("kattis", "echo 40 > $3score.txt; exit 42", "AC", 40.0),
        ("kattis", "echo 40 > $3score.txt; exit 43", "WA", 0.0),
    ] {
        checked_by(protocol, script).run().gives(&[verdict]).scores(score, 40.0);
    }
    let workspace = checked_by("testlib", "echo 'points 0.25 too long' >&2; exit 7");
    workspace.run().says("partly accepted").says("checker: it gave 25% of the points: too long");
    workspace.judge("try submissions/sum --case 1").exits(1).says("25% of the points");
}

#[test]
fn points_that_cannot_be_right_are_the_checkers_fault() {
    for (protocol, script, why) in [
        ("testlib", "echo 'points 15' >&2; exit 7", "such as 0.5"),
        ("testlib", "echo 'points nan' >&2; exit 7", "not a number"),
        ("testlib", "echo 50; echo half >&2", "gave 5000% of the points"),
        ("testlib", "echo 0", "but prints a number"),
        ("testlib", "exit 7", "exit code 7"),
        ("kattis", "echo 41 > $3score.txt; exit 42", "gave 41 of 40 points"),
        ("kattis", "echo -1 > $3score.txt; exit 42", "gave -1 of 40 points"),
        ("kattis", "echo 1 | tee $3score.txt $3score_multiplier.txt; exit 42", "wrote both"),
    ] {
        checked_by(protocol, script).run().gives(&["JE"]).says("problems/sum/jury").says(why);
    }
}

#[test]
fn the_worst_case_decides_a_subtask_and_a_part_does_not_end_it() {
    let share_by_input = "read a b < $1\ncase $a in 2) s=0.5;; 3) s=0.2;; *) exit 0;; esac\n\
        echo \"points $s\" >&2; exit 7";
    (scored(&format!("compare.checker = 'jury'\nhidden = ['medium']\n{SUBTASKS}")))
        .file("problems/sum/jury", format!("#!/bin/sh\n{share_by_input}"))
        .submit("sum", SUM)
        .run()
        .fails_with("PA")
        .has_subtasks("small 30 AC, medium 6 PA, large 40 AC")
        .says("partly accepted on a hidden case");
}

#[test]
fn an_interactor_gives_points_too_but_not_to_a_program_that_then_crashes() {
    let workspace = (sum().settings("points = 10\ncompare.interactor = 'jury'"))
        .file("problems/sum/jury", "#!/bin/sh\ncat $1; read sum; echo 'points 0.5' >&2; exit 7");
    workspace.write("submissions/sum", SUM).run().fails_with("PA").scores(5.0, 10.0);
    let crashing = format!("{SUM}cat; exit 1");
    workspace.write("submissions/sum", crashing).run().fails_with("RE").scores(0.0, 10.0);
}

#[test]
fn slips_in_subtasks_are_named() {
    let one = |keys: &str| format!("[[subtask]]\nname = 'a'\npoints = 10\n{keys}\n");
    let all = one("cases = ['*']");
    for (settings, why) in [
        (one("cases = ['small', 'smal']"), "`smal` of subtask `a` matches no case"),
        (one("cases = []"), "lists no cases"),
        (one("cases = ['*']\nneeds = ['b']"), "`a` needs `b`, which is no subtask"),
        (one("cases = ['*']\nneeds = ['a']"), "go in a circle"),
        (all.repeat(2), "two subtasks are called `a`"),
        (format!("points = 100\n{all}"), "its subtasks have 10"),
        ("points = -1".to_owned(), "out of range"),
        ("scoring = 'sum'".to_owned(), "each"),
    ] {
        scored(&settings).submit("sum", SUM).run().exits(2).says("sum/problem.toml").says(why);
    }
    let outcome = scored(&one("cases = ['small', 'medium']")).submit("sum", wrong_on("7")).run();
    outcome.fails_with("WA").scores(10.0, 10.0).says("no subtask has vast/1, vast/2");
}

/// The first of ann's submissions passes more cases, and the second has more points.
pub fn class() -> Workspace {
    (scored(SUBTASKS).submit("ann/sum-1", wrong_on("7")).submit("ann/sum-2", wrong_on("2|3")))
        .submit("bob/sum", SUM)
}

#[test]
fn every_report_shows_the_score_and_the_most_points_count() {
    let workspace = class().env("GITHUB_ACTIONS", "true");
    let outcome = workspace.judge("run --all --report r.csv --report r.md --report r.xml").exits(1);
    assert_eq!(outcome.line_after("ann "), "WA 70 pts (best of 2)  0/1     70");
    outcome.says("::60/100 points%0AAC    small   30/30");
    let subtasks = "small 30/30, medium 0/30 WA, large 40/40";
    for (file, text) in [
        ("r.csv", r#""evidence","score","max_score","subtasks""#.to_owned()),
        ("r.csv", format!(r#",70,100,"{subtasks}""#)),
        ("r.md", format!("70/100 points<br><code>{subtasks}</code>")),
        ("r.md", "| WA 70 pts (best of 2) | 70 |".to_owned()),
        ("r.xml", r#"<property name="score" value="70"/>"#.to_owned()),
        ("r.xml", r#"<property name="subtask medium" value="0/30 WA"/>"#.to_owned()),
    ] {
        assert!(workspace.read(file).contains(&text), "no {text} in {}", workspace.read(file));
    }
    workspace.judge("show sum").says("points    100").says("subtask   large: 40");
}

#[test]
fn the_score_is_the_same_through_shards_and_reuse_and_follows_the_points() {
    let workspace = class();
    let whole = workspace.run_with("--reuse");
    assert_eq!(whole.each("score"), ["60.0", "70.0", "100.0"]);
    for shard in 1..=2 {
        workspace.judge(&format!("run --shard {shard}/2 --report {shard}.json"));
    }
    let reused = workspace.run_with("--reuse").says("3 reused");
    for again in [workspace.judge("report 1.json 2.json --json"), reused] {
        assert_eq!(again.each("score"), whole.each("score"));
        assert_eq!(again.each("subtasks"), whole.each("subtasks"));
    }
    let workspace = workspace.settings(SUBTASKS.replace("40", "140"));
    assert_eq!(workspace.run_with("--reuse").each("score"), ["60.0", "170.0", "200.0"]);
    workspace.judge("run --shard 2/2 --report 2.json");
    workspace.judge("report 1.json 2.json").exits(2);
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Each subtask is some of the cases, a way to score, and some of the subtasks before it.
    #[test]
    fn skipping_never_changes_the_score_and_the_number_of_jobs_changes_nothing(
        subtasks in prop::collection::vec((1..128u8, any::<bool>(), any::<u8>()), 1..5),
        wrong in (any::<u8>(), any::<u8>()).prop_map(|(a, b)| a & b & 127),
    ) {
        let bits = |mask: u8, below: usize| (0..below).filter(move |bit| mask >> bit & 1 == 1);
        let (mut settings, mut passed, mut score) = (String::new(), Vec::new(), 0.0);
        for (index, &(cases, is_each, needs)) in subtasks.iter().enumerate() {
            let names: Vec<_> = bits(cases, 7).map(|bit| CASES[bit]).collect();
            let needed: Vec<_> = bits(needs, index).collect();
            let scoring = if is_each { "each" } else { "all" };
            settings += &format!(
                "[[subtask]]\nname = {index}\npoints = 420\ncases = {names:?}\nscoring = '{scoring}'\nneeds = {needed:?}\n"
            );
            let is_open = needed.iter().all(|&other| passed[other]);
            passed.push(is_open && cases & wrong == 0);
            if is_open && (is_each || passed[index]) {
                score += f64::from(420 * (cases & !wrong).count_ones() / cases.count_ones());
            }
        }
        let numbers: String = bits(wrong, 7).map(|bit| format!("|{}", bit + 1)).collect();
        let workspace = scored(&settings).submit("sum", wrong_on(&format!("0{numbers}")));
        let most = 420.0 * subtasks.len() as f64;
        let [alone, crowded, _] = ["-j 1", "-j 7", "--all"].map(|it| workspace.run_with(it).scores(score, most));
        prop_assert_eq!(alone.each_case("verdict"), crowded.each_case("verdict"));
        prop_assert_eq!(alone.each("subtasks"), crowded.each("subtasks"));
    }
}
