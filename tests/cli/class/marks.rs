//! Not handed in, not graded and failed are three different things.

use super::{SEVEN, WRONG, canvas_download, two_problems};
use crate::support::{SUM, Workspace, sum};

fn class() -> Workspace {
    let workspace = two_problems().submit("ann/sum.sh", SUM).submit("bob/sum.sh", WRONG);
    std::fs::create_dir(workspace.path("submissions/cy")).unwrap();
    workspace
}

#[test]
fn everyone_has_a_row_and_every_problem_a_column() {
    let workspace = class();
    let outcome = workspace.run_with("--gradebook m.csv --report r.md").exits(1);
    outcome
        .says("cy      -      -       0/2     0       nothing handed in")
        .says("nobody handed in seven");
    let rows = ["person|seven|sum|total", "ann|0|100|100", "bob|0|0|0", "cy|0|0|0"];
    assert_eq!(workspace.rows_of("m.csv"), rows);
    assert!(workspace.read("r.md").contains("| <code>cy</code> | - | - | 0 | nothing handed in |"));

    workspace.write("submissions/bob/sum.sh", SUM).run().passes().has_people(&[
        "ann: not_handed_in passed",
        "bob: not_handed_in passed",
        "cy: not_handed_in not_handed_in",
    ]);
}

#[test]
fn the_set_says_which_problems_count() {
    let workspace = class().submit("cy/seven.sh", SEVEN);
    for flag in ["--set sum", "-p sum"] {
        workspace
            .judge(&format!("run {flag} --gradebook m.csv"))
            .exits(1)
            .says("leaves out 1 program");
        assert_eq!(
            workspace.rows_of("m.csv"),
            ["person|sum|total", "ann|100|100", "bob|0|0", "cy|0|0"]
        );
    }
    workspace.judge("run --set sum,sevn").exits(2).says("did you mean seven?");
}

#[test]
fn work_that_is_not_graded_leaves_the_mark_empty() {
    for (file, row) in [
        ("cy/sum.pdf", "cy|0||"),
        ("cy/homework.sh", "cy|||"),
        ("cy/sum-seven.sh", "cy|||"),
        ("bob/sum.swift", "bob|0||"),
        ("bob/notes.sh", "bob||0|"),
        ("ann/sum.swift", "ann|0|100|100"),
    ] {
        let workspace = class().submit(file, if file.ends_with(".sh") { SUM } else { "?" });
        let outcome = workspace.judge("run --gradebook m.csv").exits(2).says(file);
        assert!(workspace.rows_of("m.csv").contains(&row.to_owned()), "{file}: {outcome}");
        assert_eq!(outcome.stdout.contains("not graded  "), row.ends_with('|'), "{outcome}");
    }
}

#[test]
fn an_archive_beside_a_program_may_hold_what_is_missing() {
    for (file, exit, row) in [
        ("bob/q2.7z", 2, "bob||0|"),
        ("bob/sum_fixed.rar", 2, "bob|0||"),
        ("bob/sum.zip", 1, "bob|0|0|0"),
        ("ann/sum_old.rar", 1, "ann|0|100|100"),
    ] {
        let workspace = class().submit(file, "?");
        workspace.judge("run").exits(1).says(file);
        let outcome = workspace.judge("run --gradebook m.csv").exits(exit);
        assert!(workspace.rows_of("m.csv").contains(&row.to_owned()), "{file}: {outcome}");
    }
}

#[test]
fn a_file_among_peoples_folders_is_its_namesakes() {
    let workspace = sum().file("c/ann.zip", "?").file("c/bob.sh", SUM).file("c/cy/sum.sh", WRONG);
    let outcome = workspace.write("r.txt", "Ann\nBob\nCy\n").run_with("c -p sum --roster r.txt");
    outcome.exits(2).has_people(&["Ann: not_graded", "Bob: passed", "Cy: failed"]);
}

#[test]
fn a_judge_error_leaves_the_mark_empty_even_behind_a_failure() {
    let workspace = class().file("problems/sum/cases/2.in", "0 0\n").submit("cy/seven.sh", SEVEN);
    workspace.judge("run --gradebook m.csv").exits(2).says("JE 1/2").says("WA 0/2, JE");
    assert_eq!(workspace.rows_of("m.csv")[1..], ["ann|0||", "bob|0||", "cy|100|0|100"]);
}

#[test]
fn scores_are_marks_and_the_best_submission_counts() {
    let workspace = crate::scores::class();
    workspace.judge("run --gradebook m.csv").exits(1);
    assert_eq!(workspace.rows_of("m.csv"), ["person|sum|total", "ann|70|70", "bob|100|100"]);
}

#[cfg(target_os = "linux")]
#[test]
fn what_a_run_leaves_out_is_not_taken_for_missing() {
    let workspace = class().submit("ann/seven.sh", SEVEN).file("r.txt", "ann\nbob\ndi\n");
    workspace
        .judge("run submissions/ann --roster r.txt --gradebook m.csv")
        .exits(2)
        .says("leave it out");
    assert_eq!(workspace.rows_of("m.csv")[1..], ["ann|100|100|200", "bob|||", "cy|||", "di|0|0|0"]);

    let workspace = workspace.case("big", "2 2\n", "4\n");
    workspace.judge("run --case big --gradebook m.csv").exits(2).says("it was not run");
    assert_eq!(workspace.rows_of("m.csv")[1], "ann||100|");
    workspace.judge("run --debug --gradebook m.csv").exits(2).says("--debug gives no marks");
}

#[test]
fn saved_shards_give_the_same_marks_and_a_lost_one_gives_no_zero() {
    let workspace = canvas_download().file("r.csv", super::CANVAS_ROSTER);
    workspace.judge("run download.zip --roster r.csv --gradebook whole.csv").exits(2);
    for shard in [1, 2] {
        workspace.judge(&format!("run download.zip --shard {shard}/2 --report {shard}.json"));
    }
    workspace
        .judge("report 2.json 1.json --roster r.csv --gradebook m.csv --report all.json")
        .exits(2);
    assert_eq!(workspace.read("m.csv"), workspace.read("whole.csv"));
    workspace.judge("report all.json --roster r.csv --gradebook m.csv").exits(2);
    assert_eq!(workspace.read("m.csv"), workspace.read("whole.csv"));

    workspace.judge("report 1.json --gradebook m.csv").exits(2).says("missing: shard 2/2");
    assert!(workspace.rows_of("m.csv")[1..].iter().all(|row| row.ends_with('|')));
}

#[test]
fn a_report_without_people_gives_marks_too() {
    let workspace = class().submit("di/sum.pdf", "?");
    let mut saved = workspace.run().exits(2).json();
    saved.as_object_mut().unwrap().retain(|key, _| key != "people" && key != "problems");
    workspace
        .write("old.json", saved.to_string())
        .judge("report old.json --gradebook m.csv")
        .exits(2);
    assert_eq!(workspace.rows_of("m.csv"), ["person|sum|total", "ann|100|100", "bob|0|0", "di||"]);
}

#[test]
fn the_marks_of_an_earlier_run_never_stand_in_and_the_roster_is_never_lost() {
    let workspace = class().file("r.csv", "ann\n");
    for broken in ["nowhere.zip --roster r.csv", "--roster none.csv", "--no-such-flag"] {
        workspace.judge("run --gradebook m.csv").exits(1);
        workspace.judge(&format!("run {broken} --gradebook m.csv")).exits(2);
        assert!(!workspace.has("m.csv"), "{broken}");
    }
    for flags in ["--gradebook ./r.csv", "--report r.csv", "--gradebook ./r.csv --no-such-flag"] {
        workspace.judge(&format!("run --roster r.csv {flags}")).exits(2);
        assert_eq!(workspace.read("r.csv"), "ann\n");
    }
    workspace.judge("run --gradebook m.csv --report m.csv").exits(2).says("written twice");
    workspace.judge("run --gradebook m.xlsx").exits(2).says("end its name in .csv");
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let workspace = sum().submit("=1+1/sum.sh", SUM).file("r.txt", "name\n@home\n");
    workspace.judge("run --roster r.txt --gradebook m.csv").passes();
    assert_eq!(workspace.rows_of("m.csv")[1..], ["'=1+1|100|100", "'@home|0|0"]);
}

#[test]
fn a_folder_for_a_problem_holds_people_and_a_loose_file_is_named() {
    let workspace = two_problems()
        .submit("sum/ann/main.sh", SUM)
        .submit("seven/ann/main.sh", SEVEN)
        .submit("sum/bob/main.sh", WRONG)
        .submit("sum.sh", SUM);
    workspace.judge("run --gradebook m.csv").exits(1).says("in nobody's marks: submissions/sum.sh");
    assert_eq!(workspace.rows_of("m.csv")[1..], ["ann|100|100|200", "bob|0|0|0"]);
}
