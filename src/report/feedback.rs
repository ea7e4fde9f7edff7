//! A page for each person. It has no script, so that it can be mailed, uploaded and printed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use minijinja::value::ViaDeserialize;
use minijinja::{Environment, Output, State, Value, context};

use super::advice::{Advice, also_ungraded, fraction};
use super::detail::safe_lines;
use super::marks::{Marks, Row};
use crate::error::Result;
use crate::files;
use crate::model::units::show_size;
use crate::model::{DiffLine, Person, Verdict};

/// By its extension, what a macro makes counts as markup.
const NAME: &str = "page.html";
const TEMPLATE: &str = include_str!("feedback/page.jinja");
const STYLE: &str = include_str!("feedback/page.css");
/// In bytes, and well under what a file system takes.
const LONGEST_NAME: usize = 120;

/// Returns the pages of an earlier run that `dir` still holds.
pub fn write(marks: &Marks, dir: &Path) -> Result<Vec<PathBuf>> {
    let templates = templates()?;
    let mut taken = HashSet::new();
    for row in &marks.rows {
        let page = templates.get_template(NAME)?.render(content_of(marks, row))?;
        files::replace(&dir.join(file_name(row.person, &mut taken)), page.as_bytes())?;
    }
    let mut others = files::list(dir)?;
    others.retain(|path| !taken.contains(&files::name_of(path).to_lowercase()) && is_page(path));
    Ok(others)
}

fn is_page(path: &Path) -> bool {
    let start = &TEMPLATE.as_bytes()[..TEMPLATE.find("<meta http").unwrap_or_default()];
    files::read_start(path, start.len() as u64).is_ok_and(|its| its == start)
}

fn templates() -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.set_formatter(write_text);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_global("style", Value::from_safe_string(STYLE.to_owned()));
    templates.add_filter("size", show_size);
    templates.add_filter("words", |verdict: ViaDeserialize<Verdict>| verdict.in_words());
    templates.add_filter("parts", |line: ViaDeserialize<DiffLine>| {
        Vec::from(line.parts().map(str::to_owned))
    });
    templates.add_template(NAME, TEMPLATE)?;
    Ok(templates)
}

/// Every value goes through this, so none can be markup.
fn write_text(out: &mut Output, _: &State, value: &Value) -> Result<(), minijinja::Error> {
    if value.is_safe() {
        write!(out, "{value}")?;
    } else if !value.is_none() {
        let lines: Vec<_> = safe_lines(&value.to_string()).collect();
        out.write_str(&quick_xml::escape::escape(lines.join("\n")))?;
    }
    Ok(())
}

fn content_of(marks: &Marks, row: &Row) -> Value {
    context! {
        name => row.person.given_name(),
        id => row.person.id,
        late => row.person.late,
        has_mark => row.total().is_some(),
        total => fraction(row.total(), marks.max_total()),
        solved => row.solved(),
        problems => Advice::on_each_problem(marks, row),
        also_ungraded => also_ungraded(row),
    }
}

/// One that every system takes, and that no other person has in any letter case.
fn file_name(person: &Person, taken: &mut HashSet<String>) -> String {
    let is_safe = |it: char| it.is_alphanumeric() || "-_()'".contains(it);
    let words: Vec<_> =
        person.name.split(|it| !is_safe(it)).filter(|word| !word.is_empty()).collect();
    let stem = words.join(" ");
    let stem = stem[..stem.floor_char_boundary(LONGEST_NAME)].trim_matches([' ', '-']);
    let is_usable = !stem.is_empty() && !is_device_on_windows(&stem.to_lowercase());
    let mut names = (1..).map(|number| match number {
        1 if is_usable => format!("{stem}.html"),
        _ => format!("{stem}_{number}.html"),
    });
    names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
}

fn is_device_on_windows(stem: &str) -> bool {
    let port = stem.strip_suffix(|it: char| it.is_ascii_digit());
    matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}
