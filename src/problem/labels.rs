//! What a known solution declares of its score, in a comment.

use std::path::Path;

use crate::error::{Error, Result};
use crate::model::{Expectation, KnownSolution, Scoring};
use crate::{files, text};

/// DOMjudge's.
pub const SCORE: &str = "@EXPECTED_SCORE@";
const SUBTASKS: &str = "@EXPECTED_SUBTASKS@";
/// A verdict for each subtask in turn, as the Nordic olympiads write it.
const GRADES: &str = "@EXPECTED_GRADES@";
const SEARCHED: u64 = 64 * 1024;

/// The part of a source in which labels are looked for.
pub fn start_of(source: &Path) -> String {
    text::decode(&files::read_start(source, SEARCHED).unwrap_or_default())
}

pub fn labelled_expectations(
    solution: &KnownSolution,
    scoring: &Scoring,
) -> Result<Vec<Expectation>> {
    let path = &solution.program.path;
    let sources = if path.is_dir() { files::walk(path)? } else { vec![path.clone()] };
    let text = sources.iter().map(|source| start_of(source)).collect::<Vec<_>>().join("\n");
    let names: Vec<_> = scoring.subtasks().map(|subtask| subtask.name.as_str()).collect();
    let expectations = [
        after(SCORE, &text).map(score),
        after(SUBTASKS, &text).map(|listed| subtasks(listed, &names)),
        after(GRADES, &text).map(|listed| grades(listed, &names)),
    ];
    expectations.into_iter().flatten().collect()
}

/// The rest of the label's line, less the end of a comment.
fn after<'t>(label: &str, text: &'t str) -> Option<&'t str> {
    let line = text.split_once(label)?.1.lines().next().unwrap_or_default();
    Some(line.split("*/").next().unwrap_or_default().trim_start_matches(':').trim())
}

/// A score is taken to be rounded to the decimals that it is written with.
fn score(written: &str) -> Result<Expectation> {
    let number = written.split_whitespace().next().unwrap_or_default();
    let Some(points) = number.parse().ok().filter(|points: &f64| points.is_finite()) else {
        return Err(
            Error::new(format!("{SCORE} is followed by no number")).help("write one such as 30")
        );
    };
    let decimals = number.split_once('.').map(|(_, decimals)| decimals.len());
    let leeway = decimals.map_or(0.0, |decimals| 0.5 / 10_f64.powi(decimals as i32));
    Ok(Expectation::Score { subtask: None, range: points - leeway..=points + leeway })
}

fn subtasks(listed: &str, names: &[&str]) -> Result<Expectation> {
    let find = |word: &str| {
        let is_called = |name: &&&str| **name == word || name.strip_prefix("secret/") == Some(word);
        names.iter().find(is_called).map(|name| name.to_string()).ok_or_else(|| {
            Error::new(format!("{SUBTASKS} names `{word}`, which is no subtask"))
                .help(format!("choose from {}, with commas between them", names.join(", ")))
        })
    };
    let words = listed.split(',').map(str::trim).filter(|word| !word.is_empty());
    words.map(find).collect::<Result<_>>().map(Expectation::Subtasks)
}

fn grades(listed: &str, names: &[&str]) -> Result<Expectation> {
    let is_grade = |word: &&str| ["AC", "PA", "WA", "TLE", "RTE", "MLE", "JE"].contains(word);
    let grades: Vec<_> = listed.split_whitespace().take_while(is_grade).collect();
    if grades.len() != names.len() {
        let cause = format!("{GRADES} has {} verdicts for {} subtasks", grades.len(), names.len());
        return Err(Error::new(cause).help("give AC, WA, TLE or RTE for each"));
    }
    let won = names.iter().zip(grades).filter(|(_, grade)| ["AC", "PA"].contains(grade));
    Ok(Expectation::Subtasks(won.map(|(name, _)| name.to_string()).collect()))
}
