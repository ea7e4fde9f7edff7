//! Submit-answer problems: which file in a folder of answers is for which case.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::model::{AnswerNames, Case, Problem};

/// In order of preference.
const EXTENSIONS: [&str; 3] = ["out", "ans", "txt"];

/// A case's whole name, and for one that is no sample each ending of it that fits no other.
pub fn names_for(cases: &[Case]) -> AnswerNames {
    let mut claims: BTreeMap<&str, Vec<&Arc<str>>> = BTreeMap::new();
    for case in cases.iter().filter(|case| !case.sample) {
        for (slash, _) in case.name.match_indices('/') {
            claims.entry(&case.name[slash + 1..]).or_default().push(&case.name);
        }
    }
    claims.retain(|_, cases| cases.len() == 1);
    claims.extend(cases.iter().map(|case| (&*case.name, vec![&case.name])));
    AnswerNames(
        claims.into_iter().map(|(name, cases)| (name.into(), Arc::clone(cases[0]))).collect(),
    )
}

pub fn may_be_answer(file: &Path) -> bool {
    file.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}

/// The folder of answers that the file is in, if it is named for a case that is no sample.
pub fn folder_of_answer(problem: &Problem, file: &Path) -> Option<PathBuf> {
    let (AnswerNames(names), stem) = (problem.answer_names.as_ref()?, file.with_extension(""));
    let case_below = |dir: &&Path| names.get(&files::slashed(stem.strip_prefix(dir).ok()?));
    let (dir, case) =
        stem.ancestors().skip(1).filter_map(|dir| Some((dir, case_below(&dir)?))).last()?;
    problem.cases.iter().any(|it| it.name == *case && !it.sample).then(|| dir.to_owned())
}

pub fn answer_in(dir: &Path, problem: &Problem, case: &Case) -> Option<PathBuf> {
    let AnswerNames(names) = problem.answer_names.as_ref()?;
    let mut own: Vec<_> =
        names.iter().filter(|(_, its)| **its == case.name).map(|it| it.0).collect();
    own.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let paths =
        own.into_iter().flat_map(|name| EXTENSIONS.map(|it| dir.join(format!("{name}.{it}"))));
    paths.into_iter().find(|path| path.is_file())
}

pub fn holds_answers(problem: &Problem, dir: &Path) -> bool {
    problem.answer_names.is_some()
        && problem.cases.iter().any(|case| answer_in(dir, problem, case).is_some())
}
