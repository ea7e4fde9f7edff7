//! The JSON report, which `judge report` can also read back.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};

use super::marks::{Marks, State};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{
    HandIn, Person, Report, SkipReason, Skipped, Status, SubmissionResult, Summary,
};

pub const VERSION: u32 = 1;

#[derive(Serialize)]
struct Written<'a> {
    version: u32,
    passed: bool,
    #[serde(flatten)]
    summary: &'a Summary,
    people: Vec<MarkedPerson<'a>>,
    submissions: &'a [SubmissionResult],
}

#[derive(Deserialize)]
struct Saved {
    version: u32,
    passed: bool,
    #[serde(flatten)]
    summary: Summary,
    people: Option<Vec<Person>>,
    submissions: Vec<SubmissionResult>,
}

/// The marks are for scripts. They are worked out anew when a report is read.
#[derive(Serialize)]
struct MarkedPerson<'a> {
    #[serde(flatten)]
    person: &'a Person,
    marks: Vec<Mark<'a>>,
    total: Option<f64>,
}

#[derive(Serialize)]
struct Mark<'a> {
    problem: &'a str,
    state: State,
    mark: Option<f64>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let marks = Marks::of(report);
    let people = marks.rows.iter().map(|row| {
        let cells = marks.problems.iter().zip(&row.cells);
        let marks = cells.map(|(it, cell)| Mark {
            problem: &it.name,
            state: cell.state(),
            mark: cell.mark(),
        });
        MarkedPerson { person: row.person, marks: marks.collect(), total: row.total() }
    });
    let written = Written {
        version: VERSION,
        passed: report.status() == Status::Passed,
        summary: &report.summary,
        people: people.collect(),
        submissions: &report.submissions,
    };
    write_value(&written, out)
}

/// JSON often lands in a terminal or a CI log, so what could act there is escaped too.
pub fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write_escaping("##", value, out)?;
    writeln!(out)
}

/// Escapes invisible characters in strings, and the first character of each `danger`.
pub(super) fn write_escaping(
    danger: &str,
    value: &impl Serialize,
    out: &mut dyn Write,
) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Escaping { danger }))?)
}

struct Escaping<'a> {
    danger: &'a str,
}

impl Formatter for Escaping<'_> {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, character) in text.char_indices() {
            if crate::text::is_invisible(character) || text[at..].starts_with(self.danger) {
                write!(out, "{}\\u{:04x}", &text[written..at], character as u32)?;
                written = at + character.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

pub fn read(path: &Path) -> Result<Report> {
    let name = files::shown(path);
    let newer = |version| {
        Error::new(format!(
            "{name} has format version {version}, and this judge reads version {VERSION}"
        ))
        .help("use the judge that wrote it")
    };
    let saved: Saved =
        serde_json::from_reader(BufReader::new(files::open(path)?)).map_err(|error| {
            let what =
                if error.is_eof() { "is truncated" } else { "is not a report of `judge run`" };
            Error::new(format!("{name} {what}: {error}")).help("run that job again with --report")
        })?;
    if saved.version != VERSION {
        return Err(newer(saved.version));
    }
    let mut report = Report { submissions: saved.submissions, summary: saved.summary };
    // `passed` is the field that every report has, so the others must agree with it.
    report.summary.skip_unmatched |= saved.passed;
    if !saved.passed && report.status() == Status::Passed {
        report
            .summary
            .errors
            .push(format!("{name} says that its run did not pass, and holds no failure"));
    }
    report.summary.people = saved.people.unwrap_or_else(|| owners_of_skipped(&report));
    let mut known: HashSet<_> = report.summary.people.iter().map(|it| it.name.clone()).collect();
    let names = report.submissions.iter().filter_map(|result| result.person.as_ref());
    let others = names.filter(|name| known.insert((*name).clone()));
    report.summary.people.extend(others.map(|name| Person::in_folder(name)));
    Ok(report)
}

/// A report without `people` tells whose work was not graded only by paths under submissions/.
fn owners_of_skipped(report: &Report) -> Vec<Person> {
    let graded: HashSet<_> = report.submissions.iter().map(|it| it.person.as_deref()).collect();
    let mut people = BTreeMap::new();
    for Skipped { path, reason } in &report.summary.skipped {
        let mut below = path.split('/').skip_while(|name| *name != "submissions").skip(1);
        let (Some(name), Some(_)) = (below.next(), below.next()) else { continue };
        let is_forgiven = report.summary.skip_unmatched && *reason == SkipReason::NamesNoProblem;
        if !(is_forgiven && graded.contains(&Some(name))) {
            let hand_in =
                HandIn { path: path.clone(), problem: None, reason: Some(reason.to_string()) };
            people.entry(name).or_insert_with(|| Person::in_folder(name)).hand_ins.push(hand_in);
        }
    }
    people.into_values().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{
        CaseResult, Change, Detail, Diagnostic, DiffLine, Evidence, Message, Score, SubtaskResult,
        Verdict,
    };

    fn report(text: &str, cpu_ms: f64, emphasis: (usize, usize)) -> Report {
        let line = DiffLine {
            change: Change::Got,
            expected_line: None,
            got_line: Some(1),
            text: text.into(),
            emphasis: Some(emphasis),
        };
        let crash =
            Diagnostic { message: text.into(), file: text.into(), line: 1, code: text.into() };
        let detail = Some(Box::new(Detail {
            diff: vec![line],
            stderr: text.into(),
            warnings: vec![crash.clone()],
            crash: Some(Box::new(crash)),
            ..Detail::default()
        }));
        let case = CaseResult {
            name: text.into(),
            verdict: Verdict::WrongAnswer,
            cpu_ms,
            wall_ms: 0.0,
            memory_kib: 0,
            points: Some(cpu_ms / 7.0),
            award: None,
            hidden: false,
            message: Some(Message::Text(text.into())),
            hint: None,
            reference: Some(text.into()),
            detail,
            chatter: None,
        };
        let submission = SubmissionResult {
            path: text.into(),
            problem: text.into(),
            language: text.into(),
            verdict: Verdict::WrongAnswer,
            score: Some(Score {
                points: Some(cpu_ms / 3.0),
                max_score: None,
                lower_is_better: false,
                subtasks: vec![SubtaskResult {
                    name: text.into(),
                    points: cpu_ms / 3.0,
                    max_score: Some(cpu_ms),
                    verdict: Verdict::PartlyAccepted,
                    case: Some(text.into()),
                    needs: Some(text.into()),
                }],
                graded_as: None,
            }),
            evidence: Evidence::Generated,
            shrink_command: Some(text.into()),
            person: Some(text.into()),
            message: None,
            limits: None,
            reused: false,
            debug: true,
            next_command: Some(text.into()),
            command: text.into(),
            cases: vec![case],
        };
        Report {
            submissions: vec![submission],
            summary: Summary {
                complete: true,
                people: vec![Person::in_folder(text)],
                ..Summary::default()
            },
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_saved_report_reads_back_whole_and_a_cut_one_never_does(
            text in "(?s)(.|##\\[|::|\u{1b}|\u{9b}|\"){0,20}",
            cpu_ms in 0.0..1e6f64,
            emphasis in (0..30usize, 0..30usize),
            cut: prop::sample::Index,
        ) {
            let (original, file) = (report(&text, cpu_ms, emphasis), tempfile::NamedTempFile::new().unwrap());
            let mut bytes = Vec::new();
            write(&original, &mut bytes).unwrap();
            std::fs::write(&file, &bytes).unwrap();
            prop_assert_eq!(&read(file.path()).unwrap(), &original);

            std::fs::write(&file, &bytes[..cut.index(bytes.len() - 1)]).unwrap();
            prop_assert!(read(file.path()).is_err());

            for (_, render) in crate::report::FORMATS {
                let mut rendered = Vec::new();
                render(&original, &mut rendered).unwrap();
                let rendered = String::from_utf8(rendered).unwrap();
                prop_assert!(!rendered.contains(['\u{1b}', '\u{9b}', '\0']), "{}", rendered);
            }
        }
    }
}
