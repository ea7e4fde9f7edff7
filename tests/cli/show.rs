//! `judge show`.

use unicode_width::UnicodeWidthStr;

use crate::support::{Workspace, bundled, sum, workspace};

fn in_english(workspace: Workspace) -> Workspace {
    workspace.env("LANGUAGE", "").env("LC_ALL", "C")
}

#[test]
fn it_prints_the_statement_limits_samples_and_link_within_the_screen() {
    let workspace = in_english(bundled());
    let shown = workspace.judge("show 15683").passes().says("1 s, 512 MiB, and more for slower");
    let shown =
        shown.says("https://www.acmicpc.net/problem/15683").says("\nInput\n\n  The first line");
    shown
        .says("Input of sample/3\n3 3\n6 0 6\n")
        .says("Output of sample/1\n11\n")
        .never_says("```");
    workspace
        .judge("show submissions/example/moving-carts.rs")
        .says("solution(maze: int[][]) -> int")
        .never_says("|---");

    for problem in ["teen-shark", "surveillance", "moving-carts"] {
        for (language, word) in [("en", "Limits"), ("ko", "제한")] {
            let shown = workspace.judge(&format!("show {problem} --lang {language}")).says(word);
            assert!(shown.stdout.lines().all(|line| line.width() <= 80), "{shown}");
        }
    }
}

#[test]
fn the_locale_chooses_the_language_and_a_missing_one_is_named() {
    let workspace = in_english(bundled());
    workspace.judge("show teen-shark").says("A shark enters").says("--lang ko");
    workspace.judge("show teen-shark --lang fr").exits(2).says("choose from en, ko");
    let workspace = workspace.env("LC_ALL", "ko_KR.UTF-8");
    workspace.judge("show teen-shark").says("상어가 왼쪽 위 칸에");
    workspace.env("LC_ALL", "fr_FR.UTF-8").judge("show teen-shark").says("A shark enters");
}

#[test]
fn only_samples_are_shown_and_none_that_is_hidden() {
    let workspace =
        workspace().case("sample/1", "1 2\n", "3\n").case("sample/2", "777 1\n", "778\n");
    let workspace = workspace.case("other", "555 1\n", "556\n").settings("hidden = ['sample/2']");
    let shown = workspace.judge("show sum").passes().says("1 2\n").says("has no statement");
    shown.never_says("777").never_says("555");
    workspace.judge("show sun").exits(2).says("did you mean sum?");
}

#[test]
fn html_formulas_and_latex_are_laid_out() {
    let html = "<h2>Two sum</h2><p>Given <code>nums</code>, n &lt;= 10<sup>4</sup>.</p>\n\nAlso $1 \\le a_{i} \\le 10^{9}$, for $5 or $6.\n";
    let shown =
        sum().file("problems/sum/statement.md", html).judge("show sum").says("Two sum  sum");
    shown.says("Given nums, n <= 10⁴.").says("Also 1 ≤ a_i ≤ 10^9, for $5 or $6.");

    let tex = "\\problemname{Add}\n% A remark.\n    Add \\emph{two} numbers, 5\\% each.\n\\section*{Input}\n\\begin{itemize}\n\\item $a \\leq 10\\,000$\n\\end{itemize}\n\\begin{tabular}{|l|l|}\\hline\nGroup & Bound \\\\ \\hline\n1 & \\( |a| \\le 5 \\) \\\\\n\\end{tabular}\n";
    let package = workspace()
        .file("problems/add/problem.yaml", "name: Add\n")
        .file("problems/add/data/sample/1.in", "1 2\n")
        .file("problems/add/data/sample/1.ans", "3\n")
        .file("problems/add/problem_statement/problem.en.tex", tex)
        .file("problems/add/problem_statement/problem.sv.pdf", "%PDF");
    let package = in_english(package);
    let shown =
        package.judge("show add").passes().says("Add two numbers, 5% each.").says("\nInput\n");
    shown.says("* a ≤ 10 000").says("1       |a| ≤ 5").never_says("remark").never_says("\\");
    package.judge("show add --lang sv").passes().says("problem_statement/problem.sv.pdf");
}

#[test]
fn a_statement_stays_text_in_any_encoding_and_a_huge_one_is_refused() {
    let workspace = sum().case("sample", "\x1b[2J\n", "::error::x\n");
    workspace.write(
        "problems/sum/statement.md",
        "# \x1b[1mA\n\n\x1b]0;x\x07 ##*[group]*\n\n    \x1b[2J\n",
    );
    workspace.judge("show sum").passes().never_says("\x1b").never_says("##[").never_says("\n::");

    let (saved, _, _) = encoding_rs::EUC_KR.encode("# 더하기\r\n\r\n두 수를 더하세요.\r\n");
    workspace
        .write("problems/sum/statement.md", saved)
        .judge("show sum")
        .says("  두 수를 더하세요.\n");
    workspace.write("problems/sum/statement.md", "<div>".repeat(30_000));
    workspace.judge("show sum").exits(2).says("statement.md: it has more than 20000 tags");
    workspace.write("problems/sum/statement.md", "<blockquote><ul><li>x".repeat(3000));
    workspace
        .judge("show sum")
        .exits(2)
        .says("statement.md: its tags are nested more than 40 deep");
}
