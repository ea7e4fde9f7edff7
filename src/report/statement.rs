//! A problem laid out for a terminal: `judge show`.

use std::io::{self, Read, Write};

use colored::Colorize;
use html2text::render::{RichAnnotation, TaggedLine};

use super::detail::safe_lines;
use crate::error::Result;
use crate::model::units::{count, show_points, show_size, show_time};
use crate::model::{Case, Data, Problem, Task};
use crate::text::{self, printable};

const INDENT: &str = "  ";
const PADDING: &str = "\u{a0}\u{a0}";
const NARROWEST_CELL: usize = 32;
const MOST_SAMPLES: usize = 10;
const SAMPLE_LINES: usize = 40;
const SAMPLE_BYTES: u64 = 16 * 1024;

type Line = TaggedLine<Vec<RichAnnotation>>;

/// A statement in lines that fit the terminal.
#[derive(Default)]
pub struct Body {
    /// The heading that it starts with.
    title: Option<String>,
    lines: Vec<Line>,
}

impl Body {
    pub fn lay_out(html: &str, columns: usize) -> Result<Self> {
        // The layout leaves one space between columns, as between words.
        let html = html.replace("</td>", &format!("{PADDING}</td>"));
        let html =
            html.replace("<th>", "<th><strong>").replace("</th>", &format!("{PADDING}</th>"));
        let layout = html2text::config::rich().no_table_borders().allow_width_overflow();
        // A narrower cell would break an example in two.
        let layout = layout.min_wrap_width(NARROWEST_CELL);
        let mut lines = layout.lines_from_read(html.as_bytes(), columns - INDENT.len())?;
        let title = lines.first().and_then(heading_in);
        lines.drain(..usize::from(title.is_some()));
        let blank = lines.iter().take_while(|line| line.chars().all(char::is_whitespace)).count();
        Ok(Self { title, lines: lines.split_off(blank) })
    }
}

pub fn write(
    problem: &Problem,
    title: Option<&str>,
    body: &Body,
    out: &mut dyn Write,
) -> Result<()> {
    match body.title.as_deref().or(title) {
        Some(title) => {
            writeln!(out, "{}  {}", printable(title).bold(), printable(&problem.name).dimmed())?
        }
        None => writeln!(out, "{}", printable(&problem.name).bold())?,
    }
    for (label, fact) in facts(problem) {
        writeln!(out, "{INDENT}{} {}", text::pad(label, 9).dimmed(), printable(&fact))?;
    }
    if !body.lines.is_empty() {
        writeln!(out)?;
    }
    body.lines.iter().try_for_each(|line| write_line(line, out))?;

    let mut samples: Vec<_> =
        problem.cases.iter().filter(|case| case.sample && !case.hidden).collect();
    samples.retain(|case| !problem.recipe.iter().any(|recipe| recipe.lacks_input_of(&case.name)));
    samples.iter().take(MOST_SAMPLES).try_for_each(|sample| write_sample(sample, problem, out))?;
    if samples.len() > MOST_SAMPLES {
        writeln!(out, "\nand {}", count(samples.len() - MOST_SAMPLES, "more sample"))?;
    }
    Ok(())
}

fn facts(problem: &Problem) -> Vec<(&'static str, String)> {
    let time = match problem.time_rule {
        Some(_) => "a time derived from its solutions".to_owned(),
        None => show_time(problem.limits.time),
    };
    let whose =
        if problem.allowances { "and more for slower languages" } else { "for every language" };
    let mut facts =
        vec![("limits", format!("{time}, {}, {whose}", show_size(problem.limits.memory)))];
    match &problem.task {
        Task::Function(signature) => facts.push(("function", signature.to_string())),
        Task::Interactive(_) => facts.push(("kind", "interactive".to_owned())),
        Task::Batch => {}
    }
    if problem.most_passes > 1 {
        facts.push(("passes", format!("up to {}", problem.most_passes)));
    }
    if problem.answer_names.is_some() {
        facts.push((
            "kind",
            "submit-answer: hand in a folder with a .out file for each case".to_owned(),
        ));
    }
    if !problem.included.files.is_empty() {
        let languages = Vec::from_iter(problem.included.files.keys().map(String::as_str));
        facts.push(("includes", format!("code for {}", languages.join(", "))));
    }
    if let Some(scoring) = &problem.scoring {
        let points = |most: Option<f64>| most.map_or("no maximum".to_owned(), show_points);
        facts.push(("points", points(scoring.max_score())));
        for subtask in scoring.subtasks() {
            facts.push(("subtask", format!("{}: {}", subtask.name, points(subtask.max_score))));
        }
    }
    facts.extend(problem.files.input.clone().map(|name| ("reads", name)));
    facts.extend(problem.files.output.clone().map(|name| ("writes", name)));
    facts.extend(problem.origin.url.clone().map(|url| ("link", url)));
    facts
}

/// The layout marks a heading as Markdown does.
fn heading_in(line: &Line) -> Option<String> {
    let mut styles = line.tagged_strings().flat_map(|piece| &piece.tag);
    let is_code = styles.any(|style| matches!(style, RichAnnotation::Preformat(_)));
    let text: String = line.chars().collect();
    let words = text.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    (!is_code).then(|| words.to_owned())
}

fn write_line(line: &Line, out: &mut dyn Write) -> io::Result<()> {
    if let Some(heading) = heading_in(line) {
        return writeln!(out, "{}", printable(&heading).bold());
    }
    let plain: String = line.chars().collect();
    let mut styled = String::new();
    let mut joined = String::new();
    for piece in line.tagged_strings() {
        let safe = printable(&piece.s);
        let text = piece.tag.iter().fold(safe.normal(), |text, style| match style {
            RichAnnotation::Strong => text.bold(),
            RichAnnotation::Emphasis => text.italic(),
            RichAnnotation::Code => text.cyan(),
            RichAnnotation::Image(_) => text.dimmed(),
            _ => text,
        });
        styled += &text.to_string();
        joined += &safe;
    }
    // Harmless parts can join into something that is not.
    let shown = if joined == printable(&plain) { styled } else { printable(&plain) };
    writeln!(out, "{}", format!("{INDENT}{shown}").replace('\u{a0}', " ").trim_end())
}

/// Not indented, so that it can be copied as it is.
fn write_sample(sample: &Case, problem: &Problem, out: &mut dyn Write) -> Result<()> {
    // An interactive problem's files are meant for its interactor.
    let answer = sample.answer.as_ref().filter(|_| !problem.task.is_interactive());
    let name = printable(&sample.name);
    for (role, data) in [("Input", Some(&sample.input)), ("Output", answer)] {
        let Some(data) = data else { continue };
        writeln!(out, "\n{} {}", role.bold(), format!("of {name}").dimmed())?;
        safe_lines(&start_of(data)?).try_for_each(|line| writeln!(out, "{line}"))?;
    }
    Ok(())
}

fn start_of(data: &Data) -> Result<String> {
    let mut start = Vec::new();
    data.open(true)?
        .take(SAMPLE_BYTES)
        .read_to_end(&mut start)
        .map_err(|error| data.failed(error))?;
    Ok(text::first_lines(&text::escape_invalid(&start), SAMPLE_LINES))
}
