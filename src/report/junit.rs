//! JUnit XML: a suite for each submission, and a test for each case.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::detail::{Style, again, case_lines, safe_lines};
use crate::model::{Report, SubmissionResult, Summary, Verdict};
use crate::text::printable;

struct Test {
    name: String,
    seconds: f64,
    verdict: Verdict,
    message: String,
    lines: Vec<String>,
}

impl Test {
    fn told(name: &str, verdict: Verdict, message: &str) -> Self {
        let lines: Vec<_> = safe_lines(message).collect();
        Self {
            name: printable(name),
            seconds: 0.0,
            verdict,
            message: lines.first().cloned().unwrap_or_default(),
            lines,
        }
    }
}

/// The element that marks a verdict, and the attribute that counts those.
const KINDS: [(&str, &str); 3] =
    [("failure", "failures"), ("error", "errors"), ("skipped", "skipped")];

fn kind(verdict: Verdict) -> Option<usize> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::JudgeError => Some(1),
        Verdict::Skipped => Some(2),
        _ => Some(0),
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // Made twice rather than kept, because a class has a great many.
    let suites = || {
        let graded = report
            .submissions
            .iter()
            .map(|it| (printable(&it.path), printable(&it.problem), tests_of(it)));
        graded
            .chain([("judge".to_owned(), "judge".to_owned(), tests_of_run(&report.summary))])
            .filter(|it| !it.2.is_empty())
    };
    let mut writer = Writer::new_with_indent(out, b' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = totals(
        "judge",
        suites().flat_map(|(_, _, tests)| tests).map(|it| (it.verdict, it.seconds)),
    );
    writer.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(
        |writer| {
            suites()
                .try_for_each(|(path, problem, tests)| write_suite(writer, &path, &problem, &tests))
        },
    )?;
    writeln!(writer.get_mut())
}

fn write_suite(
    writer: &mut Writer<&mut dyn Write>,
    path: &str,
    problem: &str,
    tests: &[Test],
) -> io::Result<()> {
    let totals = totals(path, tests.iter().map(|it| (it.verdict, it.seconds)));
    let suite = writer
        .create_element("testsuite")
        .with_attributes(borrowed(&totals))
        .with_attribute(("package", problem));
    suite.write_inner_content(|writer| {
        for test in tests {
            let seconds = format!("{:.3}", test.seconds);
            let element = writer.create_element("testcase").with_attributes([
                ("name", &*test.name),
                ("classname", path),
                ("time", &seconds),
            ]);
            match kind(test.verdict) {
                None => element.write_empty()?,
                Some(kind) => element.write_inner_content(|writer| {
                    let mark = writer
                        .create_element(KINDS[kind].0)
                        .with_attribute(("message", &*test.message));
                    let mark = mark.with_attributes(
                        test.verdict.is_failure().then_some(("type", test.verdict.code())),
                    );
                    mark.write_text_content(BytesText::new(&test.lines.join("\n"))).map(drop)
                })?,
            };
        }
        Ok(())
    })?;
    Ok(())
}

fn totals(name: &str, tests: impl Iterator<Item = (Verdict, f64)>) -> Vec<(&'static str, String)> {
    let (mut all, mut counts, mut seconds) = (0, [0; 3], 0.0);
    for (verdict, time) in tests {
        (all, seconds) = (all + 1, seconds + time);
        kind(verdict).into_iter().for_each(|kind| counts[kind] += 1);
    }
    let counts =
        KINDS.iter().zip(counts).map(|((_, attribute), count)| (*attribute, count.to_string()));
    [("name", name.to_owned()), ("tests", all.to_string())]
        .into_iter()
        .chain(counts)
        .chain([("time", format!("{seconds:.3}"))])
        .collect()
}

fn borrowed<'a>(attributes: &'a [(&str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn tests_of(result: &SubmissionResult) -> Vec<Test> {
    let never_ran = result.verdict.is_failure() && result.failures().next().is_none();
    let build = never_ran.then(|| {
        Test::told("build", result.verdict, result.message.as_deref().unwrap_or_default())
    });
    let cases = result.cases.iter().map(|case| {
        let mut test = Test::told(
            &case.name,
            case.verdict,
            case.message.as_deref().unwrap_or(case.verdict.in_words()),
        );
        test.seconds = case.wall_ms / 1000.0;
        test.lines = case_lines(case, Style::Plain);
        test.lines.extend(
            again(result, case)
                .filter(|_| case.verdict.is_failure())
                .map(|it| format!("again: {it}")),
        );
        test
    });
    build.into_iter().chain(cases).collect()
}

/// What fails a run without being a submission's verdict must fail here too.
fn tests_of_run(summary: &Summary) -> Vec<Test> {
    let passed_over = if summary.skip_unmatched { Verdict::Skipped } else { Verdict::JudgeError };
    (summary.skipped.iter().map(|it| Test::told(&it.path, passed_over, &it.reason)))
        .chain(summary.errors.iter().map(|error| Test::told("error", Verdict::JudgeError, error)))
        .chain(
            (!summary.complete)
                .then(|| Test::told("complete", Verdict::JudgeError, "the run did not finish")),
        )
        .collect()
}
