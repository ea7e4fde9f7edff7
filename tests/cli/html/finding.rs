//! Finding people in the report, on a desk and on a phone.

use serde_json::json;

use super::{NAMES, ROWS, large_class, report};
use crate::class::{SEVEN, WRONG, canvas_download, two_problems};
use crate::reports::class;
use crate::support::{SUM, needs, sum};

#[test]
fn a_name_finds_that_person_and_not_every_path_that_has_its_letters() {
    needs!("chromium");
    let workspace = sum().settings("aliases = [\"surveillance\"]");
    for person in ["Mi", "Lance Orr", "Jamie", "Mina"] {
        workspace.write(format!("submissions/{person}/surveillance.sh"), SUM);
    }
    workspace.write("submissions/Jamie/sum-fast.sh", SUM);
    let mut page = report(&workspace, "run", 0);
    for (typed, found) in [
        ("M i", &["Mi"][..]),
        ("l a n c e", &["Lance Orr"]),
        ("M", &["Mi", "Mina"]),
        ("a m i", &["Jamie"]),
        ("f a s t", &["Jamie"]),
        ("m i s s", &[]),
    ] {
        page.press(&format!("/ {typed}"));
        assert_eq!(page.texts(NAMES), found, "{typed}");
        page.click("#clear", "");
    }
}

#[test]
fn a_problem_keeps_those_who_lack_it_and_one_control_clears_every_filter() {
    needs!("chromium");
    let workspace = two_problems()
        .submit("ann/seven.sh", SEVEN)
        .submit("bob/sum.sh", WRONG)
        .submit("cy/seven.pdf", "?")
        .submit("di/README.md", "");
    let mut page = report(&workspace, "run", 2);
    page.press("/ Tab ArrowDown");
    assert_eq!(page.texts(ROWS), ["ann 1/2 AC 1/1", "bob 0/2 –", "cy 0/2 not graded", "di 0/2 –"]);
    page.press("Tab ArrowDown");
    assert_eq!(page.texts(NAMES), [""; 0], "nobody failed it");
    page.press("ArrowDown");
    assert_eq!(
        page.eval("document.getElementById('verdict').selectedOptions[0].text"),
        "Not handed in"
    );
    assert_eq!(page.texts(NAMES), ["bob", "di"]);
    page.press("ArrowDown");
    page.click(".cell", "not graded");
    assert!(page.texts("dialog li")[0].starts_with("submissions/cy/seven.pdf: it is a document"));
    page.press("Escape / c");

    page.click("#clear", "");
    assert_eq!(page.texts("#shown, #clear"), ["4 people"]);
    page.click(".hard", "1");
    page.click("#clear", "");
    assert_eq!(page.texts("#shown, #failing"), ["4 people"]);
    assert_eq!(page.errors, [""; 0]);
}

#[test]
fn lateness_and_the_roster_show_in_the_table() {
    needs!("chromium");
    let workspace = canvas_download().file("r.txt", "Ann Lee\nBob Ray\nDi Orr\n");
    let mut page = report(&workspace, "run download.zip --roster r.txt", 2);
    let rows = [
        "Ann Lee late 2/2 200 AC 1/1 AC 1/1",
        "Bob Ray 0/2 0 – WA 0/1",
        "Di Orr 0/2 0 – –",
        "foxcy not on the roster 0/2 – not graded",
    ];
    assert_eq!(page.texts(ROWS), rows);
    assert!(page.texts("#facts")[0].starts_with("4 people · 1 handed in nothing · 1 late"));
}

#[test]
fn on_a_phone_the_first_screen_has_rows_and_back_closes_the_details() {
    needs!("chromium");
    let workspace = large_class();
    let mut page = report(&workspace, "report saved.json", 2);
    let phone = json!({ "width": 360, "height": 560, "deviceScaleFactor": 2, "mobile": true });
    page.call("Emulation.setDeviceMetricsOverride", phone);
    let fits = "innerWidth === 360 && document.querySelectorAll('tbody tr')[2].getBoundingClientRect().bottom < innerHeight";
    assert_eq!(page.eval(fits), true);
    assert_eq!(page.texts(".unfold, .alert h2"), ["20 programs were not graded"]);
    page.click(".unfold", "");
    assert_eq!(page.texts(".alert li").len(), 20);

    // Closing it by hand leaves no step behind, so the second Back leaves the report.
    page.click(".cell", "AC");
    page.click("#close", "");
    page.wait_for("navigation.canGoForward");
    page.click(".cell", "AC");
    page.wait_for("!navigation.canGoForward");
    page.eval("history.back()");
    page.wait_for("!document.querySelector('dialog').open");
    assert_eq!(page.texts("#shown"), ["100 people"]);
    assert_eq!(page.eval("navigation.currentEntry.index"), 0);
    assert_eq!(page.errors, [""; 0]);
}

#[test]
fn after_back_from_another_page_the_table_obeys_the_controls() {
    needs!("chromium");
    let workspace = class().file("other.html", "<title>other</title>");
    let mut page = report(&workspace, "run", 1);
    page.press("/ 1 Tab Tab ArrowDown");
    assert_eq!(page.texts(NAMES), ["student-1"]);
    page.visit(&workspace.path("other.html"));
    page.back_to(&workspace.path("r.html"));
    let controls = "['search', 'verdict'].map(id => document.getElementById(id).value)";
    assert_eq!(page.eval(controls), json!(["1", "failed"]));
    assert_eq!(page.texts(NAMES), ["student-1"]);
}

#[test]
fn a_chosen_case_shows_who_fails_it_after_the_report_is_written_anew() {
    needs!("chromium");
    let workspace = sum().submit("ann/sum.sh", WRONG).submit("bob/sum.sh", SUM);
    let mut page = report(&workspace, "run", 1);
    page.click(".hard", "1");
    assert_eq!(page.texts(NAMES), ["ann"]);

    workspace.write("submissions/ann/sum.sh", SUM).write("submissions/bob/sum.sh", WRONG);
    workspace.judge("run --report r.html").exits(1);
    page.reload();
    assert_eq!(page.texts(NAMES), ["bob"]);

    workspace.write("submissions/bob/sum.sh", SUM).judge("run --report r.html").exits(0);
    page.reload();
    assert_eq!(page.texts("#shown, #failing"), ["2 people"]);
    assert_eq!(page.errors, [""; 0]);
}

#[test]
fn a_tie_among_the_hardest_cases_and_the_reason_for_a_skip_are_told() {
    needs!("chromium");
    let workspace = (2..=9).fold(sum(), |it, case| it.case(&case.to_string(), "1 2\n", "3\n"));
    let workspace = workspace.submit("ann/sum.sh", WRONG).submit("bob/sum.sh", SUM);
    let mut page = report(&workspace, "run", 1);
    assert_eq!(page.texts(".tied"), ["4 more cases tie with the last; these come first by name."]);

    workspace.write("submissions/bob/sum.sh", "#!/bin/sh\nwhile :; do :; done\n");
    for (flags, cell, why) in [("", "TLE", "time-out"), ("--fail-fast", "WA", "failure")] {
        let mut page = report(&workspace, &format!("run --time-limit 300ms {flags}"), 1);
        page.click(".cell", cell);
        assert_eq!(page.texts("dialog h3")[1], format!("Skipped: 8 cases, after the first {why}"));
    }
}

#[test]
fn a_file_in_no_folder_is_no_person_in_the_header_or_the_footer() {
    needs!("chromium");
    let workspace = class().submit("sum.sh", SUM);
    let mut page = report(&workspace, "run", 1);
    assert!(page.texts("#facts")[0].starts_with("3 people · "));
    assert_eq!(page.texts("#shown"), ["3 people, and 1 submission in no folder"]);
    assert_eq!(page.texts(ROWS)[3], "sum.sh in no folder AC 3/3");
}
