//! Pairs the inputs in a folder with their expected outputs, however they are named.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use globset::{Glob, GlobSet, GlobSetBuilder};
use walkdir::WalkDir;

use crate::files;
use crate::model::{Case, CaseRules, advice};
use crate::text::Cleaned;

const INPUT_WORDS: [&str; 3] = ["input", "in", "inp"];
const OUTPUT_WORDS: [&str; 5] = ["output", "out", "answer", "ans", "expected"];

/// Every file under `dir`, by its path below it.
pub fn files_under(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    let entries = WalkDir::new(dir).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(|it| !files::is_litter(&it.file_name().to_string_lossy())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let bytes =
                    &entry.path().as_os_str().as_encoded_bytes()[dir.as_os_str().len() + 1..];
                found.push((
                    String::from_utf8_lossy(bytes).replace(std::path::MAIN_SEPARATOR, "/"),
                    entry.into_path(),
                ));
            }
            Err(error) if error.depth() == 0 && !dir.exists() => {}
            Err(error) => return Err(files::walk_failed(error)),
        }
    }
    Ok(found)
}

#[derive(Default)]
struct Pair {
    inputs: Vec<(String, PathBuf)>,
    outputs: Vec<PathBuf>,
}

/// The cases in natural order, samples first, and the outputs that have no input.
pub fn scan(dir: &Path, rules: &Arc<CaseRules>) -> Result<(Vec<Case>, Vec<PathBuf>)> {
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    for (relative, path) in files_under(dir)? {
        match classify(&relative) {
            Some((key, Side::Input(name))) => {
                pairs.entry(key).or_default().inputs.push((name.to_owned(), path))
            }
            Some((key, Side::Output)) => pairs.entry(key).or_default().outputs.push(path),
            None => {}
        }
    }

    let (mut cases, mut strays) = (Vec::with_capacity(pairs.len()), Vec::new());
    for Pair { inputs, mut outputs } in pairs.into_values() {
        outputs.sort_by(|a, b| b.cmp(a));
        require_agreement(&outputs)?;
        if let [(_, first), (_, second), ..] = &inputs[..] {
            return Err(advice(
                format!(
                    "{} and {} are inputs for the same case",
                    files::shown(first),
                    files::shown(second)
                ),
                "rename one",
            ));
        }
        let Some((name, input)) = inputs.into_iter().next() else {
            strays.extend(outputs);
            continue;
        };
        let has_answer = !outputs.is_empty();
        let answer = outputs.into_iter().next().unwrap_or_else(|| answer_path(dir, &name, &input));
        cases.push(Case {
            sample: is_sample(&name),
            name: name.into(),
            input,
            answer,
            has_answer,
            hidden: false,
            rules: Arc::clone(rules),
        });
    }
    cases.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| files::natural_order(&a.name, &b.name))
    });
    Ok((cases, strays))
}

fn require_agreement(outputs: &[PathBuf]) -> Result<()> {
    for other in outputs.iter().skip(1) {
        if cleaned(&outputs[0])? != cleaned(other)? {
            let (first, second) = (files::shown(&outputs[0]), files::shown(other));
            let cause = format!("{first} and {second} are for the same case, and differ");
            return Err(advice(cause, "delete the wrong one"));
        }
    }
    Ok(())
}

fn is_sample(name: &str) -> bool {
    let starts =
        |text: &str| text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("sample"));
    starts(name) || name.rsplit('/').next().is_some_and(starts)
}

enum Side<'a> {
    /// With the name of its case.
    Input(&'a str),
    Output,
}

/// Which side of a case a file is, and a key that the other side shares.
fn classify(relative: &str) -> Option<(String, Side<'_>)> {
    let (name, extension) = relative.rsplit_once('.')?;
    let (folders, stem) = name.split_at(name.rfind('/').map_or(0, |at| at + 1));
    // Some archives keep the two sides in folders of their own.
    let mut is_input = None;
    let mut key = String::with_capacity(relative.len());
    for folder in folders.split_inclusive('/') {
        let side = side_of(folder.trim_end_matches('/'));
        key.push_str(if side.is_some() { "*/" } else { folder });
        is_input = side.or(is_input);
    }

    let mut name = name;
    if let Some(side) = side_of(extension) {
        is_input = Some(side);
        key.push_str(stem);
    } else if !extension.eq_ignore_ascii_case("txt") {
        return None;
    } else if let Some((bare, side)) =
        stem.rsplit_once('.').and_then(|(bare, it)| Some((bare, side_of(it)?)))
    {
        (name, is_input) = (&name[..folders.len() + bare.len()], Some(side));
        key.push_str(bare);
    } else if let Some(word) = side_word(stem) {
        is_input = side_of(&stem[word.clone()]);
        key.extend([&stem[..word.start], "*", &stem[word.end..]]);
    } else {
        key.push_str(stem);
    }
    Some((key, if is_input? { Side::Input(name) } else { Side::Output }))
}

/// Whether `word` says input or output.
fn side_of(word: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    among(&INPUT_WORDS).then_some(true).or(among(&OUTPUT_WORDS).then_some(false))
}

/// The place of the word in `input1` or `sample_out_2`.
fn side_word(stem: &str) -> Option<std::ops::Range<usize>> {
    let mut start = 0;
    stem.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()).find_map(
        |run| {
            start += run.len();
            side_of(str::from_utf8(run).ok()?).map(|_| start - run.len()..start)
        },
    )
}

/// Where the missing output of an input belongs, in the input's own style.
fn answer_path(dir: &Path, name: &str, input: &Path) -> PathBuf {
    let opposite = |word: &str| if word.len() > 2 { "output" } else { "out" };
    let mut parts: Vec<String> = name.split('/').map(str::to_owned).collect();
    let stem = parts.pop().unwrap_or_default();
    let folders = parts.iter().map(|it| if side_of(it) == Some(true) { opposite(it) } else { it });
    let file = match (files::extension_of(input) == "txt", side_word(&stem)) {
        (false, _) => format!("{stem}.out"),
        _ if stem != files::stem_of(input) => format!("{stem}.out.txt"),
        (true, Some(word)) => format!(
            "{}{}{}.txt",
            &stem[..word.start],
            opposite(&stem[word.clone()]),
            &stem[word.end..]
        ),
        (true, None) => format!("{stem}.txt"),
    };
    dir.join(folders.collect::<PathBuf>()).join(file)
}

fn cleaned(path: &Path) -> Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    let read = Cleaned::new(files::open(path)?)
        .and_then(|mut it| hasher.update_reader(it.by_ref()).map(drop));
    read.map_err(|error| files::failed("read", path, error))?;
    Ok(hasher.finalize())
}

/// Selects cases by name, by the folder that they lie in, or by a glob.
pub struct CaseFilter {
    patterns: Vec<String>,
    globs: GlobSet,
}

impl CaseFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns.iter().filter(|it| it.contains(['*', '?', '[', '{'])) {
            globs.add(Glob::new(pattern).map_err(|error| {
                anyhow!("`{pattern}` is not a pattern of case names: {}", error.kind())
            })?);
        }
        let patterns = patterns.iter().map(|it| it.trim_end_matches('/').to_owned()).collect();
        Ok(Self { patterns, globs: globs.build()? })
    }

    /// Without patterns it selects every case.
    pub fn selects(&self, name: &str) -> bool {
        let mut names = name.match_indices('/').map(|(at, _)| &name[..at]).chain([name]);
        self.patterns.is_empty()
            || names.any(|it| {
                self.patterns.iter().any(|pattern| pattern == it) || self.globs.is_match(it)
            })
    }
}
