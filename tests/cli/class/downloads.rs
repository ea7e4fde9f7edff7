//! What Canvas and Moodle give a teacher, zipped or unpacked.

use unicode_normalization::UnicodeNormalization;

use super::{SEVEN, WRONG, canvas_download, two_problems};
use crate::support::{SUM, Workspace, needs, sum};
use crate::zips::{claiming, zip_of, zip_of_bytes};

const MAIN: &str = "from helper import add\nprint(add(*map(int, input().split())))\n";
const HELPER: &str = "def add(a, b):\n    return a + b\n";

/// The same files as download.zip, and unpacked in download/.
fn both_ways(workspace: Workspace, files: &[(&str, &[u8])]) -> (Workspace, [&'static str; 2]) {
    for (name, content) in files {
        workspace.write(format!("download/{name}"), content);
    }
    (workspace.file("download.zip", zip_of_bytes(files)), ["download.zip", "download"])
}

#[test]
fn people_get_their_names_ids_and_lateness() {
    let outcome = canvas_download().run_with("download.zip").exits(2).has_people(&[
        "foxcy: not_handed_in not_graded",
        "leeann: passed passed",
        "raybob: not_handed_in failed",
    ]);
    let ann = &outcome.json()["people"][1];
    assert_eq!((&ann["id"], &ann["late"]), (&"101".into(), &true.into()));
    assert_eq!(outcome.each("person"), ["leeann", "leeann", "raybob"]);
    outcome
        .says("leeann  AC     AC          2/2     late")
        .says("download.zip/foxcy_103_9004_sum.pdf: it is a document")
        .never_says("downloads/");
}

#[test]
fn files_get_their_own_names_back_and_nobody_elses() {
    needs!("python3");
    let (workspace, places) = both_ways(
        sum(),
        &[
            ("ann_101_9001_sum-3.py", MAIN.as_bytes()),
            ("ann_101_9002_helper-1.py", HELPER.as_bytes()),
            ("bob_102_9003_sum.py", MAIN.as_bytes()),
            ("Cy Fox_7_assignsubmission_file_/sum.py", MAIN.as_bytes()),
            ("Cy Fox_7_assignsubmission_file_/helper.py", HELPER.as_bytes()),
            ("Di Orr_8_assignsubmission_file_sum.py", MAIN.as_bytes()),
            ("Di Orr_8_assignsubmission_file_helper.py", HELPER.as_bytes()),
        ],
    );
    for place in places {
        let people = ["Cy Fox: passed", "Di Orr: passed", "ann: passed", "bob: failed"];
        workspace.run_with(place).exits(1).has_people(&people);
    }
}

#[test]
fn a_number_that_is_not_canvass_stays_in_the_name() {
    needs!("gcc");
    let program =
        "#include <stdio.h>\n#include \"add-2.h\"\nint main(void) { printf(\"%d\\n\", N); }";
    let files = [("ann_101_9001_task-2.c", program), ("ann_101_9002_add-2.h", "#define N 7\n")];
    let workspace = sum().file("problems/task-2/1.in", "").file("problems/task-2/1.out", "7");
    let outcome = workspace.file("d.zip", zip_of("", &files)).run_with("d.zip").passes();
    assert_eq!(outcome.each("problem"), ["task-2"]);
}

#[test]
fn two_files_of_one_name_are_both_graded() {
    let files = [("ann_101_9001_sum.sh", WRONG), ("ann_101_9002_sum.sh", SUM)];
    sum().file("d.zip", zip_of("", &files)).run_with("d.zip").has_people(&["ann: passed"]).exits(1);
}

#[test]
fn neither_an_id_nor_a_name_is_a_problems() {
    let workspace = sum().settings("aliases = [101, 9001, 7]");
    let (workspace, places) = both_ways(
        workspace,
        &[
            ("ann_101_9001_main.sh", SUM.as_bytes()),
            ("Li Sum_7_assignsubmission_file/main.sh", SUM.as_bytes()),
        ],
    );
    for place in places {
        workspace.run_with(place).exits(2).has_people(&["Li Sum: not_graded", "ann: not_graded"]);
        workspace.run_with(&format!("{place} -p sum")).gives(&["AC", "AC"]);
    }
    workspace.shell("cp download.zip CS1-Sum-55.zip; cp download.zip CS1-Week-7.zip").exits(0);
    workspace.run_with("CS1-Sum-55.zip").gives(&["AC", "AC"]);
    workspace.run_with("CS1-Week-7.zip").exits(2);
}

#[test]
fn a_folder_of_solutions_with_numbers_in_their_names_is_no_download() {
    let workspace = sum().settings("aliases = [1000, 1001, 1002]");
    for names in [
        &["boj_1000_20260101_a.sh"][..],
        &["kim_1000_2_a.sh"],
        &["kim_1000_300_a.sh", "kim_1001_300_a.sh", "kim_1002_300_a.sh"],
    ] {
        let folder = names[0].replace('_', "x");
        names.iter().for_each(|name| _ = workspace.write(format!("{folder}/{name}"), SUM));
        workspace.run_with(&folder).passes().has_people(&[]);
    }
}

#[test]
fn nobody_hands_in_for_another_from_their_own_folder() {
    let workspace = sum()
        .submit("eve/sum.sh", SUM)
        .submit("eve/ann_101_9001_sum.sh", SUM)
        .submit("eve/bob_102_9002_sum.sh", SUM);
    workspace.run().passes().has_people(&["eve: passed"]);
}

#[test]
fn a_download_is_found_in_submissions_and_in_a_folder_that_was_zipped_again() {
    let files = [("ann_101_9001_sum.sh", SUM), ("bob_102_9002_sum.sh", WRONG)];
    for folder in ["", "week 1/"] {
        let workspace = sum().file("again.zip", zip_of(folder, &files));
        for (name, text) in files {
            workspace.write(format!("submissions/{folder}{name}"), text);
        }
        for place in ["", "again.zip"] {
            workspace.run_with(place).exits(1).has_people(&["ann: passed", "bob: failed"]);
        }
    }
}

#[test]
fn the_command_that_a_failure_gives_grades_it_again() {
    let own = zip_of("work/", &[("sum.sh", WRONG)]);
    let (workspace, places) = both_ways(
        sum(),
        &[
            ("ann_101_9001_hw.zip", &own),
            ("Bob Ray_7_assignsubmission_file/sum.sh", SUM.as_bytes()),
        ],
    );
    for place in places {
        let again = workspace.run_with(place).line_after("again: judge run");
        assert_eq!(again, format!("{place}/ann_101_9001_hw.zip/work/sum.sh --case 1"));
        workspace.run_with(&again).has_people(&["ann: failed"]).fails_with("WA");
        workspace.judge(&format!("try {again}")).exits(1);
        let folder = format!("'{place}/Bob Ray_7_assignsubmission_file'");
        workspace.run_with(&folder).has_people(&["Bob Ray: passed"]).passes();
        workspace
            .judge(&format!("run {place}/nobody.sh"))
            .exits(2)
            .says("nobody.sh does not exist");
    }
}

#[test]
fn one_persons_bad_zip_is_named_and_stops_nobody_else() {
    let nested = zip_of_bytes(&[("inner.zip", &zip_of("", &[("sum.sh", SUM)]))]);
    for (zip, cause) in [
        (zip_of("", &[("../0/sum.sh", WRONG)]), "`../0/sum.sh` leads out of it"),
        (zip_of("", &[("/tmp/sum.sh", SUM)]), "leads out of it"),
        (zip_of("", &[("sum.sh", "-> ../../0/sum.sh")]), "`sum.sh` leads out of it"),
        (claiming(60 << 20, 2), "it holds more than 100 MiB"),
        (claiming(1, 5001), "it holds more than 5000 files"),
        (b"no zip".to_vec(), "cannot unpack"),
        (nested, "inner.zip: it is an archive"),
        (zip_of("", &[]), "no program was found in what was handed in"),
    ] {
        let files = [("ann_101_9001_sum.sh", SUM.as_bytes()), ("bob_102_9002_sum.zip", &zip)];
        let workspace = sum().file("d.zip", zip_of_bytes(&files));
        for _cached in [false, true] {
            let outcome = workspace.run_with("d.zip").exits(2).says(cause);
            outcome
                .says("d.zip/bob_102_9002_sum.zip")
                .has_people(&["ann: passed", "bob: not_graded"]);
        }
    }
}

#[test]
fn the_error_for_a_bad_zip_gives_its_path_once() {
    let files = [("ann_101_9001_sum.sh", SUM), ("bob_102_9002_sum.zip", "no zip")];
    let outcome = sum().own_cache().file("d.zip", zip_of("", &files)).judge("run d.zip").exits(2);
    assert_eq!(outcome.stderr.matches("bob_102_9002_sum.zip").count(), 1, "{outcome}");
    outcome.says("d.zip/bob_102_9002_sum.zip: cannot unpack it: it is cut short");
}

#[test]
fn a_link_in_an_unpacked_download_is_not_followed() {
    let workspace = sum().file("secret.sh", SUM).file("d/ann_101_9001_sum.sh", SUM);
    std::os::unix::fs::symlink("../secret.sh", workspace.path("d/bob_102_9002_sum.sh")).unwrap();
    let outcome = workspace.run_with("d").exits(2).says("it is a symbolic link");
    outcome.has_people(&["ann: passed", "bob: not_graded"]);
}

#[test]
fn a_text_entry_or_notes_alone_are_handed_in_and_not_graded() {
    let files = [
        ("ann_101_text.html", "<p>print(3)</p>"),
        ("bob_102_9002_README.md", "sorry"),
        ("Cy Fox_7_assignsubmission_onlinetext/onlinetext.html", "<p>x</p>"),
        ("di_104_9004_Makefile", "all:"),
    ];
    let outcome = sum().file("d.zip", zip_of("", &files)).run_with("d.zip").exits(2);
    outcome.has_people(&[
        "Cy Fox: not_graded",
        "ann: not_graded",
        "bob: not_graded",
        "di: not_graded",
    ]);
}

#[test]
fn whatever_else_was_handed_in_is_named() {
    let files =
        [("ann_101_9001_sum.sh", SUM), ("ann_101_9002_q2.pdf", "?"), ("ann_101_text.html", "")];
    let outcome = sum().file("d.zip", zip_of("", &files)).judge("run d.zip").passes();
    outcome.says("d.zip/ann_101_9002_q2.pdf").says("d.zip/ann_101_text.html");
}

#[test]
fn work_that_only_seems_to_be_for_another_problem_is_no_zero() {
    let files = [
        ("ann_101_9001_hw.sh", SUM),
        ("bob_102_9002_seven.sh", SEVEN),
        ("cy_103_9003_Cy_Seven_hw.sh", SUM),
    ];
    let workspace = two_problems().file("d.zip", zip_of("", &files));
    let outcome = workspace.run_with("d.zip -p sum --gradebook m.csv").exits(2);
    outcome.has_people(&["ann: passed", "bob: not_handed_in", "cy: not_graded"]);
}

#[test]
fn a_zip_that_was_unpacked_where_it_lay_is_still_its_senders() {
    let workspace =
        sum().file("d/ann_101_9001_sum.sh", SUM).file("d/bob_102_9002_hw/sum.sh", WRONG);
    workspace.run_with("d").has_people(&["ann: passed", "bob: failed"]);
    // Folders alone have such names for other reasons.
    for course in ["cs_101_2026_fall", "ma_201_2026_fall"] {
        workspace.write(format!("e/{course}/sum.sh"), SUM);
    }
    workspace.run_with("e").passes().has_people(&[]);
}

#[test]
fn hangul_names_from_windows_and_macos_are_right() {
    let name = "김민수_7_assignsubmission_file/더하기.sh";
    let (decomposed, windows) =
        (name.nfd().collect::<String>(), encoding_rs::EUC_KR.encode(name).0);
    // The zip is written with as many letters, which the bytes then replace.
    for bytes in [decomposed.as_bytes(), &windows] {
        let stand_in = "x".repeat(bytes.len());
        let mut zip = zip_of("", &[(&stand_in, SUM), ("__MACOSX/._x", "?")]);
        while let Some(at) = zip.windows(bytes.len()).position(|it| it == stand_in.as_bytes()) {
            zip[at..at + bytes.len()].copy_from_slice(bytes);
        }
        let workspace = sum().settings("aliases = [\"더하기\"]").file("d.zip", zip);
        let outcome = workspace.run_with("d.zip").passes().has_people(&["김민수: passed"]);
        assert_eq!(outcome.each("path"), [format!("d.zip/{name}")]);
    }
}

#[test]
fn a_zip_of_folders_is_a_class_and_a_damaged_one_is_refused() {
    let files = [("ann/sum.sh", SUM), ("ann/seven.sh", SEVEN), ("bob/README.md", "")];
    let workspace = two_problems().file("c.zip", zip_of("class/", &files)).file("bad.zip", "PK");
    let people = ["ann: passed passed", "bob: not_handed_in not_handed_in"];
    workspace.run_with("c.zip").passes().has_people(&people);
    workspace.run_with("bad.zip").exits(2).says("cannot unpack bad.zip");
}

#[test]
fn a_new_download_reuses_the_results_of_work_that_is_unchanged() {
    let workspace = sum().own_cache();
    let (ann, bob) = (("ann_101_9001_sum.sh", SUM), ("bob_102_9002_sum.sh", WRONG));
    workspace.write("d.zip", zip_of("", &[ann, bob])).run_with("d.zip").gives(&["AC", "WA"]);
    workspace.write("d.zip", zip_of("", &[("al_100_9003_sum.sh", SUM), ann, (bob.0, SUM)]));
    let outcome = workspace.run_with("d.zip --reuse").gives(&["AC"; 3]);
    assert_eq!(outcome.each("reused"), ["null", "true", "null"]);
}
