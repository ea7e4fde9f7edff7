//! Text to lines, nested by their indentation.

mod grammar;
pub mod slips;
pub mod syntax;

use std::iter::Peekable;

use super::fault::{Checked, Span};
use syntax::{Head, Line};

/// These two keep every recursion over a spec shallow.
const LONGEST_LINE: usize = 2000;
const DEEPEST: usize = 16;

struct Indented<'t> {
    indent: &'t str,
    line: Line,
}

pub fn parse(text: &str) -> Checked<Vec<Line>> {
    let (mut flat, mut start) = (Vec::new(), 0);
    for line in text.split('\n') {
        let content = line.trim_start();
        if !content.is_empty() && !content.starts_with('#') {
            let indent = &line[..line.len() - content.len()];
            flat.push(Indented { indent, line: parse_line(line, start)? });
        }
        start += line.len() + 1;
    }
    let Some(first) = flat.first() else {
        let fix = "describe each line of the input, as in `n in 1..100`";
        return Err(Span::default().mistake("the spec is empty", fix));
    };
    let (indent, mut flat) = (first.indent, flat.into_iter().peekable());
    let lines = nest(&mut flat, indent, 0)?;
    flat.next().map_or(Ok(lines), |stray| Err(misaligned(&stray.line)))
}

fn parse_line(line: &str, start: usize) -> Checked<Line> {
    let code = line.split(" #").next().unwrap_or(line);
    let depths = line.chars().scan(0_usize, |depth, character| {
        *depth = match character {
            '(' | '[' => *depth + 1,
            ')' | ']' => depth.saturating_sub(1),
            _ => *depth,
        };
        Some(*depth)
    });
    let is_deep = depths.max().unwrap_or(0) > DEEPEST || line.matches("not").count() > 4 * DEEPEST;
    if line.len() > LONGEST_LINE || is_deep {
        let cause = format!("a line may have {LONGEST_LINE} bytes, and nest {DEEPEST} deep");
        let whole = Span { start, end: start + code.len() };
        return Err(whole.mistake(cause, "name parts of it with `let`"));
    }
    match grammar::line(line, start) {
        Ok((span, head)) => Ok(Line { span, head, body: Vec::new() }),
        Err(error) => Err(slips::explain(line, start, error.location.offset)),
    }
}

/// The lines that have this `indent`, up to the first that has less.
fn nest<'t>(
    flat: &mut Peekable<impl Iterator<Item = Indented<'t>>>,
    indent: &str,
    depth: usize,
) -> Checked<Vec<Line>> {
    let mut lines = Vec::new();
    while let Some(Indented { mut line, .. }) = flat.next_if(|next| next.indent == indent) {
        let opens =
            matches!(line.head, Head::Repeat { .. } | Head::OneOf | Head::If(_) | Head::Else);
        match flat.peek().filter(|next| next.indent.len() > indent.len()) {
            Some(_) if depth == DEEPEST => {
                let cause = format!("blocks may nest {DEEPEST} deep");
                return Err(line.span.mistake(cause, "write `a[n][m]` for a grid"));
            }
            Some(&Indented { indent, .. }) if opens => line.body = nest(flat, indent, depth + 1)?,
            Some(next) => return Err(misaligned(&next.line)),
            None if opens => {
                let fix = "indent the lines that belong to it";
                return Err(line.span.mistake("nothing is indented below this line", fix));
            }
            None => {}
        }
        lines.push(line);
    }
    Ok(lines)
}

fn misaligned(line: &Line) -> super::fault::Mistake {
    line.span.mistake(
        "this line's indentation matches no line above it",
        "indent only below a line that ends with `:`, and use tabs or spaces throughout",
    )
}
