//! Rosters as people save them, and the gradebooks that their systems import.

use super::{CANVAS_ROSTER, SEVEN, WRONG, canvas_download, two_problems};
use crate::support::{SUM, Workspace, sum};
use crate::zips::zip_of;

const GRADE: &str = "run download.zip --roster r.csv --gradebook m.csv";

const WORKSHEET: &str = "\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 8,Kim Minsu,k2@x.test,Submitted for grading - 2 hours late,,30.00,Yes,Monday,-,\"a\nb\"
Participant 7,Kim Minsu,k1@x.test,Submitted for grading,,30.00,Yes,Monday,-,
Participant 9,Di Orr,d@x.test,No submission,,30.00,Yes,-,-,
";

fn moodle_download() -> Workspace {
    let files = [
        ("Kim Minsu_7_assignsubmission_file/sum.sh", SUM),
        ("Kim Minsu_8_assignsubmission_file/sum.sh", SUM),
        ("Kim Minsu_8_assignsubmission_file/seven.sh", SEVEN),
    ];
    two_problems().file("download.zip", zip_of("", &files))
}

#[test]
fn canvas_gets_its_own_columns_and_a_known_assignment_its_scale() {
    let workspace = canvas_download().file("r.csv", CANVAS_ROSTER);
    workspace.judge(GRADE).exits(2).says("on the roster, and handed in nothing: Orr, Di");
    let rows = [
        "Student|ID|SIS User ID|SIS Login ID|Section|seven|Sum (56)",
        "    Points Possible|||||100|20",
        "Ray, Bob|102|0042|bray|A|0|0",
        "Lee, Ann|101|0041|alee|A|100|20",
        "Fox, Cy|103|0043|cfox|B|0|",
        "Orr, Di|104|0044|dorr|B|0|0",
    ];
    assert_eq!(workspace.rows_of("m.csv"), rows);
    assert!(workspace.read("m.csv").starts_with("\u{feff}Student,ID,"));
    workspace.judge(GRADE).says("Canvas will ask which assignment is meant by seven;");
}

#[test]
fn one_assignment_takes_the_total_and_an_excuse_stands() {
    let roster = CANVAS_ROSTER.replace("dorr,B,", "dorr,B,EX");
    let workspace = canvas_download().file("r.csv", roster);
    workspace.judge(&format!("{GRADE} --assignment 'week 1'")).exits(2);
    let marks: Vec<_> = workspace
        .rows_of("m.csv")
        .iter()
        .map(|row| row.split('|').skip(5).collect::<String>())
        .collect();
    assert_eq!(marks, ["Week 1 (55)", "10", "0", "10", "", "EX"]);
    let outcome = workspace.judge(&format!("{GRADE} --assignment 'week 2'")).exits(2);
    outcome.says("no one assignment called `week 2`").never_says("PASS");
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let clean = CANVAS_ROSTER.replace("Orr, Di", "김, 민수");
    let workspace = canvas_download().file("r.csv", &clean);
    workspace.judge(GRADE).exits(2);
    let wanted = workspace.read("m.csv");

    let with = |separator: &str| {
        let cells = clean.replace(", ", "\0").replace(',', separator);
        cells.replace('\0', ", ").replace('"', "").replace(".00", ",00")
    };
    let (headings, rows) = clean.split_once('\n').unwrap();
    let utf_16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 9] = [
        with(";").into(),
        utf_16(&with("\t").replace('\n', "\r\n")),
        encoding_rs::EUC_KR.encode(&clean).0.into(),
        format!("\u{feff}{}\n{rows}\n,,,\n", headings.replace("Student,ID", "STUDENT, id ")).into(),
        format!("Students,,,\nCS 101; autumn\n\n{clean}").into(),
        format!("sep=;\n{}", with(";")).into(),
        clean.replace('\n', "\r").into(),
        clean.replace("20.00", "2.0E+01").replace("Lee, Ann", "Lee,\u{a0}Ann").into(),
        format!("{clean}Total,,,,,0,0,\n").into(),
    ];
    for roster in saved {
        let outcome = workspace.write("r.csv", &roster).judge(GRADE).exits(2);
        assert_eq!(workspace.read("m.csv"), wanted, "{}: {outcome}", roster.escape_ascii());
    }
}

#[test]
fn no_line_of_a_list_is_lost_in_silence() {
    let workspace = sum().submit("ann/sum.sh", SUM);
    for roster in
        ["Ann Lee,ann,student\nBob Ray,bob,student\n", "CS 101\nann;Ann Lee\nbob;Bob Ray\n"]
    {
        let outcome = workspace.write("r.csv", roster).run_with("--roster r.csv");
        outcome.has_people(&["Ann Lee: passed", "Bob Ray: not_handed_in"]);
    }
    workspace.write("r.csv", "CS 101\nname\nann\nAverage\n");
    let outcome = workspace.run_with("--roster r.csv").has_people(&["ann: passed"]);
    outcome.says("r.csv: line 1 is taken for a title").says("r.csv: line 4 names nobody");
}

#[test]
fn an_assignment_without_points_gets_the_marks_as_they_are() {
    let workspace = canvas_download().file("r.csv", CANVAS_ROSTER.replace("20.00", "0.00"));
    workspace.judge(GRADE).says("the roster gives no points for Sum (56)");
    let rows = workspace.rows_of("m.csv");
    assert!(rows[1].ends_with("|100|100") && rows[3].ends_with("|100|100"), "{rows:?}");
}

#[test]
fn a_roster_that_cannot_be_read_is_refused_before_any_work() {
    for (roster, cause) in [
        ("", "names nobody"),
        ("name\n", "names nobody"),
        ("PK\x03\x04\0\0", "save it as CSV"),
        ("name\nann\n\"bob\ncy\n", "a quote on line 3 is never closed"),
        ("name,id\nann,1\nbob,1\n", "line 3 gives bob the id of ann"),
    ] {
        let workspace = canvas_download().file("r.csv", roster);
        workspace.judge(GRADE).exits(2).says("r.csv").says(cause).never_says("PASS");
    }
}

#[test]
fn moodles_worksheet_gets_the_scaled_total_and_keeps_the_rest() {
    let workspace = moodle_download().file("r.csv", WORKSHEET);
    let outcome = workspace.run_with(&GRADE[4..]).passes().has_people(&[
        "Di Orr: not_handed_in not_handed_in",
        "Kim Minsu (7): not_handed_in passed",
        "Kim Minsu (8): passed passed",
    ]);
    assert_eq!(outcome.json()["people"][2]["late"], true);
    let mut wanted = workspace.rows_of("r.csv");
    for (row, grade) in wanted[1..].iter_mut().zip([30, 15, 0]) {
        *row = row.replace("||30.00", &format!("|{grade}|30.00"));
    }
    assert_eq!(workspace.rows_of("m.csv"), wanted);

    let korean =
        "식별자,전체 이름,이메일 주소,상태,성적,최대 성적,변경 가능,수정(제출),수정(성적),피드백\n";
    let german =
        "Kennung,Wer,Adresse,Stand,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar\n";
    for headings in [korean, german] {
        let rows = WORKSHEET.split_once('\n').unwrap().1.replace("Participant ", "참가자");
        workspace.write("r.csv", format!("{headings}{rows}")).judge(GRADE).passes();
        assert!(
            workspace.rows_of("m.csv")[2]
                .contains("참가자7|Kim Minsu|k1@x.test|Submitted for grading|15|")
        );
    }
}

#[test]
fn work_that_moodle_has_and_the_download_lacks_is_no_zero() {
    let roster = WORKSHEET.replace("No submission", "Submitted for grading");
    let workspace = moodle_download().file("r.csv", roster);
    workspace.judge(GRADE).exits(2).says("it is not in the download");
    assert!(workspace.rows_of("m.csv")[3].contains("||30.00"));
}

#[test]
fn a_teams_id_is_not_taken_for_a_participants() {
    let files = [("Team A_9_assignsubmission_file/sum.sh", SUM)];
    let workspace = sum().file("download.zip", zip_of("", &files)).file("r.csv", WORKSHEET);
    workspace.judge(GRADE).exits(2).says("not on the roster: Team A");
    let rows = workspace.rows_of("m.csv");
    assert!(rows[3].starts_with("Participant 9|Di Orr|d@x.test|No submission|0|"), "{rows:?}");
    assert!(rows[4].starts_with("Participant 0|Team A|||30|"), "{rows:?}");
}

#[test]
fn moodles_export_of_grades_gets_a_column_for_each_problem() {
    let roster = "First name,Last name,ID number,Institution,Email address,Course total (Real)\n\
        Ann,Lee,1,,a@x.test,-\nBob,Ray,2,,b@x.test,-\n";
    let files = [("Ann Lee_2_assignsubmission_file/sum.sh", SUM)];
    let workspace = sum().file("download.zip", zip_of("", &files)).file("r.csv", roster);
    workspace.judge(GRADE).passes();
    let rows = [
        "First name|Last name|ID number|Email address|sum|total",
        "Ann|Lee|1|a@x.test|100|100",
        "Bob|Ray|2|b@x.test|0|0",
    ];
    assert_eq!(workspace.rows_of("m.csv"), rows);
}

#[test]
fn a_name_is_found_in_any_order_and_letter_case_and_never_by_likeness() {
    for roster in ["Ann Lee\nBOB RAY\nCy Foxx\n", "Lee, Ann\nRay, Bob\nFoxx, Cy\n"] {
        let workspace = canvas_download().file("r.csv", roster);
        let outcome = workspace.judge(GRADE).exits(2).says("not on the roster: foxcy");
        let cy = roster.lines().last().unwrap();
        outcome.says(&format!("handed in nothing: {cy}\n"));
        assert_eq!(workspace.rows_of("m.csv").len(), 5);
    }
    let workspace =
        sum().submit("20261/sum.sh", SUM).submit("bray/sum.sh", WRONG).submit("cy_fox/sum.sh", SUM);
    workspace.write(
        "r.csv",
        "학번,이름,이메일\n20261,김민수,\n20262,Bob Ray,bray@x.test\n20263,Cy Fox,\n",
    );
    workspace.run_with("--roster r.csv").has_people(&[
        "Bob Ray: failed",
        "Cy Fox: passed",
        "김민수: passed",
    ]);
}

#[test]
fn a_korean_name_is_found_with_the_given_name_first() {
    let files = [("철수 김_14_assignsubmission_file/sum.sh", SUM)];
    let workspace = sum().file("download.zip", zip_of("", &files));
    for roster in ["김철수\n", "First name,Last name\n철수,김\n", "성,이름\n김,철수\n"]
    {
        workspace.write("r.csv", roster).run_with(&GRADE[4..]).has_people(&["김철수: passed"]);
    }
}

#[test]
fn the_same_name_with_another_id_is_someone_else() {
    let workspace = canvas_download().file("r.csv", CANVAS_ROSTER.replace(",101,", ",201,"));
    workspace.judge(GRADE).exits(2).says("not on the roster: leeann");
    let rows = workspace.rows_of("m.csv");
    assert_eq!([&rows[3], &rows[6]], ["Lee, Ann|201|0041|alee|A|0|0", "leeann|101||||100|20"]);
}

#[test]
fn two_people_of_one_name_stay_two_and_are_never_guessed() {
    let workspace = moodle_download().file("r.csv", "Kim Minsu\nKim Minsu\n");
    workspace.judge(&format!("{GRADE} --feedback f")).passes();
    assert_eq!(
        workspace.rows_of("m.csv")[1..],
        ["Kim Minsu (7)|0|100|100", "Kim Minsu (8)|100|100|200"]
    );
    assert!(workspace.has("f/Kim Minsu (7).html") && workspace.has("f/Kim Minsu (8).html"));

    let workspace = sum().submit("Kim Minsu/sum.sh", SUM);
    workspace.write("r.csv", "name,id\nKim Minsu,1\nKim Minsu,2\n");
    let outcome = workspace.run_with("--roster r.csv --report saved.json").exits(2);
    outcome.says("it cannot be told whether").has_people(&[
        "Kim Minsu: passed",
        "Kim Minsu (1): not_graded",
        "Kim Minsu (2): not_graded",
    ]);
    workspace.write("r.csv", "name,login\nKim Minsu A,Kim Minsu\nKim Minsu B,\n");
    let outcome = workspace.judge("report saved.json --roster r.csv --json").passes();
    outcome.has_people(&["Kim Minsu A: passed", "Kim Minsu B: not_handed_in"]);
}
