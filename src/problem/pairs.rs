//! Pairs the inputs in a folder with their expected outputs, however they are named.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::leftovers::{Leftovers, could_be_test_data};
use super::naming::{Reading, Side, answer_path, classify, composed_name};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::{Case, CaseRules, Data, is_sample};
use crate::{files, text};

/// A file, with its path below the folder of cases.
#[derive(Clone)]
pub struct TestFile {
    pub relative: String,
    pub path: PathBuf,
}

/// Every file under `dir`, less those in some of its own `folders`.
pub fn test_files(dir: &Path, folders: &[&str]) -> Result<Vec<TestFile>> {
    let test_file = |path: PathBuf| {
        let below = path.strip_prefix(dir).unwrap_or(&path).iter();
        let names: Vec<_> = below.map(|name| composed_name(name.as_ref())).collect();
        TestFile { relative: names.join("/"), path }
    };
    Ok(files::walk_except(dir, folders)?.into_iter().map(test_file).collect())
}

struct InputFile {
    case_name: String,
    path: PathBuf,
}

/// The files whose names put them in one case.
#[derive(Default)]
struct Pair {
    inputs: Vec<InputFile>,
    answers: Vec<PathBuf>,
}

impl Pair {
    fn is_whole(&self) -> bool {
        self.inputs.len() == 1 && !self.answers.is_empty()
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().map(|input| &input.path).chain(&self.answers)
    }
}

/// Files that find no partner by the usual reading of their names are tried by the others.
fn pairs(mut files: Vec<TestFile>, workspace: &Workspace) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for reading in [Reading::First, Reading::Last, Reading::AnyExtension] {
        let is_fit = |file: &&TestFile| {
            reading != Reading::AnyExtension
                || (could_be_test_data(file, workspace) && !files::is_archive(&file.path))
        };
        let mut whole = pairs_by(files.iter().filter(is_fit), reading);
        whole.retain(Pair::is_whole);
        let paired: HashSet<_> = whole.iter().flat_map(Pair::paths).collect();
        files.retain(|file| !paired.contains(&file.path));
        pairs.extend(whole);
    }
    pairs.extend(pairs_by(files.iter(), Reading::First));
    pairs
}

fn pairs_by<'f>(files: impl Iterator<Item = &'f TestFile>, reading: Reading) -> Vec<Pair> {
    let mut pairs = BTreeMap::<_, Pair>::new();
    let (mut numbered, mut rare) = (BTreeMap::new(), Vec::new());
    for file in files {
        let input = |name: &str| InputFile { case_name: name.to_owned(), path: file.path.clone() };
        match classify(&file.relative, reading) {
            Some((key, Side::Input(name))) => {
                pairs.entry(key).or_default().inputs.push(input(name))
            }
            Some((key, Side::Numbered(name))) => drop(numbered.insert(key, input(name))),
            Some((key, Side::Output)) => {
                pairs.entry(key).or_default().answers.push(file.path.clone())
            }
            Some((key, Side::RareOutput)) => rare.push((key, file.path.clone())),
            None => {}
        }
    }
    for (key, path) in rare {
        if numbered.contains_key(&key) || pairs.contains_key(&key) {
            let answers = &mut pairs.entry(key).or_default().answers;
            answers.extend(answers.is_empty().then_some(path));
        }
    }
    for (key, input) in numbered {
        if let Some(pair) = pairs.get_mut(&key).filter(|pair| pair.inputs.is_empty()) {
            pair.inputs.push(input);
        }
    }
    // Compilers name their programs `a.out`, and people follow them.
    for Pair { inputs, answers } in pairs.values_mut() {
        let could_be_program = |path: &PathBuf| inputs.is_empty() || path.ends_with("a.out");
        answers.retain(|path| !could_be_program(path) || files::system_of(path).is_none());
    }
    pairs.into_values().collect()
}

/// Whether the files hold a pair, or an input that can be nothing else.
pub fn has_case(files: Vec<TestFile>) -> bool {
    files.iter().any(|file| files::extension_of(&file.path) == "in")
        || [Reading::First, Reading::Last]
            .into_iter()
            .any(|reading| pairs_by(files.iter(), reading).iter().any(Pair::is_whole))
}

/// A problem with a `cases` folder is graded on that alone, so a pair elsewhere would be lost.
/// Returns the files that lie elsewhere.
pub fn refuse_outside_cases(
    problem_dir: &Path,
    other_folders: &[&str],
    workspace: &Workspace,
) -> Result<Vec<TestFile>> {
    let outside = test_files(problem_dir, &[&["cases", "solutions"], other_folders].concat())
        .unwrap_or_default();
    for pair in pairs(outside.clone(), workspace) {
        if let ([input, ..], [_, ..]) = (&pair.inputs[..], &pair.answers[..]) {
            let cause = format!("{} is a case, and would be left out", files::shown(&input.path));
            return Err(Error::new(cause).help(format!(
                "move such pairs into {}, or into a folder whose name starts with `.`",
                files::shown(&problem_dir.join("cases"))
            )));
        }
    }
    Ok(outside)
}

#[derive(Default)]
pub struct Scan {
    /// In natural order, samples first.
    pub cases: Vec<Case>,
    /// Outputs that have no input.
    pub stray_answers: Vec<PathBuf>,
    pub leftovers: Leftovers,
}

/// Accounts for every one of `all`, which lie under `dir`.
pub fn scan(
    dir: &Path,
    all: &[TestFile],
    rules: &Arc<CaseRules>,
    workspace: &Workspace,
) -> Result<Scan> {
    let pairs = pairs(all.to_vec(), workspace);
    let paired: HashSet<_> = pairs.iter().flat_map(Pair::paths).map(PathBuf::as_path).collect();
    let mut scan = Scan { leftovers: Leftovers::among(all, &paired, workspace), ..Scan::default() };
    for Pair { mut inputs, mut answers } in pairs {
        // Of `1.ans` and `1.out`, the latter stands for both.
        answers.sort_by(|a, b| b.cmp(a));
        require_agreement(&answers)?;
        if let [first, second, ..] = &inputs[..] {
            let (first, second) = (files::shown(&first.path), files::shown(&second.path));
            let cause = format!("{first} and {second} are inputs for the same case");
            return Err(Error::new(cause).help("rename one"));
        }
        let Some(InputFile { case_name, path }) = inputs.pop() else {
            scan.stray_answers.extend(answers);
            continue;
        };
        let has_answer = !answers.is_empty();
        let answer =
            answers.into_iter().next().unwrap_or_else(|| answer_path(dir, &case_name, &path));
        let case =
            Case::new(&case_name, Data::file(path), rules).with_answer_at(answer, has_answer);
        scan.cases.push(Case { sample: is_sample(&case_name), ..case });
    }
    scan.cases.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| text::natural_order(&a.name, &b.name))
    });
    Ok(scan)
}

fn require_agreement(answers: &[PathBuf]) -> Result<()> {
    let digest = |path: &PathBuf| Data::file(path.clone()).digest(true);
    for other in answers.iter().skip(1) {
        if digest(&answers[0])? != digest(other)? {
            let (first, second) = (files::shown(&answers[0]), files::shown(other));
            let cause = format!("{first} and {second} are for the same case, and differ");
            return Err(Error::new(cause).help("delete the wrong one"));
        }
    }
    Ok(())
}
