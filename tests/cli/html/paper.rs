//! The report on A4.

use serde_json::json;

use super::{large_class, report};
use crate::reports::class;
use crate::support::{needs, sum};

#[test]
fn every_page_has_headings_and_every_column_and_row_is_there() {
    needs!("chromium", "pdftotext");
    let workspace = large_class();
    let pages = report(&workspace, "report saved.json", 2).print().pages;
    let with_rows: Vec<_> = pages.iter().filter(|page| page.contains("student-")).skip(1).collect();
    assert!(with_rows.len() > 3, "{pages:?}");
    for page in with_rows {
        assert!(page.contains("Person") && page.contains("task"), "{page}");
    }
    let all = pages.concat();
    assert!((1..=12).all(|task| all.contains(&format!("task{task:02} "))), "{all}");
    assert_eq!(all.matches("AC 1/1").count(), 100 * 11);
}

#[test]
fn every_file_that_was_not_graded_is_listed() {
    needs!("chromium", "pdftotext");
    let workspace = large_class();
    let all = report(&workspace, "report saved.json", 2).print().pages.concat();
    assert!((1..=20).all(|file| all.contains(&format!("lost-{file}.zip"))), "{all}");
}

#[test]
fn paper_stays_light_after_choosing_dark() {
    needs!("chromium", "pdftotext");
    let workspace = class();
    let mut page = report(&workspace, "run", 1);
    page.click("#theme", "");
    assert_eq!(page.eval("getComputedStyle(document.documentElement).colorScheme"), "dark");
    assert!(page.print().brightness > 0.9);
    page.click(".cell", "WA");
    assert!(page.print().brightness > 0.9);
}

#[test]
fn an_opened_failure_prints_once_and_whole() {
    needs!("chromium", "pdftotext");
    let wide = format!("#!/bin/sh\necho '{} END' >&2\n", "wide ".repeat(28));
    let workspace = (2..=90).fold(sum(), |it, case| it.case(&format!("c{case}x"), "1 2\n", "3\n"));
    workspace.write("submissions/sum.sh", wide);
    let mut page = report(&workspace, "run", 1);
    page.click(".cell", "WA");
    let pages = page.print().pages;
    assert!(pages.len() > 1);
    for once in ["Run it again", "END", "c2x", "c45x", "c90x"] {
        assert_eq!(pages.concat().matches(once).count(), 1, "{once}: {pages:?}");
    }
}

#[test]
fn the_filters_in_force_are_stated() {
    needs!("chromium", "pdftotext");
    let workspace = class();
    let mut page = report(&workspace, "run", 1);
    assert!(!page.print().pages[0].contains("Filtered"));
    page.press("/ s t Tab End Tab ArrowDown");
    let printed = page.print().pages.concat();
    assert!(
        printed.contains("Filtered: matching “st”; problem sum; Not accepted. 2 of 3 people."),
        "{printed}"
    );
    assert!(!printed.contains("student-2"));
    assert_eq!(page.eval("document.querySelectorAll('table').length"), json!(1));
}
