//! A problem's made cases, as one entry of the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::GIB;
use crate::model::{Case, Data, Dropped, Flaw, Problem, describe_dropped};

pub const KIND: &str = "cases";
const CONTENTS: &str = "contents.json";

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    /// The files of each are named for its position.
    cases: Vec<StoredCase>,
    dropped: Vec<Dropped>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    name: Arc<str>,
    sample: bool,
    reference: Option<Arc<str>>,
}

pub struct Draft {
    dir: TempDir,
    contents: Contents,
    /// Of its inputs and answers.
    pub bytes: u64,
}

impl Draft {
    pub fn new(cache: &Cache, notes: Vec<String>) -> Result<Self> {
        Ok(Self {
            dir: cache.draft()?,
            contents: Contents { notes, ..Contents::default() },
            bytes: 0,
        })
    }

    pub fn add(&mut self, case: &Case) -> Result<()> {
        let paths = paths_of(self.dir.path(), self.contents.cases.len());
        for (data, path) in [&case.input].into_iter().chain(&case.answer).zip(paths) {
            data.copy_to(&path, false)?;
            self.bytes += files::stamp(&path).map_or(0, |stamp| stamp.size);
        }
        let Case { name, sample, reference, .. } = case.clone();
        self.contents.cases.push(StoredCase { name, sample, reference });
        Ok(())
    }

    pub fn drop(&mut self, case_name: &str, flaw: Flaw) {
        self.contents.dropped.push(Dropped { case_name: case_name.to_owned(), flaw });
    }

    pub fn publish(self, cache: &Cache, key: &Key, problem: &Problem) -> Result<Problem> {
        files::replace(&self.dir.path().join(CONTENTS), &serde_json::to_vec(&self.contents)?)?;
        // Another judge may have been quicker, and its cases then stand.
        read(&cache.publish(KIND, key, self.dir)?.dir, problem)
    }
}

pub fn recall(cache: &Cache, key: &Key, problem: &Problem) -> Option<Result<Problem>> {
    if !problem.policy.drops_flawed_inputs {
        return super::gaps::recall(cache, key, problem).map(Ok);
    }
    Some(read(&cache.folder(KIND, key)?.dir, problem))
}

fn read(dir: &Path, unmade: &Problem) -> Result<Problem> {
    let Contents { cases, dropped, notes } =
        serde_json::from_slice(&files::read(&dir.join(CONTENTS), GIB)?)?;
    if cases.is_empty() {
        let cause = format!("{} has no case left: {}", unmade.name, describe_dropped(&dropped));
        return Err(Error::new(cause).help(format!(
            "no submission is at fault; `judge new NAME --from {}` makes a copy to mend",
            unmade.name
        )));
    }
    let mut problem = Problem { recipe: None, cases: Vec::new(), dropped, ..unmade.clone() };
    for (position, StoredCase { name, sample, reference }) in cases.into_iter().enumerate() {
        let [input, answer] = paths_of(dir, position).map(Data::file);
        let case = Case::new(&name, input, &unmade.rules);
        problem.cases.push(Case { answer: Some(answer), sample, reference, ..case });
    }
    for group in &mut problem.groups {
        group.cases.retain(|name| problem.cases.iter().any(|case| case.name == *name));
    }
    problem.notes.extend(notes);
    Ok(problem)
}

pub fn paths_of(dir: &Path, position: usize) -> [PathBuf; 2] {
    ["in", "out"].map(|extension| dir.join(format!("{position}.{extension}")))
}
