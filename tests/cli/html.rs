//! The HTML report, used in a real browser.

pub mod browser;
mod finding;
mod paper;

use serde_json::json;

use crate::reports::{WRONG, class};
use crate::support::{SUM, Workspace, needs, sum};
use browser::Browser;

const NAMES: &str = "#table tbody th";
const ROWS: &str = "#table tbody tr";

#[track_caller]
fn report(workspace: &Workspace, command: &str, exit: i32) -> Browser {
    workspace.judge(&format!("{command} --report r.html")).exits(exit);
    Browser::open(&workspace.path("r.html"))
}

/// Has saved.json, in which 100 people pass 11 of 12 problems, and 20 files are not graded.
fn large_class() -> Workspace {
    let workspace = sum().submit("ann/sum.sh", SUM);
    let mut saved = workspace.run().passes().json();
    let copy = |(person, task): (u32, u32)| {
        let mut copy = saved["submissions"][0].clone();
        copy["person"] = format!("student-{person}").into();
        copy["problem"] = format!("task{task:02}").into();
        copy["path"] = format!("submissions/student-{person}/task{task:02}.sh").into();
        copy
    };
    let pairs = (0..100).flat_map(|person| (1..=12).map(move |task| (person, task)));
    saved["submissions"] =
        pairs.filter(|(person, task)| person % 12 + 1 != *task).map(copy).collect();
    let lost = |file| json!({ "path": format!("lost-{file}.zip"), "reason": "it is an archive" });
    saved["skipped"] = (1..=20).map(lost).collect();
    (saved["people"], saved["problems"], saved["passed"]) = (json!([]), json!([]), false.into());
    workspace.file("saved.json", saved.to_string())
}

#[test]
fn a_teacher_sorts_and_filters_the_class_and_opens_a_failure() {
    needs!("chromium");
    let workspace = class();
    let mut page = report(&workspace, "run", 1);
    assert_eq!(page.texts("#status, h1"), ["Failed", "3 of 6 submissions passed"]);
    assert_eq!(
        page.texts(ROWS),
        [
            "student-1 1/2 AC 1/1 WA 2/3",
            "student-2 2/2 AC 1/1 AC 3/3 ×2",
            "student-10 0/2 – RE 1/3"
        ]
    );

    page.click(".sort", "Solved");
    assert_eq!(page.texts(NAMES), ["student-2", "student-1", "student-10"]);
    page.click(".sort", "sum");
    page.click(".sort", "sum");
    assert_eq!(page.texts(NAMES), ["student-10", "student-1", "student-2"]);
    assert_eq!(page.texts("[aria-sort=ascending]"), ["sum 1/3 solved"]);

    page.click("#search", "");
    page.press("T - 1");
    assert_eq!(page.texts(NAMES), ["student-10", "student-1"]);
    page.press("x");
    assert_eq!(page.texts("#empty, #shown"), ["Nothing matches these filters.", "0 of 3 people"]);

    // Only a person's best submission counts towards the hardest cases.
    assert_eq!(page.texts(".hard"), ["3 2", "2 1"]);
    page.click(".hard", "2");
    assert_eq!(page.texts(NAMES), ["student-10"]);
    page.click(".cell", "RE");
    assert_eq!(page.texts(".case[open] .name"), ["2"]);
    assert!(page.texts(".case[open] figure").contains(&"Standard error too big".to_owned()));
    page.click("summary .name", "3");
    page.wait_for("document.querySelectorAll('.case[open] .content').length === 2");
    page.click("#close", "");
    page.click("#failing", "");

    page.click(".cell", "WA");
    assert_eq!(
        page.texts(".case[open] figure"),
        [
            "Input 5 -7",
            "− expected + got 1 − -2 1 + 12",
            "Run it again judge run submissions/student-1/sum.sh --case 3"
        ]
    );
    assert_eq!(page.errors, [""; 0]);
    assert_eq!(page.requests.len(), 1, "only the page itself: {:?}", page.requests);
}

#[test]
fn everything_works_by_keyboard_in_light_and_dark() {
    needs!("chromium");
    let workspace = class();
    let mut page = report(&workspace, "run", 1);
    page.press("/ Tab Tab ArrowDown");
    assert_eq!(page.texts(NAMES), ["student-1", "student-10"], "those not accepted");
    page.press("ArrowUp Tab Enter");
    assert_eq!(page.texts(NAMES), ["student-10", "student-2", "student-1"]);

    page.press("ArrowRight ArrowRight ArrowDown");
    assert_eq!(page.texts(":focus"), ["AC 1/1"], "the empty cell is stepped over");
    page.press("ArrowRight Enter");
    assert_eq!(page.texts("dialog h2"), ["student-2 · sum"]);
    assert_eq!(
        page.texts(".path"),
        ["submissions/student-2/sum-2.sh", "submissions/student-2/sum-1.sh"]
    );
    page.press("Tab Tab Enter");
    page.wait_for("document.querySelector('.diff') !== null");
    page.press("Escape");
    assert_eq!(page.texts("dialog, :focus"), ["AC 3/3 ×2"]);
    page.press("End");
    assert_eq!(page.texts(":focus"), ["WA 2/3"]);
    page.press("Tab");
    assert_eq!(page.texts(".hard:focus"), ["3 2"], "the table is one stop");

    let background = "getComputedStyle(document.documentElement).backgroundColor";
    let mut in_scheme = |value| {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": value }] });
        page.call("Emulation.setEmulatedMedia", features);
        page.eval(background)
    };
    let (light, dark) = (in_scheme("light"), in_scheme("dark"));
    assert_ne!(light, dark);
    page.click("#theme", "");
    assert_eq!(page.eval(background), light);
    assert_eq!(page.errors, [""; 0]);
}

#[test]
fn hostile_names_and_output_stay_text() {
    needs!("chromium");
    let person = "<img src=x onerror=\"ran=1\">&amp;";
    let output = "한 </script><script>ran=1</script><!--<script>";
    let program = format!("#!/bin/sh\necho '{output}'\nprintf '\\033[2J\u{202e}<b>' >&2\n");
    let workspace = sum()
        .case("1", "1 2\n", "한 3\n")
        .submit(&format!("{person}/sum.sh"), program)
        .submit("__proto__/sum.sh", SUM)
        .submit("__proto__/<b>notes.sh", SUM);
    let mut page = report(&workspace, "run", 2);
    assert_eq!(page.texts(NAMES), ["__proto__", person]);
    assert_eq!(
        page.texts(".alert.error li"),
        ["submissions/__proto__/<b>notes.sh: its path names no problem"]
    );
    page.click("tr:last-child .cell", "WA");
    assert_eq!(page.texts(".got .line"), [output]);
    assert_eq!(page.texts(".expected mark"), ["3"]);
    assert_eq!(page.texts("pre")[1], r"\x1b[2J\u{202e}<b>");
    assert_eq!(page.eval("document.querySelectorAll('img, b').length"), 0);
    assert_eq!(page.eval("typeof ran"), "undefined");
    assert_eq!((page.errors.len(), page.requests.len()), (0, 1));

    // Behind the escaping, the policy refuses markup and requests altogether.
    let markup = "try { document.body.innerHTML = '<b>'; 'allowed' } catch { 'refused' }";
    assert_eq!(page.eval(markup), "refused");
    assert_eq!(page.eval("fetch('data:,').then(() => 'allowed', () => 'refused')"), "refused");
}

#[test]
fn one_person_sees_submissions_with_usage_against_the_limits() {
    needs!("chromium");
    let workspace = sum()
        .submit("sum.sh", "#!/bin/sh\necho '3 '\n")
        .settings("compare.mode = \"exact\"")
        .submit("sum-2.sh", WRONG);
    let mut saved = workspace.run().exits(1).json();
    let submission = &mut saved["submissions"][1];
    submission["limits"] = json!({ "time_ms": 2000, "memory_kib": 4096 });
    let case = &mut submission["cases"][0];
    (case["cpu_ms"], case["memory_kib"], case["hint"]) = (1600.into(), 1024.into(), "Trim.".into());
    workspace.write("saved.json", saved.to_string());

    let mut page = report(&workspace, "report saved.json", 1);
    assert_eq!(page.texts(NAMES), ["sum-2.sh", "sum.sh"]);
    assert_eq!(page.texts("#views"), [""; 0]);
    page.click(".cell", "WA");
    assert_eq!(page.texts(".heading"), ["Case CPU time, of 2 s Memory, of 4 MiB"]);
    assert_eq!(page.texts(".case .gauge, .hint"), ["1.6 s", "1 MiB", "Hint: Trim."]);
    let lengths = "[...document.querySelectorAll('.case .bar span')]
        .map(it => Math.round(20 * it.offsetWidth / it.parentNode.offsetWidth) * 5)";
    assert_eq!(page.eval(lengths), json!([80, 25]));
}

#[test]
fn a_lost_shard_and_a_judge_error_are_the_first_things_shown() {
    needs!("chromium");
    let workspace = class().file("problems/sum/cases/4.in", "0 0\n");
    workspace.judge("run --shard 1/2 --report 1.json").exits(2);
    let mut page = report(&workspace, "report 1.json", 2);
    assert_eq!(page.texts("#status"), ["Not fully graded"]);
    assert_eq!(
        page.texts(".alert.error h2"),
        ["The run did not finish", "1 error", "The judge failed on 2 submissions"]
    );
    let alerts = page.texts("#alerts").concat();
    assert!(alerts.contains("missing: shard 2/2"), "{alerts}");
    assert!(alerts.contains("case 4 has no expected output"), "{alerts}");

    let workspace = sum();
    let mut page = report(&workspace, "run nowhere", 2);
    assert_eq!(page.texts("#status, .alert.error h2, table"), ["Not fully graded", "1 error"]);
    assert_eq!(page.errors, [""; 0]);
}

#[test]
fn a_long_list_is_drawn_as_it_is_scrolled_and_searched_in_full() {
    needs!("chromium");
    let workspace = sum().submit("sum.sh", SUM);
    let mut saved = workspace.run().passes().json();
    let copy = |number| {
        let mut copy = saved["submissions"][0].clone();
        copy["path"] = format!("sum-{number}.sh").into();
        copy
    };
    saved["submissions"] = (1..=500).map(copy).collect();
    workspace.write("saved.json", saved.to_string());

    let mut page = report(&workspace, "report saved.json", 0);
    assert_eq!(page.texts("#shown"), ["500 submissions"]);
    assert_eq!(page.texts(NAMES).len(), 80);
    page.eval("document.getElementById('scroller').scrollTop = 1e6");
    page.wait_for("document.querySelectorAll('tbody tr').length === 160");
    page.press("/ Tab Tab Tab ArrowDown End Enter");
    assert_eq!(page.texts(".path"), ["sum-500.sh"]);
    page.press("Escape / 4 9 9");
    assert_eq!(page.texts(NAMES), ["sum-499.sh"]);
}

#[test]
fn scores_show_in_the_table_and_subtasks_in_the_drawer() {
    needs!("chromium");
    let mut page = report(&crate::scores::class(), "run", 1);
    assert_eq!(page.texts(ROWS), ["ann 0/1 70 WA 70 pts ×2", "bob 1/1 100 AC 100 pts"]);
    page.click(".sort", "Points");
    assert_eq!(page.texts(NAMES), ["bob", "ann"]);
    page.click(".cell", "WA");
    assert_eq!(
        page.texts(".subtask"),
        ["AC small 30/30", "WA medium 0/30 on medium/1", "AC large 40/40"]
    );
}
