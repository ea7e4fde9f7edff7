//! The statements of Programmers, as BaekjoonHub saves them.

use std::time::Duration;

use super::labelled::{self, quote, regex};
use super::page::{Block, Page, text_of};
use super::statement::{Call, Calls, Shown, Statement};
use super::{values, wording};
use crate::config::{LimitSettings, ProblemSettings};
use crate::error::{Error, Result};
use crate::model::Example;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const TOLERANCE: f64 = 1e-6;
/// The headings of a first column that only numbers the rows.
const NUMBERING: [&str; 4] = ["no", "no.", "번호", "#"];

pub fn read(page: &Page) -> Option<Result<Statement>> {
    let address = regex(r"^https?://(?:\w+\.)?programmers\.co\.kr/learn/courses/\d+/lessons/(\d+)");
    let lessons: Vec<_> = page.links.iter().filter_map(|link| address.captures(link)).collect();
    let lesson = lessons.first().filter(|first| lessons.iter().all(|other| other[1] == first[1]));
    let section = section(page, r"입출력\s*예(?:제|시)?|예제\s*입출력")
        .or_else(|| lesson.and_then(|_| section(page, "예시|예제")));
    if section.is_none() && lesson.is_none() {
        return None;
    }

    // As in `[level 2] 타겟 넘버 - 43165`.
    let titled =
        page.first_heading().and_then(|it| regex(r"^(?:\[[^\]]*\])?(.+) - \d+$").captures(it));
    let settings = ProblemSettings {
        title: titled.map(|found| found[1].trim().to_owned()),
        aliases: lesson.iter().map(|found| found[1].to_owned()).collect(),
        site: Some("programmers".to_owned()),
        url: lesson.map(|found| found[0].to_owned()),
        limits: LimitSettings { time: Some(TIME_LIMIT), ..LimitSettings::default() },
        ..ProblemSettings::default()
    };
    let text = wording::site_text(&page.blocks);
    let shown = examples_in(section.unwrap_or_default());
    Some(shown.map(|shown| Statement { settings, shown, text, tolerance: TOLERANCE }))
}

/// The blocks from such a heading up to the next one.
fn section<'p>(page: &'p Page, heading: &str) -> Option<&'p [Block]> {
    let heading = regex(&format!(r"^[\[\s]*(?:{heading})[\]\s:]*$"));
    let start = page.blocks.iter().position(|block| heading.is_match(block.text()))? + 1;
    let is_end = |block: &Block| matches!(block, Block::Heading(_));
    page.blocks[start..].split(is_end).next()
}

fn examples_in(section: &[Block]) -> Result<Shown> {
    let mut tables = section.iter().filter_map(|block| match block {
        Block::Table(rows) => rows.split_first(),
        _ => None,
    });
    if let Some((header, rows)) = tables.next() {
        // The other tables there explain an example.
        let more = tables.filter(|(other, _)| *other == header).flat_map(|(_, rows)| rows);
        return calls_in(header, &rows.iter().chain(more).collect::<Vec<_>>()).map(Shown::Calls);
    }
    let (inputs, outputs) = (texts_under("입력", section), texts_under("출력", section));
    if !inputs.is_empty() && inputs.len() == outputs.len() {
        let pairs = inputs.into_iter().zip(outputs);
        return Ok(Shown::Programs(
            pairs.map(|(input, output)| Example { input, output }).collect(),
        ));
    }
    let calls = labelled::read(&text_of(section))?;
    calls.map(Shown::Calls).ok_or_else(|| Error::new("it has no table of them under `입출력 예`"))
}

/// For the problems whose solutions are whole programs.
fn texts_under(label: &str, section: &[Block]) -> Vec<String> {
    let label = regex(&format!(r"^{label}\s*#?\d*$"));
    let texts = section.windows(2).filter_map(|pair| match pair {
        [Block::Line(line), Block::Preformatted(text)] if label.is_match(line) => {
            Some(text.clone())
        }
        _ => None,
    });
    texts.collect()
}

fn calls_in(header: &[String], rows: &[&Vec<String>]) -> Result<Calls> {
    let is_numbered = header.first().is_some_and(|it| NUMBERING.contains(&&*it.to_lowercase()));
    let first = usize::from(is_numbered && header.len() > 2);
    if header.len() < 2 || rows.is_empty() || rows.iter().any(|row| row.len() != header.len()) {
        return Err(Error::new("its table lacks a value for each parameter and for the result"));
    }
    let mut columns = Vec::new();
    for index in first..header.len() {
        let cells: Vec<_> = rows.iter().map(|row| row[index].as_str()).collect();
        let no_value =
            |cell| Error::new(format!("its table has `{}`, which is no JSON value", quote(cell)));
        columns.push(values::column(&cells).map_err(no_value)?);
    }
    let results = columns.pop().unwrap_or_default().into_iter().enumerate();
    let rows = results.map(|(row, result)| Call {
        arguments: columns.iter().map(|column| column[row].clone()).collect(),
        result,
    });
    let names = header[first..header.len() - 1].iter().cloned().map(Some).collect();
    Ok(Calls { names, rows: rows.collect() })
}
