//! JUnit XML: a suite for each submission, and a test for each case.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::detail::{Style, case_lines, commands, safe_lines};
use crate::model::{CaseResult, Report, SubmissionResult, Summary, Verdict};
use crate::text::printable;

/// quick-junit writes only whole reports, and that of a class would double the judge's memory. So
/// it writes one suite at a time, and they are joined here under the totals.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites = || {
        let all = report.submissions.iter().map(suite_of).chain([suite_of_run(&report.summary)]);
        all.filter(|suite| suite.tests > 0)
    };
    let (mut tests, mut failures, mut errors, mut skipped, mut seconds) = (0, 0, 0, 0, 0.0);
    for suite in suites() {
        tests += suite.tests;
        failures += suite.failures;
        errors += suite.errors;
        skipped += suite.skipped;
        seconds += suite.time.unwrap_or_default().as_secs_f64();
    }
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="judge" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}">"#
    )?;
    for suite in suites() {
        let alone = quick_junit::Report::unnamed()
            .add_test_suite(suite)
            .to_string()
            .map_err(io::Error::other)?;
        let inside_root = alone.find("<testsuite ").zip(alone.rfind("</testsuites>"));
        let (start, end) =
            inside_root.ok_or_else(|| io::Error::other("a suite was not written"))?;
        write!(out, "    {}", &alone[start..end])?;
    }
    writeln!(out, "</testsuites>")
}

fn suite_of(result: &SubmissionResult) -> TestSuite {
    let mut tests = Vec::new();
    if result.verdict.is_failure() && result.featured_failure().is_none() {
        tests.push(test_saying(
            if result.limits.is_none() { "build" } else { "score" },
            result.verdict,
            result.message.as_deref().unwrap_or_default(),
        ));
    }
    tests.extend(result.cases.iter().map(|case| test_of(case, result)));
    let mut suite = suite(&result.path, &result.problem, tests);
    if let Some(score) = &result.score {
        let numbers = [("score", score.points), ("max_score", score.max_score)];
        for (name, points) in numbers.into_iter().filter_map(|(name, it)| Some((name, it?))) {
            suite.add_property((name, &*points.to_string()));
        }
        for subtask in &score.subtasks {
            let name = format!("subtask {}", printable(&subtask.name));
            let value = format!("{} {}", subtask.fraction(), subtask.verdict.code());
            suite.add_property((&*name, &*value));
        }
    }
    if result.debug {
        suite.add_property(("debug", "true"));
    }
    if result.unusual_evidence().is_some() {
        suite.add_property(("evidence", result.evidence.code()));
    }
    suite
}

/// What fails a run without being a submission's verdict must fail here too.
fn suite_of_run(summary: &Summary) -> TestSuite {
    let unmatched = if summary.skip_unmatched { Verdict::Skipped } else { Verdict::JudgeError };
    let mut tests = Vec::new();
    for skipped in &summary.skipped {
        tests.push(test_saying(&skipped.path, unmatched, &skipped.reason.to_string()));
    }
    for error in &summary.errors {
        tests.push(test_saying("error", Verdict::JudgeError, error));
    }
    if !summary.complete {
        tests.push(test_saying("complete", Verdict::JudgeError, "the run did not finish"));
    }
    suite("judge", "judge", tests)
}

fn suite(name: &str, package: &str, tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(printable(name));
    suite.extra.insert("package".into(), printable(package).into());
    suite.set_time(
        tests.iter().filter_map(|test| test.time).fold(Duration::ZERO, Duration::saturating_add),
    );
    // GitLab keeps only one test of each name.
    let mut times_used = HashMap::new();
    for mut test in tests {
        let times = times_used.entry(test.name.as_str().to_owned()).or_insert(0);
        *times += 1;
        if *times > 1 {
            test.name = format!("{} ({times})", test.name.as_str()).into();
        }
        test.classname = Some(suite.name.clone());
        suite.add_test_case(test);
    }
    suite
}

fn test_of(case: &CaseResult, result: &SubmissionResult) -> TestCase {
    let mut lines = case_lines(case, Style::Plain);
    if case.verdict.is_failure() {
        lines.extend(commands(result, case, Style::Plain));
    }
    let message = match &case.message {
        Some(message) => &message.to_string(),
        None => case.verdict.in_words(),
    };
    let mut test = TestCase::new(printable(&case.name), status(case.verdict, message, &lines));
    test.set_time(Duration::try_from_secs_f64(case.wall_ms / 1000.0).unwrap_or_default());
    test
}

/// A test that stands for something other than a case.
fn test_saying(name: &str, verdict: Verdict, message: &str) -> TestCase {
    let lines: Vec<_> = safe_lines(message).collect();
    let mut test = TestCase::new(printable(name), status(verdict, message, &lines));
    test.set_time(Duration::ZERO);
    test
}

fn status(verdict: Verdict, message: &str, lines: &[String]) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if verdict.is_failure() {
        status.set_type(verdict.code());
    }
    // quick-junit drops tabs, which would join the numbers of an input.
    status.set_message(safe_lines(message).next().unwrap_or_default().replace('\t', " "));
    status.set_description(lines.join("\n").replace('\t', "    "));
    status
}
