//! The people table, CSV, Markdown, annotations, hidden cases and `judge report`.

use crate::support::{Outcome, SUM, Workspace, needs, sum};

/// Adds without the signs, so it is wrong on negative numbers.
pub const WRONG: &str = "#!/bin/sh\nread a b\necho $((a + ${b#-}))\n";

const FORMATS: [&str; 5] = ["json", "xml", "html", "csv", "md"];

/// Three people and two problems. One person tries twice, and one leaves a problem out.
pub fn class() -> Workspace {
    let crashes = "#!/bin/sh\nread a b\n[ $a = 1 ] || { echo too big >&2; exit 3; }\necho 3\n";
    sum()
        .case("2", "20 22\n", "42\n")
        .case("3", "5 -7\n", "-2\n")
        .file("problems/echo/cases/1.in", "hello\n")
        .file("problems/echo/cases/1.out", "hello\n")
        .submit("student-1/echo.sh", "#!/bin/sh\ncat\n")
        .submit("student-1/sum.sh", WRONG)
        .submit("student-2/echo.sh", "#!/bin/sh\ncat\n")
        .submit("student-2/sum-1.sh", WRONG)
        .submit("student-2/sum-2.sh", SUM)
        .submit("student-10/sum.sh", crashes)
}

fn every_report(name: &str) -> String {
    FORMATS.map(|format| format!("--report {name}.{format}")).join(" ")
}

fn gradebook(workspace: &Workspace, separator: u8) -> Vec<Vec<String>> {
    let text = workspace.read("r.csv");
    let text = text.strip_prefix('\u{feff}').expect("a byte order mark, for Excel");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).flexible(true).has_headers(false);
    reader.from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn annotations(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.stdout.lines().chain(outcome.stderr.lines());
    lines.filter(|line| line.trim_start().starts_with("::")).collect()
}

#[test]
fn a_class_ends_with_a_table_of_each_persons_best() {
    class().judge("run").exits(1).says(
        "\
person      echo  sum             solved
student-1   AC    WA 2/3          1/2
student-2   AC    AC (best of 2)  2/2
student-10  -     RE 1/3          0/2

3 of 6 submissions passed",
    );
}

#[test]
fn one_person_gets_no_table() {
    class().judge("run submissions/student-2").exits(1).never_says("solved");
}

#[test]
fn the_table_lines_up_hangul_and_continues_below_when_it_is_wide() {
    let workspace = sum().submit("학생/sum.sh", SUM);
    for problem in ["a", "b", "c"].map(|letter| letter.repeat(45)) {
        workspace.write(format!("problems/{problem}/cases/1.in"), "1 2\n");
        workspace.write(format!("problems/{problem}/cases/1.out"), "3\n");
        workspace.write(format!("submissions/other/{problem}.sh"), SUM);
    }
    let outcome = workspace.judge("run").passes().says("\nother   AC ").says("\n학생    - ");
    assert_eq!(outcome.stdout.matches("\nperson  ").count(), 2, "{outcome}");
}

#[test]
fn the_gradebook_has_a_row_for_each_submission() {
    let workspace = class();
    let json = workspace.run_with("--report r.csv").exits(1).json();
    let rows = gradebook(&workspace, b',');
    assert_eq!(
        rows.iter().map(|row| row[..5].join(" ")).collect::<Vec<_>>(),
        [
            "person problem verdict passed total",
            "student-1 echo AC 1 1",
            "student-1 sum WA 2 3",
            "student-2 echo AC 1 1",
            "student-2 sum WA 2 3",
            "student-2 sum AC 3 3",
            "student-10 sum RE 1 3",
        ]
    );
    let cases = json["submissions"][1]["cases"].as_array().unwrap();
    let most = |field| cases.iter().map(|it| it[field].as_f64().unwrap()).fold(0.0, f64::max);
    assert_eq!(rows[0][5..7], ["time_ms", "memory_kib"]);
    assert_eq!(rows[2][5..7], [format!("{:.1}", most("cpu_ms")), most("memory_kib").to_string()]);
}

#[test]
fn the_gradebook_composes_hangul_and_holds_no_formula() {
    let workspace = sum().submit("\u{1112}\u{1161}\u{11ab}/sum.sh", SUM);
    for person in ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "＝1", "a;=1", "a\",=1"] {
        workspace.write(format!("submissions/{person}/sum.sh"), SUM);
    }
    workspace.judge("run --report r.csv").passes();
    let people: Vec<_> = gradebook(&workspace, b',').into_iter().map(|it| it[0].clone()).collect();
    assert_eq!(people.len(), 12);
    for person in ["한", "'=1+1", "a\",=1"] {
        assert!(people.iter().any(|it| it == person), "{person} in {people:?}");
    }
    for cell in [b',', b';', b'\t'].into_iter().flat_map(|it| gradebook(&workspace, it)).flatten() {
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{cell:?}");
    }
}

#[test]
fn markdown_sums_up_the_run_and_explains_each_failure() {
    let workspace = class();
    workspace.judge("run --report r.md").exits(1);
    let summary = workspace.read("r.md");
    for part in [
        "## Failed: 3 of 6 submissions passed\n",
        "| <code>student-1</code> | AC | WA 2/3 |\n",
        "| **RE** | <code>sum</code> | <code>submissions/student-10/sum.sh</code> | 1/3 |",
        "wrong answer</summary>\n\n<pre>\ncase 3\ninput\n  5 -7\n- expected  + got\n",
    ] {
        assert!(summary.contains(part), "{part:?} in {summary}");
    }
}

#[test]
fn markdown_names_a_judge_error_behind_another_failure() {
    let workspace =
        sum().file("problems/sum/cases/2.in", "0 0\n").submit("sum.sh", "#!/bin/sh\necho 4\n");
    workspace.judge("run --report r.md").exits(2);
    let summary = workspace.read("r.md");
    assert!(summary.starts_with("## Not fully graded"), "{summary}");
    assert!(summary.contains("case 2 has no expected output"), "{summary}");
}

#[cfg(target_os = "linux")]
#[test]
fn names_and_output_stay_text_when_markdown_is_rendered() {
    needs!("cmark-gfm");
    let person = "a|b `c` **d** _e_ ~f~ [g](h) <img> www.a.invalid a@a.invalid \\";
    let workspace = sum()
        .submit(&format!("{person}/sum.sh"), "#!/bin/sh\nprintf '</pre>\\n\\n# <img>\\n```\\n'\n")
        .submit("other/http://a.invalid/sum.sh", SUM);
    workspace.judge("run --report r.md").exits(1);
    let render = "cmark-gfm --unsafe -e table -e autolink -e strikethrough r.md";
    let mut page = workspace.shell(render).exits(0).says("<td><code>a|b `c` **d** _e_ ~f~ [g](h)");
    for markup in ["<img", "<a ", "<em>", "<del>", "<strong>d", "<h1>"] {
        page = page.never_says(markup);
    }
    assert_eq!(page.stdout.matches("</pre>").count(), 1, "{page}");
}

#[test]
fn the_markdown_of_a_large_class_fits_a_comment() {
    let workspace = class();
    let mut saved = workspace.run().json();
    let copy = |number| {
        let mut copy = saved["submissions"][1].clone();
        copy["person"] = format!("student-{number}").into();
        copy
    };
    saved["submissions"] = (0..1000).map(copy).collect();
    workspace.write("saved.json", saved.to_string()).judge("report saved.json --report r.md");
    let summary = workspace.read("r.md");
    assert!(summary.len() < 65_536 && summary.contains("more; an HTML report has them all"));
}

#[test]
fn on_github_each_failure_annotates_its_file() {
    let workspace = class().submit("student-2/notes.sh", SUM);
    assert_eq!(annotations(&workspace.judge("run")), [""; 0]);

    let checkout = workspace.path("").to_str().unwrap().to_owned();
    let workspace = workspace.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", &checkout);
    let outcome = workspace.judge("-C submissions run").exits(2).says("::case 3%0Ainput%0A  5 -7");
    assert_eq!(
        annotations(&outcome).iter().flat_map(|it| it.split("::").nth(1)).collect::<Vec<_>>(),
        [
            "error file=submissions/student-1/sum.sh,line=1,title=sum%3A wrong answer",
            "error file=submissions/student-2/sum-1.sh,line=1,title=sum%3A wrong answer",
            "error file=submissions/student-10/sum.sh,line=1,title=sum%3A runtime error",
            "error file=submissions/student-2/notes.sh,line=1,title=not graded",
        ]
    );
    assert_eq!(workspace.run().json()["passed"], false, "annotations stay out of the JSON");
}

#[test]
fn a_compile_error_is_annotated_on_its_line() {
    let workspace =
        sum().submit("sum.rs", "fn main() {\n\n    oops\n}\n").env("GITHUB_ACTIONS", "true");
    workspace.judge("run").exits(1).says("submissions/sum.rs,line=3,title=sum%3A compile error::");
}

#[test]
fn a_submission_cannot_give_workflow_commands() {
    let program = "#!/bin/sh\nprintf '::add-mask::a\\n##[error]b\\r::debug::c %%0A\\n' >&2\n";
    let workspace = sum().submit("a,b\n::notice::c/sum.sh", program).env("GITHUB_ACTIONS", "true");
    let outcome = workspace.judge("run -v").exits(1).never_says("##[").never_says("\r");
    let [annotation] = annotations(&outcome)[..] else { panic!("{outcome}") };
    assert!(annotation.contains(r"a%2Cb\n%3A%3Anotice%3A%3Ac/sum.sh,line=1,"), "{annotation}");
    assert!(annotation.contains("c %250A"), "{annotation}");
}

/// A problem whose hidden input and answer, and whatever is made of them, hold the word `private`.
fn with_secret(settings: &str) -> Workspace {
    sum()
        .case("secret/1", "private input\n", "private answer\n")
        .settings(format!("hidden = [\"secret\"]\n{settings}"))
        .env("GITHUB_ACTIONS", "true")
}

/// Right on the open case. It copies the hidden input to both streams, and then runs `ending`.
fn telltale(ending: &str) -> String {
    format!(
        "#!/bin/sh\nread a b\n[ $a = 1 ] && echo 3 && exit\necho $a $b\necho $a $b >&2\n{ending}\n"
    )
}

/// No format says `private`, though every one of them but the gradebook would for an open case.
#[track_caller]
fn keeps_the_secret(workspace: &Workspace, verdicts: &[&str]) {
    let run = || workspace.run_with(&format!("-v {}", every_report("r"))).gives(verdicts);
    let telling =
        || FORMATS.into_iter().filter(|it| workspace.read(format!("r.{it}")).contains("private"));
    run().never_says("private").never_says("code 77").says("secret/1");
    assert_eq!(telling().collect::<Vec<_>>(), [""; 0]);

    let settings = workspace.read("problems/sum/problem.toml");
    workspace.write("problems/sum/problem.toml", settings.replace("\"secret\"", ""));
    run().says("private");
    assert_eq!(telling().collect::<Vec<_>>(), ["json", "xml", "html", "md"]);
}

#[test]
fn a_hidden_case_shows_only_its_verdict() {
    let workspace = with_secret("limits.output = \"1MiB\"")
        .submit("a/sum.sh", telltale(""))
        .submit("b/sum.sh", telltale("exit 77"))
        .submit("c/sum.sh", telltale("yes $a | head -c 2000000"));
    workspace.run().says("wrong answer on a hidden case");
    keeps_the_secret(&workspace, &["WA", "RE", "OLE"]);
}

#[test]
fn a_checker_does_not_give_a_hidden_case_away_even_when_it_breaks() {
    for (exit, verdict) in [(1, "WA"), (3, "JE")] {
        let checker = format!("#!/bin/sh\ncmp -s $2 $3 && exit\ncat $1 $2 $3 >&2\nexit {exit}\n");
        let workspace = with_secret("compare.checker = \"checker.sh\"")
            .file("problems/sum/checker.sh", checker)
            .submit("sum.sh", telltale(""));
        keeps_the_secret(&workspace, &[verdict]);
    }
}

#[test]
fn a_conversation_on_a_hidden_case_is_not_shown() {
    let interactor =
        "#!/bin/sh\ncat $1\nread reply\n[ \"$reply\" = 3 ] || { cat $1 >&2; exit 1; }\n";
    let workspace = with_secret("compare.interactor = \"interactor.sh\"")
        .file("problems/sum/interactor.sh", interactor)
        .submit("sum.sh", telltale(""));
    keeps_the_secret(&workspace, &["WA"]);
}

#[test]
fn a_result_from_before_a_case_was_hidden_is_not_reused() {
    let workspace = with_secret("").settings("").submit("sum.sh", telltale("")).own_cache();
    workspace.run_with("--reuse").says("private");
    workspace.settings("hidden = [\"secret\"]").run_with("--reuse").exits(1).never_says("private");
}

#[test]
fn a_misspelt_hidden_group_is_refused() {
    let workspace = with_secret("").settings("hidden = [\"secrets\"]");
    let outcome = workspace.submit("sum.sh", telltale("")).run().exits(2);
    outcome.says("hidden `secrets` matches no case").never_says("private");
}

#[test]
fn saved_results_render_again_as_they_did_in_the_run() {
    let workspace = class().submit("student-2/notes.sh", SUM);
    let live = workspace.judge(&format!("run -v --skip-unmatched {}", every_report("live")));
    workspace.shell("rm -r problems submissions judge.toml").exits(0);
    let again = workspace.judge(&format!("report -v live.json {}", every_report("again"))).exits(1);
    assert_eq!(again.stdout, live.exits(1).stdout);
    for format in FORMATS {
        let read = |name| workspace.read(format!("{name}.{format}"));
        assert!(read("again") == read("live"), "the .{format} reports differ");
    }
}

#[test]
fn a_report_of_an_unknown_kind_overwrites_nothing() {
    let workspace = sum().submit("sum.sh", SUM);
    workspace.judge("run --report submissions/sum.sh").exits(2).says(".html, .csv or .md");
    assert_eq!(workspace.read("submissions/sum.sh"), SUM);
}

#[test]
fn a_tab_in_an_input_still_separates_numbers_in_junit() {
    let workspace = sum().case("1", "1\t-2\n", "-1\n").submit("sum.sh", WRONG);
    workspace.judge("run --report r.xml").exits(1);
    assert!(workspace.read("r.xml").contains("1    -2"), "{}", workspace.read("r.xml"));
}

#[test]
fn the_points_of_a_case_survive_saving_and_merging() {
    let workspace = sum().submit("sum.sh", SUM);
    let mut saved = workspace.run().json();
    assert_eq!(saved["submissions"][0]["cases"][0].get("points"), None);
    saved["submissions"][0]["cases"][0]["points"] = 2.5.into();
    let again = workspace.write("saved.json", saved.to_string()).judge("report saved.json --json");
    assert_eq!(again.each_case("points"), ["2.5"]);
}

#[test]
fn on_github_the_last_annotation_that_is_kept_stands_for_the_rest() {
    let mut workspace = sum().env("GITHUB_ACTIONS", "true");
    for failures in 1..=12 {
        workspace = workspace.submit(&format!("{failures}/sum"), "#!/bin/sh\necho 4");
        let outcome = workspace.judge("run");
        assert_eq!(annotations(&outcome).len(), failures.min(10));
        assert_eq!(outcome.stdout.contains("more failed"), failures > 10);
    }
    workspace.judge("run").says("title=3 more failed");
}

#[test]
fn no_two_tests_in_junit_have_one_name() {
    let workspace = sum().file("problems/two/1.in", "").file("problems/two/1.out", "");
    let workspace = workspace.submit("a/sum-two.sh", SUM).submit("b/sum-two.sh", SUM);
    workspace.judge("run --report r.xml").exits(2);
    let report = workspace.read("r.xml");
    assert!(
        report.contains(r#"name="error""#) && report.contains(r#"name="error (2)""#),
        "{report}"
    );
}
