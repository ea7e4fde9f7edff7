//! The page that each student gets.

use super::{CANVAS_ROSTER, WRONG, canvas_download};
#[cfg(target_os = "linux")]
use crate::html::browser::Browser;
use crate::support::{SUM, needs, sum, wrong_on};

#[cfg(target_os = "linux")]
#[test]
fn a_page_leads_with_the_score_and_agrees_with_the_table() {
    needs!("chromium");
    let workspace = canvas_download().file("r.csv", CANVAS_ROSTER);
    let outcome = workspace.judge("run download.zip --roster r.csv --feedback out/f").exits(2);
    outcome.says("Ray, Bob  -      WA 0/1      0/2     0");
    let top_of = |name: &str| {
        let mut page = Browser::open(&workspace.path(format!("out/f/{name}.html")));
        let texts = page.texts("header > *, #summary tbody tr");
        assert_eq!((page.errors.len(), page.requests.len()), (0, 1));
        texts
    };
    let missing = "seven 0/100 not handed in nothing was handed in for it";
    let wrong = "sum 0/100 wrong answer on case 1, the output differs at line 1";
    assert_eq!(top_of("Ray Bob"), ["Ray, Bob id 102", "0/200", "0 of 2 solved", missing, wrong]);
    assert_eq!(top_of("Lee Ann")[1..3], ["200/200", "2 of 2 solved · handed in late"]);
    assert_eq!(top_of("Orr Di")[1..4], ["0/200", "0 of 2 solved", missing]);
    let cy = top_of("Fox Cy");
    assert_eq!(cy[1], "No total yet");
    assert!(cy[4].starts_with("sum no mark not graded sum.pdf: it is a document"), "{cy:?}");

    let page = workspace.read("out/f/Ray Bob.html").to_lowercase();
    for others in ["lee", "fox", "orr,", "101", "download.zip"] {
        assert!(!page.contains(others), "{others}");
    }
}

#[test]
fn a_page_holds_nothing_of_a_hidden_case_or_of_the_judges_errors() {
    let settings =
        "hidden = [\"overflow\"]\n[[subtask]]\nname = \"all\"\npoints = 5\ncases = [\"*\"]";
    let echo = "#!/bin/sh\nread a b\necho $a >&2\n[ $a = 1 ] && echo 3\n";
    let workspace =
        sum().case("overflow/1", "777 1\n", "778\n").settings(settings).submit("ann/sum.sh", echo);
    for exit in [1, 2] {
        workspace.judge("run --feedback f --gradescope g.json").exits(exit);
        for text in
            [workspace.read("f/ann.html").replace("overflow-wrap", ""), workspace.read("g.json")]
        {
            assert!(
                !["overflow", "777", "778"].iter().any(|secret| text.contains(secret)),
                "{text}"
            );
            assert_eq!(text.contains("It fails 1 hidden case"), exit == 1);
        }
        workspace.write("problems/sum/cases/overflow/0.in", "777 0\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_and_output_stay_text_and_every_name_gets_its_own_file() {
    needs!("chromium");
    let output = "</pre><script>ran=1</script>&amp;";
    let workspace = sum()
        .submit("<b>x/sum.sh", format!("#!/bin/sh\necho '{output}'\nprintf '\\033[2J' >&2\n"))
        .file("r.txt", format!("name\n<b>x\n../up\nAnn\nann.\ncon\n{}\n", "가".repeat(200)));
    workspace.judge("run --roster r.txt --feedback f").exits(1);
    assert_eq!(std::fs::read_dir(workspace.path("f")).unwrap().count(), 6);
    assert!(
        workspace.has("f/up.html")
            && workspace.has("f/con_1.html")
            && workspace.has("f/ann_2.html")
    );

    let mut page = Browser::open(&workspace.path("f/b x.html"));
    assert_eq!(page.texts("h1, .got .line"), ["<b>x", output]);
    assert_eq!(page.texts("pre")[1], r"\x1b[2J");
    assert_eq!(page.eval("document.querySelectorAll('b, script').length"), 0);
}

#[test]
fn a_path_is_shortened_in_messages_and_never_in_the_output() {
    let program = "#!/bin/sh\necho submissions/ann/x\n";
    let workspace = sum().submit("ann/sum.sh", program).submit("ann/notes.sh", SUM);
    workspace.judge("run --feedback f").exits(2);
    let page = workspace.read("f/ann.html");
    for wanted in ["Graded: sum.sh", "submissions/ann/x", "and not graded: notes.sh: its path"] {
        assert!(page.contains(wanted), "{wanted}: {page}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_prints_whole() {
    needs!("chromium", "pdftotext");
    let long = format!("{} END", "wide ".repeat(25));
    let lines: String = (0..12).map(|line| format!("{line}\n")).collect();
    let program = format!("{}echo '{long}' >&2; seq 1 9 >&2\n", wrong_on("*"));
    let workspace = (2..6).fold(sum(), |it, case| it.case(&case.to_string(), &lines, &lines));
    workspace.write("submissions/ann/sum.sh", program).judge("run --feedback f").exits(1);
    let pages = Browser::open(&workspace.path("f/ann.html")).print().pages;
    assert!(pages.len() > 1);
    assert_eq!(pages.concat().matches("END").count(), 3, "{pages:?}");
}

#[test]
fn the_pages_of_an_earlier_run_are_named() {
    let workspace =
        sum().submit("ann/sum.sh", SUM).submit("bob/sum.sh", WRONG).file("f/mine.html", "");
    workspace.judge("run --feedback f").exits(1).never_says("earlier");
    workspace.judge("run submissions/ann --feedback f").passes().says("earlier run: f/bob.html\n");
}
