//! Pairs the inputs in a folder with their expected outputs, however they are named.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use globset::{Glob, GlobSet, GlobSetBuilder};
use walkdir::WalkDir;

use super::naming::{Reading, Side, answer_path, classify, is_like_test_data};
use crate::files;
use crate::model::{Case, CaseRules, advice, is_sample};
use crate::text::Cleaned;

/// Every file under `dir`, by its path below it.
pub fn files_under(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    files_outside(dir, &[])
}

/// The same, less those in some of its own `folders`.
fn files_outside(dir: &Path, folders: &[&str]) -> Result<Vec<(String, PathBuf)>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !files::is_litter(&name) && (entry.depth() > 1 || !folders.contains(&&*name))
    };
    let mut found = Vec::new();
    let entries = WalkDir::new(dir).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(is_wanted) {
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

impl Pair {
    fn is_whole(&self) -> bool {
        self.inputs.len() == 1 && !self.outputs.is_empty()
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().map(|(_, path)| path).chain(&self.outputs)
    }
}

/// Files that find no partner by the usual reading of their names are tried by the other.
fn pairs(mut files: Vec<(String, PathBuf)>) -> Vec<Pair> {
    let (mut whole, broken): (Vec<_>, Vec<_>) =
        pairs_by(&files, Reading::First).partition(Pair::is_whole);
    let mut left: HashSet<_> = broken.iter().flat_map(Pair::paths).collect();
    files.retain(|(_, path)| left.contains(path));
    for pair in pairs_by(&files, Reading::Last).filter(Pair::is_whole) {
        pair.paths().for_each(|path| _ = left.remove(path));
        whole.push(pair);
    }
    files.retain(|(_, path)| left.contains(path));
    whole.extend(pairs_by(&files, Reading::First));
    whole
}

fn pairs_by(files: &[(String, PathBuf)], reading: Reading) -> impl Iterator<Item = Pair> + use<> {
    let (mut pairs, mut numbered) = (BTreeMap::<_, Pair>::new(), Vec::new());
    for (relative, path) in files {
        let path = path.clone();
        match classify(relative, reading) {
            Some((key, Side::Input(name))) => {
                pairs.entry(key).or_default().inputs.push((name.to_owned(), path))
            }
            Some((key, Side::Numbered(name))) => numbered.push((key, (name.to_owned(), path))),
            Some((key, Side::Output)) => pairs.entry(key).or_default().outputs.push(path),
            None => {}
        }
    }
    for (key, input) in numbered {
        if let Some(pair) = pairs.get_mut(&key).filter(|pair| pair.inputs.is_empty()) {
            pair.inputs.push(input);
        }
    }
    // Compilers name their programs `a.out`, and people follow them.
    for Pair { inputs, outputs } in pairs.values_mut() {
        let could_be_program = |path: &PathBuf| inputs.is_empty() || path.ends_with("a.out");
        outputs.retain(|path| !could_be_program(path) || files::system_of(path).is_none());
    }
    pairs.into_values()
}

/// A problem with a `cases` folder is graded on that alone, so a pair elsewhere would be lost.
pub fn refuse_outside_cases(problem: &Path) -> Result<()> {
    let pairs = pairs(files_outside(problem, &["cases", "solutions"]).unwrap_or_default());
    match pairs.iter().find_map(|pair| pair.outputs.first().and(pair.inputs.first())) {
        None => Ok(()),
        Some((_, input)) => Err(advice(
            format!("{} is a case, and would be left out", files::shown(input)),
            format!(
                "move such pairs into {}, or into a folder whose name starts with `.`",
                files::shown(&problem.join("cases"))
            ),
        )),
    }
}

pub struct Scan {
    /// In natural order, samples first.
    pub cases: Vec<Case>,
    /// Outputs that have no input.
    pub strays: Vec<PathBuf>,
    /// Files that look like test data, and whose names put them on neither side.
    pub unpaired: Vec<PathBuf>,
}

pub fn scan(dir: &Path, rules: &Arc<CaseRules>) -> Result<Scan> {
    let all = files_under(dir)?;
    let is_unpaired =
        |name: &str| is_like_test_data(name) && classify(name, Reading::First).is_none();
    let mut unpaired: Vec<_> =
        all.iter().filter(|it| is_unpaired(&it.0)).map(|it| it.1.clone()).collect();
    unpaired.sort();
    let pairs = pairs(all);
    let (mut cases, mut strays) = (Vec::with_capacity(pairs.len()), Vec::new());
    for Pair { inputs, mut outputs } in pairs {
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
    Ok(Scan { cases, strays, unpaired })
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

    /// The first of `patterns` that selects none of `cases`, and so is likely to be a slip.
    pub fn first_unused<'p, 'c>(
        patterns: &'p [String],
        cases: impl Iterator<Item = &'c Case> + Clone,
    ) -> Result<Option<&'p String>> {
        for pattern in patterns {
            let filter = Self::new(std::slice::from_ref(pattern))?;
            if !cases.clone().any(|case| filter.selects(&case.name)) {
                return Ok(Some(pattern));
            }
        }
        Ok(None)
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
